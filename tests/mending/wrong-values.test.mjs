import * as z from 'zod'
import { ambiguous, invalid, noJson, rule, unclear } from './table.mjs'

const { raw } = String
const each = (expected, ...replies) => replies.map((reply) => [reply, expected])
const untouched = (...replies) => replies.map((reply) => [reply, JSON.parse(reply)])
/** The bare text takes the fast path, and the same after prose takes the full reader. */
const onBothPaths = (rows) => rows.flatMap((row) => [row, [`Here:\n${row[0]}`, ...row.slice(1)]])

const Item = z
  .object({
    name: z.string(),
    qty: z.number(),
    size: z.enum(['small', 'large']),
    tags: z.array(z.string()),
  })
  .partial()

for (const [type, field, value] of [
  ['a number', z.number().default(1), '"3"'],
  ['an enum', z.enum(['low', 'high']).optional(), '"High"'],
  ['a boolean', z.boolean().default(false), '"true"'],
  ['a list', z.array(z.string()).default([]), '"x"'],
  ['a list of numbers', z.array(z.number()).default([]), '["3"]'],
  ['a string', z.string().optional(), '90210'],
]) {
  rule(
    `a stray key is not stripped if its value could be mended to ${type} that is missing`,
    z.object({ id: z.string(), field }),
    each(invalid, `{"id": "a", "other": ${value}}`),
  )
}

rule(
  'a stray amount with a unit is not stripped while a number is missing',
  z.object({ id: z.string(), qty: z.number().default(1) }),
  [
    ...onBothPaths(
      each(invalid, ...['3 boxes', '$12.50', '1,200'].map((it) => `{"id": "a", "n": "${it}"}`)),
    ),
    ...each(
      { id: 'a', qty: 1 },
      ...['2025-03-01', 'INV 2041', '1 found in stock'].map((it) => `{"id": "a", "n": "${it}"}`),
    ),
  ],
)

rule('a score or the length of a list is not taken for missing text', Item, [
  ['{"qty": 3, "confidence": 0.9}', { qty: 3 }],
  ['{"qty": 3, "count": 2, "tags": ["a", "b"]}', { qty: 3, tags: ['a', 'b'] }],
])

rule(
  'a second value for a field is not stripped, whatever its type',
  Item.pick({ name: true, qty: true }),
  [
    ...each(
      invalid,
      '{"name": "Nut", "qty": 3, "correction": {"qty": "5"}}',
      '{"name": "Nut", "qty": 3, "qty_2": "4"}',
      '{"name": "Nut", "qty": 3, "correction": {"name": "Bolt"}}',
    ),
    ...each(
      { name: 'Nut', qty: 3 },
      '{"name": "Nut", "qty": 3, "copy": {"name": "Nut"}}',
      '{"name": "Nut", "qty": 3, "maker": {"name": "Acme", "town": "Ayr"}}',
    ),
  ],
)

for (const [written, own] of [
  ['power_mW', 'power_MW'],
  ['power_mW', 'powerMW'],
  ['size_Mb', 'size_MB'],
  ['sizeMb', 'sizeMB'],
  ['Mg', 'mg'],
  ['Mg/L', 'mg/L'],
  ['mm', 'Mm'],
  ['mM', 'mm'],
  ['µM', 'µm'],
  ['MBps', 'Mbps'],
]) {
  const schema = z.object({ id: z.int(), [own]: z.int(), unit: z.enum([own]) }).partial()
  rule(`${written} does not become ${own}, as a key or as a value`, schema, [
    ...each(unclear, `{"id": 1, "${written}": 2}`, `{"unit": "${written}"}`),
  ])
}

for (const [written, own] of [
  ['timeMs', 'time_ms'],
  ['size_mb', 'sizeMb'],
  ['size_mb', 'size_MB'],
  ['ml', 'mL'],
  ['PM', 'pm'],
  ['Male', 'male'],
  ['No', 'no'],
]) {
  rule(`${written} is a spelling of ${own}`, z.object({ [own]: z.int() }), [
    [`{"${written}": 2}`, { [own]: 2 }],
  ])
}

const named = (...names) => names.map((name) => `{"name": "${name}"}`)
rule(
  'a path or a regular expression does not turn into control characters',
  Item,
  onBothPaths([
    ...each(
      ambiguous,
      ...named(raw`D:\backup\files`, raw`C:\temp\new`, raw`C:\new`, raw`c:\repo`, raw`C:\beta`),
      ...named(raw`Open C:\temp now`, raw`in D:\notes.txt`, raw`src\file.txt`, raw`DOMAIN\bob`),
      ...named(raw`\bword\b`, raw`[0-9]+\b`),
    ),
    ...untouched(
      ...named(raw`C:\\temp\\new`, raw`Vitamin C:\nit helps`, raw`Q:\tWhy?\nA:\tbecause`),
      ...named(raw`ABC:\tone`, raw`the end\fPage 2`, raw`\b`),
    ),
    [raw`{"name": "C:\beta \sqrt{2}"}`, { name: raw`C:\beta \sqrt{2}` }],
    [raw`{"name": "C:\temp\b"}`, { name: 'C:\temp\b' }, { mend: 'none' }],
  ]),
)

const amounts = (...numbers) => numbers.map((number) => `{"qty": ${number}}`)
rule(
  'a large number loses no digit of its fraction',
  Item,
  onBothPaths([
    ...each(
      invalid,
      ...amounts('12345678901234567.89', '9007199254740993.5', '-4503599627370497.5'),
      ...amounts('123456789012345.678', '"123456789012345.678"', '"123,456,789,012,345.678"'),
    ),
    ...untouched(
      ...amounts('0.3333333333333333333', '3.14159265358979323846', '1700000000.1234567'),
      ...amounts('123456789012345.5', '1125899906842624.25', '-12345678901234.56'),
    ),
  ]),
)

rule('an IP address is not a number in groups', Item, [
  ['{"qty": "192.168.100.200"}', invalid],
  ['{"qty": "192.168.100.900"}', { qty: 192_168_100_900 }],
])

rule('an answer is refused if the reply goes back to reasoning and never ends it', Item, [
  ['{"qty":3}\n<think>wait, it is {"qty":4}', ambiguous],
  ['{"qty":3}\n<think>wait', ambiguous, { finishReason: 'length' }],
])

rule('a later line may not give a field another word', Item, [
  ...each(ambiguous, '{"size":"small"}\nsize: large', '{"name":"Nut"}\n- **Name**: Bolt'),
  ...each({ size: 'small' }, '{"size":"small"}\nSize: Small', '{"size":"small"}\nsize: as asked'),
])

rule('a comment may not give a number another value', Item, [
  ...each(
    invalid,
    '{"qty":3 // correction: 4\n}',
    '{"qty":"3", /* or 4 */ "name": "Nut"}',
    '{"qty":3\n// correction: 4\n}',
  ),
  ...each({ qty: 3 }, '{"qty":3 // 3 boxes\n}', '{"qty":3 // 1 + 2\n}', '{"qty":3\n// "qty": 4\n}'),
  ['{"qty":3,\n// part 2\n"name": "Nut"}', { qty: 3, name: 'Nut' }],
])

rule('a line that a diff takes out is not the answer', Item, [
  ...each(noJson, '```diff\n- {"qty":3}\n```', '```diff\n-{"qty":3}\n```'),
  ...each({ qty: 3 }, '```diff\n+ {"qty":3}\n```', '```diff\n- a\n```\n- {"qty":3}'),
])

rule('a value under a key that disowns it is not unwrapped', Item, [
  ...each(invalid, '{"wrong":{"qty":3}}', '{"oldValue":{"qty":3}}'),
])

const tagged = (...lists) => lists.map((tags) => JSON.stringify({ tags }))
rule(
  'a last item that counts the rest is refused with or without brackets',
  Item,
  onBothPaths([
    ...each(
      invalid,
      ...tagged(
        ['a', 'and 40 more'],
        ['a', '+40 more'],
        ['a', '+3 weitere'],
        ['a', '40 more'],
        ['a', '[40 more]'],
      ),
    ),
    ...untouched(...tagged(['mix', 'bake 40 minutes'], ['GND', '+5 V'], ['+1 luck', '+2 speed'])),
  ]),
)

rule(
  'a string does not swallow a key in the other kind of quotes',
  Item.extend({ parts: z.array(Item).optional() }),
  onBothPaths([
    ...each(
      invalid,
      `{"name":"Nut', 'size': 'small"}`,
      `{"name":"Bob's nut', 'size': 'small"}`,
      `{'name':'Nut", "size": "small'}`,
      `{"parts":[{"name":"Nut', 'size': 'small"}]}`,
    ),
    ...untouched(
      ...named(`f({'name': 'a', 'size': 'b'})`, raw`x\n'a', 'size': 'b'`, `Nut', 'other': 'b`),
    ),
  ]),
)
