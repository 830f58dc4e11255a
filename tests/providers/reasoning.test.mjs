import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Agent, readEventStream } from 'trueshape'
import { collect, types } from '../agent/support.mjs'
import { COMPATIBLE, connect, OPENAI, PROVIDERS } from './apis/index.mjs'
import { ask } from './support/calls.mjs'
import { json, sse } from './support/loopback.mjs'

const TURN = { thought: 'Weighing it up, at some length.', text: 'Hello.' }

async function agentOn(t, entry, reply) {
  return new Agent({ name: 'chat', model: (await connect(t, entry, reply)).provider })
}

async function reasoningOf(stream) {
  const deltas = (await collect(stream)).filter(({ type }) => type === 'reasoning.delta')
  const text = deltas.map((delta) => delta.text).join('')
  assert.equal((await stream).steps[0].reasoningText, text)
  return text
}

// OpenAI gives a summary, and only when the request asks for one.
for (const entry of PROVIDERS.filter((each) => each !== OPENAI)) {
  test(`${entry.name}: reasoning is in the step, and is streamed only when asked for`, async (t) => {
    const whole = await agentOn(t, entry, entry.api.reply(TURN, false))
    assert.equal((await whole.run('x')).steps[0].reasoningText, TURN.thought)

    const agent = await agentOn(t, entry, entry.api.reply(TURN, true))
    const stream = agent.stream('x', { reasoning: true })
    assert.equal(await reasoningOf(stream), TURN.thought)
    const order = [...new Set(types(await collect(stream)))]
    assert.deepEqual(order, ['run.start', 'reasoning.delta', 'text.delta', 'run.finish'])
    assert.equal((await stream).output, TURN.text)
    assert.ok(!types(await collect(agent.stream('x'))).includes('reasoning.delta'))

    const { provider } = await connect(t, entry, entry.api.reply(TURN, true))
    const { deltas } = await ask(provider, { streamed: true })
    assert.deepEqual([...new Set(types(deltas))], ['text'])
  })
}

test("openai: a summary's parts come once each, streamed or whole", async (t) => {
  const summary = ['First.', 'Second.'].map((text) => ({ type: 'summary_text', text }))
  const item = { type: 'reasoning', id: 'rs_1', summary, encrypted_content: 'sealed' }
  const message = { type: 'message', content: [{ type: 'output_text', text: 'Hello.' }] }
  const response = { status: 'completed', output: [item, message] }
  const type = 'response.reasoning_summary_text.delta'
  const events = [
    { type: 'response.output_item.added', output_index: 0, item: { ...item, summary: [] } },
    { type, output_index: 0, summary_index: 0, delta: 'Fir' },
    { type, output_index: 0, summary_index: 0, delta: 'st.' },
    { type, output_index: 0, summary_index: 1, delta: 'Second.' },
    { type: 'response.completed', response },
  ]
  for (const reply of [sse(events), json(response)]) {
    const agent = await agentOn(t, OPENAI, reply)
    assert.equal(await reasoningOf(agent.stream('x', { reasoning: true })), 'First.\n\nSecond.')
  }
})

test('reasoning that a gateway sends in two fields comes once', async (t) => {
  const reasoning_details = [{ type: 'reasoning.text', text: 'Hm.' }]
  const message = { content: 'Hello.', reasoning: 'Hm.', reasoning_details }
  const reply = json({ choices: [{ message, finish_reason: 'stop' }] })
  const agent = await agentOn(t, COMPATIBLE, reply)
  assert.equal(await reasoningOf(agent.stream('x', { reasoning: true })), 'Hm.')
})

test('a provider that does not stream gives it whole, and a browser gets it only by include', async () => {
  const generate = async () => ({ text: 'Hello.', reasoningText: 'Hm.', finishReason: 'stop' })
  const agent = new Agent({ name: 'chat', model: { name: 'own', modelId: 'm', generate } })
  const stream = agent.stream('x', { reasoning: true })
  assert.equal(await reasoningOf(stream), 'Hm.')
  assert.doesNotMatch(await stream.toEventResponse().text(), /Hm|reasoning/)
  assert.equal(await stream.toResponse().text(), 'Hello.')
  const response = stream.toEventResponse({ include: { reasoning: true } })
  const [, first] = await collect(readEventStream(response))
  assert.deepEqual(first, { type: 'reasoning.delta', text: 'Hm.' })
})
