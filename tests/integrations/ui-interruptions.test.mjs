// serveChat when requests overlap, a reply is stopped or the store fails.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as ai from 'ai'
import { memorySession, ProviderError, tool } from 'trueshape'
import { serveChat } from 'trueshape/ai-sdk'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { call, heldModel, ID, outline, shop } from './ui-page.mjs'

const said = (text, id = text) => ({
  message: { id, role: 'user', parts: [{ type: 'text', text }] },
})
const again = (text) => ({ ...said(text), trigger: 'regenerate-message' })
const approval = { id: 'refund-1', approved: true }
const YES = { message: { role: 'assistant', parts: [{ state: 'approval-responded', approval }] } }
const REFUND = { toolCalls: [call('refund', '1')] }
const MAIL = { toolCalls: [call('mail', '1')] }
const SOON = { timeout: 5000 }

const post = async (chat, body, options) => (await chat.respond(ID, body, options)).text()
const shown = async (chat) => outline(await chat.messages(ID))
const errorsIn = (wire) => [...wire.matchAll(/"error","errorText":"(\w+)/g)].map(([, code]) => code)
const masks = { name: 'mask', check: (text) => ({ allow: true, replace: `<${text.length}>` }) }

function gate() {
  let open
  return Object.assign(new Promise((resolve) => (open = resolve)), { open })
}

/** Holds its first two callers until both have come. */
function meeting() {
  const met = gate()
  let count = 0
  return () => (++count === 2 ? met.open() : met)
}

/** A model that holds its first `stops` replies. Then two runs that meet in it each call `mail`. */
function racedModel(stops = 0) {
  const meet = meeting()
  const held = heldModel()
  async function generate(request) {
    if (held.count < stops) return held.generate(request)
    await meet()
    const isFirstTurn = request.messages.at(-1).role === 'user'
    return mockProvider([isFirstTurn ? MAIL : { text: 'Sent.' }]).generate(request)
  }
  return { ...held, generate }
}

for (const stops of [0, 1]) {
  test(
    `a ${stops ? 'stopped ' : ''}message that two servers answer at once runs its tool once`,
    SOON,
    async () => {
      const model = racedModel(stops)
      const { chat, agent, ran } = shop(ai, model)
      if (stops)
        await Promise.all([post(chat, said('Hi')), model.reached.then(() => chat.stop(ID))])
      const wires = await Promise.all([post(chat, said('Hi')), post(serveChat(agent), again('Hi'))])
      assert.deepEqual(errorsIn(wires.join()), ['already_sent'])
      assert.deepEqual(ran, ['mail 1'])
      assert.deepEqual(await shown(chat), ['user: Hi', 'assistant: mail output-available | Sent.'])
    },
  )
}

test('a message that two servers answer without a tool is stored once', SOON, async () => {
  const meet = meeting()
  const generate = async () => (await meet()) ?? { text: 'Hello', finishReason: 'stop' }
  const { chat, agent } = shop(ai, { name: 'm', modelId: 'm', generate })
  const wires = await Promise.all([post(chat, said('Hi')), post(serveChat(agent), again('Hi'))])
  assert.deepEqual(errorsIn(wires.join()), ['already_sent'])
  assert.deepEqual(await shown(chat), ['user: Hi', 'assistant: Hello'])
})

test('a late copy of a message does not close the approval that the first one waits for', async () => {
  const [reached, checked] = [gate(), gate()]
  let count = 0
  const check = () => (count++ === 0 ? (reached.open() ?? checked) : { allow: true })
  const settings = { inputGuardrails: [{ name: 'slow', check }] }
  const { chat, agent } = shop(ai, [REFUND, REFUND], { settings })
  const late = post(serveChat(agent), again('Hi'))
  await reached
  await post(chat, said('Hi'))
  checked.open({ allow: true })
  assert.deepEqual(errorsIn(await late), ['already_sent'])
  assert.deepEqual(await shown(chat), ['user: Hi', 'assistant: refund approval-requested'])
})

test('of two servers that get one approval, the loser says that the conversation changed', async () => {
  const { chat, agent, ran } = shop(ai, [REFUND, { text: 'Done.' }])
  await post(chat, said('Hi'))
  const wires = await Promise.all([post(chat, YES), post(serveChat(agent), YES)])
  assert.deepEqual([errorsIn(wires.join()), ran], [['conversation_changed'], ['refund 1']])
})

for (const onDisconnect of ['abort', 'continue']) {
  test(
    `under '${onDisconnect}', a running message is served only as the guardrails leave it`,
    SOON,
    async () => {
      for (const [verdict, lines] of [
        [{ allow: true, replace: '[card]' }, ['user: [card]']],
        [{ reject: 'A card' }, []],
      ]) {
        const [checked, model] = [gate(), heldModel()]
        const settings = { inputGuardrails: [{ name: 'cards', check: () => checked }] }
        const { chat } = shop(ai, model, { settings, onDisconnect })
        const wire = post(chat, said('4242', 'u1'))
        const early = shown(chat)
        await new Promise(setImmediate)
        checked.open(verdict)
        await Promise.race([wire, model.reached])
        assert.deepEqual(await early, onDisconnect === 'abort' ? [] : lines)
        assert.deepEqual(await shown(chat), lines)
        model.release()
        await wire
      }
    },
  )
}

test('by default, a page that opens during a reply sees what is stored of it', async () => {
  const model = heldModel([REFUND])
  const { chat } = shop(ai, model)
  await post(chat, said('Hi'))
  const wire = post(chat, YES)
  await model.reached
  assert.deepEqual(await shown(chat), ['user: Hi', 'assistant: refund output-available'])
  assert.equal((await chat.resume(ID)).status, 204)
  model.release()
  await wire
})

test('a call that was cut off is "Outcome unknown.", and one that was overtaken is "Not run."', async () => {
  const started = gate()
  const execute = () => started.open() ?? gate()
  const tools = [
    tool({
      name: 'refund',
      description: 'Pays',
      inputSchema: z.object({ order: z.string() }),
      needsApproval: true,
      execute,
    }),
  ]
  const script = [{ toolCalls: [call('refund', '0')] }, REFUND]
  const { chat, open } = shop(ai, script, { settings: { tools }, include: { toolOutputs: true } })
  await post(chat, said('Hi'))
  await post(chat, said('Another order'))
  const page = await open()
  await Promise.all([page.decide(approval), started.then(() => chat.stop(ID))])
  for (const messages of [page.messages, await chat.messages(ID)]) {
    const texts = messages.flatMap(({ parts }) => parts).flatMap(({ errorText }) => errorText ?? [])
    assert.deepEqual(texts, ['Not run.', 'Outcome unknown.'])
  }
})

test('a reason for a denial that the server gave is not shown to the page', async () => {
  const { chat, agent } = shop(ai, [REFUND, { text: 'No.' }])
  await post(chat, said('Hi'))
  await agent.resumeApproval({ sessionId: ID }, { approvals: { 'refund-1': { denied: 'SECRET' } } })
  assert.doesNotMatch(JSON.stringify(await chat.messages(ID)), /SECRET/)
})

const ENDS_OF_A_WAIT = {
  'its browser leaves': [({ reader }) => reader.cancel()],
  'its signal aborts': [({ controller }) => controller.abort(), 'aborted'],
  'its time is up': [() => {}, 'timeout', 1],
  'stop() is called': [({ chat }) => chat.stop(ID), 'aborted'],
}

for (const [when, [end, code, timeoutMs]] of Object.entries(ENDS_OF_A_WAIT)) {
  test(
    `a message that waits behind a reply gets its first bytes, and never runs if ${when}`,
    SOON,
    async () => {
      const model = heldModel()
      const { chat } = shop(ai, model)
      const first = post(chat, said('Hi'))
      await model.reached
      const controller = new AbortController()
      const { body } = await chat.respond(ID, said('More'), {
        signal: controller.signal,
        timeoutMs,
      })
      const reader = body.getReader()
      await reader.read()
      await end({ chat, reader, controller })
      if (code) assert.deepEqual(errorsIn(`${Buffer.from((await reader.read()).value)}`), [code])
      model.release()
      await first
      await post(chat, said('Last'))
      assert.equal(model.count, 2)
      assert.doesNotMatch(`${await shown(chat)}`, /More/)
    },
  )
}

async function stopped(settings) {
  const model = heldModel()
  const served = shop(ai, model, { settings })
  const page = await served.open()
  await Promise.all([page.sendMessage({ text: 'I am Kim' }), model.reached.then(page.stop)])
  await served.chat.stop(ID)
  model.release()
  return { ...served, page }
}

test('a stopped message is kept as the guardrails left it, and the next run sees it', async () => {
  const seen = []
  const prepareStep = ({ messages }) => void seen.push(messages.map(({ content }) => content))
  const { page } = await stopped({ prepareStep, inputGuardrails: [masks] })
  await page.sendMessage({ text: 'Go on' })
  assert.deepEqual(seen, [['<8>'], ['<8>', '<5>']])
})

const RETRIES = {
  'regenerate()': ({ page }) => page.regenerate(),
  'regenerate() after a reload': async ({ open }) => (await open()).regenerate(),
  'the same request': ({ page, chat }) => post(chat, page.bodies[0]),
}

for (const [how, retry] of Object.entries(RETRIES)) {
  test(`a stopped message is answered once by ${how}, and stored once`, async () => {
    const served = await stopped({ inputGuardrails: [masks] })
    assert.deepEqual(await shown(served.chat), ['user: <8>'])
    for (const _ of [1, 2]) await retry(served)
    assert.deepEqual(await shown(served.chat), ['user: <8>', 'assistant: One two.'])
    assert.equal(served.model.count, 2)
  })
}

for (const [code, retryable, isKept] of [
  ['server_error', true, true],
  ['rate_limited', true, true],
  ['authentication_failed', false, true],
  ['rate_limited', false, false],
  ['bad_request', false, false],
  ['context_overflow', false, false],
]) {
  test(`after ${code}, the next run ${isKept ? 'sees' : 'does not see'} the message`, async () => {
    const error = new ProviderError(code, 'No.', { provider: 'mock', retryable })
    const model = mockProvider([{ error }, { text: 'Yes.' }])
    const { chat } = shop(ai, model)
    assert.deepEqual(errorsIn(await post(chat, said('Order 7'), { maxRetries: 0 })), [code])
    assert.equal((await chat.messages(ID)).length, isKept ? 1 : 0)
    await post(chat, said('Hello?'))
    assert.equal(JSON.stringify(model.calls[1].messages).includes('Order 7'), isKept)
  })
}

const OUTAGE = { error: new ProviderError('server_error', 'Down.', { provider: 'mock' }) }

for (const [how, next] of [
  ['a new message', said('Hello?')],
  ['regenerate', again('Poison')],
]) {
  test(`a stored message that is refused with ${how} is set aside, and the chat goes on`, async () => {
    const refusal = { error: new ProviderError('bad_request', 'No.', { provider: 'mock' }) }
    const model = mockProvider([{ text: 'Hi.' }, OUTAGE, refusal, { text: 'Yes.' }])
    const { chat, agent } = shop(ai, model)
    for (const body of [said('Hi'), said('Poison'), next, said('Anyone?')]) {
      await post(chat, body, { maxRetries: 0 })
    }
    assert.doesNotMatch(JSON.stringify(model.calls[3].messages), /Poison|set-aside/)
    const questions = (await chat.messages(ID)).filter(({ role }) => role === 'user')
    assert.deepEqual(
      questions.map(({ id }) => id),
      ['Hi', 'Anyone?'],
    )
    const data = { version: 1, ids: ['Poison'] }
    assert.deepEqual((await agent.session.load(ID))[3], {
      role: 'assistant',
      content: [{ type: 'reasoning', provider: 'trueshape.set-aside', data }],
    })
  })
}

test("a message that an outage left unanswered passes a second agent's guardrails", async () => {
  const model = mockProvider([{ text: 'Billing here.' }])
  const { agent } = shop(ai, model, { settings: { name: 'billing', inputGuardrails: [masks] } })
  const script = [{ text: 'Hi.' }, OUTAGE, { toolCalls: [{ toolName: 'transfer_to_billing' }] }]
  const { chat } = shop(ai, script, { settings: { handoffs: [agent] } })
  for (const text of ['Hi', 'Card 4242', 'Hello?']) await post(chat, said(text), { maxRetries: 0 })
  const asked = model.calls[0].messages.filter(({ role }) => role === 'user')
  assert.match(JSON.stringify(asked), /"Hi".*<9>.*<6>/)
})

test('an edit of a stopped message is refused, and not answered as the stored one', async () => {
  const { page, model } = await stopped()
  await page.sendMessage({ text: 'I am Lee', messageId: page.messages[0].id })
  assert.deepEqual([page.error.message, model.count], ['already_sent', 1])
})

/** Like a database's store, it lists a waiting pause that has no suspension too. */
function listingStore() {
  const store = memorySession()
  const waiting = new Map()
  return {
    ...store,
    savePause: (id, pause) => waiting.set(pause.id, pause) && store.savePause(id, pause),
    loadPauses: () => [...waiting.values()],
    claimPause(id, pauseId) {
      waiting.delete(pauseId)
      return store.claimPause(id, pauseId)
    },
  }
}

for (const method of ['load', 'claimPause', 'append']) {
  test(`if the store's ${method} fails, the page and onEvent are told, and a retry works`, async () => {
    const store = listingStore()
    const session = { ...store, [method]: () => Promise.reject(new Error('Down')) }
    const { chat, ran } = shop(
      ai,
      [...(method === 'load' ? [] : [MAIL]), MAIL, { text: 'Sent.' }],
      { settings: { session } },
    )
    const codes = []
    const wire = await post(chat, said('Hi'), {
      onEvent: ({ error }) => error && codes.push(error.code),
    })
    assert.deepEqual([errorsIn(wire), codes], [['session_unavailable'], ['session_unavailable']])
    session[method] = store[method]
    assert.deepEqual([errorsIn(await post(chat, again('Hi'))), ran], [[], ['mail 1']])
  })
}
