import assert from 'node:assert/strict'
import { test } from 'node:test'
import { tool } from 'trueshape'
import * as z from 'zod'
import { importSource } from './source.mjs'
import { fault } from './support.mjs'

const { AbortScope, emptyState, loop, outputContract, resolveSettings } = await importSource(`
  export * from './abort-scope.ts'
  export * from './agent/loop.ts'
  export * from './agent/config/output-contract.ts'
  export * from './agent/run-state.ts'
  export * from './agent/config/settings.ts'
`)

const withoutTimes = (key, value) => (key === 'durationMs' ? undefined : value)
const throughJson = (value) => JSON.parse(JSON.stringify(value, withoutTimes))

// The nulls are valid only once the strict rewrite is undone, in a call and in an answer alike.
const REPLIES = [
  {
    text: '',
    reasoning: [{ type: 'reasoning', provider: 'spare', data: { signature: 'abc' } }],
    toolCalls: [{ toolCallId: 'a', toolName: 'lookup', arguments: '{"id": "7", "site": null}' }],
  },
  { text: '{"plan": "gold", "note": null}' },
  { text: 'Sorry: {"plan": "pro", "note": null}' },
]

/**
 * Runs the loop from `state` with new services, as another process would. It lists what the run
 * did to the outside, each time with a copy of the state.
 */
async function runFrom(state, replies = REPLIES) {
  const effects = []
  const note = (effect) => effects.push(throughJson({ effect, state }))
  const model = (name, answer) => ({
    name,
    modelId: name,
    capabilities: {
      strictFormat: 'openai-strict',
      strictTool: 'openai-strict',
      formatWithTools: true,
    },
    async generate({ system, messages, toolChoice }) {
      note({ name, system, messages, toolChoice })
      return answer(messages.filter(({ role }) => role === 'assistant').length)
    },
  })
  const lookup = tool({
    name: 'lookup',
    description: 'Find a customer.',
    inputSchema: z.object({ id: z.number(), site: z.string().optional() }),
    execute: (input) => note({ name: 'lookup', input }) && 'pro',
  })
  const options = {
    model: model('down', () => Promise.reject(fault('server_error', { retryable: false }))),
    fallbacks: [model('spare', (turn) => ({ finishReason: 'stop', ...replies[turn] }))],
    tools: [lookup],
    outputMode: 'strict',
    outputSchema: z.object({ plan: z.string(), note: z.string().optional() }),
    validateOutput(output) {
      note({ name: 'validateOutput', output })
      return output.plan === 'pro' ? [] : 'Use the plan that the tool gave.'
    },
  }
  const settings = resolveSettings(options, {}, 'run')
  const output = outputContract(settings)
  const result = await loop({
    state,
    settings,
    agents: [settings],
    output,
    scope: new AbortScope(),
    emit() {},
  })
  return { effects, result: throughJson(result) }
}

test('a run carries on from a JSON copy of its state, in each phase, to the same end', async () => {
  const whole = await runFrom({
    ...emptyState(),
    system: 'Be brief.',
    earlier: [{ role: 'user', content: 'I am customer 7.' }],
    messages: [{ role: 'user', content: 'What is my plan?' }],
    toolChoice: 'required',
  })
  assert.deepEqual(whole.result.output, { plan: 'pro' })
  assert.deepEqual(
    whole.effects.map(({ effect, state }) => [state.phase.name, effect.name, effect.toolChoice]),
    [
      ['turn', 'down', 'required'],
      ['turn', 'spare', 'required'],
      ['tools', 'lookup', undefined],
      ['turn', 'spare', 'auto'],
      ['answer', 'validateOutput', undefined],
      ['repair', 'spare', 'none'],
      ['answer', 'validateOutput', undefined],
    ],
  )

  for (const [done, { state }] of whole.effects.entries()) {
    const resumed = await runFrom(throughJson(state))
    assert.deepEqual(resumed, { effects: whole.effects.slice(done), result: whole.result })
  }
})

test('a copy of the state holds a repair to the fields of an unreadable reply', async () => {
  const replies = [
    '{"note": "The plan is paid.", "plan": }',
    '{"note": "Paid.", "plan": "pro"}',
  ].map((text) => ({ text }))
  const messages = [{ role: 'user', content: 'What is my plan?' }]
  const { effects } = await runFrom({ ...emptyState(), messages }, replies)
  const { state } = effects.find(({ state }) => state.phase.name === 'repair')
  const noteFrom = async (copy) => (await runFrom(throughJson(copy), replies)).result.output.note
  assert.equal(await noteFrom(state), 'The plan is paid.')
  // A state that was stored without the sure part still opens.
  assert.equal(
    await noteFrom({ ...state, refused: { ...state.refused, sure: undefined } }),
    'Paid.',
  )
})
