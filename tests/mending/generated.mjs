import fc from 'fast-check'
import * as z from 'zod'

/** Runs a seeded property. Set PROPERTY_SEED and PROPERTY_RUNS to search further. */
export function holds(...arbitrariesAndCheck) {
  fc.assert(fc.property(...arbitrariesAndCheck), {
    seed: Number(process.env.PROPERTY_SEED ?? 1),
    numRuns: Number(process.env.PROPERTY_RUNS ?? 500),
  })
}

const SIGNS = [...'{}[](),:"\'\\/#*`<>\n\t “”‘’，：\u00a0\ufeff', '```', '//', '/*', '*/', '...']
const WORDS = ['a', 'red', 'n', 'é', '茶', '🍜', '1', '2.5', 'true', 'None', '<think>', '</think>']
const PIECES = [
  '"k":',
  '"',
  '{"a":',
  '["a",',
  '```json\n',
  '\n```',
  '\\u',
  '\\"',
  '\ud83c',
  '1e999',
]

const joined = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''))

/** Text made of what a reader could take for syntax. */
export const noise = joined([...SIGNS, ...WORDS, ...PIECES], 30)

const text = fc.oneof(joined([...SIGNS, ...WORDS], 6), joined([...WORDS, ' '], 8))
const number = fc.oneof(
  fc.integer({ min: -2000, max: 2000 }),
  fc.integer().map((digits) => digits / 100),
  fc.constantFrom(Number.MAX_SAFE_INTEGER, 1.5e-9, 5e-324),
)
const COLOURS = ['red', 'reddish', 'dark-green']
const KEYS = ['id', 'unit_price', 'isOpen', 'notes', 'größe', 'a b', 'type', 'length']

/** A kind has a Zod schema, and an arbitrary for the values that fit it. */
const kind = (schema, values) => ({ schema, values })
const plain = (value) => ({ ...value })
const listOf = ({ schema, values }) => kind(z.array(schema), fc.array(values, { maxLength: 3 }))

function objectOf(fields) {
  const shape = fields.map(([key, { schema }, must]) => [key, must ? schema : schema.optional()])
  const members = Object.fromEntries(fields.map(([key, { values }]) => [key, values]))
  const requiredKeys = fields.filter(([, , must]) => must).map(([key]) => key)
  return kind(z.object(Object.fromEntries(shape)), fc.record(members, { requiredKeys }).map(plain))
}

function taggedUnionOf(kinds) {
  const branches = kinds.map((body, place) =>
    objectOf([
      ['body', body, true],
      ['tag', kind(z.literal(`t${place}`), fc.constant(`t${place}`)), true],
    ]),
  )
  const schemas = branches.map(({ schema }) => schema)
  return kind(z.discriminatedUnion('tag', schemas), fc.oneof(...branches.map((b) => b.values)))
}

function mapOf({ schema, values }) {
  const entries = fc.array(fc.tuple(text, values), { maxLength: 3 })
  return kind(z.record(z.string(), schema), entries.map(Object.fromEntries))
}

const kinds = fc.letrec((tie) => ({
  scalar: fc.constantFrom(
    kind(z.string(), text),
    kind(z.number(), number),
    kind(z.boolean(), fc.boolean()),
    kind(z.enum(COLOURS), fc.constantFrom(...COLOURS)),
    kind(z.string().nullable(), fc.option(text)),
    kind(z.union([z.number(), z.string()]), fc.oneof(number, text)),
  ),
  container: fc.oneof(
    tie('any').map(listOf),
    tie('any').map(mapOf),
    fc.tuple(tie('any'), tie('any')).map(taggedUnionOf),
    fc
      .tuple(tie('any'), tie('any'))
      .map(([a, b]) => kind(z.tuple([a.schema, b.schema]), fc.tuple(a.values, b.values))),
    {
      weight: 4,
      arbitrary: fc
        .uniqueArray(fc.tuple(fc.constantFrom(...KEYS), tie('any'), fc.boolean()), {
          minLength: 1,
          maxLength: 4,
          selector: ([key]) => key,
        })
        .map(objectOf),
    },
  ),
  any: fc.oneof({ maxDepth: 2 }, tie('scalar'), tie('container')),
}))

const withValue = ({ schema, values }) => values.map((value) => ({ schema, value }))

/** `{ schema, value }` for any root type. */
export const typedValue = kinds.any.chain(withValue)

/** `{ schema, value }` for an object or a list. */
export const typedContainer = kinds.container.chain(withValue)

/** A function that puts JSON where a model might. */
export const setting = fc.constantFrom(
  (json) => json,
  (json) => `\ufeff ${json}\r\n`,
  (json) => `\`\`\`json\n${json}\n\`\`\``,
  (json) => `Voilà 🎉\n\n\`\`\`\n${json}\n\`\`\`\nAnything else?`,
  (json) => `<think>Maybe {"id": 0}?</think>\n${json}`,
)
