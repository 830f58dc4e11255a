import assert from 'node:assert/strict'
import { test } from 'node:test'
import { readEventStream, readOutputStream } from 'trueshape'
import * as z from 'zod'
import { collect, collectFailing, scripted } from '../agent/support.mjs'
import { writing } from './invoice.mjs'

const MIB = 1024 * 1024
const limits = { maxBytes: 1000, maxDepth: 10 }
const frame = (event) => `data: ${JSON.stringify(event)}\n\n`
const delta = (...patches) => frame({ type: 'output.delta', patches })

/** A body of `first`, then `repeated` up to 20 MiB, that records how far it was read. */
function flood(first, repeated) {
  const seen = { bytes: 0, isCancelled: false }
  const body = new ReadableStream({
    pull(controller) {
      const bytes = new TextEncoder().encode(seen.bytes === 0 ? first + repeated : repeated)
      seen.bytes += bytes.length
      controller.enqueue(bytes)
      if (seen.bytes > 20 * MIB) controller.close()
    },
    cancel() {
      seen.isCancelled = true
    },
  })
  return { body, seen }
}

const text = 'x'.repeat(900)
const RESET = frame({ type: 'output.reset', attempt: 1 })

for (const [name, first, repeated, maxRead] of [
  ['a string that grows', delta(['open', null, '']), delta(['append', text]), 5000],
  ['a list that grows', delta(['open', null, []]), delta(['set', 0, [text]]), 5000],
  ['an object of long keys', delta(['open', null, {}]), delta(['set', text, 0]), 5000],
  ['lists that nest ever deeper', '', delta(['open', 0, []]), 5000],
  ['plain text', '', frame({ type: 'text.delta', text }), 5000],
  ['one endless event', 'data: {"type":"run.finish","text":"', text.repeat(50), 9 * MIB],
  ['lines that are no events', '', `${text}\n`.repeat(50), 9 * MIB],
  ['endless reasoning', '', frame({ type: 'reasoning.delta', text }).repeat(50), 9 * MIB],
  ['endless void drafts', '', (delta(['set', null, text]) + RESET).repeat(50), 10 * MIB],
]) {
  test(`readOutputStream stops reading ${name} once it passes the limits`, async () => {
    const { body, seen } = flood(first, repeated)
    const stream = readOutputStream(body, z.unknown(), { limits })
    const { items, error } = await collectFailing(stream.partials())
    assert.equal(error.reason, 'too-large')
    assert.ok(seen.isCancelled && seen.bytes < maxRead, `${seen.bytes} bytes were read`)
    assert.ok(items.every((draft) => JSON.stringify(draft ?? null).length <= 1010))
  })
}

test('readEventStream stops reading an event that passes the limits', async () => {
  const { body, seen } = flood('data: ', text.repeat(50))
  await assert.rejects(collect(readEventStream(body, { limits })), { reason: 'too-large' })
  assert.ok(seen.isCancelled)
})

test('an answer exactly at the limits arrives, a character at a time and after a repair', async () => {
  const outputSchema = z.object({ rows: z.array(z.object({ name: z.string() })), n: z.int() })
  const answer = { rows: [{ name: 'a"b' }, { name: '' }], n: 10 }
  const script = [writing({ ...answer, n: 'no' }, 1), writing(answer, 1)]
  const stream = scripted(script, { outputSchema }).agent.stream('x', { partials: true })
  const exact = { maxBytes: (await stream).text.length, maxDepth: 3 }
  const remote = readOutputStream(stream.toEventResponse(), outputSchema, { limits: exact })
  assert.deepEqual((await remote).output, answer)
})
