import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { parseStructuredOutput, parseStructuredOutputAsync } from 'trueshape'
import { described } from '../described.mjs'
import { arkTypes, minis, valibots, zod3s, zod4s } from './libraries.mjs'

const thrown = new Error('thrown')
const fail = () => {
  throw thrown
}

const each = (versions, build) =>
  Object.entries(versions).map(([name, library]) => [name, build(library)])
const zodOrder = ({ z, usable }) =>
  usable(
    z.object({
      count: z.number(),
      level: z.enum(['low', 'high']),
      pet: z.union([z.object({ cat: z.string() }), z.object({ dog: z.number(), age: z.number() })]),
    }),
  )
const orders = [
  ...each({ ...zod3s, ...zod4s, ...minis }, zodOrder),
  ...each(valibots, (v) =>
    v.object({
      count: v.number(),
      level: v.picklist(['low', 'high']),
      pet: v.union([v.object({ cat: v.string() }), v.object({ dog: v.number(), age: v.number() })]),
    }),
  ),
  ...each(arkTypes, ({ type }) =>
    type({
      count: 'number',
      level: "'low' | 'high'",
      pet: type({ cat: 'string' }).or({ dog: 'number', age: 'number' }),
    }),
  ),
]

for (const [name, schema] of orders) {
  test(`${name} is described, aligned and explained`, () => {
    assert.deepEqual(described(schema).required.toSorted(), ['count', 'level', 'pet'])
    assert.deepEqual(
      parseStructuredOutput(`{count: "2", level: 'HIGH', pet: {cat: 'Tom'}}`, schema).data,
      { count: 2, level: 'high', pet: { cat: 'Tom' } },
    )
    const reply = '{"count":2,"level":"low","pet":{"dog":"Rex","age":1}}'
    const [issue, ...others] = parseStructuredOutput(reply, schema).issues
    assert.deepEqual([issue.path, others], [['pet', 'dog'], []])
    assert.match(issue.message, /number.*nearest union branch/)
  })
}

describe('a date is given, and a throw is reported', () => {
  const cases = [
    ...each(valibots, (v) => [v.object({ at: v.date() }), v.pipe(v.number(), v.check(fail))]),
    ...each(arkTypes, ({ type }) => [type({ at: 'Date' }), type('number').pipe(fail)]),
    ...each(zod3s, ({ z, usable }) => [
      usable(z.object({ at: z.coerce.date() })),
      z.number().refine(fail),
    ]),
  ]
  for (const [name, [dated, throwing]] of cases) {
    test(name, async () => {
      assert.deepEqual(parseStructuredOutput('{"at":"2030-01-31"}', dated).data, {
        at: new Date('2030-01-31'),
      })
      const threw = { code: 'validator_threw', cause: thrown }
      assert.throws(() => parseStructuredOutput('1', throwing), threw)
      await assert.rejects(parseStructuredOutputAsync('1', throwing), threw)
    })
  }
})

for (const name of ['Zod 4.2', 'the newest Zod']) {
  test(`${name}: a class is recognised, and no custom check is called to find it`, () => {
    const { z } = zod4s[name]
    assert.equal(described(z.instanceof(Date, { error: 'When?' })).format, 'date-time')
    assert.throws(() => described(z.instanceof(URL)), /a URL at its root/)
    assert.deepEqual(described(z.custom(fail)), {})
  })
}
