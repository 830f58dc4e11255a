import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ConfigError } from 'trueshape'
import { ANTHROPIC, connect, OPENAI, PROVIDERS } from './apis/index.mjs'
import { ask, failureOf, KEY, LOOKUP, QUESTION, sentBy, turnOf } from './support/calls.mjs'
import { UNTIDY, WITH_FILES } from './support/conversations.mjs'
import { json, send, serve } from './support/loopback.mjs'

const calls = ['a', 'b'].map((id) => ({ id, name: 'lookup', arguments: '{"id":1}' }))
const TURN = { thought: 'pondering', text: 'Looking.', calls }

/** The history that a question and `turn` leave. */
async function historyFrom(t, { factory, modelId, api }, turn, request = {}) {
  const { url } = await serve(t, ({ body }, response) =>
    send(response, api.reply(turn, request.streamed, body)),
  )
  const reply = await ask(factory(modelId, { baseUrl: url, apiKey: KEY }), request)
  return [...(request.messages ?? [QUESTION]), ...turnOf(reply)]
}

/** Sends `messages`, fails if the API would refuse them, and gives the history as it was sent. */
async function accepted(t, entry, messages, request) {
  const { provider, requests } = await connect(t, entry, entry.api.reply({ text: 'Fine.' }))
  await ask(provider, { messages, ...request })
  entry.api.check(requests[0])
  return entry.api.view(requests[0].body).history
}

for (const entry of PROVIDERS) {
  describe(entry.name, () => {
    test('echoes its own reasoning after a JSON round trip', async (t) => {
      for (const streamed of [false, true]) {
        for (const turn of [TURN, { ...TURN, calls: [] }]) {
          const history = await historyFrom(t, entry, turn, { streamed })
          assert.match(await accepted(t, entry, history), /pondering.*Looking|Looking.*pondering/)
        }
      }
    })

    test("takes every other provider's and model's history, without its reasoning", async (t) => {
      const others = PROVIDERS.map((other) =>
        other === entry ? { ...entry, modelId: `${entry.modelId}-mini` } : other,
      )
      for (const other of others) {
        const sent = await accepted(t, entry, await historyFrom(t, other, TURN))
        assert.match(sent, /Looking/)
        assert.doesNotMatch(sent, /pondering/)
      }
    })

    test('sends an edited turn as it was edited', async (t) => {
      const [question, reply, results] = await historyFrom(t, entry, TURN)
      const [reasoning, text, ...made] = reply.content
      assert.doesNotMatch(JSON.stringify(reasoning), /Looking/)
      const edits = [
        [[reasoning, { ...text, text: 'A longer text than before.' }, ...made], results],
        [[reasoning, ...made], results],
        [[reasoning, { ...text, text: 'Only text.' }], QUESTION],
      ]
      for (const [content, next] of edits) {
        const sent = await accepted(t, entry, [question, { ...reply, content }, next])
        assert.doesNotMatch(sent, /Looking/)
        assert.ok(sent.includes(content[1].text ?? 'lookup'))
      }
    })

    test('tidies an untidy history into one that its API accepts', async (t) => {
      const sent = await accepted(t, entry, UNTIDY)
      assert.match(sent, /Hello\?.*Compare\..*And now\?.*Well\?/)
      assert.doesNotMatch(sent, /opaque|Be kind/)
      const { body } = await sentBy(entry.factory, 'm', {}, { system: 'First.', messages: UNTIDY })
      assert.equal(entry.api.view(body).system, 'First.\n\nBe kind.')
    })

    test('refuses what it would have to drop', async () => {
      const wrong = [
        [{ role: 'user', content: ' ' }],
        [QUESTION, { ...WITH_FILES, role: 'assistant' }],
        [{ ...WITH_FILES, role: 'system' }, QUESTION],
      ]
      for (const messages of wrong) {
        const error = await failureOf(sentBy(entry.factory, 'm', {}, { messages }))
        assert.ok(error instanceof ConfigError)
      }
    })
  })
}

test('Anthropic gets call ids that are valid and never repeat', async (t) => {
  const sent = JSON.parse(await accepted(t, ANTHROPIC, UNTIDY))
  const ids = sent.flatMap(({ content }) => content.flatMap((block) => block.id ?? []))
  assert.equal(new Set(ids).size, 4)
})

test('Anthropic gets interleaved blocks back in their order', async (t) => {
  const content = [
    { type: 'thinking', thinking: 'one', signature: 's1' },
    { type: 'text', text: 'First 👋' },
    { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'x' } },
    { type: 'web_search_tool_result', tool_use_id: 's', content: [] },
    { type: 'redacted_thinking', data: 'sealed' },
    { type: 'text', text: ', then.' },
    { type: 'tool_use', id: 'a', name: 'lookup', input: { id: 1 } },
  ]
  const { provider, requests } = await connect(
    t,
    ANTHROPIC,
    json({ content, stop_reason: 'tool_use' }),
  )
  await ask(provider, { messages: [QUESTION, ...turnOf(await ask(provider))] })
  assert.deepEqual(requests[1].body.messages[1].content, content)
})

test('bound thinking goes back only after what it first followed', async (t) => {
  const entry = { ...ANTHROPIC, modelId: 'claude-opus-5-5' }
  const request = { system: 'Be brief.', tools: [LOOKUP] }
  const once = await historyFrom(t, entry, TURN, request)
  const second = { thought: 'musing', text: 'Found.' }
  const twice = await historyFrom(t, entry, second, { ...request, messages: once })
  assert.match(await accepted(t, entry, twice, request), /pondering.*musing/)

  const changes = [
    [twice, { ...request, system: 'Be thorough.' }],
    [twice, { ...request, tools: [] }],
    [twice.with(0, { role: 'user', content: 'Something else?' }), request],
  ]
  for (const [messages, changed] of changes) {
    assert.doesNotMatch(await accepted(t, entry, messages, changed), /pondering|musing/)
  }
})

test('OpenAI gets no reasoning that it would refuse', async (t) => {
  const reasoning = { type: 'reasoning', id: 'rs_a', summary: [] }
  const message = { type: 'message', id: 'msg_after_a', content: [{ text: 'Hi.' }] }
  const outputs = [
    [reasoning, message],
    [
      { ...message, id: 'msg' },
      { ...reasoning, encrypted_content: 'sealed:a' },
    ],
  ]
  for (const output of outputs) {
    const { provider } = await connect(t, OPENAI, json({ status: 'completed', output }))
    const sent = await accepted(t, OPENAI, [QUESTION, ...turnOf(await ask(provider))])
    assert.deepEqual(JSON.parse(sent)[1], { role: 'assistant', content: 'Hi.' })
  }
})
