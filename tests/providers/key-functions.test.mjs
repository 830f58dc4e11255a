import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { inspect } from 'node:util'
import { Agent } from 'trueshape'
import { openai } from 'trueshape/providers'
import { connect, OPENAI, PROVIDERS } from './apis/index.mjs'
import { ask, failureOf, KEY, sentBy } from './support/calls.mjs'
import { json } from './support/loopback.mjs'

const HELLO = OPENAI.api.reply({ text: 'Hello' })

function assertHidden(value) {
  const shown = inspect(value, { depth: null, showHidden: true, maxStringLength: null })
  assert.doesNotMatch(shown + JSON.stringify(value), /0123456789/)
}

for (const entry of PROVIDERS) {
  test(`${entry.name} asks its functions anew for a retry, and hides what they gave`, async (t) => {
    let asked = 0
    const busy = json(entry.api.error(`No ${KEY}1, no h0123456789`), 503, { 'retry-after': '0' })
    const { provider, requests } = await connect(
      t,
      entry,
      [busy, entry.api.reply({ text: 'Hi' })],
      {
        apiKey: async () => `${KEY}${++asked}\n`,
        headers: async () => new Headers({ 'x-pass-on': `${asked}`, 'x-jwt': 'h0123456789' }),
      },
    )
    assert.equal(asked, 0)
    const events = []
    await new Agent({ name: 'a', model: provider }).run('Hi', { onEvent: (e) => events.push(e) })
    requests.forEach(({ headers }, at) => {
      assert.ok(Object.values(headers).some((value) => value.endsWith(`${KEY}${at + 1}`)))
      assert.equal(headers['x-pass-on'], `${at + 1}`)
    })
    assert.equal(requests.length, 2)
    assert.match(events[1].error.message, /No \[redacted\], no \[redacted\]/)
    assertHidden([events, provider])
  })
}

for (const setting of ['apiKey', 'headers']) {
  describe(`a function for \`${setting}\``, () => {
    test('that throws sends nothing, and only the kind of its error is shown', async (t) => {
      const error = Object.assign(new TypeError(KEY, { cause: KEY }), { code: 'ENOENT', body: KEY })
      const throwers = [
        () => assert.fail(error),
        () => Promise.reject(KEY),
        () => Promise.reject({ name: KEY, code: KEY }),
      ]
      const failures = []
      for (const thrower of throwers) {
        const { provider, requests } = await connect(t, OPENAI, HELLO, { [setting]: thrower })
        failures.push(await failureOf(new Agent({ name: 'a', model: provider }).run('Hi')))
        assert.deepEqual([failures.at(-1).code, requests], ['authentication_failed', []])
      }
      assert.ok(failures[0].message.includes(`\`${setting}\` function threw TypeError ENOENT.`))
      assertHidden(failures)
    })

    test('that hangs is ended by a timeout or an abort, and its late result is ignored', async (t) => {
      const waiting = []
      const hang = () => new Promise((...settle) => waiting.push(settle))
      const { provider, requests } = await connect(t, OPENAI, HELLO, { [setting]: hang })
      const agent = new Agent({ name: 'a', model: provider, maxRetries: 0, callTimeoutMs: 20 })
      await assert.rejects(agent.run('Hi'), { code: 'call_timeout' })

      const stop = new AbortController()
      const asking = failureOf(ask(provider, { signal: stop.signal }))
      await nextTurn()
      stop.abort()
      assert.equal(await asking, stop.signal.reason)

      const [[resolve], [, reject]] = waiting
      resolve(setting === 'apiKey' ? KEY : {})
      reject(new Error(KEY))
      await nextTurn()
      assert.deepEqual(requests, [])
    })
  })
}

test("a function that gives no key does not fall back on the environment's", async (t) => {
  process.env.OPENAI_API_KEY = 'someone-else'
  t.after(() => delete process.env.OPENAI_API_KEY)
  for (const given of [undefined, null, ' ', { token: KEY }]) {
    const error = await failureOf(sentBy(openai, 'm', { apiKey: async () => given }))
    assert.equal(error.code, 'missing_api_key')
    assertHidden(error)
  }
})

test('headers that are not yet text are refused, not sent as "[object Promise]"', async () => {
  const wrong = [async () => KEY, { authorization: Promise.resolve(KEY) }, Promise.resolve({})]
  for (const headers of wrong) {
    const error = await failureOf(sentBy(openai, 'm', { headers }))
    assert.equal(error.code, 'invalid_config')
    assertHidden(error)
  }
})

test('a token from a `headers` function stands in for the key', async () => {
  const headers = async () => ({ authorization: 'Bearer token' })
  const sent = await sentBy(openai, 'm', {
    baseUrl: 'https://a.example',
    apiKey: undefined,
    headers,
  })
  assert.equal(sent.headers.authorization, 'Bearer token')
})

test('a long value of `headers` is hidden whatever its name, and a short one is not', async () => {
  const fetch = async () => Response.json({ error: 'No vk-0123456789 in prod' }, { status: 400 })
  const headers = { 'x-bf-vk': 'vk-0123456789', 'x-stage': 'prod' }
  const provider = openai('m', { baseUrl: 'https://a.example', apiKey: '', headers, fetch })
  assert.equal((await failureOf(ask(provider))).providerMessage, 'No [redacted] in prod')
})
