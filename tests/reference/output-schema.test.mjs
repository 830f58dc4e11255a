// An agent with an `outputSchema`, as its users first meet it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { type } from 'arktype'
import { Agent, InvalidOutputError, memorySession, readEventStream, tool } from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import * as v from 'valibot'
import {
  BAD,
  collect,
  failure,
  fault,
  GOOD,
  kinds,
  LOOKUP,
  lookupTool,
  scripted,
  TICKET,
  Ticket,
  triage,
  types,
} from '../agent/support.mjs'

test('the output is a validated object, and the text is its JSON', async () => {
  const written = '{ "category": "bug",\n  "severity": 4, "summary": "Export crashes" }'
  const { agent } = triage([{ text: written }], { instructions: 'Classify the message.' })
  const result = await agent.run('Export crashes!')
  assert.deepEqual(result.output, TICKET)
  assert.equal(result.output.severity + 1, 5)
  assert.equal(result.text, written)
})

const validators = {
  Zod: Ticket,
  Valibot: v.object({ category: v.string(), severity: v.number(), summary: v.string() }),
  ArkType: type({ category: 'string', severity: 'number', summary: 'string' }),
}
for (const [name, schema] of Object.entries(validators)) {
  test(`${name} describes and judges both answers and tool arguments`, async () => {
    const echo = tool({ name: 'echo', description: '', inputSchema: schema, execute: (x) => x })
    const script = [{ toolCalls: [{ toolName: 'echo', input: TICKET }] }, BAD, GOOD]
    const { agent, model } = scripted(script, { outputSchema: schema, tools: [echo] })
    const result = await agent.run('x')
    assert.deepEqual(result.output, TICKET)
    assert.deepEqual(result.steps[0].toolResults[0].output, TICKET)
    assert.deepEqual(kinds(result), ['turn', 'turn', 'repair'])
    assert.equal(model.calls[0].responseFormat.schema.properties.summary.type, 'string')
  })
}

test('the schema goes out as a non-strict native format, and in the system prompt too', async () => {
  const { agent, model } = triage([GOOD], { instructions: 'Classify the message.' })
  await agent.run('x')
  const [{ responseFormat, system }] = model.calls
  assert.deepEqual([responseFormat.type, responseFormat.strict], ['json_schema', false])
  assert.deepEqual(responseFormat.schema.required, ['category', 'severity', 'summary'])
  assert.match(system, /^Classify the message\.\n\n/)
  assert.match(system, /"enum": ?\["bug", ?"feature", ?"question"\]/)
})

for (const [where, text] of Object.entries({
  bare: GOOD.text,
  'in a fence': `\`\`\`json\n${GOOD.text}\n\`\`\``,
  'in prose': `Here you are: ${GOOD.text} Anything else?`,
})) {
  test(`an answer ${where} costs no repair`, async () => {
    const result = await triage([{ text }]).agent.run('x')
    assert.deepEqual([result.output, result.text, kinds(result)], [TICKET, GOOD.text, ['turn']])
    assert.equal(result.steps[0].text, text)
  })
}

test('beside tools the schema is on every call, and only the last turn is judged', async () => {
  const script = [{ ...LOOKUP, text: 'Checking {"severity": "?"}' }, GOOD]
  const { agent, model } = triage(script, { tools: [lookupTool()] })
  const result = await agent.run('x')
  assert.deepEqual([result.output, kinds(result)], [TICKET, ['turn', 'turn']])
  assert.ok(model.calls.every((call) => call.responseFormat && call.system.includes('severity')))
  assert.deepEqual(model.calls[1].messages.at(-1).content[0].output, { plan: 'pro' })
})

test('a wrong answer goes back with its issues, as a repair that is no turn', async () => {
  const script = [
    { ...BAD, usage: { inputTokens: 100, outputTokens: 20 } },
    { ...GOOD, usage: { inputTokens: 150, outputTokens: 21 } },
  ]
  const { agent, model } = triage(script, { maxTurns: 1 })
  const result = await agent.run('x')
  assert.deepEqual([kinds(result), result.turns], [['turn', 'repair'], 1])
  assert.deepEqual(result.usage, { inputTokens: 250, outputTokens: 41, totalTokens: 291 })
  assert.equal(result.stopReason, 'finish')
  const [, failed, request] = model.calls[1].messages
  assert.deepEqual(failed, { role: 'assistant', content: BAD.text })
  assert.equal(request.role, 'user')
  assert.match(request.content, /^\s*• severity: .*number/m)
})

test('a fenced fragment and then a valid answer exercise the repair', async () => {
  const model = mockProvider([{ text: 'Sure! ```json\n{"severity":"high"}\n```' }, GOOD])
  const result = await new Agent({ name: 'triage', model, outputSchema: Ticket }).run('x')
  assert.deepEqual([result.output.severity, kinds(result)], [4, ['turn', 'repair']])
})

test('a second wrong answer throws, with the issues, the reply and the repairs made', async () => {
  const last = `Still: ${BAD.text}`
  const error = await failure(triage([BAD, { text: last }]).agent.run('x'))
  assert.ok(error instanceof InvalidOutputError)
  assert.deepEqual(error.issues, [{ path: ['severity'], message: error.issues[0].message }])
  assert.deepEqual([error.rawText, error.attempts, error.reason], [last, 1, 'invalid'])
})

test('a reply with no JSON has no issues', async () => {
  const error = await failure(triage([{ text: 'I am not sure.' }]).agent.run('x'))
  assert.deepEqual([error.reason, error.issues], ['no-json', []])
})

test('a run that never validated, like any failed run in which no tool ran, stores nothing', async () => {
  const session = memorySession()
  const runs = {
    invalid_output: triage([BAD], { session }),
    server_error: triage([{ error: fault() }], { session }),
  }
  for (const [code, { agent }] of Object.entries(runs)) {
    assert.equal((await failure(agent.run('x', { sessionId: 's' }))).code, code)
    assert.deepEqual(await session.load('s'), [])
  }
})

test('a run that a tool failed stores the call and its error', async () => {
  const session = memorySession()
  const tools = [lookupTool(() => assert.fail('down'))]
  const { agent } = triage([LOOKUP], { session, tools, onToolError: 'throw' })
  assert.equal((await failure(agent.run('x', { sessionId: 's' }))).code, 'tool_failed')
  const [, call, result] = (await session.load('s')).map(({ content }) => content[0])
  assert.deepEqual([call.toolName, result.isError], ['lookup', true])
})

test('a stream with a schema has progress but no text, and gives the same result', async () => {
  const start = () => triage([LOOKUP, BAD, GOOD], { tools: [lookupTool()] }).agent
  const stream = start().stream('x')
  const expected = ['run.start', 'tool.start', 'tool.end', 'output.invalid', 'run.finish']
  assert.deepEqual(types(await collect(stream)), expected)
  const untimed = ({ steps, ...result }) => [
    result,
    steps.map((step) => ({ ...step, durationMs: 0 })),
  ]
  assert.deepEqual(untimed(await stream), untimed(await start().run('x')))
  assert.equal(await new Response(stream.toTextStream()).text(), '')
  assert.equal(await stream.toResponse().text(), '')

  const sent = await collect(readEventStream(stream.toEventResponse()))
  assert.deepEqual(types(sent), expected)
  assert.equal(sent.at(-1).text, GOOD.text)
})

test('an outputJsonSchema that meets the strict rules is sent as strict, as it stands', async () => {
  const outputJsonSchema = {
    type: 'object',
    properties: {
      category: { type: 'string' },
      severity: { type: 'integer' },
      summary: { type: 'string' },
    },
    required: ['category', 'severity', 'summary'],
    additionalProperties: false,
  }
  const { agent, model } = triage([GOOD], { outputJsonSchema })
  assert.deepEqual((await agent.run('x')).output, TICKET)
  assert.deepEqual(model.calls[0].responseFormat.schema, outputJsonSchema)
  assert.equal(model.calls[0].responseFormat.strict, true)
})

test('a forced tool runs once, with validated arguments', async () => {
  const filed = []
  const fileTicket = tool({
    name: 'file_ticket',
    description: 'File a support ticket.',
    inputSchema: Ticket,
    execute: (fields) => filed.push(fields),
  })
  const script = [{ toolCalls: [{ toolName: 'file_ticket', input: TICKET }] }, { text: 'Filed.' }]
  const { agent, model } = scripted(script, { tools: [fileTicket] })
  const toolChoice = { type: 'tool', name: 'file_ticket' }
  assert.equal((await agent.run('x', { toolChoice })).output, 'Filed.')
  assert.deepEqual(filed, [TICKET])
  assert.deepEqual([model.calls[0].toolChoice, model.calls[1].toolChoice], [toolChoice, 'auto'])
})
