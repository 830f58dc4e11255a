// Replies that would pass for finished answers.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { Agent } from 'trueshape'
import { z } from 'zod'
import { chunk } from './apis/chat.mjs'
import { candidate } from './apis/gemini.mjs'
import { ANTHROPIC, COMPATIBLE, connect, GOOGLE, OLLAMA, OPENAI } from './apis/index.mjs'
import { ask, FORMAT, failureOf, QUESTION, turnOf } from './support/calls.mjs'
import { json, sse } from './support/loopback.mjs'

const outputSchema = z.object({ ok: z.boolean() })
const text = (written) => ({ type: 'text', text: written })
const SEARCH = [
  { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'tides' } },
  { type: 'web_search_tool_result', tool_use_id: 's', content: [] },
]

describe('a reply that the server gave up on is an error', () => {
  const half = [{ type: 'message', content: [{ type: 'output_text', text: 'Half' }] }]
  const incomplete_details = { reason: 'max_messages' }
  const groq = { ...chunk({}, 'stop'), x_groq: { error: 'over_capacity' } }
  const gemini = (reason) => json(candidate([{ text: 'Half' }], reason))
  const cases = {
    MISSING_THOUGHT_SIGNATURE: [GOOGLE, gemini('MISSING_THOUGHT_SIGNATURE'), 'bad_request', false],
    TOO_MANY_TOOL_CALLS: [GOOGLE, gemini('TOO_MANY_TOOL_CALLS'), 'bad_response', true],
    max_messages: [
      OPENAI,
      json({ status: 'incomplete', incomplete_details, output: half }),
      'server_error',
      true,
    ],
    over_capacity: [COMPATIBLE, sse([chunk({ content: 'Half' }), groq]), 'server_error', true],
  }
  for (const [reason, [entry, response, ...expected]] of Object.entries(cases)) {
    test(reason, async (t) => {
      const error = await failureOf(ask((await connect(t, entry, response)).provider))
      assert.deepEqual([error.code, error.retryable], expected)
      assert.ok(error.message.includes(reason), error.message)
    })
  }
})

test("an answer in LM Studio's reasoning makes the agent step down", async (t) => {
  const { reply } = COMPATIBLE.api
  const replies = [reply({ thought: '{"ok": true}' }), reply({ text: '{"ok": false}' })]
  const { provider: model, requests } = await connect(t, COMPATIBLE, replies)
  const { output, steps } = await new Agent({ name: 'a', model, outputSchema }).run('Well?')
  assert.deepEqual([output, steps.length], [{ ok: false }, 1])
  assert.deepEqual(
    requests.map(({ body }) => 'response_format' in body),
    [true, false],
  )
})

describe('of a draft, a search and an answer, the answer counts', () => {
  const [DRAFT, ANSWER] = ['{"ok":false}', '{"ok":true}']
  const message = (id, written) => ({
    type: 'message',
    id,
    role: 'assistant',
    content: [{ type: 'output_text', text: written, annotations: [] }],
  })
  const apis = [
    [
      ANTHROPIC,
      text,
      SEARCH,
      (content) => ({ content, stop_reason: 'end_turn' }),
      (body) => body.messages[1].content,
    ],
    [
      OPENAI,
      (written) => message(`msg_${written.length}`, written),
      [{ type: 'web_search_call', id: 'ws' }],
      (output) => ({ status: 'completed', output }),
      (body) => body.input.slice(1, -1),
    ],
    [
      GOOGLE,
      (written) => ({ text: written }),
      [{ executableCode: { code: '1' } }, { codeExecutionResult: { output: '1' } }],
      (parts) => candidate(parts, 'STOP'),
      (body) => body.contents[1].parts,
    ],
  ]
  for (const [entry, block, search, replyOf, replayed] of apis) {
    test(entry.name, async (t) => {
      const blocks = [block(DRAFT), ...search, block(ANSWER)]
      const { provider: model, requests } = await connect(t, entry, json(replyOf(blocks)))
      const { output, steps } = await new Agent({ name: 'a', model, outputSchema }).run('Well?')
      assert.deepEqual([output, steps.length], [{ ok: true }, 1])

      const reply = await ask(model, { responseFormat: FORMAT })
      const prose = await ask(model, { messages: [QUESTION, ...turnOf(reply)] })
      assert.deepEqual(replayed(requests.at(-1).body), blocks)
      assert.equal(prose.text, DRAFT + ANSWER, 'without a schema all the text is the reply')

      const early = await connect(t, entry, json(replyOf([block(ANSWER), ...search])))
      assert.equal((await ask(early.provider, { responseFormat: FORMAT })).text, ANSWER)
    })
  }
})

test("Claude's paused turn is marked, and goes back whole even without text", async (t) => {
  for (const content of [[text('Searching.'), SEARCH[0]], [SEARCH[0]]]) {
    const replies = [
      json({ content, stop_reason: 'pause_turn' }),
      ANTHROPIC.api.reply({ text: 'a' }),
    ]
    const { provider, requests } = await connect(t, ANTHROPIC, replies)
    const reply = await ask(provider)
    assert.deepEqual([reply.finishReason, reply.paused], ['other', true])
    const next = await ask(provider, { messages: [QUESTION, turnOf(reply)[0]] })
    assert.deepEqual(requests[1].body.messages.at(-1), { role: 'assistant', content })
    assert.equal(next.paused, undefined)
  }
})

test('a reply that filled the context is told from one that met its limit', async (t) => {
  const cases = [
    [ANTHROPIC, 'model_context_window_exceeded', 99, /shorten the input/],
    [ANTHROPIC, 'length', 12, /raise `maxOutputTokens`/],
    [OLLAMA, 'length', 99, /shorten the input/],
    [OLLAMA, 'length', 12, /raise `maxOutputTokens`/],
  ]
  for (const [entry, finish, maxOutputTokens, cure] of cases) {
    const { provider: model } = await connect(t, entry, entry.api.reply({ text: '{"ok', finish }))
    const agent = new Agent({ name: 'a', model, outputSchema, maxOutputTokens })
    const error = await failureOf(agent.run('Well?'))
    assert.equal(error.reason, 'truncated')
    assert.match(error.message, cure)
  }
})

test("Claude's streamed compaction keeps its summary, and its tokens count", async (t) => {
  const block = { type: 'compaction', content: 'So far: tides.', encrypted_content: 'x' }
  const iterations = [
    { type: 'compaction', input_tokens: 1000, output_tokens: 100 },
    { type: 'message', input_tokens: 20, output_tokens: 2 },
  ]
  const usage = { input_tokens: 20, output_tokens: 2, iterations }
  const stream = sse([
    { type: 'content_block_start', index: 0, content_block: { type: 'compaction', content: null } },
    { type: 'content_block_delta', index: 0, delta: { ...block, type: 'compaction_delta' } },
    { type: 'content_block_start', index: 1, content_block: text('Yes.') },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ])
  const { provider, requests } = await connect(t, ANTHROPIC, stream)
  const reply = await ask(provider, { streamed: true })
  assert.deepEqual(reply.usage, { inputTokens: 1020, outputTokens: 102, totalTokens: 1122 })
  await ask(provider, { messages: [QUESTION, ...turnOf(reply)] })
  assert.deepEqual(requests[1].body.messages[1].content, [block, text('Yes.')])
})
