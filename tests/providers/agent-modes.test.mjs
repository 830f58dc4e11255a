import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { Agent, RefusalError } from 'trueshape'
import { z } from 'zod'
import { ANTHROPIC, COMPATIBLE, connect, GOOGLE, OLLAMA, OPENAI } from './apis/index.mjs'
import { failureOf } from './support/calls.mjs'
import { lookingUp, TICKET, ticketAgent } from './support/ticket.mjs'

// Each model, and whether its native format goes on calls that may use tools.
const MODELS = [
  [OPENAI, true],
  [ANTHROPIC, true],
  [{ ...ANTHROPIC, modelId: 'claude-opus-5-5' }, true],
  [GOOGLE, true],
  [{ ...GOOGLE, modelId: 'gemini-2.5-flash' }, false],
  [COMPATIBLE, false],
  [OLLAMA, false],
]
const WRONG = { answer: { ...TICKET, severity: 9 } }
const RIGHT = { answer: TICKET }

for (const [entry, besideTools] of MODELS) {
  describe(`${entry.name}('${entry.modelId}')`, () => {
    for (const outputMode of ['auto', 'strict', 'tool', 'prompt']) {
      for (const streamed of [false, true]) {
        test(`${outputMode}, ${streamed ? 'streamed' : 'whole'}: tools, a repair, a follow-up`, async (t) => {
          const script = [lookingUp(1, 2), WRONG, RIGHT, lookingUp(3), RIGHT, RIGHT]
          const { agent, lookups, refused, views } = await ticketAgent(t, entry, script, {
            outputMode,
          })
          const drafts = []
          const run = async (input) => {
            if (!streamed) return agent.run(input, { sessionId: 'one' })
            const stream = agent.stream(input, { sessionId: 'one', partials: true })
            for await (const draft of stream.partials()) drafts.push(draft)
            return await stream
          }

          const result = await run('I was charged twice.')
          assert.deepEqual(result.output, TICKET)
          assert.deepEqual(result.fixes, [])
          assert.deepEqual(
            result.steps.map((step) => step.kind),
            ['turn', 'turn', 'repair'],
          )
          assert.deepEqual(lookups, [{ id: 1 }, { id: 2 }])
          assert.deepEqual([result.usage.inputTokens, result.usage.outputTokens], [90, 36])
          if (streamed) assert.deepEqual(drafts.at(-1), TICKET)

          const [first, second, repair] = views()
          const native = outputMode === 'auto' || outputMode === 'strict'
          assert.match(first.system, /Triage tickets.*severity/s)
          assert.deepEqual([second.system, repair.system], [first.system, first.system])
          assert.deepEqual([!!first.schema, !!repair.schema], [native && besideTools, native])
          assert.equal(first.tools.length, outputMode === 'tool' ? 2 : 1)
          assert.match(second.history, /pondering.*plan-1.*plan-2/)
          assert.match(repair.history, /thought1.*• severity: /)

          // The stored conversation lacks the repair, which signed reasoning must survive.
          assert.deepEqual((await run('And account 3?')).output, TICKET)
          assert.deepEqual((await run('Are you sure?')).output, TICKET)
          assert.match(views().at(-1).history, /plan-1.*plan-3/)
          assert.deepEqual(refused, [])
        })
      }
    }

    test('an empty reply is repaired', async (t) => {
      const { agent } = await ticketAgent(t, entry, [{ thought: 'nothing' }, RIGHT])
      assert.deepEqual((await agent.run('Help.')).output, TICKET)
    })

    test('spent turns end in an answer without tools', async (t) => {
      const { agent, views } = await ticketAgent(t, entry, [lookingUp(1), RIGHT], { maxTurns: 1 })
      assert.deepEqual((await agent.run('Help.')).output, TICKET)
      assert.deepEqual(views()[1].tools, [])
    })

    test('a forced tool', async (t) => {
      const toolChoice = { type: 'tool', name: 'lookup' }
      const { agent } = await ticketAgent(t, entry, [lookingUp(1), RIGHT], { toolChoice })
      assert.deepEqual((await agent.run('Help.')).output, TICKET)
    })

    test('a tool never runs on an integer that would be rounded', async (t) => {
      const ids = []
      const execute = ({ id }) => ids.push(id)
      const inputSchema = z.object({ id: z.number() })
      const tools = [{ name: 'lookup', description: 'Finds an account.', inputSchema, execute }]
      const script = [lookingUp(9007199254740993n, 7), RIGHT]
      const { agent } = await ticketAgent(t, entry, script, { tools })
      const { steps } = await agent.run('Help.')
      assert.deepEqual(ids, [7])
      assert.equal(steps[0].toolResults[0].isError, true)
    })

    test('a call cut by the token limit never runs', async (t) => {
      const { agent, lookups } = await ticketAgent(t, entry, [
        { ...lookingUp(12), finish: 'length' },
      ])
      assert.equal((await failureOf(agent.run('Help.'))).reason, 'truncated')
      assert.deepEqual(lookups, [])
    })

    if (entry === OLLAMA) return
    test('a refusal', async (t) => {
      const { agent } = await ticketAgent(t, entry, [{ text: 'I will not.', finish: 'refusal' }])
      const error = await failureOf(agent.run('Help.'))
      assert.ok(error instanceof RefusalError)
      assert.equal(error.rawText, 'I will not.')
    })
  })
}

test('generate() extracts a person with Gemini, its key taken from the environment', async (t) => {
  const person = { name: 'Ada', age: 36, profession: 'mathematician', city: 'London' }
  const reply = GOOGLE.api.reply({ text: JSON.stringify(person) })
  const { url, requests } = await connect(t, GOOGLE, reply)
  const { fetch } = globalThis
  const toLoopback = (address, init) => fetch(url + new URL(address).pathname, init)
  t.mock.method(globalThis, 'fetch', toLoopback)
  process.env.GEMINI_API_KEY = 'from-the-environment'
  t.after(() => delete process.env.GEMINI_API_KEY)

  const model = GOOGLE.factory('gemini-3.1-pro-preview')
  const agent = new Agent({ name: 'extractor', instructions: 'Extract people.', model })
  const text = z.string()
  const outputSchema = z.object({ name: text, age: z.number(), profession: text, city: text })
  const result = await agent.generate({ prompt: 'Ada, 36, does maths in London.', outputSchema })
  assert.deepEqual(result.output, person)
  assert.equal(requests[0].url, '/v1beta/models/gemini-3.1-pro-preview:generateContent')
  assert.equal(requests[0].headers['x-goog-api-key'], 'from-the-environment')
})
