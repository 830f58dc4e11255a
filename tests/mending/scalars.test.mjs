import assert from 'node:assert/strict'
import { test } from 'node:test'
import { type } from 'arktype'
import { parseStructuredOutput, repairPrompt } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import * as v from 'valibot'
import * as z from 'zod'
import { invalid, noJson, rule, unclear } from './table.mjs'

const ABSENT = Symbol('absent')

/** A rule for one field. A row is the field's JSON as written, its value, and any options. */
function field(name, schema, rows) {
  const whole = (read) =>
    read instanceof invalid.constructor ? read : read === ABSENT ? {} : { a: read }
  rule(
    name,
    z.object({ a: schema }),
    rows.map(([written, read, options]) => [`{"a": ${written}}`, whole(read), options]),
  )
}
const each = (expected, ...written) => written.map((text) => [text, expected])
const quoted = (...texts) => texts.map((text) => JSON.stringify(text))

field('a number for a string keeps its characters', z.string(), [
  ...['7', '1.10', '-0', '1E3', '1e-999', '123456789012345678901', '+4712'].map((n) => [n, n]),
  ['7', invalid, { mend: 'syntax' }],
  ...each(invalid, '1,200', '3/4', '2 + 2'),
])
field('a number stays one where numbers are taken', z.union([z.int(), z.string()]), [
  ['7', 7],
  ['7.5', invalid],
  ['123456789012345678901', '123456789012345678901'],
])
field('a number for an enum', z.enum(['1', '2.0']), [
  ['1', '1'],
  ['2.0', '2.0'],
  ...each(invalid, '2', '3'),
])
field('0 and 1 may be booleans', z.union([z.string(), z.boolean()]), [
  ['1', invalid],
  ['2', '2'],
])
field('a number is text or an item, not both', z.union([z.string(), z.array(z.number())]), [
  ['3', unclear],
])
field('a count is no list of strings', z.array(z.string()), [
  ['0', invalid],
  ['[1, "b"]', ['1', 'b']],
  ['"[123456789012345678901]"', ['123456789012345678901']],
])
rule('numbers in a sentence are no strings', z.array(z.string()), [
  ['[4, 2]', ['4', '2']],
  ['The codes: [4, 2]', ['4', '2']],
  ['Two studies [4, 2] disagree.', noJson],
])

field('a big integer is exact', z.coerce.bigint(), [
  ['100000000000000000000000', 10n ** 23n],
  ['-9007199254740993', -9007199254740993n],
  ['12', 12n],
  ['1e23', invalid],
  ['100000000000000000000000', invalid, { mend: 'none' }],
])
field('a number is not rounded to zero', z.number(), [
  ['5e-324', 5e-324],
  ['0e-999', 0],
  ...each(invalid, '1e-999', '-2e-324', `0.${'0'.repeat(400)}1`),
])

field('grouped digits with one reading', z.number(), [
  ...each(1234.56, ...quoted('1,234.56', '1.234,56', '1 234,56', "1'234.56")),
  ...each(-1234567, ...quoted('-1,234,567', '-1.234.567', '-1 234 567')),
  ['"1\u202f234"', 1234],
  ['"1,5"', 1.5],
  ...each(invalid, ...quoted('1,234', '1.234', '100 200', '01,5', '1,2,3', '12,34.5', '1,234,56')),
  ...each(invalid, ...quoted('0,123,456', '1234,567.8', '1,234.', '1,234.567,8', '$1,234.56')),
  ...each(invalid, ...quoted('1-234-567', '1,234 567', '9,007,199,254,740,993')),
])

field('"null" for null', z.number().nullable(), [
  ...each(null, '"null"', '"NULL"'),
  ...each(invalid, '""', '"nullable"', '"unknown"'),
])
field('"null" for a date or null', z.iso.date().nullable(), [['"null"', null]])
field('"null" may be text', z.string().min(1).nullish(), [
  ['"null"', 'null'],
  ['""', ABSENT],
])
field('"null" may be a member', z.enum(['null', 'set']).nullable(), [['"Null"', 'null']])
for (const schema of [z.number(), z.enum(['x']), z.email(), z.date(), z.array(z.string())]) {
  field(`a blank for an optional ${schema.type}`, schema.optional(), [
    ...each(ABSENT, '""', "''", '"null"'),
    ['""', invalid, { mend: 'syntax' }],
  ])
}
field('"" may be allowed', z.email().or(z.literal('')).optional(), [['""', '']])
field('"" is text', z.string().optional(), [['""', '']])
field('"" does not become a default', z.number().default(7), [['""', invalid]])

field('letter case that makes another unit', z.enum(['mW', 'MPa', 'GB', 'kW', 'medium']), [
  ...each(invalid, '"MW"', '"mPa"', '"Gb"'),
  ['"KW"', 'kW'],
  ['"gb"', 'GB'],
  ['"MEDIUM"', 'medium'],
])

test('a number that is not read is quoted, with the reason, whatever the validator', () => {
  for (const schema of [
    z.object({ qty: z.number() }),
    z.object({ qty: z.coerce.number() }),
    v.object({ qty: v.number() }),
    type({ qty: 'number' }),
    jsonSchema({ properties: { qty: { type: 'number' } } }),
  ]) {
    const repairOf = (qty) => repairPrompt(parseStructuredOutput(JSON.stringify({ qty }), schema))
    assert.match(repairOf('1,200'), /qty: .*thousands in some countries.*"1,200"/)
    assert.match(repairOf('12 lb'), /qty: .*its unit.*"12 lb"/)
  }
})

test('a number that the validator reads by itself is no issue', () => {
  const qty = z.preprocess((text) => Number.parseInt(text, 10), z.number())
  const { issues } = parseStructuredOutput('{"qty": "12 lb"}', z.object({ qty, sku: z.string() }))
  assert.deepEqual(
    issues.map(({ path }) => path),
    [['sku']],
  )
})
