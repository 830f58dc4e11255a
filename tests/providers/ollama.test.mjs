import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ConfigError } from 'trueshape'
import { ollama } from 'trueshape/providers'
import { chat } from './apis/chat.mjs'
import { connect, OLLAMA } from './apis/index.mjs'
import { ask, FORMAT, failureOf, LOOKUP, QUESTION, sentBy, turnOf } from './support/calls.mjs'
import { WITH_TOOLS } from './support/conversations.mjs'
import { json, send, serve } from './support/loopback.mjs'

const bodyOf = async (request, settings) => (await sentBy(ollama, 'm', settings, request)).body

test('a request turns truncation off, and sets only what was asked for', async () => {
  const plain = { model: 'm', messages: [QUESTION], stream: false, truncate: false, shift: false }
  assert.deepEqual(await bodyOf({}), { ...plain, options: {} })
  const request = { responseFormat: FORMAT, maxOutputTokens: 9, temperature: 0 }
  assert.deepEqual(await bodyOf(request, { contextLength: 8192 }), {
    ...plain,
    format: FORMAT.schema,
    options: { num_ctx: 8192, num_predict: 9, temperature: 0 },
  })
})

test('calls and their results', async () => {
  const call = (id, input) => ({ id, function: { name: 'lookup', arguments: input } })
  const result = (id, content) => ({ role: 'tool', tool_name: 'lookup', tool_call_id: id, content })
  assert.deepEqual((await bodyOf({ messages: WITH_TOOLS })).messages.slice(1), [
    {
      role: 'assistant',
      content: 'Looking.',
      tool_calls: [call('a', { id: 1 }), call('b', { id: 2 })],
    },
    result('a', '{"plan":"pro"}'),
    result('b', 'Error: No such account'),
  ])
})

test('tools are left out to switch them off', async () => {
  for (const baseUrl of ['http://box', 'http://box/v1']) {
    const body = await bodyOf({ tools: [LOOKUP], toolChoice: 'none' }, { baseUrl })
    assert.deepEqual([body.tools, body.tool_choice], [undefined, undefined])
  }
})

test("providerOptions work under Chat Completions' names and Ollama's own", async () => {
  const sampling = {
    temperature: 0.2,
    top_p: 0.9,
    seed: 7,
    frequency_penalty: 1,
    presence_penalty: 1,
  }
  const old = { ...sampling, max_tokens: 50, stop: 'END', reasoning_effort: 'none' }
  const body = await bodyOf({ providerOptions: old, temperature: 1, maxOutputTokens: 9 })
  assert.deepEqual(body.options, { ...sampling, num_predict: 50, stop: ['END'] })
  assert.deepEqual([body.think, body.seed, body.reasoning_effort], [false, undefined, undefined])

  const sent = (providerOptions) => bodyOf({ providerOptions, responseFormat: FORMAT })
  assert.equal((await sent({ reasoning: { effort: 'low' } })).think, 'low')
  assert.equal((await sent({ response_format: { type: 'json_object' } })).format, 'json')
  assert.equal((await sent({ response_format: undefined })).format, undefined)
  const own = await sent({ seed: 1, options: { seed: 2, top_k: 3 }, keep_alive: '1h' })
  assert.deepEqual([own.options, own.keep_alive], [{ seed: 2, top_k: 3 }, '1h'])
})

test('thinking that was stored from one route goes back on the other', async (t) => {
  const message = { content: 'Yes.', reasoning: 'Hm.' }
  const { url } = await connect(t, OLLAMA, json({ choices: [{ message, finish_reason: 'stop' }] }))
  const reply = await ask(ollama('m', { baseUrl: `${url}/v1` }))
  const { messages } = await bodyOf({ messages: [QUESTION, ...turnOf(reply)] })
  assert.equal(messages[1].thinking, 'Hm.')
})

describe('replies', () => {
  const streamOf = (...inserted) => {
    const lines = OLLAMA.api.reply({ text: 'One two three' }, true).body.split('\n')
    return {
      body: lines
        .toSpliced(1, 0, ...inserted)
        .join('\r\n')
        .trimEnd(),
    }
  }
  const replyTo = async (t, response) => ask((await connect(t, OLLAMA, response)).provider)

  test('blank lines, other line ends and no last one', async (t) => {
    assert.equal((await replyTo(t, streamOf('', ' '))).text, 'One two three')
  })

  test('a whole reply on many lines', async (t) => {
    const whole = JSON.parse(OLLAMA.api.reply({ text: 'Yes.' }).body)
    assert.equal((await replyTo(t, json(JSON.stringify(whole, null, 2)))).text, 'Yes.')
  })

  test('an error or a broken line in a stream', async (t) => {
    const codes = { '{"error":"The runner stopped"}': 'server_error', '{"mess': 'bad_response' }
    for (const [line, code] of Object.entries(codes)) {
      const error = await failureOf(replyTo(t, streamOf(line)))
      assert.deepEqual([error.code, error.retryable], [code, true])
    }
  })

  test('a prompt that is too long names the cure', async (t) => {
    const refused = json({ error: 'the input length exceeds the context length' }, 400)
    const error = await failureOf(replyTo(t, refused))
    assert.equal(error.code, 'context_overflow')
    assert.match(error.message, /`contextLength`/)
  })
})

describe('the route', () => {
  /** A server that has Chat Completions, and answers any other path with `other`. */
  async function chatOnly(t, other) {
    const { url, requests } = await serve(t, (request, response) =>
      send(response, request.url.endsWith('/completions') ? chat.reply({ text: 'Yes.' }) : other),
    )
    return { url, paths: () => requests.map((request) => request.url) }
  }
  const NOT_FOUND = { status: 404, body: '404 page not found' }

  test('a server without the native one is asked for it once', async (t) => {
    for (const other of [NOT_FOUND, { status: 403, body: '' }, { body: '<title>Home</title>' }]) {
      const { url, paths } = await chatOnly(t, other)
      const model = ollama('m', { baseUrl: url })
      assert.deepEqual([(await ask(model)).text, (await ask(model)).text], ['Yes.', 'Yes.'])
      assert.deepEqual(paths(), ['/api/chat', '/v1/chat/completions', '/v1/chat/completions'])
    }
  })

  test('under a path', async (t) => {
    const { url, paths } = await chatOnly(t, NOT_FOUND)
    for (const path of ['/v1/', '/llm', '/api']) await ask(ollama('m', { baseUrl: url + path }))
    const tried = ['/v1/chat/completions', '/llm/api/chat', '/llm/chat/completions']
    assert.deepEqual(paths(), [...tried, '/api/chat', '/api/chat/completions'])
  })

  test('an unknown model is no reason to leave it', async (t) => {
    const { url, paths } = await chatOnly(t, json({ error: "model 'm' not found" }, 404))
    assert.equal((await failureOf(ask(ollama('m', { baseUrl: url })))).code, 'model_not_found')
    assert.deepEqual(paths(), ['/api/chat'])
  })

  test('`contextLength` is never ignored', async (t) => {
    const { url, paths } = await chatOnly(t, NOT_FOUND)
    const error = await failureOf(ask(ollama('m', { baseUrl: url, contextLength: 8192 })))
    assert.deepEqual([error.code, paths()], ['bad_request', ['/api/chat']])
    assert.throws(() => ollama('m', { baseUrl: `${url}/v1`, contextLength: 8192 }), ConfigError)
    for (const contextLength of [0, 1.5, '8192']) {
      assert.throws(() => ollama('m', { contextLength }), ConfigError)
    }
  })
})
