import assert from 'node:assert/strict'
import { test } from 'node:test'
import { memorySession, SessionError } from 'trueshape'
import { BAD, failure, GOOD, LOOKUP, lookupTool, scripted, TICKET, triage } from './support.mjs'

const user = (content) => ({ role: 'user', content })
const assistant = (content) => ({ role: 'assistant', content })
const sessionId = 's'

test("a run continues its own conversation, in its agent's own store", async () => {
  const { agent, model } = scripted([{ text: 'one' }, { text: 'two' }])
  await agent.run('a', { sessionId })
  const second = await agent.run('b', { sessionId })
  await agent.run('c', { sessionId: 'other' })
  await agent.run('d')
  assert.deepEqual(
    model.calls.slice(1).map(({ messages }) => messages),
    [[user('a'), assistant('one'), user('b')], [user('c')], [user('d')]],
  )
  assert.deepEqual(second.messages, [user('b'), assistant('two')])
  assert.deepEqual(await scripted([GOOD]).agent.session.load(sessionId), [])
})

test('it appends each message once, without the system prompt, failed replies or repair messages', async () => {
  const appended = []
  const session = { ...memorySession(), append: (_, messages) => void appended.push(...messages) }
  const script = [LOOKUP, BAD, { text: `Sorry! ${GOOD.text}` }]
  const { agent } = triage(script, { session, instructions: 'Be brief.', tools: [lookupTool()] })
  const { messages } = await agent.run('x', { sessionId })
  assert.deepEqual(appended, messages)
  assert.deepEqual(
    messages.map(({ role }) => role),
    ['user', 'assistant', 'tool', 'assistant'],
  )
  assert.equal(messages[3].content, GOOD.text)
})

test("an earlier run's answer is never this run's output", async () => {
  const { agent } = triage([GOOD, { text: '' }])
  const { messages } = await agent.run('x', { sessionId })
  assert.equal((await failure(agent.run('y', { sessionId }))).reason, 'no-json')
  assert.deepEqual(await agent.session.load(sessionId), messages)
})

test('reasoning is replayed, and stored only with the history that it was made on', async () => {
  const reasoning = [{ type: 'reasoning', provider: 'mock', data: 'signed' }]
  const thinking = (script) => {
    const { agent, model } = triage(script)
    const generate = async (request) => ({ ...(await model.generate(request)), reasoning })
    return { model, result: agent.run('x', { model: { ...model, generate } }) }
  }
  const whole = (turn) => assistant([...reasoning, { type: 'text', text: turn.text }])
  assert.deepEqual((await thinking([GOOD]).result).messages[1], whole(GOOD))

  const { model, result } = thinking([BAD, GOOD])
  assert.deepEqual((await result).messages[1], assistant(GOOD.text))
  assert.deepEqual(model.calls[1].messages[1], whole(BAD))
})

test('a store that is down or gives rubbish fails the run before any call', async () => {
  for (const [load, code] of [
    [() => assert.fail('down'), 'session_unavailable'],
    [async () => null, 'session_corrupt'],
    [async () => [{ role: 'user' }], 'session_corrupt'],
  ]) {
    const { agent, model } = triage([GOOD], { session: { ...memorySession(), load } })
    const error = await failure(agent.run('x', { sessionId }))
    assert.ok(error instanceof SessionError)
    assert.deepEqual([error.code, model.calls.length], [code, 0])
  }
})

test('if saving fails, the error carries the result', async () => {
  const session = { ...memorySession(), append: async () => assert.fail('disk full') }
  const error = await failure(triage([GOOD], { session }).agent.run('x', { sessionId }))
  assert.deepEqual([error.code, error.result.output], ['session_unavailable', TICKET])
  assert.equal(error.cause.message, 'disk full')
})

test('an abort that comes while saving does not report a stored run as failed', async () => {
  const controller = new AbortController()
  const store = memorySession()
  const append = (...args) => store.append(...args, controller.abort())
  const { agent } = triage([GOOD], { session: { ...store, append } })
  const { messages } = await agent.run('x', { sessionId, signal: controller.signal })
  assert.deepEqual(await store.load(sessionId), messages)
})

test('a save that never answers cannot outlast an abort, and the error has the result', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] })
  const controller = new AbortController()
  function append() {
    controller.abort()
    queueMicrotask(() => t.mock.timers.tick(2000))
    return new Promise(() => {})
  }
  const { agent } = triage([GOOD], { session: { ...memorySession(), append } })
  const error = await failure(agent.run('x', { sessionId, signal: controller.signal }))
  assert.deepEqual([error.code, error.cause.code], ['session_unavailable', 'aborted'])
  assert.deepEqual(error.result.output, TICKET)
})

test('messages added to the input after the call are neither sent nor stored', async () => {
  const { agent, model } = scripted([{ text: 'one' }])
  const messages = [user('a')]
  const running = agent.run(messages, { sessionId })
  messages.push(assistant(''))
  await running
  assert.deepEqual(model.calls[0].messages, [user('a')])
  assert.deepEqual(await agent.session.load(sessionId), [user('a'), assistant('one')])
})

test('memorySession forgets the least used conversation, and the oldest exchanges', async () => {
  const store = memorySession({ maxSessions: 2, maxMessages: 3 })
  await store.append('a', [user('1'), assistant('1')])
  await store.append('b', [user('1')])
  await store.load('a')
  await store.append('c', [user('1')])
  await store.append('a', [user('2'), assistant('2')])
  assert.deepEqual(await store.load('a'), [user('2'), assistant('2')])
  assert.deepEqual(await store.load('b'), [])
  await store.clear('c')
  assert.deepEqual(await store.load('c'), [])
})

test('memorySession keeps copies, files included', async () => {
  const files = () =>
    [new Uint8Array([1, 2]), new URL('https://example.com/a.png')].map((data) => ({
      type: 'file',
      mediaType: 'image/png',
      data,
    }))
  const store = memorySession()
  const given = user(files())
  await store.append('a', [given])
  given.content[0].data[0] = 9
  const [loaded] = await store.load('a')
  loaded.content.pop()
  assert.deepEqual(await store.load('a'), [user(files())])
})
