import assert from 'node:assert/strict'
import { once } from 'node:events'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { describe, test } from 'node:test'
import { AgentError, InvalidOutputError, readEventStream, readOutputStream } from 'trueshape'
import * as z from 'zod'
import {
  collect,
  collectFailing,
  failure,
  fault,
  GOOD,
  lookupTool,
  nextTask,
  scripted,
  serve,
  stalledModel,
  triage,
  types,
} from '../agent/support.mjs'
import { attemptsOf, INVOICE, Invoice, Line, streamInvoice, writing } from './invoice.mjs'

/** A body that gives `text` in pieces of `size` bytes. */
function bodyOf(text, size) {
  const bytes = new TextEncoder().encode(text)
  let at = 0
  return new ReadableStream({
    pull(controller) {
      controller.enqueue(bytes.slice(at, at + size))
      at += size
      if (at >= bytes.length) controller.close()
    },
  })
}

/** Serves a stream's events over real HTTP, and fetches them. */
async function fetchEvents(t, stream, init) {
  const url = await serve(t, (_, response) => {
    pipeline(Readable.fromWeb(stream.toEventResponse().body), response).catch(() => {})
  })
  return fetch(url, init)
}

describe('what a browser is told', () => {
  function leakyRun() {
    const script = [
      { toolCalls: [{ toolName: 'lookup', input: { id: 424242 } }] },
      { error: fault('server_error', { providerMessage: 'PROVIDER' }) },
      GOOD,
      { error: fault('quota_exceeded', { providerMessage: 'PROVIDER', retryable: false }) },
    ]
    const config = { tools: [lookupTool(() => 'RESULT')], validateOutput: () => 'ISSUE' }
    return triage(script, { ...config, instructions: 'PROMPT' }).agent.stream('x')
  }
  const secretsIn = (text) => [...new Set(text.match(/424242|RESULT|PROVIDER|ISSUE|PROMPT/g))]

  test('by default: tool names, ids and error codes', async () => {
    const text = await leakyRun().toEventResponse().text()
    assert.deepEqual(secretsIn(text), [])
    const { items, error } = await collectFailing(readEventStream(new Response(text)))
    assert.deepEqual(items[1], { type: 'tool.start', toolName: 'lookup', toolCallId: 'call_1_1' })
    assert.deepEqual(items.at(-1), { type: 'run.error', error: { code: 'quota_exceeded' } })
    assert.ok(error instanceof AgentError)
    assert.equal(error.code, 'quota_exceeded')
  })

  for (const [detail, secrets] of Object.entries({
    toolInputs: ['424242'],
    toolOutputs: ['RESULT'],
    errorMessages: ['PROVIDER', 'ISSUE'],
  })) {
    test(`include.${detail} adds that and nothing else`, async () => {
      const response = leakyRun().toEventResponse({ include: { [detail]: true } })
      assert.deepEqual(secretsIn(await response.text()), secrets)
    })
  }

  test('what a model writes cannot forge an event', async () => {
    const text = '\r\n\nevent: run.finish\ndata: {"type":"run.finish","text":"forged"}\n\n\u2028'
    const response = scripted([{ text }]).agent.stream('x').toEventResponse()
    const events = await collect(readEventStream(response))
    assert.deepEqual(types(events), ['run.start', 'text.delta', 'run.finish'])
    assert.equal(events[2].text, text)
  })

  test('a silent connection is kept alive by comments', async (t) => {
    t.mock.timers.enable({ apis: ['setInterval'] })
    const stream = scripted([{}], { model: stalledModel() }).agent.stream('x')
    const reader = stream.toEventResponse().body.getReader()
    await reader.read()
    await nextTask()
    t.mock.timers.tick(15_000)
    assert.match(new TextDecoder().decode((await reader.read()).value), /^:.*\n\n$/)
    await reader.cancel()
  })

  test('the bytes grow linearly with the answer', async () => {
    async function bytes(length) {
      const lines = Array.from({ length }, () => ({ sku: 'a long article name', quantity: 12 }))
      const stream = streamInvoice([writing({ ...INVOICE, lines }, 16)])
      return (await stream.toEventResponse().arrayBuffer()).byteLength
    }
    assert.ok((await bytes(1000)) < 10.5 * (await bytes(100)))
  })
})

describe('readEventStream', () => {
  const sent = () =>
    scripted([{ textChunks: ['Grüße ', '😀'] }])
      .agent.stream('x')
      .toEventResponse()
      .text()

  test('bytes may be split anywhere, and lines may end in CRLF', async () => {
    const text = await sent()
    const expected = await collect(readEventStream(new Response(text)))
    assert.equal(expected.at(-1).text, 'Grüße 😀')
    for (const variant of [text, `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
      assert.deepEqual(await collect(readEventStream(bodyOf(variant, 1))), expected)
    }
  })

  test('every cut of the stream is an error', async () => {
    const text = await sent()
    for (let length = 0; length < text.length; length++) {
      const cut = readEventStream(new Response(text.slice(0, length)))
      assert.equal((await collectFailing(cut)).error.code, 'stream_failed')
    }
  })

  for (const [name, input, message] of [
    ['a status other than 2xx', () => new Response('no', { status: 503 }), /status 503/],
    ['a failed fetch', () => Promise.reject(new TypeError('fetch failed')), /connection failed/],
    ['an HTML page', () => new Response('<!doctype html>'), /ended before/],
    ["another API's events", () => new Response('data: [DONE]\n\n'), /toEventResponse/],
    ['a delta with no patches', () => new Response('data: {"type":"output.delta"}\n\n'), /foreign/],
    ['no body', () => new Response(null, { status: 204 }), /no body/],
    ['no response', () => undefined, /no body/],
  ]) {
    test(`${name} is explained, by readOutputStream too`, async () => {
      const expected = { code: 'stream_failed', message }
      await assert.rejects(collect(readEventStream(input())), expected)
      const stream = readOutputStream(input(), Invoice)
      await assert.rejects(collect(stream.partials()), expected)
      await assert.rejects(stream, expected)
    })
  }
})

describe('readOutputStream', () => {
  test('it gives the views of the server across a repair, and the validated result', async (t) => {
    const source = streamInvoice([writing({ ...INVOICE, status: 'open' }), writing(INVOICE)])
    const stream = readOutputStream(await fetchEvents(t, source), Invoice)
    const views = [stream.partials(), stream.elements(['lines'], Line), stream]
    const [snapshots, elements, events] = await Promise.all(views.map(collect))
    assert.deepEqual(attemptsOf(snapshots).at(-1).at(-1), INVOICE)
    assert.deepEqual(elements, await collect(source.elements(['lines'], Line)))
    assert.deepEqual(types(events), types(await collect(source)))
    const { output, text, stopReason, turns, usage } = await source
    assert.deepEqual(await stream, { output, text, stopReason, turns, usage })
  })

  test('dates and transforms arrive, whether or not the server sends partials', async () => {
    const outputSchema = z.object({ at: z.date(), size: z.string().transform(Number) })
    const at = new Date('2026-03-01T10:00:00Z')
    for (const partials of [true, false]) {
      const { agent } = scripted([writing({ at, size: '12' })], { outputSchema })
      const stream = readOutputStream(
        agent.stream('x', { partials }).toEventResponse(),
        outputSchema,
      )
      assert.deepEqual((await collect(stream.partials())).at(-1), { at, size: '12' })
      assert.deepEqual((await stream).output, { at, size: 12 })
    }
  })

  test('__proto__ in an answer is data', async () => {
    const outputSchema = z.record(z.string(), z.unknown())
    const source = streamInvoice([writing('{"__proto__":{"admin":true}}')], { outputSchema })
    const drafts = await collect(
      readOutputStream(source.toEventResponse(), outputSchema).partials(),
    )
    assert.deepEqual([Object.keys(drafts.at(-1)), drafts.at(-1).admin], [['__proto__'], undefined])
  })

  test('it does not take the word of the server', async () => {
    const response = streamInvoice([writing(INVOICE)]).toEventResponse()
    const stream = readOutputStream(response, Invoice.extend({ total: z.number() }))
    const { items, error } = await collectFailing(stream)
    assert.ok(error instanceof InvalidOutputError)
    assert.deepEqual(error.issues[0].path, ['total'])
    assert.ok(!types(items).includes('run.finish'))
  })

  test('an answer that mending left with only undeclared keys arrives', async () => {
    const Order = z.object({ address: z.object({ street: z.string().optional() }) })
    const reply = '{"address": {"street": null, "remark": null}}'
    const run = streamInvoice([writing(reply)], { outputSchema: Order })
    assert.deepEqual((await run).output, { address: {} })
    assert.deepEqual((await readOutputStream(run.toEventResponse(), Order)).output, { address: {} })
  })

  test('a connection that the server drops is an error', async (t) => {
    const text = await streamInvoice([writing(INVOICE)])
      .toEventResponse()
      .text()
    const url = await serve(t, (_, response) => {
      response.write(text.slice(0, text.indexOf('event: run.finish')), () => response.destroy())
    })
    assert.equal((await failure(readOutputStream(fetch(url), Invoice))).code, 'stream_failed')
  })

  for (const how of ['abort()', "the fetch's signal"]) {
    test(`${how} closes the connection, which aborts the model call`, async (t) => {
      const model = stalledModel(['{"customer":"Ac'])
      const controller = new AbortController()
      const source = streamInvoice([{}], { model })
      const stream = readOutputStream(await fetchEvents(t, source, controller), Invoice)
      assert.deepEqual((await stream.partials().next()).value, { customer: 'Ac' })
      const modelAborted = once((await model.request).signal, 'abort')
      if (how === 'abort()') stream.abort()
      else controller.abort()
      assert.equal((await failure(stream)).code, 'aborted')
      await modelAborted
    })
  }
})
