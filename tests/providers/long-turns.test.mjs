// Turns that a server hands over, cuts off or gives in several responses.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { anthropic, openaiCompatible } from 'trueshape/providers'
import { ANTHROPIC, COMPATIBLE, connect, GOOGLE, OLLAMA, OPENAI } from './apis/index.mjs'
import { ask, failureOf, KEY, sentBy } from './support/calls.mjs'
import {
  calling,
  claudeStream,
  FALLBACK,
  STALE_THINKING,
  saying,
  thinking,
  thoughtsIn,
} from './support/claude.mjs'
import { Count, lookupAgent } from './support/lookup-agent.mjs'
import { json, send, serve, sse } from './support/loopback.mjs'

const DONE = claudeStream([saying('Done')])

describe("after Claude's fallback marker", () => {
  test("only the second model's calls run, and the marker goes back in its place", async (t) => {
    const search = (id) => ({
      type: 'server_tool_use',
      id,
      name: 'web_search',
      input: { query: id },
    })
    const found = { type: 'web_search_tool_result', tool_use_id: 'a', content: [] }
    const kept = [search('a'), found, saying('Let me ')]
    const second = [FALLBACK, thinking('Second'), saying('look.'), calling(2)]
    const blocks = [thinking('First'), ...kept, search('b'), calling(1), ...second]
    const { provider, requests } = await connect(t, ANTHROPIC, [
      claudeStream(blocks, 'tool_use'),
      DONE,
    ])
    const { run, ran } = lookupAgent(provider)
    const { steps } = await run()
    assert.deepEqual([ran, steps[0].modelId], [[2], 'second'])
    assert.deepEqual(requests[1].body.messages[1].content, [...kept, ...second])
  })

  test("a streamed answer in tool mode is the second model's", async (t) => {
    const { url } = await serve(t, ({ body }, response) => {
      const answer = (count) => calling(count, body.tools.at(-1).name, { count })
      return send(response, claudeStream([answer(1), FALLBACK, answer(2)], 'tool_use'))
    })
    const model = anthropic('claude-sonnet-4-6', { baseUrl: url, apiKey: KEY })
    const stream = lookupAgent(model, { outputSchema: Count, outputMode: 'tool' }).run(
      { partials: true },
      'stream',
    )
    let last
    for await (const partial of stream.partials()) last = partial
    assert.deepEqual([last, (await stream).output], [{ count: 2 }, { count: 2 }])
  })
})

test('thinking that Claude refuses is left out of one retry and of later calls, and new thinking is kept', async (t) => {
  const replies = [
    claudeStream([thinking('Old'), saying('A')]),
    STALE_THINKING,
    claudeStream([thinking('New'), saying('B')]),
    DONE,
  ]
  const { provider, requests } = await connect(
    t,
    { ...ANTHROPIC, modelId: 'claude-opus-5-5' },
    replies,
  )
  const { run, events } = lookupAgent(provider)
  for (const text of ['A', 'B', 'Done']) assert.equal((await run({ sessionId: 's' })).text, text)
  assert.deepEqual(requests.map(thoughtsIn), [[], ['Old'], [], ['New']])
  assert.deepEqual(
    events.flatMap(({ error }) => error?.droppedParameter ?? []),
    ['thinking'],
  )
})

test('a refusal of thinking is final when the request had none', async (t) => {
  const { provider, requests } = await connect(t, ANTHROPIC, STALE_THINKING)
  await assert.rejects(lookupAgent(provider, { maxRetries: 2 }).run(), { code: 'bad_request' })
  assert.equal(requests.length, 1)
})

test('a run on Claude is one call with its usage, behind a proxy that ends silent requests', async (t) => {
  for (const [factory, { api }] of [
    [anthropic, ANTHROPIC],
    [openaiCompatible, COMPATIBLE],
  ]) {
    const { url, requests } = await serve(t, ({ body }, response) =>
      send(response, body.stream ? api.reply({ text: 'Done' }, true) : json('Timeout', 524)),
    )
    const { text, usage } = await lookupAgent(
      factory('claude-opus-4-6', { baseUrl: url, apiKey: KEY }),
    ).run()
    assert.deepEqual([text, usage.outputTokens, requests.length], ['Done', 12, 1])
  }
})

test('Claude is not asked for a stream when its options say `stream: false`', async () => {
  for (const factory of [anthropic, openaiCompatible]) {
    const { body } = await sentBy(
      factory,
      'claude-opus-4-6',
      {},
      { providerOptions: { stream: false } },
    )
    assert.deepEqual([body.stream, body.stream_options], [false, undefined])
  }
})

describe("a reply that the server's time limit ended", () => {
  const deadline = json({
    status: 'incomplete',
    incomplete_details: { reason: 'reasoning_deadline_exceeded' },
    output: [{ type: 'function_call', call_id: 'c', name: 'lookup', arguments: '{"id":1}' }],
    usage: { input_tokens: 10, output_tokens: 5 },
  })
  for (const [entry, reply] of [
    [OPENAI, deadline],
    [ANTHROPIC, claudeStream([calling(1)], 'server_timeout')],
  ]) {
    test(`is not asked of ${entry.name} again, runs no tool, and has its usage`, async (t) => {
      const { provider, requests } = await connect(t, entry, reply)
      const { run, ran } = lookupAgent(provider, { outputSchema: Count, maxRetries: 2 })
      const { reason, message, usage } = await failureOf(run())
      assert.deepEqual([reason, usage.totalTokens, ran, requests.length], ['truncated', 15, [], 1])
      assert.match(message, /time limit/)
    })
  }
})

test("a vendor's ending that a gateway passes on in Chat Completions runs no tool", async (t) => {
  const calls = [{ id: 'c', name: 'lookup', arguments: '{"id":1}' }]
  const codes = {
    model_context_window_exceeded: 'invalid_output',
    malformed_tool_use: 'bad_response',
    schema_enforcement_failed: 'bad_response',
  }
  for (const [finish, code] of Object.entries(codes)) {
    const { provider } = await connect(t, COMPATIBLE, COMPATIBLE.api.reply({ calls, finish }))
    const { run, ran } = lookupAgent(provider, { outputSchema: Count })
    assert.deepEqual([(await failureOf(run())).code, ran], [code, []], finish)
  }
})

describe("Gemini's CONTINUATION", () => {
  const piece = (text, finishReason, continuationToken) => ({
    candidates: [{ content: { parts: [{ text }] }, finishReason, continuationToken }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5 },
  })

  for (const way of ['run', 'stream']) {
    test(`is sent again with its token in agent.${way}, and the pieces make one reply`, async (t) => {
      const pieces = [
        piece('{"co', 'CONTINUATION', 'one'),
        piece('unt"', 'CONTINUATION', 'two'),
        piece(':3}', 'STOP'),
      ]
      const replies = pieces.map((each) => (way === 'run' ? json(each) : sse([each])))
      const { provider, requests } = await connect(t, GOOGLE, replies)
      const { output, steps, usage } = await lookupAgent(provider, { outputSchema: Count }).run(
        {},
        way,
      )
      assert.deepEqual([output, steps.length, usage.totalTokens], [{ count: 3 }, 1, 45])
      const [first, ...later] = requests.map(({ body }) => body)
      assert.deepEqual(
        later,
        ['one', 'two'].map((continuationToken) => ({ ...first, continuationToken })),
      )
    })
  }

  test('counts as the token limit without a new token, past `maxOutputTokens`, or without end', async (t) => {
    const more = (token) => json(piece('a', 'CONTINUATION', token))
    const cases = [
      [() => more(), 1],
      [() => sse([piece('', undefined, 'early'), piece('a', 'CONTINUATION')]), 1],
      [() => more('same'), 2],
      [(index) => more(`token${index}`), 3, 15],
      [(index) => more(`token${index}`), 32],
    ]
    for (const [replyTo, count, maxOutputTokens] of cases) {
      const { url } = await serve(t, (_, response, index) => response.end(replyTo(index).body))
      const { finishReason, text } = await ask(GOOGLE.factory('m', { baseUrl: url, apiKey: KEY }), {
        maxOutputTokens,
      })
      assert.deepEqual([finishReason, text], ['length', 'a'.repeat(count)])
    }
  })
})

describe('a model that Ollama stops for repeating a token', () => {
  const line = (content) => JSON.stringify({ message: { content }, done: false })
  const lines = [line('{"count":1'), ...Array(31).fill(line('1')), '']
  const whole = json(line(`{"count":${'1'.repeat(32)}`))
  const cases = [
    ['a whole reply without `done`', 'run', whole],
    ['a stream without `done`', 'stream', { body: lines.join('\n') }],
    ['an error', 'run', json({ error: 'prediction aborted, token repeat limit reached' }, 500)],
  ]
  for (const [sign, way, reply] of cases) {
    test(`is asked for a repair after ${sign}`, async (t) => {
      const { provider, requests } = await connect(t, OLLAMA, [
        reply,
        OLLAMA.api.reply({ text: '{"count":1}' }),
      ])
      const { output, steps } = await lookupAgent(provider, { outputSchema: Count }).run({}, way)
      assert.deepEqual([output, steps.map(({ kind }) => kind)], [{ count: 1 }, ['turn', 'repair']])
      assert.notDeepEqual(requests[1].body.messages, requests[0].body.messages)
    })
  }

  test('fails a run without a schema, which would take the repeats for the answer', async (t) => {
    const { provider } = await connect(t, OLLAMA, whole)
    await assert.rejects(lookupAgent(provider).run(), {
      code: 'bad_response',
      message: /repeated itself/,
    })
  })
})

test("a contract's spend limit is a spent quota, and is not retried", async (t) => {
  const error = {
    type: 'rate_limit_error',
    message: 'No more.',
    details: { error_code: 'contract_spend_limit_reached' },
  }
  const { provider } = await connect(t, ANTHROPIC, json({ type: 'error', error }, 429))
  await assert.rejects(ask(provider), { code: 'quota_exceeded', retryable: false })
})
