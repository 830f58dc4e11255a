import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import * as effect3 from 'effect'
import * as effect4 from 'effect4'
import {
  outputInstructions,
  parseStructuredOutput,
  parseStructuredOutputAsync,
  withJsonSchema,
} from 'trueshape'
import { z } from 'zod'
import { zodToJsonSchema } from 'zod-to-json-schema'
import { described } from '../described.mjs'

const struct = ({ Schema }) =>
  Schema.Struct({ count: Schema.Number, size: Schema.NumberFromString })
const libraries = {
  'Zod 3': [
    z.object({ count: z.number(), size: z.string().transform(Number).pipe(z.number()) }),
    { zodToJsonSchema },
  ],
  'Effect 3': [struct(effect3), effect3],
  'Effect 4': [struct(effect4), effect4],
}

/** Runs the very line that the error gives. */
function followAdvice(schema, { Schema, JSONSchema, zodToJsonSchema }) {
  let line
  assert.throws(
    () => outputInstructions(schema),
    ({ message }) => {
      line = / pass (.*)\.$/.exec(message)[1]
      return true
    },
  )
  const names = { schema, withJsonSchema, Schema, JSONSchema, zodToJsonSchema }
  return new Function(...Object.keys(names), `return ${line}`)(...Object.values(names))
}

for (const [name, [schema, exports]] of Object.entries(libraries)) {
  test(`${name} works through the line that the error names`, () => {
    const usable = followAdvice(schema, exports)
    assert.deepEqual(Object.keys(described(usable).properties), ['count', 'size'])
    assert.deepEqual(parseStructuredOutput('{"count":"2","size":"3"}', usable).data, {
      count: 2,
      size: 3,
    })
    assert.deepEqual(parseStructuredOutput('{"count":2}', usable).issues[0].path, ['size'])
  })
}

describe('Zod 3', () => {
  test('tells a throw from a promise', async () => {
    const parsing = z.string().transform((text) => JSON.parse(text))
    assert.throws(() => parseStructuredOutput('"{"', parsing), { code: 'validator_threw' })
    const waiting = z.number().refine(async (n) => n > 0)
    assert.throws(() => parseStructuredOutput('1', waiting), { code: 'async_schema' })
    assert.equal((await parseStructuredOutputAsync('1', waiting)).data, 1)
  })

  test("gives a union's nearest branch", () => {
    const pet = z.union([
      z.object({ kind: z.literal('cat') }),
      z.object({ kind: z.literal('dog'), breed: z.string() }),
    ])
    assert.deepEqual(parseStructuredOutput('{"pet":{"kind":"dog"}}', z.object({ pet })).issues, [
      {
        path: ['pet', 'breed'],
        message: 'Required (nearest union branch: 2 of 2, where kind is "dog")',
      },
    ])
  })
})
