import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { AbortError, ConfigError } from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import {
  BAD,
  collect,
  collectFailing,
  failure,
  fault,
  GOOD,
  LOOKUP,
  lookupTool,
  nextTask,
  scripted,
  stalledModel,
  Ticket,
  triage,
  types,
} from '../agent/support.mjs'

const HELLO = { textChunks: ['Hel', 'lo.'] }

test('a stream starts at once, and tells the run in order', async () => {
  const script = [{ error: fault() }, { ...LOOKUP, text: 'Looking. ' }, HELLO]
  // A process's first run waits for the code that runs it.
  await scripted([HELLO]).agent.run('x')
  const { agent, model } = scripted(script, { tools: [lookupTool()] })
  const stream = agent.stream('x')
  await nextTask()
  assert.ok(model.calls.length > 0)
  const call = { toolName: 'lookup', toolCallId: 'call_2_1' }
  const usage = { inputTokens: 20, outputTokens: 10, totalTokens: 30 }
  assert.deepEqual(await collect(stream), [
    { type: 'run.start', agentName: 'test', modelId: 'mock-model' },
    { type: 'model.retry', action: 'retry', modelId: 'mock-model', delayMs: 0, ...script[0] },
    { type: 'text.delta', text: 'Looking. ' },
    { type: 'tool.start', ...call, input: { id: 7 }, fixes: [] },
    { type: 'tool.end', ...call, output: { plan: 'pro' }, isError: false },
    { type: 'text.delta', text: '\n\n', betweenTurns: true },
    { type: 'text.delta', text: 'Hel' },
    { type: 'text.delta', text: 'lo.' },
    { type: 'run.finish', output: 'Hello.', text: 'Hello.', stopReason: 'finish', turns: 2, usage },
  ])
})

test('the texts of two turns do not run together, and a silent turn adds no blank line', async () => {
  const script = [
    LOOKUP,
    { ...LOOKUP, text: 'On shelf 4' },
    LOOKUP,
    { textChunks: ['2', ' boxes'] },
  ]
  const stream = scripted(script, { tools: [lookupTool()] }).agent.stream('x')
  assert.equal(await stream.toResponse().text(), 'On shelf 4\n\n2 boxes')
})

test('no piece of text or reasoning ends in half a surrogate pair', async () => {
  const text = '😀 and 😀😀'
  function generate({ onDelta, onReasoning }) {
    for (const unit of text.split('')) onReasoning(unit)
    for (const unit of text.split('')) onDelta({ type: 'text', text: unit })
    return { text, finishReason: 'stop' }
  }
  const model = { name: 'own', modelId: 'own', generate }
  const events = await collect(scripted([HELLO]).agent.stream('x', { model, reasoning: true }))
  for (const kind of ['text.delta', 'reasoning.delta']) {
    const pieces = events.filter(({ type }) => type === kind).map((event) => event.text)
    assert.deepEqual(pieces, [...text])
  }
})

test('views can be used together, before the end and after it', async () => {
  const stream = scripted([HELLO]).agent.stream('x')
  const views = () => Promise.all([collect(stream), stream.toResponse().text(), stream])
  const [early, alongside] = await Promise.all([views(), views()])
  assert.deepEqual([alongside, await views()], [early, early])
  assert.deepEqual([early[1], early[2].text], ['Hello.', 'Hello.'])
})

test('leaving an iterator does not stop the run', async () => {
  const stream = scripted([HELLO]).agent.stream('x')
  for await (const _ of stream) break
  assert.equal((await stream).text, 'Hello.')
})

test('a provider that cannot stream still fills the stream', async () => {
  const model = {
    name: 'own',
    modelId: 'm',
    generate: async () => ({ ...GOOD, finishReason: 'stop' }),
  }
  const { agent } = scripted([GOOD], { model })
  assert.equal(await agent.stream('x').toResponse().text(), GOOD.text)
  const stream = agent.stream('x', { outputSchema: Ticket, partials: true })
  assert.deepEqual(await collect(stream.partials()), [(await stream).output])
})

test('a surrogate pair may be split between chunks', async () => {
  const stream = scripted([
    { textChunks: ['a\ud83d', '\ude00', '\ud83d', '\ude00b'] },
  ]).agent.stream('x')
  assert.equal(await stream.toResponse().text(), 'a😀😀b')
})

test('text that has gone out is never repeated by a retry or a fallback', async () => {
  const dropped = { textChunks: ['Hel'], error: fault('network_error') }
  const { agent, model } = scripted([dropped, HELLO], { fallbacks: [mockProvider([HELLO])] })
  const stream = agent.stream('x')
  await assert.rejects(stream.toResponse().text(), { code: 'network_error' })
  assert.deepEqual([await failure(stream), model.calls.length], [dropped.error, 1])
})

test('a failed run ends with run.error, and then its iterator throws', async () => {
  const stream = triage([BAD]).agent.stream('x')
  const { items, error } = await collectFailing(stream)
  assert.deepEqual(types(items), ['run.start', 'output.invalid', 'output.invalid', 'run.error'])
  assert.deepEqual([items[1].willRepair, items[2].willRepair], [true, false])
  assert.equal(items[3].error, error)
  assert.equal(await stream.catch((caught) => caught), error)
})

test('responses say what they are, and take a status and headers', () => {
  const stream = scripted([HELLO]).agent.stream('x')
  const headers = [
    ['Cache-Control', 'private'],
    ['set-cookie', 'a=1'],
    ['set-cookie', 'b=2'],
  ]
  const text = stream.toResponse({ status: 201, headers })
  assert.equal(text.headers.get('content-type'), 'text/plain; charset=utf-8')
  assert.deepEqual([text.status, text.headers.get('cache-control')], [201, 'private'])
  assert.deepEqual(text.headers.getSetCookie(), ['a=1', 'b=2'])
  assert.match(stream.toEventResponse().headers.get('content-type'), /^text\/event-stream/)
})

test('partials() and elements() name the option that they need', () => {
  const stream = triage([GOOD]).agent.stream('x')
  for (const view of [() => stream.partials(), () => stream.elements([], Ticket)]) {
    assert.throws(
      view,
      (error) => error instanceof ConfigError && /partials: true/.test(error.message),
    )
  }
})

describe('stopping', () => {
  for (const [how, stop] of Object.entries({
    'abort()': (stream) => stream.abort(),
    'cancelling the text stream': (stream) => stream.toTextStream().cancel(),
    'cancelling the response': (stream) => stream.toResponse().body.cancel(),
    'cancelling the event response': (stream) => stream.toEventResponse().body.cancel(),
  })) {
    test(`${how} aborts the model call and stores nothing`, async () => {
      const model = stalledModel(['Hel'])
      const { agent } = scripted([HELLO], { model })
      const stream = agent.stream('x', { sessionId: 's' })
      const request = await model.request
      await stop(stream)
      assert.ok((await failure(stream)) instanceof AbortError)
      assert.equal(request.signal.aborted, true)
      request.onDelta({ type: 'text', text: 'late' })
      assert.deepEqual(types((await collectFailing(stream)).items), [
        'run.start',
        'text.delta',
        'run.error',
      ])
      assert.deepEqual(await agent.session.load('s'), [])
    })
  }

  test('abort() after the end changes nothing', async () => {
    const stream = scripted([HELLO]).agent.stream('x')
    const result = await stream
    stream.abort()
    assert.equal(await stream, result)
  })
})

test('no use or neglect of a failing stream leaves an unhandled rejection', async (t) => {
  const unhandled = []
  const note = (reason) => unhandled.push(reason)
  process.on('unhandledRejection', note)
  t.after(() => process.off('unhandledRejection', note))
  const uses = [
    () => {},
    (stream) => stream.abort(),
    (stream) => stream[Symbol.asyncIterator](),
    (stream) => stream[Symbol.asyncIterator]().next(),
    (stream) => [stream.partials(), stream.elements([], Ticket)],
    (stream) => [stream.toTextStream(), stream.toResponse(), stream.toEventResponse()],
    (stream) => stream.toEventResponse().body.getReader().read(),
    (stream) => stream.toEventResponse().body.cancel(),
    (stream) => stream.toEventResponse().text(),
  ]
  const rejecting = lookupTool(() => nextTask().then(() => assert.fail('late')))
  const runs = [
    [[BAD], {}],
    [[{ textChunks: ['{"cat'], error: fault() }], {}],
    [[LOOKUP], { tools: [rejecting], onToolError: 'throw' }],
    [[GOOD], { maxTurns: 0 }],
    [[GOOD], { signal: AbortSignal.abort() }],
  ]
  const ended = []
  for (const use of uses) {
    for (const [script, options] of runs) {
      ended.push(
        new Promise((resolve) => {
          const onEvent = ({ type }) => type === 'run.error' && resolve()
          use(triage(script).agent.stream('x', { ...options, partials: true, onEvent }))
        }),
      )
    }
  }
  await Promise.all(ended)
  await nextTask()
  await nextTask()
  assert.deepEqual(unhandled, [])
})
