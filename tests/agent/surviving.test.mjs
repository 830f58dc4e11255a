// What a tool did stays on record, however its run ends.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { memorySession } from 'trueshape'
import { resultsIn } from '../approval/support.mjs'
import { failure, fault, LOOKUP, lookupTool, nextTask, scripted } from './support.mjs'

const sessionId = 's'
const DONE = { text: 'Done.' }
const DOWN = { error: fault('server_error', { retryable: false }) }
const forever = () => new Promise(() => {})
const calling = (...ids) => ({
  toolCalls: ids.map((id) => ({ toolName: 'lookup', input: { id }, toolCallId: `call${id}` })),
})
const outputsIn = (messages) => resultsIn(messages).map(({ output }) => output)
const rolesIn = (messages) => messages.map(({ role }) => role).join()

/** A store with only the three methods that every store has. */
function ownStore() {
  const stored = []
  function append(_, messages) {
    assert.ok(messages.length > 0)
    stored.push(...structuredClone(messages))
  }
  return { load: () => stored, append, clear: () => stored.splice(0) }
}

/** What the model is sent when the user writes again. */
async function nextRequest(session) {
  const { agent, model } = scripted([DONE], { session })
  await agent.run('Again.', { sessionId })
  return model.calls[0].messages
}

for (const [name, newStore] of Object.entries({ memorySession, "a user's store": ownStore })) {
  describe(`in ${name}`, () => {
    function start(script, execute, options) {
      const session = newStore()
      const { agent } = scripted(script, { session, tools: [lookupTool(execute)] })
      return { session, run: agent.run('Pay.', { sessionId, ...options }) }
    }

    test('a run that fails after a tool keeps the call and its result', async () => {
      const { session, run } = start([LOOKUP, DOWN], () => 'paid')
      const error = await failure(run)
      assert.deepEqual(await session.load(sessionId), error.messages)
      assert.deepEqual(outputsIn(await nextRequest(session)), ['paid'])
    })

    test('a run that fails before any tool has run stores nothing', async () => {
      const invalid = { toolCalls: [{ toolName: 'lookup', input: { id: 'seven' } }] }
      const { session, run } = start([invalid, DOWN])
      await failure(run)
      assert.deepEqual(await session.load(sessionId), [])
    })

    test('a call that never ends is unknown, beside the results of those that did', async () => {
      const { session } = start([calling(1, 2)], ({ id }) => (id === 1 ? forever() : 'paid'))
      await nextTask()
      const sent = await nextRequest(session)
      assert.equal(rolesIn(sent), 'user,assistant,tool,user')
      assert.match(outputsIn(sent).join('|'), /^Outcome unknown: it may have taken effect.*\|paid$/)
    })

    test('a tool that an abort stops is unknown, and has not failed', async () => {
      const controller = new AbortController()
      function execute(_, { signal }) {
        controller.abort()
        signal.throwIfAborted()
      }
      const { session, run } = start([calling(1, 2)], execute, { signal: controller.signal })
      assert.equal((await failure(run)).code, 'aborted')
      assert.match(
        outputsIn(await session.load(sessionId)).join('|'),
        /^Outcome unknown.*\|Not run/,
      )
    })

    test('a conversation that is cleared while a tool runs keeps no result without its call', async () => {
      const { session, run } = start([LOOKUP, DONE], () => void session.clear(sessionId))
      await run
      assert.deepEqual(outputsIn(await nextRequest(session)), [])
    })

    test('two runs at once each keep their results next to their calls', async () => {
      const session = newStore()
      const results = await Promise.all(
        [1, 2].map((id) => {
          const tools = [lookupTool(() => nextTask().then(() => `result ${id}`))]
          return scripted([calling(id), DONE], { session, tools }).agent.run(`${id}`, { sessionId })
        }),
      )
      const sent = await nextRequest(session)
      for (const { messages } of results) {
        const at = sent.findIndex(({ content }) => content === messages[0].content)
        assert.deepEqual(sent.slice(at, at + 3), messages.slice(0, 3))
      }
    })

    test('two runs at once whose calls have one id each keep their own result', async () => {
      const session = newStore()
      const finishers = []
      const runs = [1, 2].map((id) => {
        const execute = () => new Promise((resolve) => finishers.push(() => resolve(id)))
        const turn = { toolCalls: [{ toolName: 'lookup', input: { id }, toolCallId: 'call_0' }] }
        const { agent } = scripted([turn, DONE], { session, tools: [lookupTool(execute)] })
        return agent.run('Pay.', { sessionId })
      })
      while (finishers.length < 2) await nextTask()
      for (const finish of finishers) finish()
      await Promise.all(runs)
      assert.deepEqual(outputsIn(await nextRequest(session)), [1, 2])
    })

    test('a result that comes after the abort replaces the unknown one, and no other', async () => {
      const controller = new AbortController()
      let finish
      const execute = () =>
        new Promise((resolve) => {
          finish = resolve
          controller.abort()
        })
      const { session, run } = start([calling(1)], execute, { signal: controller.signal })
      await failure(run)
      assert.match(outputsIn(await nextRequest(session))[0], /^Outcome unknown/)
      const tools = [lookupTool(() => 'later')]
      await scripted([calling(1), DONE], { session, tools }).agent.run('More.', { sessionId })
      finish('paid')
      await nextTask()
      const sent = await nextRequest(session)
      assert.deepEqual(outputsIn(sent), ['paid', 'later'])
      assert.match(rolesIn(sent), /^user,assistant,tool,user,assistant,user,/)
    })

    test('a call keeps an id that is random, since its server may know it', async () => {
      const toolCallId = 'toolu_01A09q90qw90lq917835lq9'
      const turn = { toolCalls: [{ toolName: 'lookup', input: { id: 1 }, toolCallId }] }
      const { messages } = await start([turn, DONE]).run
      assert.equal(resultsIn(messages)[0].toolCallId, toolCallId)
    })

    test('results that end out of order, with a file, are loaded as they were sent', async () => {
      const file = { type: 'file', mediaType: 'image/png', data: 'data:,a' }
      const execute = ({ id }) => (id === 1 ? nextTask().then(() => 'slow') : file)
      const { session, run } = start([calling(1, 2), calling(1), DONE], execute)
      const { messages } = await run
      assert.deepEqual((await nextRequest(session)).slice(0, -1), messages)
    })
  })
}

for (const [failing, runs, outputs] of [
  [1, 0, []],
  [2, 1, ['paid']],
]) {
  test(`if write ${failing} fails, the tool has run ${runs} times and the run ends`, async () => {
    const store = memorySession()
    let writes = 0
    const append = (...args) => (++writes === failing ? assert.fail('down') : store.append(...args))
    const lookup = lookupTool(() => 'paid')
    const { agent, model } = scripted([LOOKUP, DONE], {
      session: { ...store, append },
      tools: [lookup],
    })
    const { code, message } = await failure(agent.run('Pay.', { sessionId }))
    assert.match(message, runs ? /may have taken effect/ : /have not run/)
    assert.deepEqual(
      [code, lookup.inputs.length, model.calls.length],
      ['session_unavailable', runs, 1],
    )
    assert.deepEqual(outputsIn(await store.load(sessionId)), outputs)
  })
}

test('a run without tools writes once, and a turn adds one write and one for each call', async () => {
  for (const [script, expected] of [
    [[DONE], 1],
    [[calling(1, 2, 3), DONE], 5],
  ]) {
    let writes = 0
    const session = { ...memorySession(), append: () => writes++ }
    const tools = [{ ...lookupTool(), concurrent: false }]
    await scripted(script, { session, tools }).agent.run('x', { sessionId })
    assert.equal(writes, expected)
  }
})

test('an input may bring the result of a stored call', async () => {
  const { messages } = await scripted([LOOKUP, DONE], { tools: [lookupTool()] }).agent.run('x')
  const { agent, model } = scripted([DONE])
  await agent.session.append(sessionId, messages.slice(0, 2))
  await agent.run([messages[2]], { sessionId })
  assert.deepEqual(model.calls[0].messages, messages.slice(0, 3))
})

test('the default store forgets neither exchanges nor conversations', async () => {
  const { session } = scripted([DONE]).agent
  const exchange = ['user', 'assistant'].map((role) => ({ role, content: 'x' }))
  for (let count = 0; count < 101; count++) await session.append(sessionId, exchange)
  for (let count = 0; count < 1001; count++) await session.append(`${count}`, exchange)
  assert.equal((await session.load(sessionId)).length, 202)
})

test('calls of a tool with `concurrent: false` run one after another', async () => {
  for (const [concurrent, expected] of [
    [undefined, '3'],
    [false, '123'],
  ]) {
    let file = ''
    async function edit({ id }) {
      const before = file
      await nextTask()
      file = before + id
    }
    await scripted([calling(1, 2, 3), DONE], {
      tools: [{ ...lookupTool(edit), concurrent }],
    }).agent.run('x')
    assert.equal(file, expected)
  }
  assert.throws(
    () => scripted([DONE], { tools: [{ ...lookupTool(), concurrent: 1 }] }),
    /concurrent/,
  )
})

test('an agent that fails as a tool says which calls it had made', async () => {
  const inner = scripted([LOOKUP, DOWN], { tools: [lookupTool()] }).agent
  const asking = { toolCalls: [{ toolName: 'test', input: { prompt: 'Pay.' } }] }
  const { agent } = scripted([asking, DONE], { tools: [inner.asTool({ description: '' })] })
  assert.match(outputsIn((await agent.run('x')).messages)[0], /taken effect:\nlookup \{"id":7\}$/)
})

for (const [message, told = message] of [
  ['postgres://app:secret@db failed', 'postgres://app:[redacted]@db failed'],
  ['redis://:s3@c/ret@cache:6379', 'redis://:[redacted]@cache:6379'],
  ['401 for Bearer eyJhbGciOi.eyJzdWIi', '401 for Bearer [redacted]'],
  ['Server=db;Password=secret;Port=1', 'Server=db;Password=[redacted];Port=1'],
  ['GET /v1?key=secret&page=2', 'GET /v1?key=[redacted]&page=2'],
  ['{"apiKey": "top secret"}', '{"apiKey": [redacted]}'],
  ['Invalid key sk_live_0123456789abcdef', 'Invalid key sk_[redacted]'],
  ['No user at http://host:80/users/@ann or ann@example.com'],
  ['Basic authentication needs a password: ask the user. Unexpected token: }'],
]) {
  test(`a tool's error "${message}" reaches the model as "${told}"`, async () => {
    const execute = ({ id }) => (id === 1 ? assert.fail(new Error(message)) : new Error(message))
    const { agent, model } = scripted([calling(1, 2), DONE], { tools: [lookupTool(execute)] })
    await agent.run('x')
    assert.deepEqual(outputsIn(model.calls[1].messages), [told, { name: 'Error', message: told }])
  })
}
