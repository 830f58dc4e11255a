import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { memorySession, SuspensionError } from 'trueshape'
import * as z from 'zod'
import { failure, GOOD, lookupTool, scripted, TICKET, Ticket } from '../agent/support.mjs'
import { call, DONE, pauseOf, refundTool, resultsIn, turn } from './support.mjs'

const BOTH = { approvals: { a: true, b: true } }

/** Pauses on two tools, and checks that resuming with `changes` fails before anything runs. */
async function refused({ edit = (same) => same, ranWith, config, options, changed }) {
  const tools = [refundTool(), refundTool({ name: 'wire' })]
  const script = [turn(call('a'), call('b', { cents: 9 }, 'wire'))]
  const { suspension } = await pauseOf(scripted(script, { tools }).agent.run('x', ranWith))
  if (changed) tools[1] = refundTool({ name: 'wire', ...changed })
  const { agent, model } = scripted([DONE], { tools, ...config })
  const error = await failure(agent.resumeApproval(edit(suspension), { ...BOTH, ...options }))
  assert.deepEqual([model.calls, ...tools.map(({ inputs }) => inputs)], [[], [], []])
  assert.equal(error instanceof SuspensionError, error.code !== 'invalid_config')
  return error
}

const withRun = (change) => (suspension) => ({ ...suspension, run: change(suspension.run) })
const centsAs = (cents) => ({ changed: { inputSchema: z.object({ cents }) } })

const CASES = {
  suspension_corrupt: {
    nothing: { edit: () => undefined },
    'its JSON text': { edit: JSON.stringify },
    "another program's record": { edit: () => ({ version: 7, id: 'r', messages: [] }) },
    'a cut state': { edit: withRun((run) => run.slice(0, -9)) },
    'a missing state': { edit: withRun(() => undefined) },
    'a changed argument': { edit: withRun((run) => run.replaceAll('500', '900')) },
  },
  suspension_too_new: { 'version 3': { edit: ({ format }) => ({ format, version: 3 }) } },
  suspension_mismatch: {
    'another agent': { config: { name: 'other' } },
    'another conversation': { ranWith: { sessionId: 'kim' }, options: { sessionId: 'sam' } },
    'an unknown call id': { options: { approvals: { a: true, c: true } } },
    'a removed tool': { changed: { name: 'transfer' } },
    'arguments that are no longer valid': centsAs(z.number().min(10)),
    'a schema that now gives another input': centsAs(z.number().transform((n) => n * 100)),
    'an answer that now has a schema': { config: { outputSchema: Ticket } },
    "the run's own schema left out": { ranWith: { outputSchema: Ticket } },
    "the run's own store left out": { ranWith: { session: memorySession(), sessionId: 's' } },
  },
  invalid_config: {
    'no approvals': { options: { approvals: undefined } },
    "the string 'false'": { options: { approvals: { a: 'false' } } },
    'an object that denies nothing': { options: { approvals: { a: { approved: false } } } },
    'a Map': { options: { approvals: new Map([['a', true]]) } },
  },
}

for (const [code, cases] of Object.entries(CASES)) {
  for (const [name, changes] of Object.entries(cases)) {
    test(`${name}: ${code}, and nothing runs`, async () => {
      assert.equal((await refused(changes)).code, code)
    })
  }
}

test('a call that its schema no longer takes can still be denied', async () => {
  const { agent } = scripted([turn(call('a')), DONE], { tools: [refundTool()] })
  const { suspension } = await pauseOf(agent.run('x'))
  const tools = [refundTool({ inputSchema: z.object({ euros: z.number() }) })]
  const { output } = await agent.resumeApproval(suspension, { approvals: { a: false }, tools })
  assert.equal(output, 'Done.')
})

test('a call goes on waiting though its tool no longer needs approval', async () => {
  const { agent } = scripted([turn(call('a'))], { tools: [refundTool()] })
  const { suspension } = await pauseOf(agent.run('x'))
  const tools = [refundTool({ needsApproval: false })]
  await pauseOf(agent.resumeApproval(suspension, { approvals: {}, tools }))
  assert.deepEqual(tools[0].inputs, [])
})

// The file stands for what users have stored, so it is never written anew.
test('a stored suspension of version 1 opens, whole', async () => {
  const stored = JSON.parse(readFileSync(new URL('fixtures/suspension-1.json', import.meta.url)))
  const [refund, lookup] = [refundTool(), lookupTool()]
  const config = { name: 'support', tools: [refund, lookup], outputSchema: Ticket }
  const finished = []
  const { agent, model } = scripted([GOOD], config)
  const result = await agent.resumeApproval(stored, {
    approvals: { a: true, b: false },
    onStepFinish: (step) => finished.push(step),
  })
  assert.deepEqual([result.output, result.turns, result.usage.totalTokens], [TICKET, 3, 45])
  assert.deepEqual([refund.inputs, lookup.inputs], [[{ cents: 500 }], []])
  assert.deepEqual(finished, result.steps.slice(1))

  const [{ system, messages, temperature }] = model.calls
  assert.match(system, /^Be fair\./)
  assert.equal(temperature, 0.5)
  assert.deepEqual(messages[0], { role: 'user', content: 'I am customer 7.' })
  assert.deepEqual(messages[2].content[1].data, new Uint8Array([1, 2, 3]))
  assert.deepEqual(messages[5].content[0].data, { sealed: new Uint8Array([9]) })
  assert.deepEqual(
    resultsIn(messages).map(({ toolCallId, isError }) => [toolCallId, !isError]),
    Object.entries({ first: true, a: true, second: true, b: false }),
  )
  assert.deepEqual(await agent.session.load('kim'), [...messages.slice(2), result.messages.at(-1)])
})

// Stored data too. Its call has a map as a list of pairs, and the dialect `anthropic-ordered`.
test('a stored call whose arguments follow a rewrite runs with the input that was shown', async () => {
  const file = new URL('fixtures/suspension-1-rewritten.json', import.meta.url)
  // With a transform, the shown input cannot stand in for the arguments.
  const cents = z.number().transform((euros) => euros * 100)
  const inputSchema = z.object({ memo: z.string().optional(), shares: z.record(z.string(), cents) })
  const split = refundTool({ name: 'split', inputSchema })
  const { agent } = scripted([DONE], { name: 'bills', tools: [split] })
  await agent.resumeApproval(JSON.parse(readFileSync(file)), {
    approvals: { a: true },
    mend: 'none',
  })
  assert.deepEqual(split.inputs, [{ shares: { ann: 500, bo: 700 } }])
})
