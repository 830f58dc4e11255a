import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as oldArkType from 'arktype-2.1.27'
import { outputInstructions, parseStructuredOutput } from 'trueshape'
import * as oldValibot from 'valibot-0.42'
import * as oldZod from 'zod-3.23'
import { arkTypes, minis, valibots, zod3s, zod4s } from './libraries.mjs'

test('a library that is too old is told the least version', () => {
  const cases = [
    [oldZod.object({ a: oldZod.string() }), /Zod .* 3\.24 or later/],
    [oldValibot.object({ a: oldValibot.string() }), /Valibot .* 1\.0 or later/],
    [oldArkType.type({ a: 'string' }), /ArkType 2\.1\.28 or later/],
  ]
  for (const [schema, message] of cases)
    assert.throws(() => outputInstructions(schema), { message })
})

const rows = (z, level) =>
  z.array(
    z.union([
      z.object({ kind: z.literal('a'), age: z.nullable(z.number()), level: z.nullable(level) }),
      z.object({ kind: z.literal('b'), age: z.number() }),
    ]),
  )
const schemas = [
  ...Object.entries({ ...zod3s, ...zod4s, ...minis }).map(([name, { z, usable }]) => [
    name,
    usable(rows(z, z.enum(['low', 'high']))),
  ]),
  ...Object.entries(valibots).map(([name, v]) => [name, rows(v, v.picklist(['low', 'high']))]),
  ...Object.entries(arkTypes).map(([name, { type }]) => [
    name,
    type({ kind: "'a'", age: 'number | null', level: "'low' | 'high' | null" })
      .or({ kind: "'b'", age: 'number' })
      .array(),
  ]),
]

for (const [name, schema] of schemas) {
  test(`${name} offers null where it is allowed, and only there`, () => {
    const cases = [
      [{ kind: 'a', level: null }, 'age', true],
      [{ kind: 'a', age: 'some years', level: null }, 'age', true],
      [{ kind: 'a', age: 1 }, 'level', true],
      [{ kind: 'b' }, 'age', false],
    ]
    for (const [row, key, isOffered] of cases) {
      const [{ path, message }] = parseStructuredOutput(
        JSON.stringify([row, { kind: 'b', age: 1 }]),
        schema,
      ).issues
      assert.deepEqual([path, /\bnull\b/.test(message)], [[0, key], isOffered], message)
    }
  })
}
