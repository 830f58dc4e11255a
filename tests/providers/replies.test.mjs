import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { candidate } from './apis/gemini.mjs'
import { ANTHROPIC, connect, GOOGLE, OLLAMA, OPENAI, PROVIDERS } from './apis/index.mjs'
import { ask, assertDeltasAddUp, FORMAT, failureOf } from './support/calls.mjs'
import { json, sse } from './support/loopback.mjs'

const call = (id, written) => ({ id, name: 'lookup', arguments: written })
const argumentsOf = (reply) => reply.toolCalls.map((made) => made.arguments)

for (const entry of PROVIDERS) {
  for (const streamed of [false, true]) {
    describe(`${entry.name}, ${streamed ? 'streamed' : 'whole'}`, () => {
      const replyTo = async (t, turn) => {
        const { provider } = await connect(t, entry, entry.api.reply(turn, streamed))
        return ask(provider, { streamed })
      }

      test('text, usage and model, without the reasoning', async (t) => {
        const text = 'Grüße 👋🏽, 你好.\r\ndata: [DONE]\n\n"input": {'
        const reply = await replyTo(t, { text, thought: 'pondering' })
        assert.deepEqual([reply.text, reply.finishReason, reply.modelId], [text, 'stop', 'served'])
        assert.deepEqual(reply.usage, {
          inputTokens: 30,
          outputTokens: 12,
          totalTokens: 42,
          ...(entry !== OLLAMA && { cachedInputTokens: 10, reasoningTokens: 5 }),
          ...(entry.name === 'anthropic' && { cacheWriteTokens: 5 }),
        })
        if (streamed) assertDeltasAddUp(reply)
        if (streamed) assert.ok(reply.deltas.length > 3)
      })

      test('parallel calls, one without arguments', async (t) => {
        const calls = [call('a', '{"id":1}'), call('b', ''), call('c', '{"id":3}')]
        const reply = await replyTo(t, { text: 'Looking.', calls })
        assert.equal(reply.finishReason, 'tool_calls')
        assert.deepEqual(reply.toolCalls, [
          { toolCallId: 'a', toolName: 'lookup', arguments: '{"id":1}' },
          { toolCallId: 'b', toolName: 'lookup', arguments: '{}' },
          { toolCallId: 'c', toolName: 'lookup', arguments: '{"id":3}' },
        ])
        if (streamed) assertDeltasAddUp(reply)
      })

      test('arguments keep every digit, repeated key and awkward string', async (t) => {
        const written = [
          '{"id": 9007199254740993, "far": 1e400, "list": [-12345678901234567890123]}',
          '{"id":1,"id":2,"__proto__":{"x":1}}',
          String.raw`{"args":{"input":{"s":"}\"\\"}},"arguments":"{\"input\": {"}`,
        ]
        const calls = written.map((text, index) => call(`c${index}`, text))
        const reply = await replyTo(t, { text: 'Say "args": { or "input": {', calls })
        assert.deepEqual(argumentsOf(reply), written)
      })

      test('a call that the token limit cut is marked, even if it looks complete', async (t) => {
        // An API that sends objects closes what the model left open.
        const parsed = entry === GOOGLE || entry === OLLAMA || (entry === ANTHROPIC && !streamed)
        for (const cut of ['', parsed ? '{"to":{"id":12}}' : '{"to":{"id":12']) {
          const calls = [call('a', '{"id":1}'), call('b', cut)]
          const reply = await replyTo(t, { calls, finish: 'length' })
          assert.equal(reply.finishReason, 'length')
          assert.equal(reply.toolCalls[0].arguments, '{"id":1}')
          assert.deepEqual(
            reply.toolCalls.map(({ isCut }) => isCut),
            [undefined, true],
          )
        }
      })

      test('reasoning that spends the whole limit', async (t) => {
        const reply = await replyTo(t, { thought: 'endless', finish: 'length' })
        assert.deepEqual([reply.text, reply.finishReason], ['', 'length'])
      })

      test('a server that answers in the other form is understood', async (t) => {
        const response = { ...entry.api.reply({ text: 'Either way.' }, !streamed), headers: {} }
        const { provider } = await connect(t, entry, {
          ...response,
          body: `\ufeff\n${response.body}`,
        })
        const reply = await ask(provider, { streamed })
        assert.equal(reply.text, 'Either way.')
        if (streamed) assertDeltasAddUp(reply)
      })

      // Ollama has no signal for either.
      if (entry === OLLAMA) return
      test('a refusal, with its explanation', async (t) => {
        const reply = await replyTo(t, { text: 'I will not.', finish: 'refusal' })
        assert.equal(reply.text, 'I will not.')
        assert.equal(reply.finishReason, entry === GOOGLE ? 'content_filter' : 'refusal')
      })

      test('a filtered reply keeps no calls', async (t) => {
        const reply = await replyTo(t, { calls: [call('a', '{"id":1}')], finish: 'content_filter' })
        assert.equal(reply.finishReason, entry === ANTHROPIC ? 'refusal' : 'content_filter')
        assert.deepEqual(reply.toolCalls, [])
      })
    })
  }

  if (entry === OLLAMA) continue
  test(`${entry.name}: comments, unknown events and no last blank line`, async (t) => {
    const { body, headers } = entry.api.reply({ text: 'Still here.' }, true)
    const noise = ': busy\n\nevent: ping\ndata: pong\n\ndata:\n\ndata: {"type":"novelty"}\n\n'
    const { provider } = await connect(t, entry, { headers, body: noise + body.trimEnd() })
    assert.equal((await ask(provider, { streamed: true })).text, 'Still here.')
  })
}

describe('anthropic', () => {
  const failed = { text: '{"ok"', calls: [call('a', '{}')], finish: 'schema_enforcement_failed' }

  test('a reply that broke its schema is discarded, calls and all', async (t) => {
    const { provider } = await connect(t, ANTHROPIC, ANTHROPIC.api.reply(failed))
    const reply = await ask(provider, { responseFormat: FORMAT })
    assert.deepEqual([reply.text, reply.toolCalls, reply.finishReason], ['', [], 'other'])
    const { code, retryable } = await failureOf(ask(provider))
    assert.deepEqual([code, retryable], ['bad_response', true])
  })

  test('other stop reasons', async (t) => {
    const reasons = { model_context_window_exceeded: 'length', pause_turn: 'other', novel: 'other' }
    for (const [finish, expected] of Object.entries(reasons)) {
      const { provider } = await connect(t, ANTHROPIC, ANTHROPIC.api.reply({ text: 'a', finish }))
      assert.equal((await ask(provider)).finishReason, expected)
    }
  })

  test('input that a gateway sends whole at the start of its block', async (t) => {
    const block = '{"type":"tool_use","id":"a","name":"lookup","input":{"id":9007199254740993}}'
    const stream = sse([
      `{"type":"content_block_start","index":0,"content_block":${block}}`,
      { type: 'message_delta', delta: { stop_reason: 'tool_use' } },
      { type: 'message_stop' },
    ])
    const { provider } = await connect(t, ANTHROPIC, stream)
    assert.deepEqual(argumentsOf(await ask(provider)), ['{"id":9007199254740993}'])
  })
})

describe('google', () => {
  test('calls without ids get distinct ones', async (t) => {
    const calls = [call(undefined, '{"id":1}'), call(undefined, '{"id":2}')]
    const { provider } = await connect(t, GOOGLE, GOOGLE.api.reply({ calls }))
    const made = [...(await ask(provider)).toolCalls, ...(await ask(provider)).toolCalls]
    assert.equal(new Set(made.map(({ toolCallId }) => toolCallId)).size, 4)
  })

  test('a blocked prompt', async (t) => {
    const { provider } = await connect(
      t,
      GOOGLE,
      json({ promptFeedback: { blockReason: 'OTHER' } }),
    )
    assert.equal((await ask(provider)).finishReason, 'content_filter')
  })

  test('finish reasons, on a candidate with no parts', async (t) => {
    const reasons = { CONTINUATION: 'length', RECITATION: 'content_filter', NOVEL: 'other' }
    for (const [reason, expected] of Object.entries(reasons)) {
      const { provider } = await connect(t, GOOGLE, json(candidate(undefined, reason)))
      assert.equal((await ask(provider)).finishReason, expected)
    }
  })

  test('a malformed call is an error, not an empty answer', async (t) => {
    const { provider } = await connect(t, GOOGLE, json(candidate([], 'MALFORMED_FUNCTION_CALL')))
    const error = await failureOf(ask(provider))
    assert.deepEqual([error.code, error.retryable], ['bad_response', true])
    assert.match(error.message, /MALFORMED_FUNCTION_CALL/)
  })
})

describe('openai', () => {
  const message = (text, phase) => ({ type: 'message', phase, content: [{ text }] })
  const added = (output_index, item) => ({ type: 'response.output_item.added', output_index, item })
  const delta = (output_index, text) => ({
    type: 'response.output_text.delta',
    output_index,
    delta: text,
  })

  test('commentary is not the answer, nor streamed as it', async (t) => {
    const output = [message('Let me see.', 'commentary'), message('Done.', 'final_answer')]
    const stream = sse([
      added(0, message('', 'commentary')),
      delta(0, 'Let me see.'),
      added(1, message('', 'final_answer')),
      delta(1, 'Do'),
      { type: 'response.completed', response: { status: 'completed', output } },
    ])
    const { provider } = await connect(t, OPENAI, stream)
    const reply = await ask(provider, { streamed: true })
    assert.equal(reply.text, 'Done.')
    assertDeltasAddUp(reply)
  })

  test('a response that is still queued is not an empty answer', async (t) => {
    const { provider } = await connect(t, OPENAI, json({ status: 'queued', output: [] }))
    assert.match((await failureOf(ask(provider))).message, /status 'queued'/)
  })

  test('an item that was never finished keeps its text', async (t) => {
    const response = { incomplete_details: { reason: 'max_output_tokens' } }
    const events = [
      added(0, message('')),
      delta(0, '{"a'),
      { type: 'response.incomplete', response },
    ]
    const { provider } = await connect(t, OPENAI, sse(events))
    const reply = await ask(provider, { streamed: true })
    assert.deepEqual([reply.text, reply.finishReason], ['{"a', 'length'])
  })
})
