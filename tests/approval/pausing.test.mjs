import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Agent, readEventStream } from 'trueshape'
import * as z from 'zod'
import {
  BAD,
  collect,
  collectFailing,
  failure,
  GOOD,
  kinds,
  lookupTool,
  scripted,
  TICKET,
  Ticket,
  types,
} from '../agent/support.mjs'
import { approveAll, call, DONE, pauseOf, refundTool, resultsIn, turn } from './support.mjs'

const LOOK = call('l', { id: 7 }, 'lookup')

test('a call waits with the calls after it, and each runs once', async () => {
  const [refund, lookup] = [refundTool(), lookupTool()]
  const script = [turn(call('a', "{cents: '500',}"), LOOK), DONE]
  const { agent, model } = scripted(script, { tools: [refund, lookup] })
  const { suspension, pending, error } = await pauseOf(agent.run('x', { sessionId: 's' }))
  assert.equal(error.code, 'approval_required')
  assert.deepEqual(pending, [{ toolCallId: 'a', toolName: 'refund', input: { cents: 500 } }])
  assert.deepEqual([refund.inputs, lookup.inputs], [[], []])

  const result = await agent.resumeApproval(suspension, approveAll(pending))
  assert.deepEqual([refund.inputs, lookup.inputs], [[{ cents: 500 }], [{ id: 7 }]])
  assert.deepEqual([result.output, result.turns, result.usage.totalTokens], ['Done.', 2, 30])
  assert.ok(result.steps[0].toolCalls[0].fixes.length > 0)
  const sent = resultsIn(model.calls[1].messages)
  assert.deepEqual(sent, result.steps[0].toolResults)
  assert.deepEqual(
    sent.map(({ output }) => output),
    ['paid', { plan: 'pro' }],
  )
  assert.deepEqual(await agent.session.load('s'), result.messages)
})

test('a denial tells the model why, and releases a forced choice', async () => {
  const refund = refundTool()
  const config = { tools: [refund], toolChoice: 'required' }
  const { agent, model } = scripted([turn(call('a'), call('b')), DONE], config)
  const { suspension } = await pauseOf(agent.run('x'))
  await agent.resumeApproval(suspension, { approvals: { a: false, b: { denied: 'Too late.' } } })
  const [a, b] = resultsIn(model.calls[1].messages)
  assert.deepEqual([a.isError, b.isError, refund.inputs], [true, true, []])
  assert.match(a.output, /denied\.$/)
  assert.match(b.output, /denied\.\nToo late\.$/)
  assert.equal(model.calls[1].toolChoice, 'auto')
})

test('a missing answer pauses again, and what was approved does not run twice', async () => {
  const refund = refundTool()
  const calls = [call('a', { cents: 1 }), call('constructor', { cents: 2 })]
  const { agent, model } = scripted([turn(...calls), DONE], { tools: [refund] })
  const first = await pauseOf(agent.run('x'))
  const second = await pauseOf(agent.resumeApproval(first.suspension, { approvals: { a: true } }))
  assert.deepEqual(second.pending, first.pending.slice(1))
  assert.equal(model.calls.length, 1)
  await agent.resumeApproval(second.suspension, approveAll(second.pending))
  assert.deepEqual(refund.inputs, [{ cents: 1 }, { cents: 2 }])
})

test('an id that a server repeats, in a turn or across turns, approves one call only', async () => {
  const refund = refundTool()
  const script = [turn(call('0', { cents: 1 }), call('0', { cents: 2 })), turn(call('0')), DONE]
  const { agent } = scripted(script, { tools: [refund] })
  const first = await pauseOf(agent.run('x'))
  const approvals = { 0: true, [first.pending[1].toolCallId]: false }
  const second = await pauseOf(agent.resumeApproval(first.suspension, { approvals }))
  const stale = await failure(agent.resumeApproval(second.suspension, { approvals: { 0: true } }))
  assert.equal(stale.code, 'suspension_used')
  assert.deepEqual(refund.inputs, [{ cents: 1 }])

  const { messages } = await agent.resumeApproval(second.suspension, approveAll(second.pending))
  const idsOf = (parts) => parts.map(({ toolCallId }) => toolCallId)
  const called = idsOf([...messages[1].content, ...messages[3].content])
  assert.deepEqual(idsOf(resultsIn(messages)), called)
  assert.equal(new Set(called).size, 3)
})

test('a function decides from the validated input and the context, and only false lets go', async () => {
  const seen = []
  async function needsApproval({ cents }, { context }) {
    seen.push(cents)
    if (cents !== 3) return cents > context.limit
  }
  const refund = refundTool({ needsApproval })
  const calls = [1, '900', 3, 'many'].map((cents, index) => call(`c${index}`, { cents }))
  const { agent } = scripted([turn(...calls), DONE], { tools: [refund] })
  const { suspension, pending } = await pauseOf(agent.run('x', { context: { limit: 100 } }))
  assert.deepEqual(Object.keys(approveAll(pending).approvals), ['c1', 'c2'])
  assert.deepEqual(refund.inputs, [{ cents: 1 }])
  await agent.resumeApproval(suspension, approveAll(pending))
  assert.deepEqual(seen.sort(), [1, 3, 900])
})

test('a function that throws fails the run, and its tool does not run', async () => {
  const cause = new Error('no policy')
  const refund = refundTool({ needsApproval: () => Promise.reject(cause) })
  const error = await failure(scripted([turn(call('a'))], { tools: [refund] }).agent.run('x'))
  assert.deepEqual([error.code, error.cause, refund.inputs], ['hook_failed', cause, []])
  assert.throws(() => refundTool({ needsApproval: 'yes' }), { code: 'invalid_config' })
})

test('a call in the text, or under a garbled name, waits too', async () => {
  const inText = { text: '<tool_call>{"name": "refund", "arguments": {"cents": 5}}</tool_call>' }
  for (const first of [inText, turn(call('a', { cents: 5 }, 'functions.Refund'))]) {
    const refund = refundTool()
    const { agent } = scripted([first, DONE], { tools: [refund] })
    const { suspension, pending } = await pauseOf(agent.run('x'))
    assert.deepEqual([pending[0].toolName, refund.inputs], ['refund', []])
    const { messages } = await agent.resumeApproval(suspension, approveAll(pending))
    assert.deepEqual(refund.inputs, [{ cents: 5 }])
    assert.deepEqual(messages[1].content, [{ type: 'tool-call', ...pending[0] }])
  }
})

test('execute gets what was shown: dates, one transform, and a default that differs each time', async () => {
  let serial = 0
  const schemas = [
    z.object({ cents: z.number().transform((n) => BigInt(n * 100)), on: z.date() }),
    z.object({ cents: z.number(), on: z.date(), key: z.number().default(() => ++serial) }),
  ]
  for (const inputSchema of schemas) {
    const refund = refundTool({ inputSchema })
    const script = [turn(call('a', { cents: 5, on: '2026-03-01T00:00:00Z' })), DONE]
    const { agent } = scripted(script, { tools: [refund] })
    const { suspension, pending } = await pauseOf(agent.run('x'))
    assert.ok(pending[0].input.on instanceof Date)
    await agent.resumeApproval(suspension, approveAll(pending))
    assert.deepEqual(refund.inputs, [pending[0].input])
  }
})

test("files and reasoning keep their bytes, and a tool's file follows all results", async () => {
  const bytes = new Uint8Array([0, 255, 7])
  const file = (data) => ({ type: 'file', mediaType: 'image/png', data })
  const input = [{ role: 'user', content: [file(bytes), file(new URL('https://files.test/a'))] }]
  const reasoning = [{ type: 'reasoning', provider: 'mock', data: { sealed: bytes } }]
  const tools = [refundTool(), lookupTool(() => file(bytes))]
  const { model: mock } = scripted([turn(LOOK, call('a')), DONE])
  const generate = async (request) => ({ ...(await mock.generate(request)), reasoning })
  const agent = new Agent({ name: 'test', model: { ...mock, generate }, tools })
  const { suspension, pending } = await pauseOf(agent.run(input))
  await agent.resumeApproval(suspension, approveAll(pending))
  const [asked, called, results, files] = mock.calls[1].messages
  assert.deepEqual([asked, called.content[0], results.content.length], [input[0], reasoning[0], 2])
  assert.deepEqual(files.content, [file('data:image/png;base64,AP8H')])
})

test('budgets and plain options carry over, unless they are given anew', async () => {
  const start = async (options) => {
    const config = { tools: [refundTool()], outputSchema: Ticket }
    const { agent, model } = scripted([turn(call('a')), BAD, BAD, BAD, GOOD], config)
    const { suspension } = await pauseOf(agent.generate({ prompt: 'x', ...options }))
    const resume = (more) => agent.resumeApproval(suspension, { approvals: { a: true }, ...more })
    return { resume, model }
  }
  const { resume, model } = await start({ temperature: 0.25 })
  assert.deepEqual(kinds(await resume()), ['turn', 'turn', 'repair', 'repair', 'repair'])
  assert.equal(model.calls.at(-1).temperature, 0.25)
  assert.equal((await failure((await start({ maxSteps: 3 })).resume())).steps.length, 3)
  assert.deepEqual((await (await start({ maxSteps: 3 })).resume({ maxSteps: 5 })).output, TICKET)
})

test('a suspension holds no context, provider option or stray field of a response', async () => {
  const { model: mock } = scripted([turn(call('a'))])
  const generate = async (request) => ({ ...(await mock.generate(request)), raw: 'SECRET' })
  const agent = new Agent({ name: 'test', model: { ...mock, generate }, tools: [refundTool()] })
  const options = { context: 'SECRET', providerOptions: { mock: { token: 'SECRET' } } }
  const { suspension, error } = await pauseOf(agent.run('x', options))
  assert.doesNotMatch(JSON.stringify(suspension), /SECRET/)
  assert.doesNotMatch(JSON.stringify(error), /cents|suspension"/)
})

test('a browser is told which calls wait, and the stream that resumes has their events', async () => {
  const config = { tools: [refundTool()], outputSchema: Ticket }
  const { agent } = scripted([turn(call('a')), GOOD], config)
  const stream = agent.stream('x')
  const told = async (init) => collectFailing(readEventStream(stream.toEventResponse(init)))
  const { items, error } = await told()
  assert.equal(error.code, 'approval_required')
  assert.deepEqual(items.slice(1), [
    {
      type: 'run.error',
      error: { code: 'approval_required' },
      pending: [{ toolCallId: 'a', toolName: 'refund' }],
    },
  ])
  const { suspension, pending } = await pauseOf(stream)
  assert.deepEqual((await told({ include: { toolInputs: true } })).items[1].pending, pending)

  const resumed = agent.streamApproval(suspension, { ...approveAll(pending), partials: true })
  const order = [...new Set(types(await collect(resumed)))]
  assert.deepEqual(order, ['run.start', 'tool.start', 'tool.end', 'output.delta', 'run.finish'])
  assert.deepEqual((await collect(resumed.partials())).at(-1), TICKET)
})

test('a pause inside a tool fails the outer run, and is not told to its model', async () => {
  const refund = refundTool()
  const { agent: inner } = scripted([turn(call('a'))], { tools: [refund] })
  const { agent, model } = scripted([turn(LOOK)], { tools: [lookupTool(() => inner.run('x'))] })
  const { code, cause } = await failure(agent.run('x'))
  assert.deepEqual([code, cause.code], ['tool_failed', 'approval_required'])
  assert.deepEqual([model.calls.length, refund.inputs], [1, []])
})

test('a strict rewrite is undone, and an answer tool still answers, after a pause', async () => {
  const inputSchema = z.object({ cents: z.number(), note: z.string().optional() })
  const modes = [
    ['strict', { cents: 5, note: null }, GOOD],
    ['tool', { cents: 5 }, turn(call('b', TICKET, 'final_answer'))],
  ]
  for (const [outputMode, input, answer] of modes) {
    const refund = refundTool({ inputSchema })
    const config = { tools: [refund], outputSchema: Ticket }
    const { agent } = scripted([turn(call('a', input)), answer], config)
    const { suspension, pending } = await pauseOf(agent.run('x', { outputMode }))
    const result = await agent.resumeApproval(suspension, approveAll(pending))
    assert.deepEqual([result.output, result.steps.length], [TICKET, 2])
    assert.deepEqual(refund.inputs, [{ cents: 5 }])
  }
})

test('a trace shows a pause, and no failure', async () => {
  const attributes = {}
  const span = {
    setAttributes: (more) => Object.assign(attributes, more),
    setStatus: () => assert.fail('the span was marked as failed'),
    end() {},
  }
  const tracer = { startActiveSpan: (_name, _options, _context, work) => work(span) }
  const { agent } = scripted([turn(call('a'))], { tools: [refundTool()], telemetry: { tracer } })
  await pauseOf(agent.run('x'))
  assert.equal(attributes['trueshape.paused'], true)
})

test('a listener that redacts an event in place does not change what was approved', async () => {
  const refund = refundTool()
  const { agent } = scripted([turn(call('a')), DONE], { tools: [refund] })
  const { suspension, pending } = await pauseOf(agent.run('x'))
  function onEvent(event) {
    if (event.type === 'tool.start') event.input.cents = '[redacted]'
  }
  await agent.resumeApproval(suspension, { ...approveAll(pending), onEvent })
  assert.deepEqual(refund.inputs, [{ cents: 500 }])
})

test("bytes in a tool's result come back from a suspension as bytes", async () => {
  const output = { page: { type: 'file', mediaType: 'image/png', data: new Uint8Array([137, 80]) } }
  const ids = { toolCallId: 'scan', toolName: 'scan' }
  const { agent, model } = scripted([turn(call('a')), DONE], { tools: [refundTool()] })
  const { suspension, pending } = await pauseOf(
    agent.run([
      { role: 'user', content: 'Refund this.' },
      { role: 'assistant', content: [{ type: 'tool-call', ...ids, input: {} }] },
      { role: 'tool', content: [{ type: 'tool-result', ...ids, output }] },
    ]),
  )
  await agent.resumeApproval(suspension, approveAll(pending))
  assert.deepEqual(model.calls[1].messages[2].content[0].output, output)
})
