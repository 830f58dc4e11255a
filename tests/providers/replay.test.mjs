import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import { anthropic, google, openai, openaiCompatible } from 'trueshape/providers'
import {
  ask,
  assertDeltasAddUp,
  FORMAT,
  failureOf,
  KEY,
  QUESTION,
  turnOf,
} from './support/calls.mjs'
import { serveReplies } from './support/loopback.mjs'
import { readRecording, recordingNames, recordingsMissing } from './support/recordings.mjs'

const SEEDS = [1, 20, 300]
const OUTCOMES = JSON.parse(
  readFileSync(new URL('fixtures/recorded-outcomes.json', import.meta.url)),
)

// Where each API keeps a reply's text, read here without the package.
const chatText = ({ choices: [choice] = [] }) => {
  const message = choice?.message ?? choice?.delta
  return message?.content ?? message?.refusal
}
const APIS = {
  anthropic: {
    factory: anthropic,
    text: ({ content, delta, stop_details }) =>
      (delta?.stop_details ?? stop_details)?.explanation ??
      content?.map((block) => block.text) ??
      delta?.text,
  },
  gemini: {
    factory: google,
    text: ({ candidates, promptFeedback }) =>
      promptFeedback?.blockReasonMessage ??
      candidates[0].content?.parts?.map((part) => (part.thought ? '' : part.text)),
  },
  'openai-chat': { factory: openaiCompatible, text: chatText },
  'openai-compatible': { factory: openaiCompatible, text: chatText },
  'openai-responses': {
    factory: openai,
    text: ({ type, delta, output }) =>
      /output_text.delta|refusal.delta/.test(type)
        ? delta
        : output
            ?.filter((item) => item.type === 'message' && item.phase !== 'commentary')
            .flatMap((item) => item.content.map((part) => part.text ?? part.refusal)),
  },
}

function payloadsOf({ streamed, reply: { body } }) {
  const texts = streamed ? [...body.matchAll(/^data: ?(\{.*)/gm)].map((match) => match[1]) : [body]
  return texts.map((text) => JSON.parse(text))
}

async function replayed(t, name, exchanges, seed) {
  const replies = exchanges.map((exchange) => exchange.reply)
  const { url, requests } = await serveReplies(t, replies, seed)
  const { factory } = APIS[name.split('/')[0]]
  return { provider: factory('recorded', { baseUrl: url, apiKey: KEY }), requests }
}

function assertReply(reply, exchange, name, expected) {
  const { finish, starts = '', calls = [], tokens } = expected
  const payloads = payloadsOf(exchange)
  assert.equal(reply.finishReason, finish)
  assert.equal(reply.text.slice(0, 16), starts)
  const refusedCall = payloads.at(-1).error?.failed_generation
  const written = payloads.flatMap(APIS[name.split('/')[0]].text).join('')
  assert.equal(reply.text, refusedCall ? `<tool_call>${refusedCall}` : written)
  const made = reply.toolCalls.map((call) => [call.toolName, call.arguments.slice(0, 24)])
  assert.deepEqual(made, calls)
  assert.equal(
    new Set(reply.toolCalls.map((call) => call.toolCallId).filter(Boolean)).size,
    calls.length,
  )
  if (finish === 'tool_calls') for (const call of reply.toolCalls) JSON.parse(call.arguments)

  const { usage } = reply
  const counts = ['inputTokens', 'outputTokens', 'cachedInputTokens', 'reasoningTokens']
  assert.deepEqual(usage && counts.map((count) => usage[count] ?? 0), tokens)
  const totals = [...exchange.reply.body.matchAll(/"(?:total_tokens|totalTokenCount)": ?(\d+)/g)]
  if (totals.length > 0) assert.equal(usage.totalTokens, Number(totals.at(-1)[1]))

  // A call that came in an error, and a refusal, are not streamed.
  const streams = exchange.streamed && finish !== 'refusal' && !payloads.at(-1).error
  if (streams && !(finish === 'length' && calls.length > 0)) assertDeltasAddUp(reply)
}

describe('recorded traffic', { skip: recordingsMissing }, () => {
  test('every recording has an expected outcome', () => {
    assert.deepEqual(recordingNames().sort(), Object.keys(OUTCOMES).sort())
  })

  for (const [name, outcomes] of Object.entries(OUTCOMES)) {
    test(name, async (t) => {
      const exchanges = readRecording(name, outcomes[0].status)
      assert.equal(exchanges.length, outcomes.length)
      for (const seed of SEEDS) {
        const { provider } = await replayed(t, name, exchanges, seed)
        for (const [index, expected] of outcomes.entries()) {
          const { streamed } = exchanges[index]
          const call = ask(provider, { streamed, responseFormat: FORMAT })
          if (expected.code) {
            const { code, status, retryable, retryAfterMs, providerMessage } = await failureOf(call)
            const says = providerMessage.slice(0, 24)
            const found = { code, status, retryable, retryAfterMs, says }
            assert.deepEqual(found, { retryAfterMs: undefined, ...expected })
          } else assertReply(await call, exchanges[index], name, expected)
        }
      }
    })
  }
})

describe('recorded reasoning goes back as it came', { skip: recordingsMissing }, () => {
  async function echoOf(t, name) {
    const [first] = readRecording(name)
    const { provider, requests } = await replayed(t, name, [first])
    const reply = await ask(provider, { streamed: first.streamed })
    await ask(provider, { messages: [QUESTION, ...turnOf(reply)] })
    return { received: payloadsOf(first), sent: requests[1].body }
  }
  const joined = (payloads, pick) => payloads.map(pick).join('')

  test('Anthropic: a whole turn', async (t) => {
    const { received, sent } = await echoOf(t, 'anthropic/thinking-tool-loop.exchanges.json')
    assert.deepEqual(sent.messages[1].content, received[0].content)
  })

  test('Anthropic: streamed thinking and its signature', async (t) => {
    const { received, sent } = await echoOf(t, 'anthropic/thinking-stream.exchanges.json')
    const field = (name) => joined(received, (event) => event.delta?.[name])
    assert.deepEqual(sent.messages[1].content, [
      { type: 'thinking', thinking: field('thinking'), signature: field('signature') },
      { type: 'text', text: field('text') },
    ])
  })

  test('Anthropic: redacted thinking', async (t) => {
    const { received, sent } = await echoOf(t, 'anthropic/redacted-thinking-stream.exchanges.json')
    const blocks = received.flatMap((event) => event.content_block ?? [])
    assert.equal(blocks[0].type, 'redacted_thinking')
    assert.deepEqual(sent.messages[1].content.slice(0, -1), blocks.slice(0, -1))
  })

  for (const name of ['phase.exchanges.json', 'reasoning-tool-loop.exchanges.json']) {
    test(`OpenAI: ${name}`, async (t) => {
      const { received, sent } = await echoOf(t, `openai-responses/${name}`)
      assert.deepEqual(sent.input.slice(1, -1), received[0].output)
    })
  }

  test('OpenAI: streamed items, as they were when done', async (t) => {
    const { received, sent } = await echoOf(t, 'openai-responses/reasoning-stream.events.jsonl')
    const done = received.filter((event) => event.type === 'response.output_item.done')
    assert.deepEqual(
      sent.input.slice(1, -1),
      done.map((event) => event.item),
    )
  })

  for (const name of ['structured-with-tools', 'tool-signature-stream', 'tool-loop-no-ids']) {
    test(`Gemini: ${name}`, async (t) => {
      const { received, sent } = await echoOf(t, `gemini/${name}.exchanges.json`)
      const [part] = received[0].candidates[0].content.parts
      const unsigned = { thoughtSignature: 'skip_thought_signature_validator' }
      assert.deepEqual(sent.contents[1].parts, [{ ...unsigned, ...part }])
      assert.equal(sent.contents[2].parts[0].functionResponse.id, part.functionCall.id)
    })
  }

  test('Gemini: a signature on an empty last part', async (t) => {
    const { received, sent } = await echoOf(t, 'gemini/late-signature-stream.events.jsonl')
    const parts = received.flatMap((chunk) => chunk.candidates[0].content.parts)
    const text = joined(parts, (part) => part.text)
    assert.deepEqual(sent.contents[1].parts, [{ text }, parts.at(-1)])
  })

  test('DeepSeek: reasoning_content', async (t) => {
    const name = 'openai-compatible/deepseek-reasoning-tool-stream.events.jsonl'
    const { received, sent } = await echoOf(t, name)
    const reasoning = joined(received, (chunk) => chunk.choices[0].delta.reasoning_content)
    assert.equal(sent.messages[1].reasoning_content, reasoning)
  })

  test('OpenRouter: reasoning_details, joined with their signature', async (t) => {
    const name = 'openai-compatible/openrouter-reasoning-stream.exchanges.json'
    const { received, sent } = await echoOf(t, name)
    const pieces = received.flatMap((chunk) => chunk.choices[0].delta.reasoning_details ?? [])
    const [text, signature] = ['text', 'signature'].map((key) => joined(pieces, (one) => one[key]))
    assert.deepEqual(sent.messages[1].reasoning_details, [{ ...pieces[0], text, signature }])
  })
})
