import { type } from 'arktype'
import { jsonSchema } from 'trueshape/json-schema'
import * as v from 'valibot'
import * as z from 'zod'
import { ambiguous, invalid, refused, rule, unclear } from './table.mjs'

/** A rule for one field. A row is the field's value as written, and as read. */
function field(name, schema, rows) {
  const isRefusal = (expected) => expected instanceof invalid.constructor
  rule(
    name,
    z.object({ a: schema }),
    rows.map(([a, read]) => [JSON.stringify({ a }), isRefusal(read) ? read : { a: read }]),
  )
}
const each = (expected, ...values) => values.map((value) => [value, expected])

const NOT_NUMBERS = ['', ' ', '1,234', '1.234', '4/5', '0x10', '$5', '5%', '007', 'NaN', true, null]
const NUMBERS = [
  ['-3', -3],
  ['0.125', 0.125],
  ['3.25', 3.25],
  ...each(invalid, ...NOT_NUMBERS, [], '9007199254740993'),
]
const BOOLEANS = [
  ['FALSE', false],
  ['true', true],
  ...each(invalid, 'no', '', '0', 'false!', null, []),
]

field('a plain number in a string', z.number(), NUMBERS)
field('z.coerce.number() misreads nothing', z.coerce.number(), NUMBERS)
field('a boolean in a string', z.boolean(), [...BOOLEANS, [1, invalid]])
field('z.coerce.boolean() misreads nothing', z.coerce.boolean(), BOOLEANS)
field('no rounding and no clamping', z.int().max(5), each(invalid, 2.5, '2.5', 6, '6'))
field('only a number becomes a string', z.string(), each(invalid, true, null, ['x'], {}))
field('.catch() sees the aligned value', z.number().catch(-1), [
  ['3', 3],
  ['many', -1],
])
field('null does not become a default', z.number().default(7), [
  [undefined, 7],
  [null, invalid],
])
field(
  'preprocess sees what it can read',
  z.preprocess((a) => (typeof a === 'string' ? a.split(',') : a), z.array(z.string())),
  [
    ['x,y', ['x', 'y']],
    ['x', ['x']],
  ],
)

field('the letter case of an enum, and no more', z.enum(['in-stock', 'mW', 'MW', 'été']), [
  ['In-Stock', 'in-stock'],
  ['ÉTÉ', 'été'],
  ['MW', 'MW'],
  ['mw', ambiguous],
  ...each(invalid, 'stock', 'not in-stock', 'in stock', 'ete'),
])

field('one item for a list', z.array(z.string()), [
  ['x y', ['x y']],
  ['["x"]', ['x']],
  ...each(unclear, '', 'x, y', 'x; y', 'x\ny', 'x，y', 'x、y', '[x', '{x}', null),
  ...each(unclear, '- x', ' * x', '•x', '1. x', '1) x'),
  ['-5 °C', ['-5 °C']],
  ['1.5 kg', ['1.5 kg']],
])

field('an exact match beats any fix', z.union([z.number(), z.array(z.string()), z.string()]), [
  ['3', '3'],
  ['["x"]', '["x"]'],
])
field('two fixes are one too many', z.union([z.number(), z.array(z.string())]), [['3', unclear]])
field('a tuple', z.tuple([z.string(), z.number()]), [
  [
    ['1', '2'],
    ['1', 2],
  ],
  ['x', invalid],
])
field('a map', z.record(z.string(), z.number()), [
  [
    { a_b: '1', aB: 2 },
    { a_b: 1, aB: 2 },
  ],
])

field('a date', z.date(), [
  ['2024-02-29', new Date('2024-02-29T00:00:00Z')],
  ['2025-03-14T09:30:00+01:00', new Date('2025-03-14T08:30:00Z')],
  ...each(invalid, '2025-02-29', '2025-03-14T09:30:00', '03/04/2025', 'March 3', 0),
])
field(
  'z.coerce.date() misreads nothing',
  z.coerce.date(),
  each(invalid, '2025-02-30', '3/4/25', null),
)
field('a string with a date format stays one', z.iso.date(), [['2025-03-14', '2025-03-14']])

rule('the spelling of a key', z.object({ unit_price: z.number() }), [
  ['{"Unit Price": 1}', { unit_price: 1 }],
  ['{"unitPrice": 1, "UNIT_PRICE": 2}', ambiguous],
  ['{"price": 1}', invalid],
  ['{"unit_prices": 1}', invalid],
])

rule('keys stay where others are allowed', z.looseObject({ userId: z.number().optional() }), [
  ['{"user_id": 1}', { user_id: 1 }],
])

const Person = z.object({ name: z.string(), boss: z.object({ name: z.string() }).optional() })
rule('a wrapper', Person, [
  ['{"person": {"name": "A"}}', { name: 'A' }],
  ['[{"name": "A"}]', { name: 'A' }],
  ['{"boss": {"name": "A"}}', unclear],
  ['{"person": {"name": "A"}, "sure": false}', unclear],
  ['[{"name": "A"}, {"name": "B"}]', unclear],
])
rule('a wrapper holds no scalar', z.number(), [['{"error": 404}', refused('invalid', 'no-json')]])

rule(
  'a branch that would discard a declared key is not exact',
  z.union([z.object({ id: z.number(), qty: z.number() }), z.object({ id: z.number() })]),
  [['{"id": 1, "qty": "2"}', { id: 1, qty: 2 }]],
)

rule(
  '$ref, allOf and unknown keywords',
  jsonSchema({
    $defs: { count: { type: 'integer', not: { const: 13 } } },
    allOf: [
      { type: 'object', properties: { n: { $ref: '#/$defs/count' } }, required: ['n'] },
      { properties: { next: { $ref: '#' } } },
    ],
  }),
  [
    ['{"n": "1", "next": {"N": "2"}}', { n: 1, next: { n: 2 } }],
    ['{"n": "13"}', invalid],
  ],
)

for (const [library, schema] of Object.entries({
  Valibot: v.object({ qty: v.number(), size: v.picklist(['s', 'm']), due: v.date() }),
  ArkType: type({ qty: 'number', size: "'s' | 'm'", due: 'Date' }),
})) {
  rule(library, schema, [
    [
      "{Qty: '2', size: 'M', due: '2025-03-14'}",
      { qty: 2, size: 'm', due: new Date('2025-03-14') },
    ],
    ['{"qty": "two", "size": "m", "due": "2025-03-14"}', invalid],
  ])
}

const validate = (value) =>
  typeof value?.qty === 'number' ? { value } : { issues: [{ message: 'Expected a qty' }] }
rule('with no JSON Schema, syntax is still mended', { '~standard': { version: 1, validate } }, [
  ['Here: {qty: 2,}', { qty: 2 }],
  ['"{\\"qty\\": 2}"', { qty: 2 }],
  ['{"qty": "2"}', invalid],
])
