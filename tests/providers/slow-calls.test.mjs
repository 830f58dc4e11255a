// Node's `fetch` gives up on a server that is silent for five minutes. Here that is a moment.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { Agent } from 'trueshape'
import { openaiCompatible } from 'trueshape/providers'
import { chat } from './apis/chat.mjs'
import { failureOf } from './support/calls.mjs'
import { serve } from './support/loopback.mjs'

const DISPATCHERS = [1, 2].map((version) => Symbol.for(`undici.globalDispatcher.${version}`))

test('a call that outlasts the patience of fetch', { concurrency: true }, async (t) => {
  // Node makes its dispatcher when the first of fetch's classes is used.
  new Headers()
  const key = DISPATCHERS.findLast((each) => globalThis[each])
  const original = globalThis[key]
  globalThis[key] = new original.constructor({ headersTimeout: 1, bodyTimeout: 1 })
  t.after(() => {
    globalThis[key] = original
  })

  const check = (phase) =>
    t.test(`waiting for the ${phase}`, async (t) => {
      let gaveUp
      const { url: baseUrl, requests } = await serve(t, async (_, response) => {
        if (phase === 'body') response.write(' ')
        // Each call waits until one without the longer wait has given up, and some more.
        await gaveUp.then(() => sleep(1100))
        response.end(chat.reply({ text: 'At last.' }).body)
      })
      const run = (settings) =>
        new Agent({ name: 'a', model: openaiCompatible('m', { baseUrl, ...settings }) }).run(
          'Well?',
        )
      const patient = run({})
      gaveUp = failureOf(run({ fetch }))
      const error = await gaveUp
      assert.deepEqual([error.code, error.retryable], ['call_timeout', false])
      assert.equal((await patient).output, 'At last.')
      assert.equal(requests.length, 2, 'each run is paid for once')
    })
  await Promise.all([check('headers'), check('body')])
})
