import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { inspect } from 'node:util'
import { PROVIDERS } from './apis/index.mjs'
import { failureOf, KEY } from './support/calls.mjs'
import { json } from './support/loopback.mjs'
import { lookingUp, TICKET, ticketAgent } from './support/ticket.mjs'

const RIGHT = { answer: TICKET }

for (const [index, entry] of PROVIDERS.entries()) {
  const failing = (status, message) => () =>
    json(entry.api.error(message), status, { 'retry-after-ms': '1' })
  /** A turn that stops short just before its finish signal, with its calls complete. */
  const cutShort = (turn, ending) => (reply) => {
    const { body, headers } = reply(turn)
    const end = body.search(
      /"finish_reason":"|"stop_reason"|"finishReason"|"done":true|response\.completed|"usage"\W+input_tokens\W+30/,
    )
    return { headers: { ...headers, 'retry-after-ms': '1' }, body: body.slice(0, end), ending }
  }

  for (const method of ['run', 'stream']) {
    describe(`${entry.name}, agent.${method}`, () => {
      async function start(t, script, options) {
        const made = await ticketAgent(t, entry, script, options)
        const retries = []
        const onEvent = (event) => event.type === 'model.retry' && retries.push(event)
        const run = async (more) => await made.agent[method]('Help.', { onEvent, ...more })
        return { ...made, retries, run }
      }

      test('retries spend no repair and run no tool twice', async (t) => {
        const { run, lookups, retries, requests } = await start(t, [
          cutShort(lookingUp(1), 'drop'),
          cutShort(lookingUp(1)),
          lookingUp(1),
          failing(429, `Slow down, ${KEY}`),
          failing(529, 'Overloaded'),
          { answer: { ...TICKET, severity: 9 } },
          cutShort(RIGHT, 'drop'),
          RIGHT,
        ])
        const { output, steps } = await run()
        assert.deepEqual(output, TICKET)
        assert.deepEqual(
          steps.map((step) => step.kind),
          ['turn', 'turn', 'repair'],
        )
        assert.deepEqual(lookups, [{ id: 1 }])
        assert.deepEqual(
          retries.map(({ error }) => error.code),
          ['network_error', 'bad_response', 'rate_limited', 'server_error', 'network_error'],
        )
        assert.equal(retries[2].delayMs, 1)
        assert.deepEqual(requests[5].body, requests[3].body)
        assert.ok(!inspect(retries, { depth: null }).includes(KEY))
      })

      test('maxRetries bounds them, and a 401 gets none', async (t) => {
        const down = await start(t, Array(5).fill(failing(503, 'Down')))
        assert.equal((await failureOf(down.run())).code, 'server_error')
        assert.equal(down.requests.length, 3)
        const locked = await start(t, [failing(401, 'Who are you?')])
        assert.equal((await failureOf(locked.run())).code, 'authentication_failed')
        assert.equal(locked.requests.length, 1)
      })

      test('a reply that stalls ends at callTimeoutMs', async (t) => {
        const { run } = await start(t, [cutShort(RIGHT, 'hang')], { maxRetries: 0 })
        assert.equal((await failureOf(run({ callTimeoutMs: 50 }))).code, 'call_timeout')
      })

      test('auto steps down from a refused format, and remembers', async (t) => {
        const script = [failing(400, 'The response_format is not supported.'), RIGHT, RIGHT]
        const { run, retries, views } = await start(t, script, { tools: [] })
        assert.deepEqual((await run()).output, TICKET)
        assert.deepEqual((await run()).output, TICKET)
        assert.deepEqual(
          views().map((view) => !!view.schema),
          [true, false, false],
        )
        assert.deepEqual(
          retries.map((event) => event.action),
          ['step-down'],
        )
      })

      test('no other 400 steps down', async (t) => {
        const { run, requests } = await start(t, [failing(400, 'Bad temperature.')], { tools: [] })
        assert.equal((await failureOf(run())).code, 'bad_request')
        assert.equal(requests.length, 1)
      })

      test('another provider takes over in the middle of a tool loop', async (t) => {
        const other = await ticketAgent(t, PROVIDERS[(index + 1) % PROVIDERS.length], [RIGHT])
        const script = [lookingUp(1), failing(402, 'No credit')]
        const { run, lookups } = await start(t, script, { fallbacks: [other.model] })
        assert.deepEqual((await run()).output, TICKET)
        assert.deepEqual(lookups, [{ id: 1 }])
        assert.match(other.views()[0].history, /plan-1/)
      })
    })
  }
}
