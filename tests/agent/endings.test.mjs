// Replies that look finished and are not.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Agent } from 'trueshape'
import { anthropic } from 'trueshape/providers'
import * as z from 'zod'
import * as support from './support.mjs'

const { collect, failure, GOOD, kinds, LOOKUP, lookupTool, scripted, serve, TICKET, Ticket } =
  support

const SEARCH = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { q: 'x' } }
const DRAFT = { type: 'text', text: JSON.stringify({ ...TICKET, summary: 'A first guess' }) }

/** An agent on a Messages server that plays `[stop_reason, ...blocks]`, and repeats the last. */
async function onMessages(t, replies, config) {
  const bodies = []
  const baseUrl = await serve(t, async (request, response) => {
    bodies.push(JSON.parse(Buffer.concat(await collect(request))))
    const [stop_reason, ...content] = replies[bodies.length - 1] ?? replies.at(-1)
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ type: 'message', role: 'assistant', content, stop_reason }))
  })
  const model = anthropic('claude-sonnet-4-5', { baseUrl, apiKey: 'test' })
  return { bodies, agent: new Agent({ name: 'test', model, ...config }) }
}

test('a paused turn is sent back, and what it held is not the answer', async (t) => {
  for (const blocks of [[DRAFT, SEARCH], [SEARCH]]) {
    const replies = [
      ['pause_turn', ...blocks],
      ['end_turn', { type: 'text', ...GOOD }],
    ]
    const { agent, bodies } = await onMessages(t, replies, { outputSchema: Ticket })
    const result = await agent.run('Go')
    assert.deepEqual(result.output, TICKET)
    assert.deepEqual(kinds(result), ['turn', 'turn'])
    assert.deepEqual(bodies[1].messages.at(-1), { role: 'assistant', content: blocks })
  }
})

test('a model that keeps pausing stops at the budgets', async (t) => {
  const pauses = [['pause_turn', DRAFT, SEARCH]]
  const plain = await onMessages(t, pauses, { maxTurns: 3 })
  assert.equal((await plain.agent.run('Go')).stopReason, 'max_turns')
  assert.equal(plain.bodies.length, 3)

  const typed = await onMessages(t, pauses, { maxTurns: 2, outputSchema: Ticket })
  const error = await failure(typed.agent.run('Go'))
  assert.deepEqual([error.reason, kinds(error)], ['truncated', ['turn', 'turn', 'repair']])
})

test("without a schema, a reply that the token limit cut has the stop reason 'length'", async () => {
  for (const text of ['Once upon a', '']) {
    const { agent, model } = scripted([{ text, finishReason: 'length' }])
    const events = await collect(agent.stream('Go'))
    assert.deepEqual([events.at(-1).output, events.at(-1).stopReason], [text, 'length'])
    assert.equal(model.calls.length, 1)
  }
})

test('an empty first reply is retried, whole or streamed', async () => {
  const script = [{ text: '' }, { textChunks: ['\n', '\n'] }, { textChunks: [' ', 'Hello'] }]
  assert.equal((await scripted(script).agent.run('Go')).output, ' Hello')
  const events = await collect(scripted(script).agent.stream('Go'))
  assert.deepEqual(
    events.slice(1, -1).map((event) => event.text ?? event.error.code),
    ['bad_response', 'bad_response', ' Hello'],
  )
  const error = await failure(scripted([{ text: '' }]).agent.run('Go'))
  assert.match(error.message, /replied with nothing/)
})

test('a first reply that holds only reasoning is retried', async (t) => {
  const thought = { type: 'thinking', thinking: 'Hm.', signature: 'signed' }
  const replies = [
    ['end_turn', thought],
    ['end_turn', { type: 'text', text: 'Hello' }],
  ]
  assert.equal((await (await onMessages(t, replies)).agent.run('Go')).output, 'Hello')
})

test('a model may have nothing to add after its tools', async () => {
  const { agent, model } = scripted([LOOKUP, { text: '' }], { tools: [lookupTool()] })
  assert.equal((await agent.run('Go')).output, '')
  assert.equal(model.calls.length, 2)
})

test('strict mode says when a schema can only go in the prompt', async () => {
  const Tree = z.object({
    get children() {
      return z.array(Tree)
    },
  })
  const mock = { capabilities: { format: 'anthropic-strict', strictFormat: 'anthropic-strict' } }
  async function stepsDown(outputSchema, outputMode, reply) {
    const events = await collect(
      scripted([reply], { mock, outputSchema, outputMode }).agent.stream('Go'),
    )
    assert.equal(events.at(-1).type, 'run.finish')
    return events.filter(({ action }) => action === 'step-down')
  }
  const leaf = { text: '{"children": []}' }
  const [event, ...others] = await stepsDown(Tree, 'strict', leaf)
  assert.match(event.error.message, /goes in the prompt alone: \w/)
  assert.deepEqual(others, [])
  assert.deepEqual(await stepsDown(Tree, 'auto', leaf), [])
  assert.deepEqual(await stepsDown(Ticket, 'strict', GOOD), [])
})

test('one phrase that repeats in a streamed answer is stopped, and repaired', async () => {
  const start = '{"category": "bug", "severity": 4, "summary": "'
  for (const text of [
    start + "I'm sorry, it fails. ".repeat(6000),
    start + '导出失败。'.repeat(8000),
    'Let me think. '.repeat(9000),
  ]) {
    const { agent } = support.triage([{ textChunks: support.chunked(text, 97) }, GOOD])
    const result = await agent.stream('Go')
    assert.deepEqual([result.output, kinds(result)], [TICKET, ['turn', 'repair']])
    assert.ok(result.steps[0].text.length < 40_000)
  }
})

test('equal rows are no runaway', async () => {
  const rows = (row) => Array(12_000).fill(row)
  for (const value of [
    rows({ note: 'all is well' }),
    rows('all is well'),
    rows(true),
    [rows('| all | well |').join('\n')],
    [rows('AAAAAAAA').join('')],
  ]) {
    const textChunks = support.chunked(JSON.stringify(value, null, 1), 97)
    const { agent } = scripted([{ textChunks }], { outputSchema: z.array(z.unknown()) })
    assert.deepEqual((await agent.stream('Go')).output, value)
  }
})

test('without a schema, a runaway phrase is stopped, and a long text is not', async () => {
  const streamed = (text) =>
    scripted([{ textChunks: support.chunked(text, 97) }]).agent.stream('Go')
  for (const phrase of ['and so on ', '等等，']) {
    const text = `Well. ${phrase.repeat(40_000)}`
    const stream = streamed(text)
    const deltas = (await collect(stream)).filter(({ type }) => type === 'text.delta')
    const { output, stopReason } = await stream
    assert.equal(stopReason, 'length')
    assert.ok(output.length < 45_000 && text.startsWith(output))
    assert.equal(deltas.map((delta) => delta.text).join(''), output)
  }
  const counted = Array.from({ length: 12_000 }, (_, at) => `and so on ${at}`).join(' ')
  for (const text of [counted, '| all | well |\n'.repeat(12_000)]) {
    const { output, stopReason } = await streamed(text)
    assert.deepEqual([stopReason, output.length], ['finish', text.length])
  }
})
