import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import { type } from 'arktype'
import { ConfigError, InvalidOutputError, readOutputStream, SchemaError } from 'trueshape'
import * as v from 'valibot'
import * as z from 'zod'
import * as z3 from 'zod/v3'
import { collect, failure, scripted } from '../agent/support.mjs'
import { writing } from './invoice.mjs'
import { ANSWERS, ISO } from './remote-answers.mjs'

/** The bodies that a server of version 0.1.0 sent for each of `ANSWERS`. */
const RECORDED = JSON.parse(readFileSync(new URL('fixtures/streams-0.1.0.json', import.meta.url)))

/** Their branches disagree on a date, and without partials 0.1.0 does not say which it took. */
const CONTESTED = [
  'an untagged union',
  "Valibot's unions",
  "ArkType's date, or a branch that would let it pass",
]

function streamOf(outputSchema, reply, partials) {
  return scripted([writing(reply)], { outputSchema }).agent.stream('x', { partials })
}

/** What a page with `schema` makes of a reply that the server's `outputSchema` accepted. */
function across(outputSchema, reply, schema, { partials = false, limits } = {}) {
  const response = streamOf(outputSchema, reply, partials).toEventResponse()
  return readOutputStream(response, schema, { limits })
}

async function refusal(stream) {
  const error = await failure(stream)
  assert.ok(error instanceof InvalidOutputError)
  return [error.reason, error.issues[0].path]
}

describe("a page gets the server's value, from this version and from 0.1.0", () => {
  for (const [name, [schema, reply]] of Object.entries(ANSWERS)) {
    test(name, async () => {
      const { output } = await streamOf(schema, reply, false)
      const bodies = [
        RECORDED[name].withoutPartials,
        RECORDED[name].withPartials,
        streamOf(schema, reply, true).toEventResponse().body,
        streamOf(schema, reply, false).toEventResponse().body,
      ]
      if (CONTESTED.includes(name)) {
        const untold = readOutputStream(new Response(bodies.shift()), schema)
        assert.equal((await refusal(untold))[0], 'ambiguous')
      }
      for (const body of bodies) {
        assert.deepEqual((await readOutputStream(new Response(body), schema)).output, output)
      }
    })
  }
})

describe("the page's own schema decides", () => {
  const [Dated, Quoted] = [z.object({ at: z.date() }), z.object({ at: z.string() })]

  test('which strings are dates', async () => {
    const Caught = z.object({ at: z.date().catch(new Date(0)) })
    for (const partials of [true, false]) {
      const read = async (server, page) =>
        (await across(server, { at: ISO }, page, { partials })).output.at
      assert.equal(await read(Dated, Quoted), ISO)
      assert.deepEqual(await read(Quoted, Caught), new Date(ISO))
      assert.deepEqual(await read(Quoted, z.union([Dated, z.number()])), new Date(ISO))
    }
  })

  test('no date is made of what is not spelled as one', async () => {
    for (const at of ['March 3', '2026-02-30', '2026-03-01T10:00', '2026-13-01', null]) {
      for (const date of [z.date(), z.coerce.date(), z.date().catch(new Date(0))]) {
        const stream = across(z.object({ at: z.unknown() }), { at }, z.object({ at: date }))
        assert.deepEqual(await refusal(stream), ['invalid', ['at']])
      }
    }
  })

  test('it may wait, and a throw is its own error', async () => {
    const refined = (check) => across(Dated, { at: ISO }, Dated.refine(check))
    assert.deepEqual(await refusal(refined(async () => false)), ['invalid', []])
    const error = await failure(refined(() => assert.fail()))
    assert.ok(error instanceof SchemaError)
    assert.equal(error.code, 'validator_threw')
  })
})

test('a date or a string that only the server can tell apart is not guessed', async () => {
  const Due = z.object({ at: z.date(), due: z.boolean() })
  const reply = { at: ISO, due: true }
  for (const Either of [
    z.union([Due, z.object({ at: z.string(), n: z.int() })]).catch(null),
    z.union([z.object({ at: z.string() }), Due]),
  ]) {
    for (const partials of [true, false]) {
      const result = await across(Either, reply, Either, { partials })
      assert.deepEqual(result.output, { at: new Date(ISO), due: true })
      assert.ok(!('dates' in result))
    }
    const body = await streamOf(Either, reply, false).toEventResponse().text()
    const untold = new Response(body.replace(',"dates":[["at"]]', ''))
    assert.deepEqual(await refusal(readOutputStream(untold, Either)), ['ambiguous', ['at']])
  }
})

describe('a string that a loose branch keeps is not made a date by another branch', () => {
  const zodDue = (zod) => zod.object({ at: zod.date(), n: zod.number() })
  const valibotDue = v.object({ at: v.date(), n: v.number() })
  const arkDue = type({ at: 'Date', n: 'number' })
  const reply = { at: ISO, n: 'none' }
  const finish = `data: ${JSON.stringify({ type: 'run.finish', text: JSON.stringify(reply) })}\n\n`

  for (const [name, schema] of Object.entries({
    looseObject: z.union([zodDue(z), z.looseObject({ n: z.string() })]),
    unknown: z.union([zodDue(z), z.unknown()]),
    passthrough: z3.union([zodDue(z3), z3.object({ n: z3.string() }).passthrough()]),
    valibot: v.union([valibotDue, v.looseObject({ n: v.string() })]),
    arktype: arkDue.or({ n: 'string' }),
  })) {
    test(name, async () => {
      const untold = readOutputStream(new Response(finish), schema)
      assert.deepEqual(await refusal(untold), ['ambiguous', ['at']])
      const server = z.object({ at: z.string(), n: z.string() })
      assert.deepEqual((await across(server, reply, schema, { partials: true })).output, reply)
    })
  }

  test('unless its tag or its strictness rules it out', async () => {
    const body = finish.replace('\\"none\\"', '1')
    for (const schema of [
      v.union([valibotDue, v.looseObject({ n: v.literal('none') })]),
      arkDue.or({ '+': 'reject', n: 'string' }),
    ]) {
      const { output } = await readOutputStream(new Response(body), schema)
      assert.deepEqual(output, { at: new Date(ISO), n: 1 })
    }
  })
})

test('items with dates arrive from a server that sends no partials', async () => {
  const Rows = z.array(z.object({ at: z.date() }))
  const items = await collect(across(Rows, [{ at: ISO }], Rows).elements([], Rows.element))
  assert.deepEqual(items, [{ index: 0, value: { at: new Date(ISO) }, attempt: 0 }])
})

test('limits hold in the page', async () => {
  const Any = z.array(z.unknown())
  const within = (limits) => across(Any, '[["é"]]', Any, { limits })
  assert.deepEqual((await within({ maxBytes: 8, maxDepth: 2 })).output, [['é']])
  assert.deepEqual(await refusal(within({ maxBytes: 7 })), ['too-large', []])
  assert.deepEqual(await refusal(within({ maxDepth: 1 })), ['too-large', []])
  assert.throws(() => within({ maxDepth: 0 }), ConfigError)
})

test('the text of an agent with no schema is read only if it is JSON that loses nothing', async () => {
  const read = (text) => across(undefined, text, z.unknown())
  const { output } = await read('{"b": 1.50, "2": "\\u00e9\\"", "1": -1e3}')
  assert.deepEqual(output, { b: 1.5, 2: 'é"', 1: -1000 })
  assert.deepEqual(await refusal(read('Hello.')), ['no-json', []])
  for (const text of ['{"a": 1, "a": 2}', '[1e999]', '[12345678901234567890]']) {
    assert.deepEqual(await refusal(read(text)), ['invalid', []])
  }
})
