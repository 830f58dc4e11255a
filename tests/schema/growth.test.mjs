import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { scope, type } from 'arktype'
import { explainSchema, outputInstructions, parseStructuredOutput } from 'trueshape'
import { openai } from 'trueshape/providers'
import * as v from 'valibot'
import { z } from 'zod'
import { described } from './described.mjs'

const nest = (depth, inner, around) =>
  depth === 0 ? inner : around(nest(depth - 1, inner, around))

describe('a recursive union with one bad leaf', () => {
  const expression = (library, leaf) => {
    const { lazy, union, object, literal } = library
    const Expression = lazy(() =>
      union([
        object({ n: leaf }),
        ...['neg', 'abs', 'root'].map((op) => object({ op: literal(op), of: Expression })),
      ]),
    )
    return Expression
  }
  const value = (depth) => nest(depth, { n: true }, (of) => ({ op: 'root', of }))
  const pathsOf = (schema, depth) =>
    parseStructuredOutput(JSON.stringify(value(depth)), schema).issues.map(({ path }) => path)

  // Work that triples with each level would not end.
  test('is explained at any depth in Zod', () => {
    for (const leaf of [z.number(), z.number().refine(Boolean)]) {
      assert.deepEqual(pathsOf(expression(z, leaf), 60), [[...Array(60).fill('of'), 'n']])
    }
  })

  test('is explained at any depth in ArkType', () => {
    const operator = (op) => ({ op: `'${op}'`, of: 'expression' })
    const types = { leaf: { n: 'number' }, neg: operator('neg'), root: operator('root') }
    const schema = scope({ ...types, expression: 'leaf | neg | root' }).export().expression
    assert.deepEqual(pathsOf(schema, 60), [[...Array(60).fill('of'), 'n']])
  })

  test("costs a fixed multiple of Valibot's own work", () => {
    let visits = 0
    const schema = expression(
      v,
      v.custom(() => !++visits),
    )
    v.safeParse(schema, value(6))
    const own = visits
    assert.deepEqual(pathsOf(schema, 6), [[...Array(6).fill('of'), 'n']])
    assert.ok(visits - own <= 3 * own, `${visits - own} visits against ${own}`)
  })
})

const libraries = {
  Zod: [z.object({ at: z.date(), n: z.coerce.number() }), z.object, (part) => part.nullable()],
  Valibot: [v.object({ at: v.date(), n: v.number() }), v.object, v.nullable],
  ArkType: [type({ at: 'Date', n: 'number' }), type, (part) => part.or('null')],
}

for (const [name, [leaf, object, nullable]] of Object.entries(libraries)) {
  const doubled = (depth) =>
    nest(depth, leaf, (part) => object({ left: part, right: nullable(part) }))

  describe(`an object of ${name} that is used twice on each level`, () => {
    test('is written out while that is short', () => {
      assert.doesNotMatch(JSON.stringify(described(doubled(4))), /\$ref/)
    })

    test('is defined once when that saves much', () => {
      const schema = doubled(16)
      assert.ok(outputInstructions(schema).length < 5000)
      assert.ok(
        JSON.stringify(explainSchema(schema, openai('gpt-5', { apiKey: 'unused' }))).length <
          20_000,
      )
    })

    test('keeps its dates and guards behind references', () => {
      const schema = doubled(16)
      const around = (inner) => nest(16, inner, (left) => ({ left, right: null }))
      const parse = (n) =>
        parseStructuredOutput(JSON.stringify(around({ at: '2030-01-31', n })), schema)
      assert.deepEqual(parse('2').data, around({ at: new Date('2030-01-31'), n: 2 }))
      assert.equal(parse('').reason, 'invalid')
    })
  })
}
