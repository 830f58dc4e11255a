// A real model is asked, so these tests judge validity and the steps, never its opinions.
import assert from 'node:assert/strict'
import { after, describe, test } from 'node:test'
import { Agent, InvalidOutputError, tool } from 'trueshape'
import { openaiCompatible } from 'trueshape/providers'
import { EMAIL, Ticket, triageAgent } from '../../examples/triage/triage.mjs'
import { run } from '../../scripts/lib/commands.mjs'
import { MODEL_ID, startModel } from '../../scripts/setup/model.mjs'
import { cannotRun } from '../support/cannot-run.mjs'
import { assertConstrained, Booking } from './grammar.mjs'

const SUITE = 'triage by a real model'
const server = await startModel().catch((error) => cannotRun(SUITE, error.message))

function assertValid({ output, text, steps, usage }) {
  assert.deepEqual(Ticket.parse(JSON.parse(text)), output)
  assert.equal(steps[0].kind, 'turn')
  assert.equal(steps.at(-1).finishReason, 'stop')
  assert.ok(usage.inputTokens > 0 && usage.outputTokens > 0)
}

function defineTests({ baseUrl, stop }) {
  const model = openaiCompatible(MODEL_ID, { baseUrl })
  const agent = triageAgent(model)
  after(stop)

  test('npm start prints a validated ticket from the model, not from the recording', async () => {
    const env = { TRUESHAPE_BASE_URL: '' }
    const printed = await run('npm', ['start'], { env, quiet: true })
    assert.match(printed, /1\. turn, \d+ tokens/)
    assert.match(printed, /Validated ticket \{[^}]*severity: [1-5]/)
    assert.doesNotMatch(printed, /Replaying/)
  })

  test("npm start asks the user's own server when it is named", async () => {
    const env = { TRUESHAPE_BASE_URL: baseUrl, TRUESHAPE_MODEL: MODEL_ID }
    const printed = await run('npm', ['start'], { env, quiet: true })
    assert.match(printed, /Validated ticket/)
    assert.doesNotMatch(printed, /Replaying|This model is tiny/)
  })

  test('a whole reply', async () => assertValid(await agent.run(EMAIL)))

  test('a streamed reply', async () => {
    const stream = agent.stream(EMAIL)
    const types = []
    for await (const { type } of stream) types.push(type)
    assertValid(await stream)
    assert.deepEqual([types[0], types.at(-1)], ['run.start', 'run.finish'])
    assert.ok(!types.includes('text.delta'))
  })

  test('typed partials grow into the answer', async () => {
    const stream = agent.stream(EMAIL, { partials: true })
    let drafts = []
    for await (const draft of stream.partials()) drafts = draft ? [...drafts, draft] : []
    const result = await stream
    assertValid(result)
    assert.deepEqual(drafts.at(-1), result.output)
    assert.ok(drafts.length > 3, `only ${drafts.length} drafts came`)
    for (const { summary = '', category, severity } of drafts) {
      assert.ok(result.output.summary.startsWith(summary))
      assert.ok([undefined, result.output.category].includes(category))
      assert.ok([undefined, result.output.severity].includes(severity))
    }
  })

  for (const outputMode of ['auto', 'strict']) {
    test(`dates, emails and patterns keep the grammar in ${outputMode} mode`, () =>
      assertConstrained(model, { outputMode }))
  }

  test("a tool's patterns compile", async () => {
    const tools = [
      tool({ name: 'book', description: 'Books.', inputSchema: Booking, execute() {} }),
    ]
    const options = { model, tools, toolChoice: 'required', maxOutputTokens: 1, maxRetries: 0 }
    const { steps } = await new Agent({ name: 'tools', ...options }).run('Book.')
    assert.equal(steps[0].finishReason, 'length')
  })

  test('a refused answer goes back to the model as a repair', async () => {
    let checks = 0
    const issue = { path: ['summary'], message: 'Mention the refund.' }
    const result = await agent.run(EMAIL, { validateOutput: () => (checks++ === 0 ? [issue] : []) })
    assertValid(result)
    assert.equal(result.steps.at(-1).kind, 'repair')
  })

  test('a reply cut by the token limit is refused, and not asked for again', () =>
    assert.rejects(agent.run(EMAIL, { maxOutputTokens: 8 }), (error) => {
      assert.ok(error instanceof InvalidOutputError)
      assert.deepEqual([error.reason, error.steps.length], ['truncated', 1])
      return true
    }))
}

if (server) describe(SUITE, () => defineTests(server))
