import assert from 'node:assert/strict'
import { getEventListeners, once } from 'node:events'
import { createServer } from 'node:net'
import { describe, test } from 'node:test'
import { COMPATIBLE, connect, GOOGLE, PROVIDERS } from './apis/index.mjs'
import { ask, failureOf, KEY } from './support/calls.mjs'
import { send, serve } from './support/loopback.mjs'

const TEXT = 'One two three four'
const reason = new Error('enough')

/** A server that writes `reply` and leaves the connection open. `closed` settles when we hang up. */
async function hanging(t, { factory, modelId }, reply, settings) {
  let onClose
  const closed = new Promise((resolve) => {
    onClose = resolve
  })
  const { url } = await serve(t, (_, response) => {
    response.on('close', onClose)
    return send(response, { ...reply, ending: 'hang' })
  })
  return { provider: factory(modelId, { baseUrl: url, apiKey: KEY, ...settings }), closed }
}

for (const entry of PROVIDERS) {
  describe(entry.name, () => {
    const stream = entry.api.reply({ text: TEXT }, true)
    const half = { ...stream, body: stream.body.slice(0, stream.body.indexOf('ee fo')) }
    const withFetch = (fetch) =>
      entry.factory(entry.modelId, { baseUrl: 'http://127.0.0.1', apiKey: KEY, fetch })

    test('no prefix of a stream gives a shorter answer', async () => {
      for (let end = 0; end < stream.body.length; end++) {
        const provider = withFetch(async () => new Response(stream.body.slice(0, end)))
        await ask(provider, { streamed: true }).then(
          (reply) => assert.deepEqual([reply.text, reply.finishReason], [TEXT, 'stop']),
          (error) =>
            assert.deepEqual([end, error.code, error.retryable], [end, 'bad_response', true]),
        )
      }
    })

    test('a dropped connection', async (t) => {
      const whole = entry.api.reply({ text: TEXT })
      for (const reply of [half, { ...whole, body: whole.body.slice(0, 40) }]) {
        const { provider } = await connect(t, entry, { ...reply, ending: 'drop' })
        const error = await failureOf(ask(provider))
        assert.deepEqual([error.code, error.retryable], ['network_error', true])
      }
    })

    test('an abort in a delta hangs up, and no delta follows', async (t) => {
      const { provider, closed } = await hanging(t, entry, half)
      const controller = new AbortController()
      const onDelta = t.mock.fn(() => controller.abort(reason))
      assert.equal(await failureOf(ask(provider, { signal: controller.signal, onDelta })), reason)
      assert.equal(onDelta.mock.callCount(), 1)
      await closed
    })

    test('what onDelta throws is passed on, and hangs up', async (t) => {
      const { provider, closed } = await hanging(t, entry, half)
      const onDelta = () => {
        throw reason
      }
      assert.equal(await failureOf(ask(provider, { onDelta })), reason)
      await closed
    })

    // Gemini's stream has no last event: only its end says that nothing follows.
    if (entry === GOOGLE) return
    test('a finished stream is not waited on', async (t) => {
      const { provider, closed } = await hanging(t, entry, stream)
      assert.equal((await ask(provider, { streamed: true })).text, TEXT)
      await closed
    })
  })
}

describe('abort', () => {
  const withFetch = (fetch) => COMPATIBLE.factory('m', { baseUrl: 'http://127.0.0.1', fetch })

  test('before the call sends nothing', async (t) => {
    const fetch = t.mock.fn()
    assert.equal(
      await failureOf(ask(withFetch(fetch), { signal: AbortSignal.abort(reason) })),
      reason,
    )
    assert.equal(fetch.mock.callCount(), 0)
  })

  test('while waiting for the headers', async (t) => {
    const controller = new AbortController()
    const { url } = await serve(t, () => controller.abort(reason))
    const provider = COMPATIBLE.factory('m', { baseUrl: url })
    assert.equal(await failureOf(ask(provider, { signal: controller.signal })), reason)
  })

  test('works with a fetch that ignores its signal', async () => {
    const stalls = [
      (abort) => new Promise(abort),
      async (abort) => new Response(new ReadableStream({ pull: abort }, { highWaterMark: 0 })),
      async (abort) =>
        new Response(new ReadableStream({ pull: abort }, { highWaterMark: 0 }), { status: 500 }),
    ]
    for (const stall of stalls) {
      const controller = new AbortController()
      const provider = withFetch(() => stall(() => controller.abort(reason)))
      assert.equal(await failureOf(ask(provider, { signal: controller.signal })), reason)
    }
  })

  test('no listener is left on the signal', async () => {
    const { signal } = new AbortController()
    const { body } = COMPATIBLE.api.reply({ text: TEXT }, true)
    await ask(
      withFetch(async () => new Response(body)),
      { signal },
    )
    assert.deepEqual(getEventListeners(signal, 'abort'), [])
  })
})

describe('the cap on a body', () => {
  const settings = { maxResponseBytes: 1000 }
  const tooLarge = {
    'a whole reply': { body: `{"text":"${'é'.repeat(600)}` },
    'a line that never ends': { body: `data: ${'x'.repeat(1000)}` },
    'comments without end': { body: ': busy\n\n'.repeat(200) },
    'a declared length': { headers: { 'content-length': '1001' }, body: '' },
  }
  for (const [name, reply] of Object.entries(tooLarge)) {
    test(name, async (t) => {
      const { provider, closed } = await hanging(t, COMPATIBLE, reply, settings)
      const error = await failureOf(ask(provider))
      assert.deepEqual([error.code, error.retryable], ['response_too_large', false])
      assert.match(error.message, /maxResponseBytes/)
      await closed
    })
  }

  test('a reply of exactly that size passes', async (t) => {
    const reply = COMPATIBLE.api.reply({ text: TEXT })
    const { provider } = await connect(t, COMPATIBLE, reply, {
      maxResponseBytes: reply.body.length,
    })
    assert.equal((await ask(provider)).text, TEXT)
  })

  test('an endless error page keeps its status, and is quoted in short', async (t) => {
    const { provider } = await hanging(t, COMPATIBLE, { status: 503, body: 'x '.repeat(600_000) })
    const error = await failureOf(ask(provider))
    assert.deepEqual([error.code, error.providerMessage.length], ['server_error', 2000])
  })
})

test('a dead server is named', async () => {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const baseUrl = `http://127.0.0.1:${server.address().port}`
  await once(server.close(), 'close')
  const error = await failureOf(ask(COMPATIBLE.factory('m', { baseUrl })))
  assert.deepEqual([error.code, error.status, error.retryable], ['network_error', undefined, true])
  assert.ok(error.message.includes(baseUrl))
  assert.equal(error.cause.cause.code, 'ECONNREFUSED')
})
