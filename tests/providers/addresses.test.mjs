// Every call here goes to a `fetch` that only records, so none can reach a host.
import assert from 'node:assert/strict'
import { beforeEach, describe, test } from 'node:test'
import { anthropic, google, ollama, openai, openaiCompatible } from 'trueshape/providers'
import { ask, failureOf, KEY, sentBy } from './support/calls.mjs'

const GATEWAY = 'https://gateway.example'
const noKey = { apiKey: undefined }
const keyIn = ({ headers }) =>
  headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.slice(7)

beforeEach(() => {
  for (const name of Object.keys(process.env)) {
    if (/_(API_KEY|BASE_URL|AUTH_TOKEN)$|^OLLAMA_HOST$/.test(name)) delete process.env[name]
  }
})

const APIS = [
  [openai, 'OPENAI_BASE_URL', 'OPENAI_API_KEY', '/team/responses'],
  [openaiCompatible, 'OPENAI_BASE_URL', 'OPENAI_API_KEY', '/team/chat/completions'],
  [anthropic, 'ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY', '/team/v1/messages'],
  [google, 'GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY', '/team/v1beta/models/m:generateContent'],
]

for (const [factory, address, key, path] of APIS) {
  describe(`${factory.name} and ${address}`, () => {
    const setBoth = () =>
      Object.assign(process.env, { [address]: ` ${GATEWAY}/team/\r\n`, [key]: 'key-beside' })

    test('the call goes to that address, with the key beside it or the one given', async () => {
      setBoth()
      const sent = await sentBy(factory, 'm', noKey)
      assert.deepEqual([sent.url, keyIn(sent)], [GATEWAY + path, 'key-beside'])
      const own = await sentBy(factory, 'm')
      assert.deepEqual([own.url, keyIn(own)], [GATEWAY + path, KEY])
      assert.equal(keyIn(await sentBy(factory, 'm', { apiKey: '' })), undefined)
    })

    test('a `baseUrl` wins over the variable, and does not get its key', async () => {
      setBoth()
      const headers = { 'x-token': 'mine' }
      const sent = await sentBy(factory, 'm', { baseUrl: `${GATEWAY}/other`, headers, ...noKey })
      assert.ok(sent.url.startsWith(`${GATEWAY}/other/`))
      assert.equal(keyIn(sent), undefined)
    })

    test('variables that are set after the provider was made are both honoured', async () => {
      const urls = []
      const fetch = async (url) => {
        urls.push(url)
        throw new Error('Down')
      }
      const provider = factory('m', { fetch })
      setBoth()
      assert.match((await failureOf(ask(provider))).message, new RegExp(`running, and ${address}`))
      assert.deepEqual([urls, provider.origin], [[GATEWAY + path], GATEWAY])
    })

    test('a blank variable is unset, and a malformed one is refused without being quoted', async () => {
      const { url } = await sentBy(factory, 'm')
      process.env[address] = ' '
      assert.equal((await sentBy(factory, 'm')).url, url)
      for (const value of ['gateway.example/v1', 'https://me:hunter2@gateway.example']) {
        process.env[address] = value
        const error = await failureOf(sentBy(factory, 'm'))
        assert.equal(error.code, 'invalid_config')
        assert.ok(error.message.startsWith(address) && !/hunter2|gateway/.test(error.message))
      }
    })
  })
}

test('a version that the variable already has is not added again', async () => {
  process.env.ANTHROPIC_BASE_URL = `${GATEWAY}/v1/`
  process.env.GOOGLE_GEMINI_BASE_URL = `${GATEWAY}/v1alpha`
  assert.equal((await sentBy(anthropic, 'm')).url, `${GATEWAY}/v1/messages`)
  assert.equal((await sentBy(google, 'm')).url, `${GATEWAY}/v1alpha/models/m:generateContent`)
})

test('ANTHROPIC_AUTH_TOKEN is sent as a bearer token when there is no API key', async () => {
  Object.assign(process.env, { ANTHROPIC_BASE_URL: GATEWAY, ANTHROPIC_AUTH_TOKEN: 'token' })
  const sent = async () => {
    const { headers } = await sentBy(anthropic, 'm', noKey)
    return [headers.authorization, headers['x-api-key']]
  }
  assert.deepEqual(await sent(), ['Bearer token', undefined])
  process.env.ANTHROPIC_API_KEY = 'key'
  assert.deepEqual(await sent(), [undefined, 'key'])
})

test("a known host in OPENAI_BASE_URL gets its own key before OpenAI's, and its own rules", async () => {
  Object.assign(process.env, { OPENAI_BASE_URL: 'https://api.deepseek.com', OPENAI_API_KEY: 'a' })
  assert.equal(keyIn(await sentBy(openaiCompatible, 'm', noKey)), 'a')
  process.env.DEEPSEEK_API_KEY = 'b'
  assert.equal(keyIn(await sentBy(openaiCompatible, 'm', noKey)), 'b')
  assert.equal(openaiCompatible('m').capabilities.forcedToolChoice, false)
})

test("OLLAMA_HOST is read in each of Ollama's forms, and only the cloud gets the key", async () => {
  process.env.OLLAMA_API_KEY = 'cloud-key'
  const forms = {
    'gpu-box': 'http://gpu-box:11434',
    'gpu-box:80': 'http://gpu-box',
    'gpu-box/ollama/': 'http://gpu-box:11434/ollama',
    '"gpu-box:8080" ': 'http://gpu-box:8080',
    'http://gpu-box': 'http://gpu-box',
    'HTTPS://gpu-box/v1': 'https://gpu-box',
    ':8080': 'http://127.0.0.1:8080',
    '0.0.0.0': 'http://127.0.0.1:11434',
    'http://0.0.0.0:8080': 'http://127.0.0.1:8080',
    '::': 'http://[::1]:11434',
    '2001:db8::1': 'http://[2001:db8::1]:11434',
    '[2001:db8::1]': 'http://[2001:db8::1]:11434',
    '[::]:8080': 'http://[::1]:8080',
    'ollama.com': 'https://ollama.com',
  }
  for (const [value, base] of Object.entries(forms)) {
    process.env.OLLAMA_HOST = value
    const sent = await sentBy(ollama, 'm', noKey)
    const key = value === 'ollama.com' ? 'cloud-key' : undefined
    assert.deepEqual([sent.url, keyIn(sent)], [`${base}/api/chat`, key], value)
  }
  process.env.OLLAMA_HOST = 'gpu-box:99999'
  assert.throws(() => ollama('m'), { code: 'invalid_config', message: /^OLLAMA_HOST/ })
})

test('a bare Azure origin gets the path at which Azure serves the API', async () => {
  const baseUrl = 'https://acme.services.ai.azure.com'
  const paths = [
    [openai, '/openai/v1/responses'],
    [openaiCompatible, '/openai/v1/chat/completions'],
    [anthropic, '/anthropic/v1/messages'],
  ]
  for (const [factory, path] of paths) {
    assert.equal((await sentBy(factory, 'm', { baseUrl })).url, baseUrl + path)
  }
  process.env.OPENAI_BASE_URL = 'https://acme.openai.azure.com/'
  assert.equal((await sentBy(openai, 'm')).url, 'https://acme.openai.azure.com/openai/v1/responses')
})

test('a provider with a key of its own works where the environment may not be read', async (t) => {
  const { env } = process
  t.after(() => Object.assign(process, { env }))
  process.env = new Proxy(env, {
    get: (_, name) => (name === 'OPENAI_BASE_URL' ? assert.fail('Requires env access') : env[name]),
  })
  assert.equal(keyIn(await sentBy(openai, 'm')), KEY)
})
