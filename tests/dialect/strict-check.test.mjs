import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { scope, type } from 'arktype'
import fc from 'fast-check'
import { toStrictJsonSchema } from 'openai/lib/transform'
import * as v from 'valibot'
import { z } from 'zod'
import { explain } from './dialects.mjs'
import { schemaWithSamples } from './generated.mjs'
import { suiteGroups, withoutSuite } from './suite.mjs'

/** The SDK's check also mends what it can, so passing means that it changed nothing. */
function assertAccepted(plan) {
  assert.equal(plan.strict, true, plan.reason)
  assert.equal(canonical(toStrictJsonSchema(plan.schema)), canonical(plan.schema))
}

const canonical = (schema) =>
  JSON.stringify(schema, (key, value) =>
    key === 'required' && Array.isArray(value) ? value.toSorted() : value,
  )

const ZodTree = z.object({
  name: z.string(),
  get children() {
    return z.array(ZodTree).optional()
  },
})
const ZodNested = z.lazy(() => z.array(z.union([z.number(), ZodNested])))
const ValibotTree = v.object({ next: v.nullish(v.lazy(() => ValibotTree)) })
const Address = z.object({ city: z.string() }).meta({ id: 'Address' })

const SCHEMAS = {
  'Zod: optional, nullish and default': z.object({
    a: z.string().optional(),
    b: z.number().nullish(),
    c: z.boolean().default(true),
  }),
  'Zod: bounds and formats': z.object({
    name: z.string().min(1).max(9),
    age: z.int().positive(),
    email: z.email(),
    site: z.url(),
    when: z.date(),
    count: z.coerce.number(),
  }),
  'Zod: a discriminated union at the root': z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('a'), tags: z.array(z.string()) }),
    z.object({ kind: z.literal('b'), tags: z.record(z.string(), z.string()) }),
  ]),
  'Zod: an intersection': z.object({ a: z.string() }).and(z.object({ b: z.number() })),
  'Zod: records': z.object({
    open: z.record(z.string(), z.unknown()),
    keyed: z.record(z.enum(['a', 'b']), z.number()),
  }),
  'Zod: tuples': z.tuple([z.string(), z.tuple([z.number()], z.boolean())]),
  'Zod: a named part': z.object({ home: Address.describe('Home'), work: Address.optional() }),
  'Zod: recursion': ZodTree,
  'Zod: recursion through a wrapped root': ZodNested,
  'Zod: a scalar': z.enum(['yes', 'no']),
  'Zod: anything': z.any(),
  'Valibot: a mix': v.object({
    id: v.pipe(v.string(), v.uuid()),
    note: v.exactOptional(v.string()),
    point: v.tuple([v.number(), v.number()]),
    scores: v.record(v.string(), v.number()),
    pet: v.variant('kind', [v.object({ kind: v.literal(1) }), v.object({ kind: v.literal(2) })]),
  }),
  'Valibot: recursion': ValibotTree,
  'ArkType: a mix': type({
    name: 'string > 0',
    'age?': 'number.integer | null',
    level: "'a' | 'b' | true",
    pair: ['string', 'number'],
    scores: 'Record<string, number>',
  }),
  'ArkType: recursion': scope({ node: { name: 'string', 'next?': 'node' } }).export().node,
}

describe("OpenAI's own check accepts our strict rewrites", () => {
  for (const [name, schema] of Object.entries(SCHEMAS)) {
    test(name, () => assertAccepted(explain(schema, 'openai-strict')))
  }

  test('of generated schemas', () => {
    const accepted = ({ schema }) => {
      const plan = explain(schema, 'openai-strict')
      fc.pre(plan.via === 'native')
      assertAccepted(plan)
    }
    fc.assert(fc.property(schemaWithSamples, accepted), { seed: 4, numRuns: 1000 })
  })

  test('of the JSON Schema Test Suite', { skip: withoutSuite }, (t) => {
    const plans = suiteGroups().map(({ schema }) => explain(schema, 'openai-strict'))
    const expressed = plans.filter((plan) => plan.via === 'native')
    expressed.forEach(assertAccepted)
    t.diagnostic(`${expressed.length} of ${plans.length} schemas have a strict form`)
    assert.ok(expressed.length > 200)
  })

  test('and refuses the same schemas unrewritten', () => {
    for (const name of ['Zod: optional, nullish and default', 'Zod: records', 'Zod: a scalar']) {
      assert.throws(() => toStrictJsonSchema(explain(SCHEMAS[name], 'plain').schema))
    }
  })
})
