import assert from 'node:assert/strict'
import { getEventListeners } from 'node:events'
import { describe, test } from 'node:test'
import { AbortError, memorySession, ProviderError } from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import {
  BAD,
  failure,
  fault,
  GOOD,
  kinds,
  LOOKUP,
  lookupTool,
  nextTask,
  stalledModel,
  TICKET,
  Ticket,
  triage,
  types,
} from './support.mjs'

const DOWN = { error: fault() }
const never = () => new Promise(() => {})

describe('retries', () => {
  test('they spend no repair, add no step and run no tool twice', async () => {
    const lookup = lookupTool()
    const { agent, model } = triage([LOOKUP, DOWN, DOWN, BAD, DOWN, GOOD], { tools: [lookup] })
    assert.deepEqual(kinds(await agent.run('x')), ['turn', 'turn', 'repair'])
    assert.equal(lookup.inputs.length, 1)
    assert.deepEqual(model.calls[3].messages, model.calls[1].messages)
  })

  for (const [name, config, error, calls] of [
    ['two by default', {}, fault(), 3],
    ['none with maxRetries: 0', { maxRetries: 0 }, fault(), 1],
    ['none where they cannot help', {}, fault('quota_exceeded', { retryable: false }), 1],
    ['none after a wait of over a minute', {}, fault('rate_limited', { retryAfterMs: 61_000 }), 1],
  ]) {
    test(name, async () => {
      const { agent, model } = triage([{ error }], config)
      assert.deepEqual([await failure(agent.run('x')), model.calls.length], [error, calls])
    })
  }

  test('the wait doubles up to 8 s with jitter, unless the server names one', async (t) => {
    t.mock.timers.enable({ apis: ['setTimeout'] })
    const unnamed = { error: fault('server_error', { retryAfterMs: undefined }) }
    const named = { error: fault('rate_limited', { retryAfterMs: 34_400 }) }
    const { agent, model } = triage([...Array(6).fill(unnamed), named, GOOD], { maxRetries: 7 })
    const delays = []
    const run = agent.run('x', { onEvent: ({ delayMs }) => delayMs && delays.push(delayMs) })
    for (let calls = 1; calls <= 7; calls++) {
      await nextTask()
      t.mock.timers.tick(delays.at(-1) - 1)
      await nextTask()
      assert.equal(model.calls.length, calls)
      t.mock.timers.tick(1)
    }
    await run
    const shares = [500, 1000, 2000, 4000, 8000, 8000].map((most, index) => delays[index] / most)
    assert.ok(shares.every((share) => share >= 0.5 && share <= 1))
    assert.ok(new Set(shares).size > 1)
    assert.equal(delays[6], 34_400)
  })

  test('callTimeoutMs ends one attempt, which is retried', async () => {
    const stalled = stalledModel()
    const fallbacks = [mockProvider([GOOD])]
    const events = []
    const { agent } = triage([GOOD], {
      model: stalled,
      callTimeoutMs: 20,
      maxRetries: 1,
      fallbacks,
    })
    await agent.run('x', { onEvent: (event) => events.push(event) })
    assert.deepEqual(
      events.slice(1, -1).map(({ action, error }) => `${action} ${error.code}`),
      ['retry call_timeout', 'fallback call_timeout'],
    )
    assert.equal((await stalled.request).signal.aborted, true)
  })

  test("a custom provider's own error, or unusable reply, becomes a ProviderError", async () => {
    const cause = new TypeError('oops')
    for (const [generate, code] of [
      [() => Promise.reject(cause), 'provider_failed'],
      [() => assert.fail('at once'), 'provider_failed'],
      [async () => undefined, 'bad_response'],
      [async () => ({ text: '', toolCalls: [{ arguments: {} }] }), 'bad_response'],
    ]) {
      const model = { name: 'own', modelId: 'm', generate }
      const error = await failure(triage([GOOD], { model }).agent.run('x'))
      assert.ok(error instanceof ProviderError)
      assert.deepEqual([error.code, error.retryable], [code, false])
    }
  })
})

describe('fallbacks', () => {
  test('each is tried in turn, in its own terms, and the run stays with the one that works', async () => {
    const second = mockProvider([{ error: fault('authentication_failed', { retryable: false }) }])
    const third = mockProvider([BAD, GOOD], { name: 'third', modelId: 'c', capabilities: {} })
    const lookup = lookupTool()
    const providerOptions = { mock: { a: 1 }, third: { c: 1 } }
    const config = { tools: [lookup], fallbacks: [second, third], providerOptions }
    const { agent, model } = triage([LOOKUP, DOWN], config)
    const { steps } = await agent.run('x')
    assert.deepEqual(
      steps.map(({ modelId }) => modelId),
      ['mock-model', 'c', 'c'],
    )
    assert.deepEqual([model.calls.length, second.calls.length, lookup.inputs.length], [4, 1, 1])
    const [{ responseFormat, providerOptions: sent, messages }] = third.calls
    assert.deepEqual(
      [responseFormat, sent, messages],
      [undefined, { c: 1 }, model.calls[1].messages],
    )

    await agent.run('x')
    assert.equal(model.calls.length, 7, 'the next run starts with the first model again')
  })

  test("when all fail, the last error is thrown with the run's steps and usage", async () => {
    const last = fault('rate_limited')
    const config = { tools: [lookupTool()], fallbacks: [mockProvider([{ error: last }])] }
    const error = await failure(triage([LOOKUP, DOWN], config).agent.run('x'))
    assert.deepEqual([error, error.steps.length, error.usage.totalTokens], [last, 1, 15])
  })

  test('they stand in for a repairModel, but not for a wrong answer or a refusal', async () => {
    const fallback = mockProvider([GOOD])
    const config = { fallbacks: [fallback] }
    await failure(triage([BAD], config).agent.run('x'))
    await failure(triage([{ finishReason: 'refusal' }], config).agent.run('x'))
    assert.equal(fallback.calls.length, 0)
    const { agent } = triage([BAD], { ...config, repairModel: mockProvider([DOWN]) })
    assert.deepEqual((await agent.run('x')).output, TICKET)
  })
})

describe('abort and timeout', () => {
  const waiting = { error: fault('rate_limited', { retryAfterMs: 50_000 }) }
  const stuckIn = {
    'the model': () => triage([GOOD], { model: stalledModel() }),
    'a tool': () => triage([LOOKUP], { tools: [lookupTool(never)] }),
    'a wait before a retry': () => triage([waiting]),
    'the validator': () => triage([GOOD], { outputSchema: Ticket.refine(async () => never()) }),
    validateOutput: () => triage([GOOD], { validateOutput: never }),
    'the store': () => triage([GOOD], { session: { ...memorySession(), load: never } }),
  }
  for (const [where, start] of Object.entries(stuckIn)) {
    test(`a run stuck in ${where} ends on its signal, and on its timeoutMs`, async () => {
      const controller = new AbortController()
      const run = start().agent.run('x', { sessionId: 's', signal: controller.signal })
      await nextTask()
      controller.abort('user left')
      const error = await failure(run)
      assert.ok(error instanceof AbortError)
      assert.deepEqual([error.code, error.cause], ['aborted', 'user left'])
      const timed = start().agent.run('x', { sessionId: 's', timeoutMs: 10 })
      assert.equal((await failure(timed)).code, 'timeout')
    })
  }

  test('a signal that has already fired calls no model', async () => {
    const { agent, model } = triage([GOOD])
    assert.equal((await failure(agent.run('x', { signal: AbortSignal.abort() }))).code, 'aborted')
    assert.equal(model.calls.length, 0)
  })

  test('work that outlives an abort leads to no call and no event', async () => {
    const controller = new AbortController()
    let toolSignal
    const lookup = lookupTool((_, { signal }) => {
      toolSignal = signal
      controller.abort()
      return nextTask()
    })
    const fallbacks = [mockProvider([GOOD])]
    const { agent, model } = triage([LOOKUP, GOOD], { tools: [lookup], fallbacks })
    const events = []
    const options = { sessionId: 's', signal: controller.signal, onEvent: (e) => events.push(e) }
    const error = await failure(agent.run('x', options))
    await nextTask()
    await nextTask()
    assert.deepEqual([toolSignal.aborted, error.steps.length], [true, 1])
    assert.deepEqual([model.calls.length, fallbacks[0].calls.length], [1, 0])
    assert.deepEqual(types(events), ['run.start', 'tool.start', 'run.error'])
  })

  test('runs that share a signal put one listener on it, and leave no listener or timer', async () => {
    const timers = () =>
      process.getActiveResourcesInfo().filter((name) => name === 'Timeout').length
    const before = timers()
    const { signal } = new AbortController()
    const { agent } = triage([GOOD], { callTimeoutMs: 60_000 })
    const runs = Array.from({ length: 50 }, () => agent.run('x', { signal, timeoutMs: 60_000 }))
    assert.equal(getEventListeners(signal, 'abort').length, 1)
    await Promise.all(runs)
    assert.deepEqual([timers(), getEventListeners(signal, 'abort').length], [before, 0])
  })

  test('a signal that a finished run used still aborts the next run', async () => {
    const controller = new AbortController()
    const { signal } = controller
    await triage([GOOD]).agent.run('x', { signal })
    const model = stalledModel()
    const failing = failure(triage([GOOD], { model }).agent.run('x', { signal }))
    await model.request
    controller.abort()
    assert.equal((await failing).code, 'aborted')
  })
})
