import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseStructuredOutput } from 'trueshape'
import * as z from 'zod'
import { invalid, rule } from './table.mjs'

const Priority = z.enum(['low', 'high'])
const withStray = (member) => `{"title": "x", ${member}}`
const refusing = (...members) => members.map((member) => [withStray(member), invalid])
const stripping = (...members) => members.map((member) => [withStray(member), { title: 'x' }])
const lacking = (name, field) => z.object({ title: z.string(), [name]: field.optional() })

const REMARKS = [
  '"reasoning": "Short"',
  '"explanation": "The customer says that it is broken."',
  '"note": "Not stated."',
  '"url": "https://example.com/a"',
  '"extra": null',
  '"label": "x"',
]

for (const [type, field, attempts, others] of [
  ['an enum', Priority, ['"urgent"', '"very high"', '"P1"', '"緊急"'], ['7', '0.9', 'true']],
  ['a list of enums', z.array(Priority), ['["urgent"]', '"urgent"'], ['[7]']],
  ['a boolean', z.boolean(), ['"yes"', '"N"', '"nein"', '1'], ['7', '"gpt-4"', '"Acme Tools"']],
  ['a number', z.number(), ['"three"', '"a dozen"', '"about 3"'], ['"USD"', '"A1"', '"a_b"']],
  ['an integer', z.int(), ['2.5'], ['"2025-03-01"', '0.9']],
  ['one of some numbers', z.literal([1, 2, 3]), ['5'], ['true']],
  ['a date', z.coerce.date(), ['"next Friday"', '"3/4/2025"', '"March 3, 2025"'], ['7', '"USD"']],
]) {
  rule(`a stray key is refused if its value may be meant as ${type}`, lacking('field', field), [
    ...refusing(...attempts.map((value) => `"other": ${value}`)),
    ...stripping(...others.map((value) => `"other": ${value}`), ...REMARKS),
  ])
}

rule(
  'a default does not take the place of what a stray key says',
  z.object({ title: z.string(), priority: Priority.default('low') }),
  [
    ...refusing('"level": "urgent"'),
    [withStray('"priority": "high", "level": "urgent"'), { title: 'x', priority: 'high' }],
  ],
)

rule('a key that is named like a missing field is refused', lacking('priority', Priority), [
  ...refusing(
    ...['priorty', 'prioirty', 'priorety', 'Prioritty', 'priority_level', 'taskPriority'].map(
      (key) => `"${key}": {"n": 7}`,
    ),
  ),
  ...stripping('"prior": 7', '"minority": 7', '"priorty": null'),
])

rule('names that are close by chance are not alike', lacking('dueOn', Priority), [
  ...refusing('"due_date": 7'),
  ...stripping('"sent_on": 7', '"residue": 7'),
])
rule('nor are short names with another letter', lacking('date', Priority), stripping('"data": 7'))
rule('nor are numbered names', lacking('address1', Priority), stripping('"address2": 7'))

const Address = z.object({ street: z.string(), city: z.string(), zip: z.string().optional() })
rule('the keys of an inner object are not stripped from the outer', lacking('address', Address), [
  ...refusing(
    '"street": "1 Main St", "city": "Oslo"',
    '"address": {"street": "1 Main St", "city": "Oslo"}, "zip": "0150"',
    '"location": {"city": "Oslo"}',
    '"location": {"road": "1 Main St", "town": "Oslo"}',
  ),
  ...stripping('"usage": {"tokens": 7}', ...REMARKS),
  [
    withStray('"address": {"street": "a", "city": "b"}, "city": "b"'),
    { title: 'x', address: { street: 'a', city: 'b' } },
  ],
])

rule(
  'a list of objects may be meant for a missing list of objects, whatever their keys',
  z.object({
    title: z.string(),
    items: z.array(z.object({ sku: z.string(), qty: z.number() })).default([]),
  }),
  [
    ...refusing(
      '"lines": [{"code": "a", "quantity": 1}]',
      '"lines": [{"sku": "a", "qty": "two"}]',
      '"items": [], "lines": [{"code": "a"}]',
    ),
    [withStray('"steps": ["Read it."]'), { title: 'x', items: [] }],
  ],
)

rule('a number is found inside a stray value', lacking('price', z.number()), [
  ...refusing('"cost": {"amount": 12, "currency": "USD"}', '"cost": [12]'),
  ...stripping('"meta": {"score": 0.9, "model": "large"}', '"pages": [1, 2]'),
])

rule('so is a value of an enum', lacking('priority', Priority), [
  ...refusing('"urgency": ["high"]', '"urgency": {"level": "High"}'),
  ...stripping('"keywords": ["bolt", "nut"]', '"meta": {"language": "en"}'),
])

test('the issue names the stray key and the missing field', () => {
  const [issue] = parseStructuredOutput(
    withStray('"level": "urgent"'),
    lacking('priority', Priority),
  ).issues
  assert.deepEqual(issue.path, ['level'])
  assert.match(issue.message, /no such key.*meant for "priority"/)
})
