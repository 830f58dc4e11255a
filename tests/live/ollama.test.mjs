// A real Ollama on loopback. The model is tiny, so these tests judge validity, never its opinions.
import assert from 'node:assert/strict'
import { after, describe, test } from 'node:test'
import { Agent, tool } from 'trueshape'
import { ollama } from 'trueshape/providers'
import { z } from 'zod'
import { startOllama } from '../../scripts/setup/model.mjs'
import { cannotRun } from '../support/cannot-run.mjs'
import { assertConstrained } from './grammar.mjs'

const SUITE = 'a real Ollama'
const server = await startOllama().catch((error) => cannotRun(SUITE, error.message))

const Review = z.object({ mood: z.enum(['happy', 'angry']), stars: z.literal([1, 2, 3, 4, 5]) })
const REVIEW = 'The parcel came late and broken. Never again.'
const CONTEXT = 512

function defineTests({ baseUrl, modelId, stop }) {
  after(stop)
  const model = ollama(modelId, { baseUrl, contextLength: CONTEXT })
  // More threads than free cores make a small model slower by far.
  const providerOptions = { ollama: { options: { num_thread: 1 } } }
  const agentWith = (options) =>
    new Agent({ name: 'reviews', model, temperature: 0, providerOptions, ...options })

  test('a typed answer', async () => {
    const { output, text, steps, usage } = await agentWith({ outputSchema: Review }).run(REVIEW)
    assert.deepEqual(Review.parse(JSON.parse(text)), output)
    assert.deepEqual(
      steps.map(({ kind, finishReason }) => [kind, finishReason]),
      [['turn', 'stop']],
    )
    assert.ok(usage.inputTokens > 0 && usage.outputTokens > 0)
  })

  test('a stream of typed partials', async () => {
    const stream = agentWith({ outputSchema: Review }).stream(REVIEW, { partials: true })
    const drafts = []
    for await (const draft of stream.partials()) drafts.push(draft)
    assert.deepEqual(drafts.at(-1), Review.parse((await stream).output))
    assert.ok(drafts.length > 1, `only ${drafts.length} drafts came`)
  })

  test('dates and patterns keep the server and its grammar', () =>
    assertConstrained(model, { providerOptions }))

  test("a tagged union and its bounds show in a tool's rendered schema", async () => {
    const shape = z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('circle'), radius: z.number().min(3) }),
      z.object({ kind: z.literal('square'), side: z.number() }),
    ])
    const inputSchema = z.object({ shape })
    let prompt
    async function fetchRendered(url, init) {
      const body = JSON.stringify({ ...JSON.parse(init.body), _debug_render_only: true })
      const reply = await (await fetch(url, { ...init, body })).json()
      prompt = reply._debug_info.rendered_template
      return Response.json({ message: { role: 'assistant', content: 'Done.' }, done: true })
    }
    await agentWith({
      model: ollama(modelId, { baseUrl, contextLength: CONTEXT, fetch: fetchRendered }),
      tools: [tool({ name: 'draw', description: 'Draws.', inputSchema, execute() {} })],
    }).run('Draw.')
    const { parameters } = JSON.parse(prompt.match(/<tool>(.*)<\/tool>/)[1]).function
    const [circle, square] = parameters.properties.shape.anyOf.map((branch) => branch.properties)
    assert.deepEqual([circle.kind.enum, square.kind.enum], [['circle'], ['square']])
    assert.equal(circle.radius.description, '(minimum: 3)')
  })

  test('a prompt that does not fit is refused, and never cut', async () => {
    const old = { role: 'user', content: 'word '.repeat(2 * CONTEXT) }
    const history = [old, { role: 'assistant', content: 'Yes.' }, { role: 'user', content: 'Hi' }]
    for (const input of [[old], history]) {
      await assert.rejects(agentWith({ maxOutputTokens: 1 }).run(input), {
        code: 'context_overflow',
        message: /`contextLength`/,
      })
    }
  })

  test('a reply that fills the context stops there', async () => {
    const outputSchema = z.object({ story: z.string().min(1000) })
    const tight = ollama(modelId, { baseUrl, contextLength: 256 })
    await assert.rejects(agentWith({ model: tight, outputSchema }).run('word '.repeat(100)), {
      reason: 'truncated',
      message: /shorten the input/,
    })
  })

  test('providerOptions hold, also with a `baseUrl` that ends in /v1', async () => {
    const options = { ollama: { options: { ...providerOptions.ollama.options, num_predict: 2 } } }
    for (const url of [baseUrl, `${baseUrl}/v1`]) {
      const agent = agentWith({
        model: ollama(modelId, { baseUrl: url }),
        providerOptions: options,
      })
      const { steps, usage } = await agent.run('Tell a story.')
      assert.deepEqual([steps[0].finishReason, usage.outputTokens], ['length', 2])
    }
  })

  test('a model that is not there', () =>
    assert.rejects(agentWith({ model: ollama('absent', { baseUrl }) }).run('Hi'), {
      code: 'model_not_found',
    }))
}

if (server) describe(SUITE, () => defineTests(server))
