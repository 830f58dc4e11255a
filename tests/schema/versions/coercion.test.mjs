import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { outputInstructions, parseStructuredOutput, withJsonSchema } from 'trueshape'
import { zodToJsonSchema } from 'zod-to-json-schema'
import { described } from '../described.mjs'
import { minis, zod3s, zod4s } from './libraries.mjs'

const day = new Date('2030-01-31')

for (const [name, { z, usable }] of Object.entries({ ...zod3s, ...zod4s, ...minis })) {
  const caught = (schema, value) => (schema.catch ? schema.catch(value) : z.catch(schema, value))
  const preprocess = (step, schema) =>
    z.preprocess ? z.preprocess(step, schema) : z.pipe(z.transform(step), schema)

  // Each row: a schema around a part, and a value around that part's value.
  const settings = {
    'a key': [(part) => z.object({ a: part }), (a) => ({ a })],
    'an optional key': [
      (part) => z.object({ a: z.optional(part), b: z.string() }),
      (a) => ({ a, b: 'x' }),
    ],
    'a list': [(part) => z.array(part), (a) => [a]],
    'a nullable item': [(part) => z.array(z.nullable(part)), (a) => [a]],
    'an optional item': [(part) => z.array(z.optional(part)), (a) => [a]],
    'a tuple': [(part) => z.tuple([z.string(), part]), (a) => ['x', a]],
    'a record': [(part) => z.record(z.string(), part), (a) => ({ a })],
    'a tagged union': [
      (part) =>
        z.discriminatedUnion('kind', [
          z.object({ kind: z.literal('text'), a: z.string() }),
          z.object({ kind: z.literal('part'), a: part }),
        ]),
      (a) => ({ kind: 'part', a }),
    ],
    'an intersection': [
      (part) => z.intersection(z.object({ b: z.string() }), z.object({ a: part })),
      (a) => ({ b: 'x', a }),
    ],
    'a second use': [
      (part) => {
        const row = z.object({ a: part })
        return z.object({ first: z.optional(caught(row, {})), second: z.nullable(row) })
      },
      (a) => ({ second: { a } }),
    ],
    recursion: [
      (part) => {
        const node = z.object({ a: z.optional(part), next: z.array(z.lazy(() => node)) })
        return node
      },
      (a) => ({ next: [{ a, next: [] }] }),
    ],
  }

  describe(name, () => {
    for (const [where, [around, holding]] of Object.entries(settings)) {
      const parse = (schema, value) => parseStructuredOutput(JSON.stringify(holding(value)), schema)
      const hasOptionalKey = ['an optional key', 'recursion'].includes(where)
      const json = (value) =>
        JSON.stringify(value, (key, part) => (key === 'first' ? undefined : part))

      test(`a coercion in ${where} is guarded, with or without a JSON Schema`, () => {
        const bare = around(z.coerce.number())
        for (const schema of [usable(bare), bare]) {
          assert.equal(json(parse(schema, '12').data), json(holding(12)))
          for (const value of [' ', true]) assert.equal(parse(schema, value).reason, 'invalid')
          // An empty string leaves an optional key out, which only a JSON Schema can show.
          const blank = parse(schema, '')
          if (blank.success && hasOptionalKey)
            assert.equal(json(blank.data), json(holding(undefined)))
          else assert.equal(blank.reason, 'invalid')
        }
      })

      test(`a date in ${where} is given as one`, () => {
        const schema = usable(around(z.date()))
        assert.equal(json(parse(schema, '2030-01-31').data), json(holding(day)))
        assert.equal(parse(schema, '2030-02-31').reason, 'invalid')
      })
    }

    test('null and a missing key are not coerced', () => {
      for (const part of [
        z.coerce.number(),
        z.coerce.string(),
        z.coerce.boolean(),
        z.coerce.date(),
      ]) {
        const bare = z.object({ a: part, b: z.string() })
        for (const schema of [usable(bare), bare]) {
          assert.equal(parseStructuredOutput('{"a":null,"b":"x"}', schema).reason, 'invalid')
          assert.equal(parseStructuredOutput('{"b":"x"}', schema).reason, 'invalid')
        }
      }
    })

    test("what the schema allows, or the user's code deals with, is left alone", () => {
      const count = z.coerce.number()
      const bare = z.object({
        caught: caught(count, -1),
        plain: count,
        cleaned: preprocess((value) => String(value).replaceAll(',', ''), count),
        empty: z.nullable(count),
        absent: z.optional(count),
      })
      for (const schema of [usable(bare), bare]) {
        const parse = (plain) =>
          parseStructuredOutput(
            JSON.stringify({ caught: 'many', plain, cleaned: '1,234', empty: null }),
            schema,
          )
        assert.deepEqual(parse(1).data, { caught: -1, plain: 1, cleaned: 1234, empty: null })
        assert.equal(parse('').reason, 'invalid')
      }
    })

    test('a bigint is exact or refused', () => {
      const bare = z.object({ a: z.coerce.bigint(), b: z.optional(z.number()) })
      for (const schema of [usable(bare), bare]) {
        const parse = (a) => parseStructuredOutput(`{"a":${a},"b":1e23}`, schema)
        assert.deepEqual(parse('"100000000000000000000000"').data, { a: 10n ** 23n, b: 1e23 })
        assert.equal(parse('9007199254740991').data.a, 9007199254740991n)
        for (const [written, exact] of [
          ['100000000000000000000000', 10n ** 23n],
          ['-1e23', -(10n ** 23n)],
        ]) {
          const { success, data, issues } = parse(written)
          if (success) assert.equal(data.a, exact)
          else assert.match(issues[0].message, /as a string/)
        }
      }
    })

    test('a date is shown as one, and no mark of ours is', () => {
      const schema = usable(z.object({ at: z.date(), count: z.coerce.number() }))
      assert.deepEqual(described(schema).properties.at, { type: 'string', format: 'date-time' })
      assert.doesNotMatch(outputInstructions(schema), /trueshape/)
    })
  })
}

test('a date with no JSON Schema names the cure', () => {
  const { z } = zod4s['Zod 4.0']
  const { issues } = parseStructuredOutput('{"at":"2030-01-31"}', z.object({ at: z.date() }))
  assert.match(issues[0].message, /withJsonSchema/)
})

test("the marks follow a JSON Schema that was made with the converter's other options", () => {
  const converters = [
    [zod3s['Zod 3.25'], (schema) => zodToJsonSchema(schema, 'Named')],
    [zod3s['Zod 3.25'], (schema) => zodToJsonSchema(schema, { target: 'openAi' })],
    ...['Zod 4.0', 'Zod 4.1'].map((name) => [
      zod4s[name],
      (schema) =>
        zod4s[name].z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any', reused: 'ref' }),
    ]),
  ]
  for (const [{ z }, convert] of converters) {
    const at = z.date().describe('When')
    const row = z.object({ from: at, to: at, count: z.coerce.number() }).nullable()
    const bare = z.object({ a: row.optional(), b: row })
    const schema = withJsonSchema(bare, convert(bare))
    const parse = (count) => {
      const written = { from: '2030-01-31', to: '2030-01-31', count }
      return parseStructuredOutput(JSON.stringify({ a: written, b: written }), schema)
    }
    const expected = { from: day, to: day, count: 1 }
    assert.deepEqual(parse(1).data, { a: expected, b: expected })
    assert.equal(parse('').reason, 'invalid')
  }
})
