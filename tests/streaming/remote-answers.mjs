// Answers whose JSON alone does not say what the validator is to be given.
import { type } from 'arktype'
import * as v from 'valibot'
import * as z from 'zod'

export const ISO = '2026-03-01T10:00:00Z'
const at = ISO
const EPOCH = new Date(0)

const Tree = z.object({
  at: z.date(),
  get children() {
    return z.array(Tree)
  },
})
const ValibotTree = v.object({ at: v.date(), children: v.array(v.lazy(() => ValibotTree)) })
const TREE = { at, children: [{ at, children: [{ at, children: [] }] }] }
const TAGGED = [
  { kind: 'due', at },
  { kind: 'quoted', at },
]
const UNTAGGED = [
  { at, due: true },
  { at, quoted: true },
]

/** Each is a schema and a model's reply. */
export const ANSWERS = {
  'dates beside strings that look like them': [
    z.object({ at: z.date(), note: z.string(), iso: z.iso.datetime(), any: z.unknown() }),
    { at, note: at, iso: at, any: { at } },
  ],
  'every spelling of a date': [
    z.array(z.date()),
    ['2024-02-29', '2026-03-01t10:00z', '2026-03-01T23:59:59.123456-05:30', '0001-01-01'],
  ],
  'strings that only `Date` takes for dates': [
    z.array(z.union([z.date(), z.enum(['2026-02-30', '2026-03-01T24:00Z', '2026-03-01'])])),
    ['2026-02-30', '2026-03-01T24:00Z', '2026-03-01', at],
  ],
  'a date at the root': [z.date(), `"${at}"`],
  'dates in wrappers and containers': [
    z.object({
      maybe: z.date().nullable().optional(),
      pair: z.tuple([z.string(), z.date()]),
      byName: z.record(z.string(), z.date()),
      both: z.intersection(z.object({ a: z.date() }), z.object({ b: z.string() })),
      instance: z.instanceof(Date),
      coerced: z.coerce.date(),
    }),
    {
      maybe: at,
      pair: [at, at],
      byName: { a: at },
      both: { a: at, b: at },
      instance: at,
      coerced: at,
    },
  ],
  'recursive dates': [Tree, TREE],
  'a date under catch': [z.object({ at: z.date().catch(EPOCH) }), { at }],
  'dates and transforms': [
    z.object({
      from: z.date().transform((date) => date.getTime()),
      to: z
        .string()
        .transform((text) => new Date(text))
        .pipe(z.date()),
      raw: z.preprocess((text) => new Date(text.slice(0, 10)), z.date()),
      within: z.preprocess((value) => value, z.object({ at: z.date() })),
    }),
    { from: at, to: at, raw: at, within: { at } },
  ],
  'a date or a string': [z.object({ at: z.union([z.date(), z.string()]) }), { at }],
  'a date, or a branch that would strip it': [
    z.union([z.object({ at: z.date() }), z.object({ note: z.string().optional() })]),
    { at },
  ],
  'a tagged union': [
    z.array(
      z.discriminatedUnion('kind', [
        z.object({ kind: z.literal('due'), at: z.date().catch(EPOCH) }),
        z.object({ kind: z.literal('quoted'), at: z.string() }),
      ]),
    ),
    TAGGED,
  ],
  'an untagged union': [
    z.array(
      z.union([
        z.object({ at: z.string(), quoted: z.boolean() }),
        z.object({ at: z.date(), due: z.boolean() }),
      ]),
    ),
    UNTAGGED,
  ],
  'negative zero': [z.object({ n: z.number() }), '{"n": -0}'],
  'a schema that strips everything': [
    z.object({ address: z.object({ street: z.string().optional() }) }),
    { address: { street: null, remark: null } },
  ],
  "Valibot's dates": [
    v.object({
      note: v.string(),
      caught: v.fallback(v.date(), EPOCH),
      either: v.union([v.date(), v.string()]),
      instance: v.nullable(v.instance(Date)),
      from: v.pipe(
        v.date(),
        v.transform((date) => date.toJSON()),
        v.string(),
      ),
      to: v.pipe(
        v.string(),
        v.transform((text) => new Date(text)),
        v.date(),
      ),
      tree: ValibotTree,
    }),
    { note: at, caught: at, either: at, instance: at, from: at, to: at, tree: TREE },
  ],
  "Valibot's unions": [
    v.object({
      tagged: v.array(
        v.variant('kind', [
          v.object({ kind: v.literal('due'), at: v.date() }),
          v.object({ kind: v.literal('quoted'), at: v.string() }),
        ]),
      ),
      untagged: v.array(
        v.union([
          v.object({ at: v.string(), quoted: v.boolean() }),
          v.object({ at: v.date(), due: v.boolean() }),
        ]),
      ),
    }),
    { tagged: TAGGED, untagged: UNTAGGED },
  ],
  "ArkType's dates": [
    type({
      at: 'Date',
      note: 'string',
      maybe: 'Date | null',
      either: 'Date | string',
      parsed: 'string.date.parse',
      list: 'Date[]',
    }),
    { at, note: at, maybe: at, either: at, parsed: at, list: [at, at] },
  ],
  "ArkType's unions": [
    type({
      tagged: type({ kind: '"due"', at: 'Date' }).or({ kind: '"quoted"', at: 'string' }).array(),
      untagged: type({ at: 'string', quoted: 'boolean' })
        .or({ at: 'Date', due: 'boolean' })
        .array(),
    }),
    { tagged: TAGGED, untagged: UNTAGGED },
  ],
  "ArkType's date, or a branch that would let it pass": [
    type({ at: 'Date' }).or({ 'note?': 'string' }),
    { at },
  ],
}
