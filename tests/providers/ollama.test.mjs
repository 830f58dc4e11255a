import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ConfigError } from 'trueshape'
import { ollama } from 'trueshape/providers'
import { connect, OLLAMA } from './apis/index.mjs'
import { ask, FORMAT, failureOf, LOOKUP, QUESTION, sentBy } from './support/calls.mjs'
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
  const body = await bodyOf({ tools: [LOOKUP], toolChoice: 'none' })
  assert.deepEqual([body.tools, body.tool_choice], [undefined, undefined])
})

test("providerOptions take Ollama's own fields", async () => {
  const providerOptions = { options: { seed: 2, top_k: 3 }, keep_alive: '1h', think: false }
  const { options, keep_alive, think } = await bodyOf({ providerOptions, temperature: 1 })
  assert.deepEqual(
    [options, keep_alive, think],
    [{ temperature: 1, seed: 2, top_k: 3 }, '1h', false],
  )
})

test("a field of Chat Completions is refused with Ollama's name for it, before any request", async (t) => {
  const { provider, requests } = await connect(t, OLLAMA, OLLAMA.api.reply({ text: 'Yes.' }))
  for (const [foreign, own] of [
    ['max_tokens', 'options.num_predict'],
    ...['temperature', 'top_p', 'seed', 'stop', 'frequency_penalty', 'presence_penalty'].map(
      (name) => [name, `options.${name}`],
    ),
    ['response_format', 'format'],
    ['reasoning_effort', 'think'],
    ['reasoning', 'think'],
  ]) {
    await assert.rejects(ask(provider, { providerOptions: { [foreign]: 1 } }), {
      name: 'ConfigError',
      message: `Ollama would ignore \`${foreign}\` in \`providerOptions.ollama\`. Use \`${own}\` there.`,
    })
  }
  assert.deepEqual(requests, [])
})

test('thinking that a session has stored goes back', async () => {
  const data = { modelId: 'm', message: { reasoning: 'Hm.' }, calls: [] }
  const content = [
    { type: 'reasoning', provider: 'ollama', data },
    { type: 'text', text: 'Yes.' },
  ]
  const { messages } = await bodyOf({ messages: [QUESTION, { role: 'assistant', content }] })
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
  test('is /api/chat, whether `baseUrl` ends at the root, in /api or in /v1', async (t) => {
    const { url, requests } = await connect(t, OLLAMA, OLLAMA.api.reply({ text: 'Yes.' }))
    for (const root of ['', '/llm', '/llm-v1']) {
      for (const end of ['', '/', '/api', '/v1', '/v1/']) {
        await ask(ollama('m', { baseUrl: url + root + end, contextLength: 8192 }))
        assert.equal(requests.at(-1).url, `${root}/api/chat`)
      }
    }
  })

  test('is kept after a 404, a 403 or an HTML page', async (t) => {
    for (const failure of [
      { status: 404, body: '' },
      { status: 403, body: '' },
      { body: '<title>Home</title>' },
    ]) {
      const replies = [failure, OLLAMA.api.reply({ text: 'Yes.' })]
      const { url, requests } = await serve(t, (_, response) => send(response, replies.shift()))
      const model = ollama('m', { baseUrl: url })
      await failureOf(ask(model))
      assert.equal((await ask(model)).text, 'Yes.')
      assert.deepEqual(
        requests.map((request) => request.url),
        ['/api/chat', '/api/chat'],
      )
    }
  })
})

test('an unknown model is `model_not_found`', async (t) => {
  const { provider } = await connect(t, OLLAMA, json({ error: "model 'm' not found" }, 404))
  assert.equal((await failureOf(ask(provider))).code, 'model_not_found')
})

test('`contextLength` must be a positive whole number', () => {
  for (const contextLength of [0, 1.5, '8192']) {
    assert.throws(() => ollama('m', { contextLength }), ConfigError)
  }
})
