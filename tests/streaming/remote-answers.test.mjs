import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { type } from 'arktype'
import { ConfigError, InvalidOutputError, readOutputStream, SchemaError } from 'trueshape'
import * as v from 'valibot'
import * as z from 'zod'
import * as z3 from 'zod/v3'
import { collect, failure, scripted } from '../agent/support.mjs'
import { writing } from './invoice.mjs'
import { ANSWERS, ISO } from './remote-answers.mjs'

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

describe("a page gets the server's value", () => {
  for (const [name, [schema, reply]] of Object.entries(ANSWERS)) {
    test(name, async () => {
      const { output } = await streamOf(schema, reply, false)
      for (const partials of [true, false]) {
        assert.deepEqual((await across(schema, reply, schema, { partials })).output, output)
      }
    })
  }
})

const Dated = z.object({ at: z.date() })

test("a page whose schema differs from the server's on a date refuses the answer", async () => {
  const Quoted = z.object({ at: z.string() })
  assert.deepEqual(await refusal(across(Dated, { at: ISO }, Quoted)), ['invalid', ['at']])
  assert.deepEqual(await refusal(across(Quoted, { at: ISO }, Dated)), ['invalid', ['at']])
})

test("the page's validator may be asynchronous, and its throw is a SchemaError", async () => {
  const refined = (check) => across(Dated, { at: ISO }, Dated.refine(check))
  assert.deepEqual(await refusal(refined(async () => false)), ['invalid', []])
  const error = await failure(refined(() => assert.fail()))
  assert.ok(error instanceof SchemaError)
  assert.equal(error.code, 'validator_threw')
})

test('the server says whether a union took a date or a string', async () => {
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
  }
})

describe('a string that a loose branch keeps is not made a date by another branch', () => {
  const zodDue = (zod) => zod.object({ at: zod.date(), n: zod.number() })
  const reply = { at: ISO, n: 'none' }

  for (const [name, schema] of Object.entries({
    looseObject: z.union([zodDue(z), z.looseObject({ n: z.string() })]),
    unknown: z.union([zodDue(z), z.unknown()]),
    passthrough: z3.union([zodDue(z3), z3.object({ n: z3.string() }).passthrough()]),
    valibot: v.union([v.object({ at: v.date(), n: v.number() }), v.looseObject({ n: v.string() })]),
    arktype: type({ at: 'Date', n: 'number' }).or({ n: 'string' }),
  })) {
    test(name, async () => {
      const server = z.object({ at: z.string(), n: z.string() })
      assert.deepEqual((await across(server, reply, schema)).output, reply)
    })
  }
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

test('the text of an agent with no schema is refused, even if it is JSON that fits', async () => {
  await assert.rejects(across(undefined, '{"a": 1}', z.unknown()), {
    code: 'stream_failed',
    message: /Give its agent an outputSchema/,
  })
})

test('`dates` that is no list of paths is refused', async () => {
  for (const dates of ['at', ['at'], {}]) {
    const body = `data: ${JSON.stringify({ type: 'run.finish', text: '{}', dates })}\n\n`
    await assert.rejects(readOutputStream(new Response(body), z.unknown()), {
      code: 'stream_failed',
      message: /foreign event/,
    })
  }
})
