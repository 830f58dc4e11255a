// toUIMessageStreamResponse and toUIMessages, as the AI SDK's own client reads them.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import * as ai7 from 'ai'
import * as ai6 from 'ai6'
import { Agent, ProviderError } from 'trueshape'
import { toUIMessageStreamResponse, toUIMessages } from 'trueshape/ai-sdk'
import { z } from 'zod'
import { call, comparable, heldModel, ID, openPage, outline, shop } from './ui-page.mjs'

const EVERYTHING = { toolInputs: true, toolOutputs: true, errorMessages: true, reasoning: true }
const down = new ProviderError('server_error', 'SECRET-MESSAGE', {
  provider: 'mock',
  retryable: false,
})

for (const [major, ai] of Object.entries({ 'ai 6': ai6, 'ai 7': ai7 })) {
  /** Asks a shop one question, and checks that a reload gives what the stream left. */
  async function askAndReload(script, options) {
    const served = shop(ai, script, options)
    const page = await served.open()
    await page.sendMessage({ text: 'Hi' })
    const reloaded = await served.chat.messages(ID)
    assert.equal(page.error, undefined)
    assert.deepEqual(reloaded, comparable(page.messages))
    await ai.validateUIMessages({ messages: reloaded })
    return { ...served, page, reloaded }
  }

  describe(major, () => {
    const TOOLS = [
      {
        textChunks: ['Let me ', 'look.'],
        toolCalls: [call('look_up', 'SECRET-INPUT', 'a'), call('look_up', 'missing')],
      },
      { text: 'Found\n\ndata: [DONE]\n\nit.' },
    ]

    test('text and tools reach the page in order, and by default without inputs, outputs or errors', async () => {
      const { page, reloaded } = await askAndReload(TOOLS)
      assert.deepEqual(outline(page.messages), [
        'user: Hi',
        'assistant: Let me look. | look_up output-available | look_up output-error | Found\n\ndata: [DONE]\n\nit.',
      ])
      assert.doesNotMatch(page.wire + JSON.stringify(reloaded), /SECRET/)
    })

    test('`include` adds the inputs, outputs and errors of tools', async () => {
      const { page } = await askAndReload(TOOLS, { include: EVERYTHING })
      const [found, failed] = page.lastMessage.parts.filter(ai.isToolUIPart)
      assert.deepEqual(
        [found.input, found.output],
        [{ order: 'SECRET-INPUT' }, { note: 'SECRET-OUTPUT' }],
      )
      assert.equal(failed.errorText, 'Failed. SECRET-ERROR')
    })

    test('two calls stay two when the server gives both one id', async () => {
      const script = ['1', '2'].map((order) => ({ toolCalls: [call('look_up', order, 'call_0')] }))
      const { page } = await askAndReload([...script, { text: 'Done.' }], { include: EVERYTHING })
      const orders = page.lastMessage.parts.filter(ai.isToolUIPart).map(({ input }) => input.order)
      assert.deepEqual(orders, ['1', '2'])
    })

    test('a waiting call is asked for after a reload too, and the call behind it is not shown', async () => {
      const toolCalls = [
        call('look_up', '1'),
        call('refund', 'SECRET-INPUT', 'r'),
        call('mail', '1'),
      ]
      const { page, reloaded } = await askAndReload([{ toolCalls }])
      assert.equal(
        outline(reloaded)[1],
        'assistant: look_up output-available | refund approval-requested',
      )
      assert.doesNotMatch(page.wire + JSON.stringify(reloaded), /SECRET/)
    })

    test("an answer with a schema is one data part, without the model's remarks or refused replies", async () => {
      const script = [
        { text: 'SECRET-REMARK', toolCalls: [call('look_up', '1')] },
        { text: '{"total": "SECRET-DRAFT"}' },
        { text: "SECRET-PROSE: {total: '12'}" },
      ]
      const settings = { outputSchema: z.object({ total: z.number() }) }
      const { page } = await askAndReload(script, { settings })
      assert.deepEqual(page.lastMessage.parts.at(-1), { type: 'data-output', data: { total: 12 } })
      assert.doesNotMatch(page.wire, /SECRET/)
    })

    test('an answer holds only what its schema keeps, even if that schema is asynchronous', async () => {
      const Total = z.object({ total: z.number() })
      for (const outputSchema of [Total, Total.refine(async () => true)]) {
        const script = [{ text: '{"total": 1, "internal": "SECRET"}' }]
        const { page } = await askAndReload(script, { settings: { outputSchema } })
        assert.deepEqual(page.lastMessage.parts, [{ type: 'data-output', data: { total: 1 } }])
      }
    })

    test('a reload shows what an asynchronous transform made of the answer', async () => {
      const outputSchema = z.object({ cents: z.number().transform(async (sum) => sum * 100) })
      const { page } = await askAndReload([{ text: '{"cents": 5}' }], {
        settings: { outputSchema },
      })
      assert.deepEqual(page.lastMessage.parts, [{ type: 'data-output', data: { cents: 500 } }])
      const stored = [{ role: 'assistant', content: '{"cents": 5}' }]
      assert.throws(() => toUIMessages(stored, { outputSchema }), { code: 'async_schema' })
    })

    test('a reload shows what an output guardrail saw, whatever the schema has become', async () => {
      const Reasoned = z.object({ reply: z.string(), why: z.string() })
      const settings = {
        outputSchema: Reasoned.transform(({ reply }) => ({ reply })),
        outputGuardrails: [{ name: 'all', check: () => ({ allow: true }) }],
      }
      const { agent } = shop(ai, [{ text: '{"reply": "Yes.", "why": "SECRET"}' }], { settings })
      await agent.run('Hi.', { sessionId: ID })
      const stored = await agent.session.load(ID)
      const data = { version: 1, output: { reply: 'Yes.' } }
      assert.deepEqual(stored[1].content[1], {
        type: 'reasoning',
        provider: 'trueshape.checked',
        data,
      })
      for (const outputSchema of [undefined, Reasoned, z.object({ other: z.string() })]) {
        const [, { parts }] = toUIMessages(stored, { outputSchema })
        assert.deepEqual(parts, [{ type: 'data-output', data: { reply: 'Yes.' } }])
      }
    })

    test('a call that was refused is "Not run.", and one that threw is "Failed."', async () => {
      const toolCalls = [call('look_up', {}, 'a'), call('nothing', '1'), call('look_up', 'missing')]
      const { page } = await askAndReload([{ toolCalls }, { text: 'Sorry.' }])
      assert.deepEqual(
        page.lastMessage.parts.filter(ai.isToolUIPart).map(({ errorText }) => errorText),
        ['Not run.', 'Not run.', 'Failed.'],
      )
    })

    test('a handoff is a tool in the message, and an event for onData', async () => {
      const billing = shop(ai, [{ text: 'Billing here.' }], { settings: { name: 'billing' } }).agent
      const script = [{ toolCalls: [{ toolName: 'transfer_to_billing' }] }]
      const { page } = await askAndReload(script, { settings: { handoffs: [billing] } })
      assert.equal(
        outline(page.messages)[1],
        'assistant: transfer_to_billing output-available | Billing here.',
      )
      assert.deepEqual(page.events.at(-1), { type: 'agent.handoff', from: 'shop', to: 'billing' })
    })

    test('reasoning is streamed only under `include`, and warnings never are', async () => {
      const generate = async ({ onReasoning }) => {
        onReasoning('SECRET-THOUGHT')
        return { text: 'Yes.', finishReason: 'stop', warnings: ['SECRET-WARNING'] }
      }
      for (const [include, reply] of [
        [{}, 'Yes.'],
        [EVERYTHING, 'SECRET-THOUGHT | Yes.'],
      ]) {
        const seen = []
        const run = { reasoning: true, onEvent: ({ type }) => seen.push(type) }
        const page = await shop(ai, { name: 'm', modelId: 'm', generate }, { include, run }).open()
        await page.sendMessage({ text: 'Hi' })
        assert.equal(outline(page.messages)[1], `assistant: ${reply}`)
        assert.ok(seen.includes('model.warning'))
        assert.doesNotMatch(page.wire, /SECRET-WARNING/)
      }
    })

    test("a failure is the page's error, with its message only under `include`, and leaves no empty reply", async () => {
      for (const [include, message] of [
        [{}, /^server_error$/],
        [EVERYTHING, /^server_error: SECRET-MESSAGE/],
      ]) {
        const page = await shop(ai, [{ error: down }], { include }).open()
        await page.sendMessage({ text: 'Hi' })
        assert.match(page.error.message, message)
        assert.deepEqual(outline(page.messages), ['user: Hi'])
      }
    })

    test("a guardrail's name reaches the page, and its reason does not", async () => {
      const inputGuardrails = [{ name: 'cards', check: () => ({ reject: 'SECRET-REASON' }) }]
      const page = await shop(ai, [{ text: 'Hello' }], { settings: { inputGuardrails } }).open()
      await page.sendMessage({ text: 'Hi' })
      assert.equal(page.error.message, 'guardrail_blocked')
      assert.equal(page.events.at(-1).guardrailName, 'cards')
      assert.doesNotMatch(page.wire, /SECRET/)
    })

    test('routes written by hand carry an approval through in one message', async () => {
      const { agent, ran } = shop(ai, [
        { text: 'Sure.', toolCalls: [call('refund', '1')] },
        { text: 'Paid.' },
      ])
      const streams = [
        () => agent.stream('Hi', { sessionId: ID }),
        () => agent.streamApproval({ sessionId: ID }, { approvals: { 'refund-1': true } }),
      ]
      const page = openPage(ai, { post: () => toUIMessageStreamResponse(streams.shift()()) })
      const reload = async () =>
        toUIMessages(await agent.session.load(ID), { pending: await agent.pendingApprovals(ID) })
      await page.sendMessage({ text: 'Hi' })
      assert.deepEqual(outline(await reload()), [
        'user: Hi',
        'assistant: Sure. | refund approval-requested',
      ])
      await page.decide({ id: 'refund-1', approved: true })
      assert.deepEqual(outline(page.messages), [
        'user: Hi',
        'assistant: Sure. | refund output-available | Paid.',
      ])
      assert.deepEqual(outline(await reload()), outline(page.messages))
      assert.deepEqual(ran, ['refund 1'])
    })
  })
}

test("toUIMessages leaves out system messages, opaque reasoning and a tool's files", () => {
  const reasoning = { type: 'reasoning', provider: 'p', data: 'SECRET' }
  const file = (text) => ({ type: 'file', mediaType: 'text/plain', data: Buffer.from(text) })
  const ids = { toolCallId: 'a', toolName: 'scan' }
  const messages = toUIMessages(
    [
      { role: 'system', content: 'SECRET' },
      { role: 'assistant', content: [reasoning] },
      { role: 'user', content: [file('mine')] },
      { role: 'assistant', content: [reasoning, { type: 'tool-call', ...ids, input: {} }] },
      { role: 'tool', content: [{ type: 'tool-result', ...ids, output: [file('theirs')] }] },
      { role: 'user', content: [file('theirs')] },
      { role: 'assistant', content: 'Read.' },
    ],
    { include: EVERYTHING },
  )
  assert.deepEqual(outline(messages), ['user: file', 'assistant: scan output-available | Read.'])
  assert.equal(messages[0].parts[0].url, `data:text/plain;base64,${btoa('mine')}`)
  assert.doesNotMatch(JSON.stringify(messages), /SECRET|"data"/)
})

test('toUIMessages mends an answer that was stored as written beside signed reasoning', () => {
  const content = [
    { type: 'reasoning', provider: 'p', data: {} },
    { type: 'text', text: "Sure! {total: '12'}" },
  ]
  const outputSchema = z.object({ total: z.number() })
  const [{ parts }] = toUIMessages([{ role: 'assistant', content }], { outputSchema })
  assert.deepEqual(parts, [{ type: 'data-output', data: { total: 12 } }])
})

test('toUIMessages leaves out the keys of an answer that its schema strips', () => {
  const stored = [{ role: 'assistant', content: '{"total":1,"internal":"SECRET"}' }]
  const [{ parts }] = toUIMessages(stored, { outputSchema: z.object({ total: z.number() }) })
  assert.deepEqual(parts, [{ type: 'data-output', data: { total: 1 } }])
})

test('a promise or a result in place of the argument is refused by name', () => {
  assert.throws(() => toUIMessages(Promise.resolve([])), /await agent.session.load/)
  assert.throws(() => toUIMessages([], { pending: Promise.resolve([]) }), /`pending`/)
  assert.throws(() => toUIMessageStreamResponse({ output: 'Hi' }), /Do not await/)
})

const RESPONSES = {
  toResponse: (stream, init) => stream.toResponse(init),
  toEventResponse: (stream, init) => stream.toEventResponse(init),
  toUIMessageStreamResponse,
}

for (const [name, respond] of Object.entries(RESPONSES)) {
  async function leaveEarly(init) {
    const model = heldModel()
    const stream = new Agent({ name: 'a', model }).stream('Hi')
    const { body } = respond(stream, init)
    await model.reached
    await body.cancel()
    model.release()
    return (await stream).output
  }

  test(`when the browser leaves ${name}, the run is aborted unless it is to continue`, async () => {
    await assert.rejects(leaveEarly(), { code: 'aborted' })
    assert.equal(await leaveEarly({ onDisconnect: 'continue' }), 'One two.')
    await assert.rejects(leaveEarly({ onDisconnect: 'go-on' }), /`onDisconnect` .* 'continue'/)
  })
}
