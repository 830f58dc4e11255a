import assert from 'node:assert/strict'
import { beforeEach, describe, test } from 'node:test'
import { inspect } from 'node:util'
import { ConfigError } from 'trueshape'
import { anthropic, google, ollama, openai, openaiCompatible } from 'trueshape/providers'
import { connect, PROVIDERS } from './apis/index.mjs'
import { ask, failureOf, KEY, sentBy } from './support/calls.mjs'
import { json, serve, sse } from './support/loopback.mjs'

const SECRET = /0123456789/
const LOCAL = 'http://127.0.0.1:8080/v1'
const noKey = { apiKey: undefined }
const keyIn = ({ headers }) =>
  headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.slice(7)

function assertHidden(value) {
  const shown = inspect(value, { depth: null, showHidden: true, maxStringLength: null })
  assert.doesNotMatch(shown + JSON.stringify(value), SECRET)
}

beforeEach(() => {
  for (const name of Object.keys(process.env))
    if (name.endsWith('_API_KEY')) delete process.env[name]
})

describe('keys from the environment', () => {
  const homes = [
    [openai, undefined, 'OPENAI_API_KEY'],
    [anthropic, undefined, 'ANTHROPIC_API_KEY'],
    [google, undefined, 'GEMINI_API_KEY'],
    [openaiCompatible, undefined, 'OPENAI_API_KEY'],
    [openaiCompatible, 'https://api.groq.com/openai/v1', 'GROQ_API_KEY'],
    [openaiCompatible, 'https://api.deepseek.com', 'DEEPSEEK_API_KEY'],
    [openaiCompatible, 'https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY'],
    [ollama, 'https://ollama.com', 'OLLAMA_API_KEY'],
  ]
  const setAll = () => {
    for (const [, , variable] of homes) process.env[variable] = ` key-of-${variable}\r\n`
  }

  for (const [factory, baseUrl, variable] of homes) {
    test(`${variable} for ${baseUrl ?? factory.name}`, async () => {
      const error = await failureOf(sentBy(factory, 'm', { baseUrl, apiKey: '' }))
      assert.deepEqual([error.code, error.retryable], ['missing_api_key', false])
      assert.ok(error.message.includes(variable))
      setAll()
      assert.equal(keyIn(await sentBy(factory, 'm', { baseUrl, ...noKey })), `key-of-${variable}`)
      assert.equal(keyIn(await sentBy(factory, 'm', { baseUrl })), KEY)
    })
  }

  test("Google's other variables", async () => {
    for (const variable of ['GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY']) {
      process.env[variable] = variable
      assert.equal(keyIn(await sentBy(google, 'm', noKey)), variable)
    }
  })

  test('none goes to another host, or over plain HTTP', async () => {
    setAll()
    for (const baseUrl of [LOCAL, 'http://api.openai.com', 'https://api.openai.com.example']) {
      for (const { factory } of PROVIDERS) {
        const outcome = await sentBy(factory, 'm', { baseUrl, ...noKey }).catch((error) => error)
        if (outcome.headers) assert.equal(keyIn(outcome), undefined)
        else assert.match(outcome.message, /no API key.*is not sent to another/)
      }
    }
  })

  test('a proxy that adds the key needs none', async () => {
    setAll()
    assert.equal(keyIn(await sentBy(openai, 'm', { baseUrl: LOCAL, apiKey: '' })), undefined)
    const headers = { Authorization: 'Bearer mine' }
    assert.equal(keyIn(await sentBy(anthropic, 'm', { baseUrl: LOCAL, ...noKey, headers })), 'mine')
  })
})

for (const entry of PROVIDERS) {
  describe(`${entry.name} hides its key`, () => {
    test('when it is logged, and in its URL', async () => {
      assertHidden(entry.factory('m', { apiKey: KEY, headers: { 'x-token': KEY } }))
      assertHidden((await sentBy(entry.factory, 'm', {}, { streamed: true })).url)
    })

    test('when the server repeats it', async (t) => {
      const said = `Bad key ${KEY}, or ${encodeURIComponent(KEY)}`
      const replies = [
        json(entry.api.error(said), 401),
        json(JSON.stringify(entry.api.error(said)).replace('/', '\\/'), 401),
        json(`{"echo":"${KEY.replace('/', '\\/')}"}`),
        json({ error: { message: 'No', details: [{ key: KEY }] } }, 400),
        { status: 500, body: `<h1>${said}</h1>` },
        { status: 500, body: `${'x'.repeat(1980)}${KEY}` },
        sse([entry.api.error(said)]),
        sse([`{broken ${said}`]),
      ]
      const { provider } = await connect(t, entry, replies)
      const errors = []
      for (const _ of replies) errors.push(await failureOf(ask(provider)))
      errors.forEach(assertHidden)
      assert.equal(errors[0].providerMessage, 'Bad key [redacted], or [redacted]')
    })

    test('when fetch fails with the request attached', async () => {
      const failures = [
        (init) => Object.assign(new Error(KEY, { cause: new Error(KEY) }), { config: init }),
        (init) => init,
      ]
      for (const failure of failures) {
        const fetch = (_, init) => Promise.reject(failure(init))
        const error = await failureOf(ask(entry.factory('m', { apiKey: KEY, fetch })))
        assert.equal(error.code, 'network_error')
        assert.match(inspect(error.cause), /\[redacted\]/)
        assertHidden(error)
      }
    })

    test('from the target of a redirect', async (t) => {
      const target = await serve(t, (_, response) => response.end())
      const redirect = { status: 307, headers: { location: target.url }, body: '' }
      const error = await failureOf(ask((await connect(t, entry, redirect)).provider))
      assert.deepEqual([error.code, error.status, error.retryable], ['bad_response', 307, false])
      assert.match(error.message, /redirect.*baseUrl/)
      assert.deepEqual(target.requests, [])
    })

    test('when it cannot go in a header', async () => {
      const wrong = [
        { apiKey: `${KEY}\nx-other: 1` },
        { apiKey: `“${KEY}”` },
        { headers: { 'x-token': `${KEY}\0` } },
        { headers: { [`Bearer ${KEY}`]: 'authorization' } },
      ]
      for (const settings of wrong) {
        const error = await failureOf(sentBy(entry.factory, 'm', settings))
        assert.ok(error instanceof ConfigError)
        assertHidden(error)
      }
    })
  })
}

test('secrets in headers and in the query are hidden too', async (t) => {
  const { url } = await serve(t, (request, response) => {
    response.writeHead(403).end(`${request.url} ${request.headers['proxy-token'].slice(7)}`)
  })
  const headers = new Headers({ 'Proxy-Token': 'Bearer a0123456789' })
  const provider = openaiCompatible('m', { baseUrl: `${url}/v1?key=b0123456789`, headers })
  const error = await failureOf(ask(provider))
  assert.equal(error.providerMessage, '/v1/chat/completions?key=[redacted] [redacted]')
})

test('bad settings are refused at once, without being quoted', () => {
  const wrong = [
    ['', {}],
    [{ apiKey: KEY }],
    ['m', KEY],
    ['m', null],
    ['m', { apiKey: 123 }],
    ['m', { fetch: 'yes' }],
    ['m', { headers: KEY }],
    ['m', { maxResponseBytes: 0 }],
    ['m', { baseUrl: 'localhost:11434' }],
    ['m', { baseUrl: '' }],
    ['m', { baseUrl: KEY }],
    ['m', { baseUrl: 'https://user:0123456789@example.com' }],
    ['m', { baseURL: LOCAL, apiKey: KEY }],
    ['m', { host: LOCAL }],
    ['m', { baseUrl: LOCAL, api_key: KEY }],
  ]
  for (const { factory } of PROVIDERS) {
    for (const args of wrong) {
      assert.throws(
        () => factory(...args),
        (error) => {
          assertHidden(error)
          return error instanceof ConfigError
        },
      )
    }
  }
})
