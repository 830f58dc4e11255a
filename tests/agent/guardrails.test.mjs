import assert from 'node:assert/strict'
import { createHash, randomUUID } from 'node:crypto'
import { describe, test } from 'node:test'
import { GuardrailError, readEventStream, readOutputStream, tool } from 'trueshape'
import { extract } from 'trueshape/extract'
import * as z from 'zod'
import { approveAll, call, pauseOf, refundTool, resultsIn, turn } from '../approval/support.mjs'
import {
  BAD,
  chunked,
  collect,
  collectFailing,
  failure,
  GOOD,
  LOOKUP,
  lookupTool,
  scripted,
  TICKET,
  triage,
} from './support.mjs'

const ALLOW = { allow: true }
const HI = { text: 'Hi.' }
const guard = (check, name = 'policy') => [{ name, check }]
const mask = (text) => ({ allow: true, replace: text.replaceAll('4242', '****') })
const refuseCard = (text) => (text.includes('4242') ? { reject: 'No card numbers.' } : ALLOW)
const triggered = (events) => events.filter(({ type }) => type === 'guardrail.triggered')
const textOf = (events) => events.map((e) => (e.type === 'text.delta' ? e.text : '')).join('')

/** Each must block, since none says `{ allow: true }`. */
const FAILING = {
  throws: () => assert.fail('The moderation service is down.'),
  'rejects its promise': () => Promise.reject(new Error('Down.')),
  'returns nothing': () => {},
  'returns true': () => true,
  'returns { allow: false }': () => ({ allow: false }),
  'both allows and rejects': () => ({ allow: true, reject: 'No.' }),
  'misspells its replacement': () => ({ allow: true, replacement: '' }),
  'gives a replacement of the wrong type': () => ({ allow: true, replace: 5 }),
}

for (const [how, check] of Object.entries(FAILING)) {
  test(`a guardrail that ${how} blocks the input, the output or the call`, async () => {
    for (const stage of ['input', 'output']) {
      const { agent } = scripted([HI], { [`${stage}Guardrails`]: guard(check) })
      const error = await failure(agent.run('Hi.'))
      assert.ok(error instanceof GuardrailError)
      assert.deepEqual(
        [error.code, error.stage, error.guardrailName],
        ['guardrail_blocked', stage, 'policy'],
      )
    }
    const lookup = lookupTool()
    const { agent } = scripted([LOOKUP, HI], { tools: [lookup], toolGuardrails: guard(check) })
    const [result] = resultsIn((await agent.run('Hi.')).messages)
    assert.deepEqual(lookup.inputs, [])
    assert.match(result.output, /^Not run: a guardrail blocked this call\.(\nNo\.)?$/)
  })
}

describe('an input guardrail', () => {
  test('keeps a rejected message from the model, the session and the log', async () => {
    const inputGuardrails = guard((text) => ({ reject: `"${text}" is off topic.` }))
    const { agent, model } = scripted([HI], { inputGuardrails })
    const error = await failure(agent.run('Card 4242', { sessionId: 'kim' }))
    assert.equal(error.reason, '"Card 4242" is off topic.')
    assert.deepEqual([model.calls, await agent.session.load('kim')], [[], []])
    assert.doesNotMatch(JSON.stringify(error), /4242/)
    assert.match(JSON.stringify(error), /"stage":"input","guardrailName":"policy"/)
  })

  test("replaces each user's message for the model and the session, and keeps its files", async () => {
    const file = { type: 'file', mediaType: 'image/png', data: 'data:image/png;base64,AAAA' }
    const { agent, model } = scripted([HI], { inputGuardrails: guard(mask) })
    const input = [
      { role: 'user', content: 'Card 4242' },
      { role: 'assistant', content: 'Which?' },
      {
        role: 'user',
        content: [{ type: 'text', text: 'This' }, file, { type: 'text', text: '4242' }],
      },
    ]
    await agent.run(input, { sessionId: 'kim' })
    assert.deepEqual(
      model.calls[0].messages.map(({ content }) => content),
      ['Card ****', 'Which?', [{ type: 'text', text: 'This\n****' }, file]],
    )
    assert.doesNotMatch(JSON.stringify(await agent.session.load('kim')), /4242/)
  })

  test("sees what the one before it left, and a run's come after the agent's", async () => {
    const { agent } = scripted([HI], { inputGuardrails: guard(mask) })
    const seen = []
    const inputGuardrails = guard((text, { context }) => seen.push(text, context) && ALLOW)
    await agent.run('Card 4242', { inputGuardrails, context: 'kim' })
    assert.deepEqual(seen, ['Card ****', 'kim'])
  })

  test('leaves a waiting approval alone when it rejects the next message', async () => {
    const config = { tools: [refundTool()], inputGuardrails: guard(refuseCard) }
    const { agent } = scripted([turn(call('a'))], config)
    await pauseOf(agent.run('Refund me.', { sessionId: 'kim' }))
    await assert.rejects(agent.run('To 4242.', { sessionId: 'kim' }), GuardrailError)
    assert.equal((await agent.pendingApprovals('kim')).length, 1)
  })

  test('that hangs ends with the timeout', async () => {
    const { agent } = scripted([HI], { inputGuardrails: guard(() => new Promise(() => {})) })
    await assert.rejects(agent.run('Hi.', { timeoutMs: 10 }), { code: 'timeout' })
  })
})

describe('an output guardrail', () => {
  const SECRET = 'Your card is 4242.'
  const streamed = (text) => ({ textChunks: chunked(text, 3), reasoningText: 'It is 4242.' })

  test('lets nothing of a rejected answer into a stream or the session', async () => {
    const { agent } = scripted([streamed(SECRET)], { outputGuardrails: guard(refuseCard) })
    const stream = agent.stream('Hi.', { sessionId: 'kim', reasoning: true })
    const { items, error } = await collectFailing(stream)
    assert.equal(error.reason, 'No card numbers.')
    assert.deepEqual(
      items.map(({ type }) => type),
      ['run.start', 'guardrail.triggered', 'run.error'],
    )
    assert.deepEqual(await agent.session.load('kim'), [])
  })

  test('streams, stores and returns only the replacement', async () => {
    const signed = [{ type: 'reasoning', provider: 'mock', data: 'signed over 4242' }]
    const generate = async () => ({ text: SECRET, finishReason: 'stop', reasoning: signed })
    for (const model of [undefined, { name: 'mock', modelId: 'm', generate }]) {
      const { agent } = scripted([streamed(SECRET)], { outputGuardrails: guard(mask) })
      const stream = agent.stream('Hi.', { sessionId: 'kim', reasoning: true, model })
      const events = await collect(stream)
      assert.deepEqual(
        [textOf(events), (await stream).output],
        ['Your card is ****.', 'Your card is ****.'],
      )
      assert.doesNotMatch(JSON.stringify([events, await agent.session.load('kim')]), /4242/)
    }
  })

  for (const [check, said] of [
    [mask, 'Your card is ****.\n\nHi.'],
    [refuseCard, 'Hi.'],
  ]) {
    test(`checks what is said before a call, and the run goes on (${check.name})`, async () => {
      const lookup = lookupTool()
      const finals = []
      const outputGuardrails = guard((text, { isFinal }) => finals.push(isFinal) && check(text))
      const { agent } = scripted([{ ...streamed(SECRET), ...LOOKUP }, HI], {
        tools: [lookup],
        outputGuardrails,
      })
      assert.equal(textOf(await collect(agent.stream('Hi.', { sessionId: 'kim' }))), said)
      assert.deepEqual([finals, lookup.inputs.length], [[false, true], 1])
      assert.doesNotMatch(JSON.stringify(await agent.session.load('kim')), /4242/)
    })
  }

  test('replaces the last words once, when the turns run out', async () => {
    const outputGuardrails = guard((text) => ({ allow: true, replace: `${text} (bot)` }))
    const config = { tools: [lookupTool()], outputGuardrails, maxTurns: 1 }
    const stream = scripted([{ ...HI, ...LOOKUP }], config).agent.stream('Hi.')
    assert.deepEqual(
      [textOf(await collect(stream)), (await stream).output],
      ['Hi. (bot)', 'Hi. (bot)'],
    )
  })

  test('sees only a valid value, and no partial comes before its replacement', async () => {
    const seen = []
    const outputGuardrails = guard(
      (ticket) => seen.push(ticket) && { allow: true, replace: { ...ticket, summary: '…' } },
    )
    const script = [BAD, GOOD].map(({ text }) => ({ textChunks: chunked(text) }))
    const stream = triage(script, { outputGuardrails }).agent.stream('Hi.', { partials: true })
    assert.deepEqual((await collect(stream.partials())).at(-1), { ...TICKET, summary: '…' })
    assert.deepEqual(seen, [TICKET])
    assert.doesNotMatch(await stream.toEventResponse().text(), /Export/)
  })

  test('lets out no key that the schema strips, and no prose beside a call', async () => {
    const script = [
      { text: SECRET, ...LOOKUP },
      { text: JSON.stringify({ ...TICKET, card: '4242' }) },
    ]
    const { agent } = triage(script, {
      tools: [lookupTool()],
      outputGuardrails: guard(() => ALLOW),
    })
    const stream = agent.stream('Hi.', { partials: true, sessionId: 'kim' })
    assert.doesNotMatch(await stream.toEventResponse().text(), /4242/)
    assert.deepEqual((await stream).output, TICKET)
    assert.doesNotMatch(JSON.stringify(await agent.session.load('kim')), /4242/)
  })

  test('lets out no more of a string than a transform showed it', async () => {
    const outputSchema = z.object({
      card: z.string().transform((number) => number.slice(-4)),
      cents: z.number().transform((dollars) => dollars * 100),
    })
    const script = [{ text: '{"card": "4242 1111", "cents": 5}' }]
    const { agent } = scripted(script, { outputSchema, outputGuardrails: guard(() => ALLOW) })
    const { output, text } = await agent.run('Hi.')
    assert.deepEqual([output, text], [{ card: '1111', cents: 500 }, '{"card":"1111","cents":5}'])
  })

  describe('with a transform that hides something from it', () => {
    const cents = z.number().transform((dollars) => dollars * 100)
    const streamOf = (outputSchema, written, check = () => ALLOW) => {
      const config = { outputSchema, outputGuardrails: guard(check) }
      const { agent } = scripted([{ text: JSON.stringify(written) }], config)
      return agent.stream('Hi.', { partials: true })
    }
    const hash = (text) => createHash('sha256').update(text).digest('base64')
    const Reasoned = z.object({ why: z.string(), card: z.number(), reply: z.string() })
    const REASONED = { why: 'The card is 4242.', card: 4242, reply: 'Paid.' }
    const cases = {
      'a dropped field': [Reasoned.transform(({ reply }) => ({ reply, no: null })), REASONED],
      'all but one field': [Reasoned.transform(({ reply }) => reply), REASONED],
      'a hashed text': [z.object({ card: z.string().transform(hash) }), { card: '4242 1111' }],
      'a text that is cut, beside dates and a value that is new each time': [
        z
          .object({
            card: z.string().transform((number) => number.slice(-4)),
            days: z.array(z.iso.date().transform((text) => new Date(text))),
            cents,
          })
          .transform((order) => ({ ...order, key: randomUUID().replace(/\d/g, 'x') })),
        { card: '4242 1111', days: ['2025-03-01'], cents: 5 },
      ],
    }
    for (const [what, [schema, written]] of Object.entries(cases)) {
      test(`${what} stays on the server, and a page gets the same value`, async () => {
        const stream = streamOf(schema, written)
        assert.doesNotMatch(await stream.toEventResponse().text(), /4242/)
        const { output } = await readOutputStream(stream.toEventResponse(), schema)
        assert.deepEqual(output, (await stream).output)
      })
    }

    test('a page is told if JSON cannot carry that value, and if it has no elements', async () => {
      const Tags = z.object({ tags: z.string().transform((text) => new Set(text.split(','))) })
      const tagged = readOutputStream(streamOf(Tags, { tags: 'a,b' }).toEventResponse(), Tags)
      assert.match((await failure(tagged)).message, /plain data or dates/)

      const stream = streamOf(z.array(cents), [5])
      assert.equal((await collect(stream.elements([], cents)))[0].value, 500)
      const page = readOutputStream(stream.toEventResponse(), z.array(cents))
      await assert.rejects(collect(page.elements([], cents)), /Await its output/)
      assert.deepEqual([await collect(page.partials()), (await page).output], [[], [500]])
    })
  })

  test('lets out nothing of an answer that was invalid, or came beside another call', async () => {
    const answer = (input) => call('a', { ...TICKET, ...input }, 'final_answer')
    const script = [
      turn(answer({ summary: '4242' }), call('b', { id: 1 }, 'lookup')),
      turn(answer({ severity: 4242 })),
      turn(answer({})),
    ]
    const config = {
      tools: [lookupTool()],
      outputMode: 'tool',
      outputGuardrails: guard(() => ALLOW),
    }
    const { agent } = triage(script, config)
    const events = await collect(agent.stream('Hi.', { sessionId: 'kim' }))
    assert.doesNotMatch(JSON.stringify([events, await agent.session.load('kim')]), /4242/)
  })

  test('checks the last words as final when the turns run out', async () => {
    const outputGuardrails = guard((text, { isFinal }) => (isFinal ? refuseCard(text) : ALLOW))
    const config = { tools: [lookupTool()], outputGuardrails, maxTurns: 1 }
    await assert.rejects(
      scripted([{ text: SECRET, ...LOOKUP }], config).agent.run('Hi.'),
      GuardrailError,
    )
  })

  test('gives a browser its reason only with errorMessages, and never what it threw', async () => {
    const sent = async (check, include) => {
      const stream = scripted([{ text: SECRET }], { outputGuardrails: guard(check) }).agent.stream(
        'Hi.',
      )
      return triggered(
        (await collectFailing(readEventStream(stream.toEventResponse({ include })))).items,
      )
    }
    const event = {
      type: 'guardrail.triggered',
      stage: 'output',
      guardrailName: 'policy',
      action: 'reject',
    }
    assert.deepEqual(await sent(refuseCard), [event])
    assert.deepEqual(await sent(refuseCard, { errorMessages: true }), [
      { ...event, reason: 'No card numbers.' },
    ])
    assert.deepEqual(await sent(FAILING.throws, { errorMessages: true }), [event])
  })
})

describe('a replacement of a value', () => {
  const cents = z.number().transform((dollars) => dollars * 100)
  const Order = z.object({
    cents,
    note: z.string(),
    at: z.date().optional(),
    parts: z.array(cents).default([]),
  })
  const ORDER = { cents: 5, note: 'Card 4242', at: '2025-03-01T00:00:00Z', parts: [2, 3] }
  const replacing = (change, outputSchema = Order, written = ORDER) => {
    const outputGuardrails = guard((value) => ({ allow: true, replace: change(value) }))
    return scripted([{ text: JSON.stringify(written) }], {
      outputSchema,
      outputGuardrails,
    }).agent.run('Hi.')
  }

  test('does not run a transform twice on what it left alone', async () => {
    const { output, text } = await replacing((order) => ({
      ...order,
      note: '',
      parts: [order.parts[1]],
    }))
    assert.deepEqual(output, { cents: 500, note: '', at: new Date(ORDER.at), parts: [300] })
    assert.deepEqual(JSON.parse(text).parts, [3])
  })

  test('blocks if the schema refuses it, or would make another value of it', async () => {
    for (const change of [{ note: 5 }, { cents: 100 }, { extra: 1 }]) {
      const error = await failure(replacing((order) => ({ ...order, ...change })))
      assert.equal(error.code, 'guardrail_blocked')
      assert.match(error.cause.message, /refuses the replacement, or would change it/)
    }
  })

  test('keeps a key that only a transform reads', async () => {
    const Named = z.strictObject({ first: z.string().optional(), note: z.string() })
    const schema = Named.transform(({ first = 'nobody', note }) => ({ name: first, note }))
    const { output } = await replacing((value) => ({ ...value, note: '' }), schema, {
      first: 'Kim',
      note: '4242',
    })
    assert.deepEqual(output, { name: 'Kim', note: '' })
  })

  test('counts when it was made in place, with or without `replace`', async () => {
    for (const give of [(order) => order, () => undefined]) {
      const { output, text } = await replacing((order) => give(Object.assign(order, { note: '' })))
      assert.deepEqual([output.note, output.cents, JSON.parse(text).note], ['', 500, ''])
    }
  })
})

describe('a tool guardrail', () => {
  const halve = guard(({ input }) => ({ allow: true, replace: { cents: input.cents / 2 } }))

  test('tells the model its reason, and nobody is asked to approve the call', async () => {
    const [refund, lookup] = [refundTool(), lookupTool()]
    const toolGuardrails = guard(({ toolName }) =>
      toolName === 'refund' ? { reject: 'Too much.' } : ALLOW,
    )
    const script = [turn(call('a'), call('b', { id: '7' }, 'lookup')), HI]
    const stream = scripted(script, { tools: [refund, lookup], toolGuardrails }).agent.stream('Hi.')
    const [event] = triggered(await collect(stream))
    assert.deepEqual([event.stage, event.action, event.toolCallId], ['tool', 'reject', 'a'])
    assert.match(resultsIn((await stream).messages)[0].output, /^Not run: .*\nToo much\.$/)
    assert.deepEqual([refund.inputs, lookup.inputs], [[], [{ id: 7 }]])
  })

  test('has its replacement approved, run and shown to the model, and makes it once', async () => {
    const refund = refundTool()
    const ran = []
    const receipt = tool({
      ...refund,
      name: 'receipt',
      needsApproval: false,
      execute: (input) => ran.push(input),
    })
    const script = [
      turn(call('a'), call('b', { cents: 80 }, 'receipt')),
      turn(call('c', { cents: 8 }, 'receipt')),
      HI,
    ]
    const { agent, model } = scripted(script, { tools: [refund, receipt], toolGuardrails: halve })
    const { suspension, pending } = await pauseOf(agent.run('Hi.'))
    assert.deepEqual(pending[0].input, { cents: 250 })
    await agent.resumeApproval(suspension, approveAll(pending))
    assert.deepEqual([refund.inputs, ran], [[{ cents: 250 }], [{ cents: 40 }, { cents: 4 }]])
    assert.deepEqual(model.calls[1].messages[1].content[0].input, { cents: 250 })
  })

  test('does not let a call that it replaced run again from the text', async () => {
    const refund = refundTool({ needsApproval: false })
    const inText = {
      text: '<tool_call>{"name": "refund", "arguments": {"cents": 500}}</tool_call>',
    }
    const { agent } = scripted([turn(call('a')), inText, HI], {
      tools: [refund],
      toolGuardrails: halve,
    })
    const { steps, messages } = await agent.run('Hi.')
    assert.deepEqual(
      [refund.inputs, steps[0].toolCalls[0].writtenInput],
      [[{ cents: 250 }], { cents: 500 }],
    )
    assert.doesNotMatch(JSON.stringify(messages), /writtenInput/)
  })

  test('can still block a call when its pause is resumed', async () => {
    const refund = refundTool()
    const toolGuardrails = guard((_, { context }) =>
      context.isOpen ? ALLOW : { reject: 'Closed.' },
    )
    const { agent } = scripted([turn(call('a')), HI], { tools: [refund], toolGuardrails })
    const { suspension, pending } = await pauseOf(agent.run('Hi.', { context: { isOpen: true } }))
    const { messages } = await agent.resumeApproval(suspension, {
      ...approveAll(pending),
      context: {},
    })
    assert.deepEqual(refund.inputs, [])
    assert.match(resultsIn(messages)[0].output, /Closed\.$/)
  })

  test('of a run must be given again when the run is resumed', async () => {
    const { agent } = scripted([turn(call('a')), HI], { tools: [refundTool()] })
    const { suspension, pending } = await pauseOf(agent.run('Hi.', { toolGuardrails: halve }))
    await assert.rejects(
      agent.resumeApproval(suspension, approveAll(pending)),
      /its own `toolGuardrails`/,
    )
  })
})

describe('guardrails and a handoff', () => {
  const TRANSFER = turn(call('t', {}, 'transfer_to_billing'))
  function desk(script, config, first) {
    const billing = scripted(script, { name: 'billing', ...config })
    const { agent } = scripted([TRANSFER, HI], { handoffs: [billing.agent], ...first })
    return { agent, billing: billing.model }
  }

  test("the next agent's input guardrails run before it, or the session, has the message", async () => {
    const refusing = desk([HI], { inputGuardrails: guard(refuseCard) })
    await assert.rejects(refusing.agent.run('Card 4242', { sessionId: 'kim' }), GuardrailError)
    assert.deepEqual([refusing.billing.calls, await refusing.agent.session.load('kim')], [[], []])
    const { agent, billing } = desk([HI], { inputGuardrails: guard(mask) })
    await agent.run('Card 4242', { sessionId: 'kim' })
    assert.doesNotMatch(
      JSON.stringify([billing.calls[0].messages, await agent.session.load('kim')]),
      /4242/,
    )
  })

  test('a guardrail that both agents have runs once', async () => {
    const sign = guard((text) => ({ allow: true, replace: `${text}!` }))
    const both = { inputGuardrails: sign, outputGuardrails: sign }
    const { messages } = await desk([HI], both, both).agent.run('Hi')
    assert.deepEqual([messages[0].content, messages.at(-1).content], ['Hi!', 'Hi.!'])
  })

  test('the output and tool guardrails of either agent hold for the second', async () => {
    const toolGuardrails = guard(({ toolName }) =>
      toolName === 'lookup' ? { reject: 'No.' } : ALLOW,
    )
    const guards = { toolGuardrails, outputGuardrails: guard(mask) }
    for (const [config, first] of [
      [guards, {}],
      [{}, guards],
    ]) {
      const lookup = lookupTool()
      const { agent } = desk(
        [LOOKUP, { textChunks: ['42', '42'] }],
        { tools: [lookup], ...config },
        first,
      )
      assert.deepEqual([textOf(await collect(agent.stream('Hi.'))), lookup.inputs], ['****', []])
    }
  })

  test('a tool guardrail can refuse the handoff', async () => {
    const { agent } = desk([HI], {}, { toolGuardrails: guard(() => ({ reject: 'Log in first.' })) })
    assert.equal((await agent.run('Hi.')).agentName, 'test')
  })
})

test('a guardrail without a name or a check is refused, and extract takes none', async () => {
  for (const inputGuardrails of [[mask], [{ check: mask }], [{ name: 'a' }], guard(mask)[0]]) {
    assert.throws(() => scripted([HI], { inputGuardrails }), /a list of \{ name, check \}/)
  }
  const options = { model: scripted([HI]).model, source: 'a', outputSchema: z.array(z.string()) }
  await assert.rejects(
    extract({ ...options, inputGuardrails: guard(mask) }),
    /no option `inputGuardrails`/,
  )
})
