import assert from 'node:assert/strict'
import { test } from 'node:test'
import { inspect } from 'node:util'
import { mockProvider } from 'trueshape/testing'
import * as z from 'zod'
import { connect, PROVIDERS } from '../providers/apis/index.mjs'
import { json } from '../providers/support/loopback.mjs'
import { failure, fault, GOOD, LOOKUP, lookupTool, scripted, triage } from './support.mjs'

const down = (code) => ({ error: fault(code, { retryable: false }) })

test("the logged paths hold the schema's keys and indexes, and none of the model's", async () => {
  const outputSchema = z.object({
    rows: z.array(z.object({ price: z.number() })),
    byName: z.record(z.string(), z.strictObject({ age: z.number() })),
    byPhone: z.record(z.number(), z.boolean()),
  })
  const answer = {
    rows: [{ price: 1 }, { price: 'PRIVATE' }],
    byName: { PRIVATE: { age: 'PRIVATE' } },
    byPhone: { 5550123: 'PRIVATE' },
  }
  const { agent } = scripted([{ text: JSON.stringify(answer) }], { outputSchema })
  const logged = (await failure(agent.run('PRIVATE'))).toJSON()
  assert.deepEqual(logged.issuePaths, [
    ['rows', 1, 'price'],
    ['byName', '*', 'age'],
    ['byPhone', '*'],
  ])
  assert.deepEqual([logged.agentName, logged.modelId], ['test', 'mock-model'])
  assert.doesNotMatch(JSON.stringify(logged), /PRIVATE|5550123/)
})

for (const entry of PROVIDERS) {
  test(`${entry.name}: a failed call names its model and request`, async (t) => {
    const reply = json(entry.api.error('No.'), 400, { 'x-request-id': 'req_7' })
    const { provider } = await connect(t, entry, reply)
    const { modelId, requestId } = (
      await failure(triage([GOOD], { model: provider }).agent.run('x'))
    ).toJSON()
    assert.deepEqual([modelId, requestId], [entry.modelId, 'req_7'])
  })
}

test("when a fallback fails too, the first model's error is kept, from an earlier step too", async () => {
  const first = down('quota_exceeded')
  const fallbacks = [mockProvider([LOOKUP, down('bad_request')], { modelId: 'spare' })]
  const error = await failure(triage([first], { tools: [lookupTool()], fallbacks }).agent.run('x'))
  assert.deepEqual([error.code, error.modelId], ['bad_request', 'spare'])
  assert.deepEqual(error.earlierErrors, [first.error])
  assert.deepEqual(JSON.parse(JSON.stringify(error)).earlierErrors, [
    { code: 'quota_exceeded', provider: 'mock', modelId: 'mock-model' },
  ])
})

test('messages hold what a tool did, and a logger does not print them', async () => {
  const { agent } = triage([LOOKUP, down('bad_request')], { tools: [lookupTool()] })
  const error = await failure(agent.run('PRIVATE'))
  assert.equal(error.messages.map(({ role }) => role).join(), 'user,assistant,tool')
  assert.deepEqual(error.messages[2].content[0].output, { plan: 'pro' })
  assert.doesNotMatch(inspect(error, { depth: null }), /PRIVATE/)
})

test('messages hold a turn that was cut short, with a result for every call', async () => {
  const controller = new AbortController()
  const hang = () => new Promise(() => setImmediate(() => controller.abort()))
  const tools = [lookupTool(), lookupTool(hang, 'slow')]
  const toolCalls = ['slow', 'lookup'].map((toolName) => ({ toolName, input: { id: 7 } }))
  const { agent } = triage([{ toolCalls }], { tools })
  const { messages } = await failure(agent.run('x', { signal: controller.signal }))
  const [slow, quick] = messages[2].content
  assert.match(slow.output, /Outcome unknown/)
  assert.deepEqual([slow.isError, quick.output], [true, { plan: 'pro' }])
})
