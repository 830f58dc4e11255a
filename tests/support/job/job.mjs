// The job that every runtime does. The package is passed in, so that `require` can run it too.
export async function job(trueshape, baseUrl) {
  const { Agent, tool, openaiCompatible, jsonSchema, extract, trueshapeMiddleware } = trueshape
  const object = (properties) =>
    jsonSchema({ type: 'object', properties, required: Object.keys(properties) })
  const model = openaiCompatible('scripted', { baseUrl })
  const outputSchema = object({
    summary: { type: 'string' },
    severity: { type: 'integer', minimum: 1, maximum: 5 },
  })
  const agent = new Agent({
    name: 'triage',
    model,
    tools: [
      tool({
        name: 'find_order',
        description: 'Finds an order.',
        inputSchema: object({ id: { type: 'integer' } }),
        execute: ({ id }) => ({ id, charges: 2 }),
      }),
    ],
    outputSchema,
  })
  const digest = ({ output, steps, fixes }) => ({
    output,
    steps: steps.map(({ kind }) => kind),
    toolResults: steps.flatMap(({ toolResults }) => toolResults).length,
    mended: fixes.length > 0,
  })

  const whole = digest(await agent.run('I was charged twice for order 7.'))
  const stream = agent.stream('I was charged twice for order 7.', { partials: true })
  let lastDraft
  for await (const draft of stream.partials()) lastDraft = draft
  const { evidence } = await extract({ model, source: 'Café, severity 4.', outputSchema })
  const { spans } = evidence.find(({ path }) => path[0] === 'severity')
  const mended = await throughMiddleware(trueshapeMiddleware())
  return { whole, streamed: digest(await stream), lastDraft, spans, mended }
}

/** A plain JSON Schema makes the middleware import the validator's chunk. */
async function throughMiddleware(middleware) {
  const reply = {
    content: [{ type: 'text', text: '{severity: "4"}' }],
    finishReason: { unified: 'stop' },
    usage: { inputTokens: {}, outputTokens: {} },
  }
  const schema = { type: 'object', properties: { severity: { type: 'integer' } } }
  const { content } = await middleware.wrapGenerate({
    doGenerate: async () => reply,
    model: { specificationVersion: 'v3' },
    params: { prompt: [], responseFormat: { type: 'json', schema } },
  })
  return JSON.parse(content[0].text)
}
