import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseStructuredOutput } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import * as v from 'valibot'
import * as z from 'zod'
import { invalid, rule, unclear } from './table.mjs'

const each = (expected, ...values) => values.map((value) => [JSON.stringify(value), expected])

for (const [library, schema] of Object.entries({
  Zod: z.object({ name: z.string().optional(), tags: z.array(z.string()).default([]) }),
  Valibot: v.object({ name: v.optional(v.string()), tags: v.optional(v.array(v.string()), []) }),
})) {
  rule(`${library} strips no payload`, schema, [
    ...each(
      invalid,
      { error: 'No person found', name: null },
      { error: 'The file is locked', name: '', tags: [] },
      { person: { name: 'Ann' }, tags: ['x'] },
      { tags: ['x'], data: { person: { Name: 'Ann' } } },
      { name: '', people: [{ name: 'Ann' }] },
      { name: 'Ann', tags: [], more: { tags: ['x'] } },
      { name: 'Ann', labels: ['x'] },
      { name: 'Ann', tags: [], labels: ['x'] },
      { tags: [], note: 'none' },
    ),
    ...each({ tags: [] }, { name: null }, { name: null, error: null }),
    ...each({ tags: [] }, { tags: [], error: false }, { tags: [], errors: [] }),
    ...each(
      { name: 'Ann', tags: [] },
      { name: 'Ann', reasoning: 'It says so', confidence: 0.9 },
      { name: 'Ann', employer: { name: 'Acme', town: 'Ayr' } },
      { name: 'Ann', friends: [{ name: 'Bo' }], scores: [1] },
    ),
  ])
}

const Row = z.object({ id: z.number() })
rule('no items are lost inside another', z.array(Row), [
  ...each(invalid, { id: 7, items: [{ id: 2 }, { id: 3 }] }, [{ id: 7, rest: [{ id: 2 }] }]),
  ...each([{ id: 7 }], { id: 7, notes: ['a'] }, [{ id: 7, owners: [{ name: 'Bo' }] }]),
])
rule('no items are lost beside their list', z.object({ rows: z.array(Row) }), [
  ...each(invalid, { rows: [{ id: 1 }], rows2: [{ id: 2 }] }, { rows: [], found: [{ id: 2 }] }),
  ...each({ rows: [{ id: 1 }] }, { rows: [{ id: 1 }], copy: [{ id: 1 }], notes: [{ at: 1 }] }),
])
const rows = [{ id: 1, qty: 2 }]
rule(
  'no single record is lost beside its list',
  z.object({ rows: z.array(Row.extend({ qty: z.number() })) }),
  [
    ...each(invalid, { rows, id: 2, qty: 7 }, { rows, row2: { id: 2, qty: 7 } }),
    ...each(
      { rows },
      { rows, qty: 2 },
      { id: 9, qty: 2, rows },
      { rows, id: 9, total: 2 },
      { rows, largest: { qty: 2, id: 1 } },
      { rows, totals: { qty: 2 } },
      { rows, order: { id: 1, qty: 2, date: 'May' } },
    ),
  ],
)
rule(
  'a validator that keeps the key loses nothing',
  jsonSchema({ properties: { name: { type: 'string' }, age: { type: 'number' } } }),
  each({ age: 3, person: { name: 'Ann' } }, { age: 3, person: { name: 'Ann' } }),
)

const Counted = z.union([Row.extend({ qty: z.number() }), Row])
rule('a narrower branch drops no value', Counted, [
  ...each(invalid, { id: 1, qty: '1,200' }, { id: 1, Qty: 'many' }),
  ...each({ id: 1 }, { id: 1, qty: null }, { id: 1, note: 'x' }),
])
const Named = Row.extend({ name: z.string().optional() })
const misplaced = { id: 1, person: { name: 'Ann' } }
rule('a branch before one that takes any key drops no value', z.union([Named, z.looseObject({})]), [
  ...each(invalid, misplaced),
  ...each({ id: 1 }, { id: 1, score: 0.5 }),
])
const Nested = z.union([z.object({ row: Named }), z.object({ row: z.unknown() })])
rule(
  'a branch before one that takes any value drops none',
  Nested,
  each(invalid, { row: misplaced }),
)
const Loose = z.union([
  z.object({ row: z.union([Row, Row.extend({ qty: z.number() })]) }),
  z.looseObject({}),
])
rule('a narrower branch inside another union drops no value', Loose, [
  ...each(invalid, { row: { id: 1, qty: '1,200' } }),
  ...each({ row: { id: 1 } }, { row: { id: 1 } }),
])
const Figure = z.union([
  z.object({ kind: z.literal('dot'), x: z.number() }),
  z.object({ kind: z.literal('box'), x: z.number(), width: z.number() }),
])
rule('a key of another tag is harmless', Figure, [
  ...each({ kind: 'dot', x: 1 }, { kind: 'dot', x: 1, width: 3 }, { kind: 'Dot', x: '1' }),
])

test('a refusal names the key that would be lost, and why', () => {
  const issuesOf = (value, schema) => parseStructuredOutput(JSON.stringify(value), schema).issues
  const [qty, ...others] = issuesOf({ id: 1, qty: '1,200' }, Counted)
  assert.deepEqual([qty.path, others], [['qty'], []])
  assert.match(qty.message, /thousands.*"1,200"/)
  const [rest] = issuesOf([{ id: 7, rest: [{ id: 2 }] }], z.array(Row))
  assert.deepEqual(rest.path, [0, 'rest'])
  assert.match(rest.message, /would be lost/)
})

test('a list of one bad item, and a row with one, are explained at that item', () => {
  const pathsOf = (text) => parseStructuredOutput(text, z.array(Figure)).issues.map((it) => it.path)
  assert.deepEqual(pathsOf('[{"kind": "dot"}]'), [[0, 'x']])
  assert.deepEqual(pathsOf('{"kind": "dot", "x": 1}\n{"kind": "dot"}'), [[1, 'x']])
})

const loan = { book: 'Fen', days: 3 }
const Loan = z.object({ book: z.string(), days: z.number() })
for (const [name, schema] of Object.entries({ required: Loan, optional: Loan.partial() })) {
  rule(`${name} values under the keys of a schema or a call`, schema, [
    ...each(
      loan,
      { type: 'object', properties: loan, required: ['book'], title: 'Loan' },
      { properties: JSON.stringify(loan) },
      { arguments: JSON.stringify(loan) },
      { name: 'answer', arguments: JSON.stringify(loan) },
      { type: 'function', name: 'answer', parameters: loan },
      { item: loan },
    ),
    ...each(
      unclear,
      { type: 'object', properties: { book: { type: 'string' } } },
      { type: 'example', properties: loan },
      { name: 'answer', arguments: loan, valid: false },
      { name: 'search', arguments: { book: 'Fen', shelf: 2 } },
      { error: JSON.stringify(loan) },
      { arguments: '{"book": "Fen", "da' },
    ),
  ])
}

const Shelf = z.object({ tags: z.array(z.string()), loan: Loan })
rule('wrappers inside the answer are taken off', Shelf, [
  ...each(
    { tags: ['a'], loan },
    { tags: { item: ['a'] }, loan },
    { tags: { item: 'a' }, loan: { type: 'object', properties: loan } },
    { tags: { items: '["a"]' }, loan },
  ),
  ...each(invalid, { tags: { not: ['a'] }, loan }, { tags: { item: ['a'], more: 2 }, loan }),
])

rule("a tool's name is not the answer's", z.object({ name: z.string() }), [
  ...each(
    invalid,
    { name: 'find_dog', arguments: { chip: 8 } },
    { name: 'answer', parameters: { name: 'Rex' } },
    { name: 'find_dog', parameters: { chip: 8 } },
    { name: 'findDog', args: { chip: 8 } },
    { type: 'tool_use', id: 't1', name: 'find_dog', input: {} },
    { call_id: 'c1', name: 'find_dog', arguments: null },
  ),
  ...each({ name: 'Adam' }, { name: 'Adam', parameters: { rate: 1 } }),
  ['<tool_call>{"name": "list_dogs"}</tool_call>', invalid],
])

const Post = z.object({ body: z.string(), labels: z.array(z.string()).optional() })
const kept = (post) => [JSON.stringify(post), post]
rule('one argument does not run on into the next', Post, [
  ...each(
    invalid,
    { body: 'Hums.</parameter>\n<parameter name="labels">["a"]' },
    { body: 'Hums.</parameter><parameter=labels>a' },
    { body: 'Hums.</body> <labels>a</labels>' },
    { body: 'Hums.</arg_value><arg_key>labels</arg_key><arg_value>a' },
    { body: 'Hums.\n<parameter name="labels">a' },
  ),
  kept({ body: '<plugin>\n<parameter name="labels">a</parameter></plugin>' }),
  kept({ body: '<body>Hums.</body><labels>a</labels>' }),
  kept({ body: 'Write </body><parameter name="labels">', labels: [] }),
  kept({ body: 'End with </body></html>' }),
])
