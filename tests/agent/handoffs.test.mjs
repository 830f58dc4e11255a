import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { Agent, ConfigError, memorySession, readEventStream } from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import * as z from 'zod'
import { approveAll, call, pauseOf, refundTool, resultsIn, turn } from '../approval/support.mjs'
import {
  BAD,
  collect,
  failure,
  fault,
  GOOD,
  LOOKUP,
  lookupTool,
  scripted,
  TICKET,
  Ticket,
  types,
} from './support.mjs'

const transfer = (name, id = `to_${name}`) => call(id, {}, `transfer_to_${name}`)
const to = (name) => ({ toolCalls: [{ toolName: `transfer_to_${name}`, input: {} }] })
const names = (tools) => tools.map(({ name }) => name)

/** A front desk that hands over at once, and the billing agent that then plays `script`. */
function desk(script, { front: frontScript = [to('billing')], first, ...config } = {}) {
  const billing = scripted(script, { name: 'billing', instructions: 'Do billing.', ...config })
  const handoffs = [billing.agent]
  const front = scripted(frontScript, { name: 'front', instructions: 'Greet.', handoffs, ...first })
  return { agent: front.agent, front: front.model, billing: billing.model }
}

describe('a handoff', () => {
  test('gives the run to the other agent, with its own model, instructions and tools', async () => {
    const lookup = lookupTool()
    const { agent, front, billing } = desk([LOOKUP, { text: 'You are on pro.' }], {
      tools: [lookup],
      temperature: 0.5,
      first: { tools: [lookupTool(undefined, 'greet')], temperature: 1, maxOutputTokens: 9 },
    })
    const result = await agent.run('Which plan?')
    assert.deepEqual([result.output, result.agentName], ['You are on pro.', 'billing'])
    assert.deepEqual([result.turns, result.usage.totalTokens], [3, 45])
    assert.deepEqual(names(front.calls[0].tools), ['greet', 'transfer_to_billing'])
    const { system, tools, messages, temperature, maxOutputTokens } = billing.calls[0]
    assert.deepEqual([system, names(tools)], ['Do billing.', ['lookup']])
    assert.deepEqual([temperature, maxOutputTokens], [0.5, undefined])
    assert.deepEqual(messages, result.messages.slice(0, 3))
    assert.deepEqual(lookup.inputs, [{ id: 7 }])
  })

  test('is offered with its description, under a name that every provider takes', async () => {
    const [one, other, third] = ['Returns & Co', '請求', '配送'].map(
      (name) => scripted([GOOD], { name }).agent,
    )
    const handoffs = [
      one,
      { agent: other, toolName: 'to_billing', description: 'For invoices.' },
      third,
    ]
    const { agent, model } = scripted([{ text: 'Hi.' }], { handoffs })
    assert.equal((await agent.run('Hi.')).agentName, 'test')
    assert.deepEqual(names(model.calls[0].tools), [
      'transfer_to_Returns_Co',
      'to_billing',
      'transfer_to_3',
    ])
    assert.match(model.calls[0].tools[1].description, /"請求"\. For invoices\.$/)
  })

  test('takes a reason that the model adds of its own accord', async () => {
    const front = [turn(call('a', { reason: 'An invoice.' }, 'transfer_to_billing'))]
    assert.equal((await desk([{ text: 'Hi.' }], { front }).agent.run('Hi.')).agentName, 'billing')
  })

  test("keeps the run's schema, and repairs with the agent that answered", async () => {
    const { agent, billing } = desk([BAD, GOOD], {
      outputSchema: z.object({ other: z.string() }),
      first: { outputSchema: Ticket },
    })
    assert.deepEqual((await agent.run('Help.')).output, TICKET)
    assert.match(billing.calls[0].system, /^Do billing\..*severity/s)
  })

  test("keeps the run's budget of turns", async () => {
    const config = { tools: [lookupTool()], maxTurns: 50, first: { maxTurns: 3 } }
    const { stopReason, turns } = await desk([LOOKUP], config).agent.run('Help.')
    assert.deepEqual([stopReason, turns], ['max_turns', 3])
  })

  test("keeps the run's session, context and system messages", async () => {
    const own = memorySession()
    const lookup = lookupTool((_, { context }) => context.user)
    const config = { tools: [lookup], session: own, first: { allowSystemMessages: true } }
    const { agent, billing } = desk([LOOKUP, { text: 'Done.' }], config)
    const input = [
      { role: 'system', content: 'Speak Dutch.' },
      { role: 'user', content: 'Help.' },
    ]
    const { messages } = await agent.run(input, { sessionId: 'kim', context: { user: 'kim' } })
    assert.equal(billing.calls[0].system, 'Do billing.\n\nSpeak Dutch.')
    assert.equal(resultsIn(messages)[1].output, 'kim')
    assert.deepEqual([await agent.session.load('kim'), await own.load('kim')], [messages, []])
  })

  test('releases a forced choice, and starts afresh with the fallbacks of the next agent', async () => {
    const spare = mockProvider([to('billing')])
    const { agent, billing } = desk([{ text: 'Done.' }], {
      front: [{ error: fault('authentication_failed', { retryable: false }) }],
      fallbacks: [mockProvider([{ text: 'The spare.' }])],
      first: { toolChoice: 'required', fallbacks: [spare] },
    })
    assert.equal((await agent.run('Help.')).output, 'Done.')
    assert.deepEqual(
      [spare.calls[0].toolChoice, billing.calls[0].toolChoice],
      ['required', undefined],
    )
  })

  test('comes after the other calls of its turn, and only the first of two counts', async () => {
    const [sales, billing] = ['sales', 'billing'].map((name) =>
      scripted([{ text: name }], { name }),
    )
    const lookup = lookupTool()
    const script = [turn(transfer('billing'), call('a', { id: 1 }, 'lookup'), transfer('sales'))]
    const { agent } = scripted(script, { tools: [lookup], handoffs: [sales.agent, billing.agent] })
    const { output, messages } = await agent.run('Help.')
    assert.deepEqual([output, lookup.inputs, sales.model.calls], ['billing', [{ id: 1 }], []])
    assert.match(resultsIn(messages)[2].output, /^Not run: this turn already hands/)
  })

  test('leaves the tools of the first agent out of reach', async () => {
    const lookup = lookupTool()
    const { agent } = desk([LOOKUP, { text: 'Done.' }], { first: { tools: [lookup] } })
    const { messages } = await agent.run('Help.')
    assert.deepEqual(lookup.inputs, [])
    assert.match(resultsIn(messages)[1].output, /no such tool/)
  })

  test('is an event of the same stream, which a browser gets too', async () => {
    const front = [{ text: 'One moment.', ...to('billing') }]
    const stream = desk([{ text: 'Hello.' }], { front }).agent.stream('Help.')
    for (const events of [
      await collect(stream),
      await collect(readEventStream(stream.toEventResponse())),
    ]) {
      const said = events.map(({ type, text }) => (type === 'text.delta' ? text : type))
      assert.deepEqual(said.slice(1, -1), [
        'One moment.',
        'tool.start',
        'tool.end',
        'agent.handoff',
        '\n\n',
        'Hello.',
      ])
      assert.deepEqual(events[4], { type: 'agent.handoff', from: 'front', to: 'billing' })
    }
  })

  test('names the agent that had the run in an error', async () => {
    const { agent } = desk([{ error: fault('authentication_failed', { retryable: false }) }])
    assert.equal((await failure(agent.run('Help.'))).agentName, 'billing')
  })
})

describe('after a handoff', () => {
  test("the first agent's prepareStep still redacts, but no longer chooses tools", async () => {
    const seen = []
    const prepareStep = ({ messages, agentName }) => {
      seen.push(agentName)
      messages[0].content = 'My card is ****.'
      return { messages, activeTools: ['transfer_to_billing'] }
    }
    const { agent, billing } = desk([{ text: 'Done.' }], {
      tools: [lookupTool()],
      first: { prepareStep },
    })
    await agent.run('My card is 4242.')
    assert.deepEqual(seen, ['front', 'billing'])
    assert.equal(billing.calls[0].messages[0].content, 'My card is ****.')
    assert.deepEqual(names(billing.calls[0].tools), ['lookup'])
  })

  test('each onStepFinish gets the steps from when its agent had the run', async () => {
    const seen = []
    const note = (name) => (step) => seen.push(`${name}: ${step.text}`)
    const config = { onStepFinish: note('billing'), first: { onStepFinish: note('front') } }
    await desk([{ text: 'Done.' }], config).agent.run('Help.')
    assert.deepEqual(seen, ['front: ', 'front: Done.', 'billing: Done.'])
  })

  test('the validateOutput of both agents must pass', async () => {
    const withSeverity = (severity) => ({ text: JSON.stringify({ ...TICKET, severity }) })
    const refuse =
      (wrong) =>
      ({ severity }) =>
        severity === wrong ? `Not ${wrong}.` : undefined
    const { agent } = desk([1, 2, 3].map(withSeverity), {
      outputSchema: Ticket.extend({}),
      validateOutput: refuse(2),
      first: { outputSchema: Ticket, validateOutput: refuse(1), maxOutputRetries: 2 },
    })
    assert.equal((await agent.run('Help.')).output.severity, 3)
  })
})

test('a check that was written for another form of answer is an error, and is never skipped', async () => {
  const Amount = z.object({ usd: z.number() })
  const outputGuardrails = [{ name: 'cap', check: () => ({ allow: true }) }]
  const message = /of agent "billing" cannot check this run's answer/
  for (const config of [
    { outputSchema: Amount, outputGuardrails },
    { outputSchema: Amount, validateOutput() {}, first: { outputSchema: Ticket } },
    { outputGuardrails, first: { outputSchema: Ticket } },
  ]) {
    await assert.rejects(desk([GOOD], config).agent.run('Help.'), { message })
  }
  const { agent } = scripted([GOOD], { name: 'billing', outputGuardrails })
  await assert.rejects(agent.run('Help.', { outputSchema: Ticket }), { message })
})

describe('a circle of handoffs', () => {
  function circle(frontScript, billingScript, config) {
    const front = scripted(frontScript, {
      name: 'front',
      handoffs: () => [billing.agent],
      ...config,
    })
    const billing = scripted(billingScript, { name: 'billing', handoffs: [front.agent] })
    return front
  }

  test('ends at maxHandoffs, before any call of that turn runs', async () => {
    const lookup = lookupTool()
    const script = [to('billing'), turn(call('a', { id: 1 }, 'lookup'), transfer('billing'))]
    const { agent } = circle(script, [to('front')], { maxHandoffs: 2, tools: [lookup] })
    const error = await failure(agent.run('Help.'))
    assert.equal(error.code, 'too_many_handoffs')
    assert.match(error.message, /`maxHandoffs` \(2\) is spent: front → billing → front → billing\./)
    assert.deepEqual(lookup.inputs, [])
  })

  test('ends after five handoffs by default', async () => {
    const events = []
    const { agent } = circle([to('billing')], [to('front')])
    const error = await failure(agent.run('Help.', { onEvent: (event) => events.push(event) }))
    assert.equal(error.code, 'too_many_handoffs')
    assert.equal(types(events).filter((type) => type === 'agent.handoff').length, 5)
  })

  test('gives the first agent back the limits that the run had set for it', async () => {
    const { agent, model } = circle([to('billing'), { text: 'Done.' }], [to('front')], {
      tools: [lookupTool()],
    })
    const { agentName } = await agent.run('Help.', { tools: [] })
    assert.deepEqual([agentName, names(model.calls[1].tools)], ['front', ['transfer_to_billing']])
  })
})

describe('a pause and a handoff', () => {
  test("a resumed run uses the paused agent's tool, and not its namesake in the first", async () => {
    const [wrong, right] = [refundTool(), refundTool()]
    const { agent, billing } = desk([turn(call('a')), { text: 'Paid.' }], {
      tools: [right],
      first: { tools: [wrong] },
    })
    const { error } = await pauseOf(agent.run('Refund me.', { sessionId: 'kim' }))
    assert.equal(error.agentName, 'billing')
    const pending = await agent.pendingApprovals('kim')
    const result = await agent.resumeApproval({ sessionId: 'kim' }, approveAll(pending))
    assert.deepEqual(
      [result.agentName, right.inputs, wrong.inputs],
      ['billing', [{ cents: 500 }], []],
    )
    assert.equal(billing.calls[1].system, 'Do billing.')
  })

  test('a pause stays waiting if its agent can no longer be reached', async () => {
    const refund = refundTool()
    const { agent } = desk([turn(call('a')), { text: 'Paid.' }], { tools: [refund] })
    const { suspension, pending } = await pauseOf(agent.run('Refund me.'))
    const alone = scripted([GOOD], { name: 'front', tools: [refund] }).agent
    await assert.rejects(alone.resumeApproval(suspension, approveAll(pending)), {
      code: 'suspension_mismatch',
      message: /handed to "billing", which "front" has no handoff to/,
    })
    assert.equal((await agent.resumeApproval(suspension, approveAll(pending))).output, 'Paid.')
  })

  for (const [approved, agentName] of [
    [true, 'billing'],
    [false, 'front'],
  ]) {
    test(`a handoff behind a call that is ${approved ? 'approved' : 'denied'} ends with ${agentName}`, async () => {
      const front = [turn(call('a'), transfer('billing')), { text: 'Sorry.' }]
      const { agent } = desk([{ text: 'Hello.' }], { front, first: { tools: [refundTool()] } })
      const { suspension } = await pauseOf(agent.run('Refund me.'))
      const result = await agent.resumeApproval(suspension, { approvals: { a: approved } })
      assert.equal(result.agentName, agentName)
    })
  }

  test('an approval behind a handoff is refused at once where the run could not pause', () => {
    const handoffs = [scripted([GOOD], { tools: [refundTool()] }).agent]
    const session = { load: () => [], append() {}, clear() {} }
    assert.throws(() => scripted([GOOD], { handoffs, session }), /cannot claim a pause/)
    const { agent } = scripted([GOOD], { handoffs })
    assert.throws(() => agent.asTool({ description: '' }), /cannot pause while it runs as a tool/)
  })
})

test('a wrong list of handoffs is an error that names the cause', async () => {
  const model = mockProvider([GOOD])
  const named = (name) => new Agent({ name, model })
  const make = (handoffs, tools) => new Agent({ name: 'front', model, handoffs, tools })
  assert.throws(() => make([{ name: 'billing' }]), /`handoffs\[0\]` must be an Agent/)
  assert.throws(() => make([undefined]), /`handoffs\[0\]` must be an Agent/)
  assert.throws(() => make([named('a'), named('a')]), /Two agents in `handoffs` are named "a"/)
  assert.throws(() => make([{ agent: named('a'), desc: '' }]), /has no option `desc`/)
  await assert.rejects(make(() => named('a')).run('Hi.'), ConfigError)
  const clash = make([named('a')], [lookupTool(undefined, 'transfer_to_a')])
  await assert.rejects(clash.run('Hi.'), /Two tools are named "transfer_to_a"/)
  assert.deepEqual(model.calls, [])
})
