// A pause ends once.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { memorySession } from 'trueshape'
import { failure, fault, GOOD, lookupTool, nextTask, scripted, Ticket } from '../agent/support.mjs'
import { approveAll, call, DONE, pauseOf, refundTool, resultsIn, turn } from './support.mjs'

const sessionId = 's'
const YES = { approvals: { a: true } }
const USED = { code: 'suspension_used' }
const look = (toolCallId) => call(toolCallId, { id: 7 }, 'lookup')
const outputsIn = (messages) => resultsIn(messages).map(({ output }) => output)
const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url)))

async function paused(script = [turn(call('a')), DONE], { refund = refundTool(), ...config } = {}) {
  const lookup = lookupTool(() => 'found')
  const { agent, model } = scripted(script, { tools: [refund, lookup], ...config })
  return { agent, model, refund, lookup, ...(await pauseOf(agent.run('x', { sessionId }))) }
}

test('of many resumes at once, by suspension or by conversation, one runs', async () => {
  const { agent, refund, suspension } = await paused()
  const tries = [suspension, { sessionId }, suspension].flatMap((pause) => [
    agent.resumeApproval(pause, YES),
    agent.streamApproval(pause, YES),
  ])
  const codes = (await Promise.allSettled(tries)).map(({ reason }) => reason?.code ?? 'ran')
  assert.deepEqual(codes.toSorted(), ['ran', ...Array(5).fill(USED.code)])
  assert.equal(refund.inputs.length, 1)
  assert.deepEqual(outputsIn(await agent.session.load(sessionId)), ['paid'])
})

test('a denied call cannot be approved afterwards', async () => {
  const { agent, refund, suspension } = await paused()
  await agent.resumeApproval(suspension, { approvals: { a: false } })
  await assert.rejects(agent.resumeApproval(suspension, YES), USED)
  assert.deepEqual(refund.inputs, [])
})

test('a resume that does not fit leaves the pause waiting', async () => {
  const { agent, pending } = await paused()
  const stray = agent.resumeApproval({ sessionId }, { approvals: { b: true } })
  await assert.rejects(stray, { code: 'suspension_mismatch' })
  assert.deepEqual(await agent.pendingApprovals(sessionId), pending)
  await agent.resumeApproval({ sessionId }, YES)
  assert.deepEqual(await agent.pendingApprovals(sessionId), [])
})

test('a second click does not approve the next pause', async () => {
  const { agent, refund } = await paused([turn(call('a')), turn(call('a')), DONE])
  const { pending } = await pauseOf(agent.resumeApproval({ sessionId }, YES))
  await assert.rejects(agent.resumeApproval({ sessionId }, YES), USED)
  assert.deepEqual([refund.inputs.length, await agent.pendingApprovals(sessionId)], [1, pending])
})

test('of two runs that pause side by side under one id, only the later can be approved', async () => {
  const refund = refundTool()
  const script = [turn(call('a', { cents: 1 })), turn(call('a', { cents: 2 })), DONE]
  const { agent } = scripted(script, { tools: [refund] })
  const [first, second] = await Promise.all(
    [1, 2].map(() => pauseOf(agent.run('x', { sessionId }))),
  )
  assert.deepEqual(await agent.pendingApprovals(sessionId), second.pending)
  await assert.rejects(agent.resumeApproval({ sessionId }, approveAll(first.pending)))
  await assert.rejects(agent.resumeApproval(first.suspension, approveAll(first.pending)), USED)
  await agent.resumeApproval({ sessionId }, approveAll(second.pending))
  await assert.rejects(agent.resumeApproval({ sessionId }, approveAll(first.pending)), USED)
  assert.deepEqual(refund.inputs, [{ cents: 2 }])
})

test('an old approval fits no new call, though the history no longer shows it', async () => {
  const { agent, refund } = await paused([turn(call('a'))])
  await agent.session.clear(sessionId)
  await pauseOf(agent.run('Another.', { sessionId }))
  await assert.rejects(agent.resumeApproval({ sessionId }, YES), { code: 'suspension_mismatch' })
  assert.deepEqual(refund.inputs, [])
})

test('a message that comes while one call runs overtakes the call that still waits', async () => {
  const refund = refundTool({
    execute: () => agent.run('Cancel.', { sessionId }).then(() => 'paid'),
  })
  const { agent } = await paused([turn(call('a'), call('b')), DONE], { refund })
  const { suspension, pending } = await pauseOf(agent.resumeApproval({ sessionId }, YES))
  assert.deepEqual(await agent.pendingApprovals(sessionId), [])
  await assert.rejects(agent.resumeApproval(suspension, approveAll(pending)), USED)
})

test('a run whose conversation was cleared before it paused is saved whole when it resumes', async () => {
  const tools = [refundTool(), lookupTool(() => agent.session.clear(sessionId))]
  const { agent } = scripted([turn(look('0'), call('a')), DONE], { tools })
  await pauseOf(agent.run('x', { sessionId }))
  const { messages } = await agent.resumeApproval({ sessionId }, YES)
  assert.deepEqual(await agent.session.load(sessionId), messages)
})

for (const [when, method, told] of [
  ['before the claim leaves the call waiting', 'load', /^No result yet/],
  ['during the claim records the call as not run', 'claimPause', /^Not run/],
]) {
  test(`an abort ${when}`, async () => {
    const [store, controller] = [memorySession(), new AbortController()]
    const { agent, refund, suspension } = await paused(undefined, { session: store })
    const session = { ...store, [method]: (...args) => store[method](...args, controller.abort()) }
    const resuming = agent.resumeApproval(suspension, {
      ...YES,
      session,
      signal: controller.signal,
    })
    await assert.rejects(resuming, { code: 'aborted' })
    await nextTask()
    assert.match(outputsIn(await store.load(sessionId))[0], told)
    assert.equal((await agent.pendingApprovals(sessionId)).length, method === 'load' ? 1 : 0)
    assert.deepEqual(refund.inputs, [])
  })
}

test('a provider that fails after the payment leaves it in the history', async () => {
  const { agent, model } = await paused([
    turn(call('a')),
    { error: fault('bad_request', { retryable: false }) },
    DONE,
  ])
  await failure(agent.resumeApproval({ sessionId }, YES))
  await assert.rejects(agent.resumeApproval({ sessionId }, YES), USED)
  await agent.run('Well?', { sessionId })
  assert.deepEqual(outputsIn(model.calls[2].messages), ['paid'])
})

test('a new message closes the waiting calls, and keeps those that ran', async () => {
  const { agent, model, refund, lookup, suspension } = await paused([
    turn(look('0'), call('a'), look('b')),
    DONE,
  ])
  await agent.run('Never mind.', { sessionId })
  assert.match(
    outputsIn(model.calls[1].messages).join('|'),
    /^found(\|Not run: the conversation[^|]*){2}$/,
  )
  await assert.rejects(agent.resumeApproval(suspension, YES), USED)
  assert.deepEqual([refund.inputs, lookup.inputs.length], [[], 1])
})

for (const [outcome, approval, execute, told] of [
  ['runs once it has ended', true, () => nextTask().then(() => 'paid'), /^found$/],
  ['does not run if it is denied', false, () => 'paid', /^Not run: it waited/],
  ['does not run if it fails', true, () => assert.fail('declined'), /^Not run: it waited/],
]) {
  test(`a call behind a waiting one ${outcome}`, async () => {
    const { agent, lookup, pending } = await paused([turn(call('a'), look('b')), DONE], {
      refund: refundTool({ execute }),
    })
    assert.deepEqual([pending.length, lookup.inputs], [1, []])
    const events = []
    const onEvent = ({ type, toolCallId }) => toolCallId && events.push(`${type} ${toolCallId}`)
    const { messages } = await agent.resumeApproval(
      { sessionId },
      { approvals: { a: approval }, onEvent },
    )
    assert.deepEqual(events, ['tool.start a', 'tool.end a', 'tool.start b', 'tool.end b'])
    assert.match(outputsIn(messages)[1], told)
    assert.deepEqual(await agent.session.load(sessionId), messages)
  })
}

test('an agent made anew in the same process resumes once, with no store set up', async () => {
  const { refund, suspension } = await paused()
  const anew = () => scripted([DONE], { tools: [refund] }).agent
  const agent = anew()
  const { messages } = await agent.resumeApproval(suspension, YES)
  assert.deepEqual(await agent.session.load(sessionId), messages)
  await assert.rejects(anew().resumeApproval(suspension, YES), USED)
})

test('a store that never saw the pause, or has cleared it, refuses it and names the cure', async () => {
  const { agent, refund, suspension } = await paused()
  const other = scripted([DONE], { tools: [refund], session: memorySession() }).agent
  const refusal = { code: 'suspension_mismatch', message: /never saw.*one store/ }
  await assert.rejects(other.resumeApproval(suspension, YES), refusal)
  await agent.session.clear(sessionId)
  await assert.rejects(agent.resumeApproval(suspension, YES), refusal)
})

test('a run without a conversation leaves nothing but an id in the store', async () => {
  const [store, saved] = [memorySession(), []]
  const savePause = (id, pause) => saved.push(pause) && store.savePause(id, pause)
  const config = { tools: [refundTool()], session: { ...store, savePause } }
  const { agent } = scripted([turn(call('a')), DONE], config)
  const { suspension, pending } = await pauseOf(agent.run('x'))
  assert.deepEqual(saved.map(Object.keys), [['id']])
  await agent.resumeApproval(suspension, approveAll(pending))
  await assert.rejects(agent.resumeApproval(suspension, approveAll(pending)), USED)
})

test('an agent with an approval refuses a store that cannot claim', async () => {
  const { load, append, clear } = memorySession()
  const [session, tools] = [{ load, append, clear }, [refundTool()]]
  assert.throws(() => scripted([DONE], { session, tools }), /"refund" needs approval.*claimPause/)
  await assert.rejects(scripted([DONE], { session }).agent.run('x', { tools }), /claimPause/)
})

test('a version 1 suspension is claimed where it is resumed', async () => {
  const refund = refundTool()
  const { agent } = scripted([GOOD], { name: 'support', tools: [refund], outputSchema: Ticket })
  const resume = () =>
    agent.resumeApproval(fixture('suspension-1'), { approvals: { a: true, b: false } })
  const outcomes = await Promise.allSettled([resume(), resume()])
  assert.deepEqual(
    outcomes.map(({ reason }) => reason?.code),
    [undefined, USED.code],
  )
  await assert.rejects(resume(), USED)
  assert.equal(refund.inputs.length, 1)
})

test('the version 2 fixture with a handoff is resumed by the agent that it was handed to', async () => {
  const suspension = fixture('suspension-2-handoff')
  const [refund, session] = [refundTool(), memorySession()]
  await session.savePause('kim', { id: JSON.parse(suspension.run).id, suspension })
  const handoffs = [scripted([DONE], { name: 'billing', tools: [refund] }).agent]
  const { agent } = scripted([GOOD], { name: 'support', handoffs, session })
  const { agentName } = await agent.resumeApproval({ sessionId: 'kim' }, YES)
  assert.deepEqual([agentName, refund.inputs], ['billing', [{ cents: 500 }]])
})

test('the version 2 fixture is resumed', async () => {
  const suspension = fixture('suspension-2')
  const [refund, lookup, session] = [refundTool(), lookupTool(() => 'found'), memorySession()]
  await session.savePause('kim', { id: JSON.parse(suspension.run).id, suspension })
  const { agent } = scripted([DONE], { name: 'support', tools: [refund, lookup], session })
  const { messages } = await agent.resumeApproval({ sessionId: 'kim' }, YES)
  assert.deepEqual(outputsIn(messages), ['found', 'paid', 'found'])
  assert.deepEqual([refund.inputs, lookup.inputs], [[{ cents: 500 }], [{ id: 8 }]])
})
