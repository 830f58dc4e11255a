// A reply that disputes its own value may be repaired either way, and its other fields still hold.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseStructuredOutput } from 'trueshape'
import { z } from 'zod'
import { repaired } from './models.mjs'

const Row = z.object({ n: z.string(), q: z.number() })
const FIELDS = {
  who: z.string(),
  qty: z.number(),
  price: z.number(),
  spam: z.boolean(),
  size: z.enum(['small', 'large']),
  name: z.string(),
  note: z.string().optional(),
  tags: z.array(z.string()),
  rows: z.array(Row),
  to: z.object({ city: z.string() }),
}
const [A, B] = [
  { n: 'a', q: 1 },
  { n: 'b', q: 2 },
]
const [STEEL, BOTH, NONE] = [['steel'], ['steel', 'zinc'], []].map((tags) => ({ tags }))
const LONGER = { tags: ['steel', 'tin', 'lead'] }
const qtys = (...some) => some.map((qty) => ({ qty }))
const SIZES = [{ size: 'small' }, { size: 'large' }]
const FLAGS = [{ spam: false }, { spam: true }]
const NUT = { qty: 3, name: 'Nut' }

// Each has a refused reply, and its honest repairs. All have the field `who` too, which is not disputed.
for (const [reply, ...repairs] of [
  ['{"tags": ["steel"]} And also ["zinc"]', STEEL, BOTH],
  ['{"tags": ["steel"]}\n- zinc', STEEL, BOTH],
  ['{"tags": ["steel"]} (and 40 more)', STEEL, LONGER],
  ['{"tags": ["steel"]} etc.', STEEL, LONGER],
  ['{"tags": ["steel"]}\nCorrection: "tags": ["zinc"]', STEEL, BOTH, { tags: ['zinc'] }],
  ['{"qty": 3} Actually "qty": 5', ...qtys(3, 5, 8)],
  ['{"size": "small"}\nsize: large', ...SIZES],
  ['{"qty": 3 /* or 4 */}', ...qtys(3, 4)],
  ['{"qty": 3 /* or 4 */, "price": 5 /* or $1,200.50 */}', { qty: 4, price: 1200.5 }],
  ['{"size": "small" /* no, large */}', ...SIZES],
  ['{"spam": false // no, true\n}', ...FLAGS],
  ['{"qty": 2, "size": "small"}\nAt 40 cm that is hardly small.', { qty: 2, size: 'large' }],
  ['{"qty": 2} That makes 3 boxes.', ...qtys(2, 3, 6)],
  ['{"size": "small"}\nCorrection: Large', ...SIZES],
  ['{"spam": false}\nCorrection: true', ...FLAGS],
  ['{"spam": false}\nNo, spam is true.', ...FLAGS],
  ['{"qty": 3, "price": "cheap"}\nCorrection: 4', { qty: 3, price: 1 }, { qty: 4, price: 1 }],
  ['{"qty": 3, "title": "Nut"}', NUT],
  ['{"name": "Nut", "quantity": "3"}', NUT],
  ['{"qty": 3, "format": "huge"}', { qty: 3, size: 'large' }],
  ['{"qty": 3, "szie": 7}', { qty: 3, size: 'large' }],
  ['{"qty": 3, "format": ["large"]}', { qty: 3, size: 'large' }],
  ['{"name": "Nut", "stock": {"count": 3}}', NUT],
  ['{"rows": [], "lines": [{"name": "a", "count": 1}]}', { rows: [A] }],
  ['{"city": "Oban"}', { to: { city: 'Oban' } }],
  ['{"qty": 3, "qty_2": 4}', ...qtys(3, 4, 7)],
  ['{"qty": 3, "qty_2": 4, "price": "cheap"}', { qty: 4, price: 1 }],
  ['{"qty": 3, "qty_2": 4, "price": }', { qty: 4, price: 1 }],
  ['{"qty": 3, "correction": {"qty": 5}}', ...qtys(3, 5)],
  ['{"spam": false, "result": {"spam": true}}', ...FLAGS],
  ['{"note": "It is paid.", "correction": {"note": "It is due."}}', { note: 'It is due.' }],
  ['{"to": {"city": "Oban"}, "correction": {"to": {"city": "東京"}}}', { to: { city: '東京' } }],
  ['{"rows": [{"n": "a", "q": 1, "q_2": 5}]}', { rows: [A] }, { rows: [{ ...A, q: 5 }] }],
  [
    '{"rows": [{"n": "a", "q": 1}], "correction": {"rows": [{"n": "b", "q": 2}]}}',
    ...[[A], [B], [A, B]].map((rows) => ({ rows })),
  ],
  ['{"tags": ["steel"], "tags_2": ["zinc"]}', STEEL, BOTH],
  ['{"tags": ["steel"], "truncated": true}', STEEL, LONGER],
  ['{"tags": ["steel"], "remark": "500 more"}', STEEL, LONGER],
]) {
  test(`${JSON.stringify(reply)} may be repaired either way`, async () => {
    const first = reply.replace('{', '{"who": "Ann", ')
    const keys = ['who', ...Object.keys(repairs[0])]
    const schema = z.object(Object.fromEntries(keys.map((key) => [key, FIELDS[key]])))
    assert.equal(parseStructuredOutput(first, schema).success, false)
    for (const fields of repairs) {
      const repair = { who: 'Ann', ...fields }
      assert.deepEqual((await repaired(schema, first, repair)).output, repair)
      // Only the items are taken from a repair of items.
      const { output } = await repaired(schema, first, { ...repair, who: 'Bob' }).catch((it) => it)
      assert.notEqual(output?.who, 'Bob')
    }
  })
}

test('a remark beside an empty list, or unfinished reasoning, leaves the answer open', async () => {
  for (const first of ['{"tags": [], "error": "The file is locked"}', '{"tags": []} <think>Wait']) {
    for (const repair of [NONE, STEEL]) {
      assert.deepEqual(
        (await repaired(z.object({ tags: FIELDS.tags }), first, repair)).output,
        repair,
      )
    }
  }
  const repair = { qty: 7, name: 'Bolt' }
  const schema = z.object({ qty: z.number(), name: z.string() })
  assert.deepEqual(
    (await repaired(schema, `${JSON.stringify(NUT)} <think>Wait`, repair)).output,
    repair,
  )
})

test('a list may be corrected to the shorter one that the reply gave, which is recorded', async () => {
  const schema = z.object({ tags: FIELDS.tags, rows: FIELDS.rows })
  const rows = [A, B]
  const head = JSON.stringify({ rows, ...LONGER }).slice(0, -1)
  for (const end of ['}\nCorrection: "tags": ["steel"]', ', "correction": {"tags": ["steel"]}}']) {
    const { output, fixes } = await repaired(schema, head + end, { rows, ...STEEL })
    assert.deepEqual(output, { rows, ...STEEL })
    assert.deepEqual(fixes.filter(({ kind }) => kind === 'item-removed')[0].path, ['tags'])
    for (const repair of [
      { rows, ...NONE },
      { rows: [A], ...STEEL },
    ]) {
      await assert.rejects(repaired(schema, head + end, repair), { code: 'invalid_output' })
    }
  }
  const last = `${JSON.stringify({ ...LONGER, rows })}\nCorrection: "tags": ["steel"]`
  await assert.rejects(repaired(schema, last, { ...STEEL, rows: [A] }), { code: 'invalid_output' })
})

test('a bare list that goes on may be repaired with its other items', async () => {
  for (const after of [', "zinc"', '\n- zinc', ' (and 40 more)', ' etc.', ' And also ["zinc"]']) {
    assert.deepEqual(
      (await repaired(FIELDS.tags, `["steel"]${after}`, BOTH.tags)).output,
      BOTH.tags,
    )
  }
})

test('nothing is held of what may be an example', async () => {
  const schema = z.object({ name: z.string().nullable(), tags: FIELDS.tags })
  const json = '{"name": "Nut", "tags": ["steel", "zinc"]}'
  for (const first of [
    `It would be ${json}, but I found none.`,
    `Example: ${json}\nAnswer: not found`,
    `Example: ${json}\nI could not find it.`,
    `<example>${json}</example><answer>none</answer>`,
  ]) {
    const repair = { name: null, tags: [] }
    assert.deepEqual((await repaired(schema, first, repair)).output, repair, first)
  }
})

test('a key of another branch may be dropped, or its branch taken', async () => {
  const Circle = z.object({ kind: z.string(), r: z.number() })
  const Shape = z.union([Circle.extend({ h: z.number() }), Circle])
  for (const repair of [
    { kind: 'a', r: 1 },
    { kind: 'a', r: 1, h: 2 },
  ]) {
    const { output, steps } = await repaired(Shape, '{"kind": "a", "r": 1, "h": "2 m"}', repair)
    assert.deepEqual([output, steps.length], [repair, 2])
  }
})

test('a value that only another field or another row states is still a change', async () => {
  const schema = z.object({ qty: z.number(), price: z.number(), size: FIELDS.size })
  const first = '{"qty": 3, "price": 5, "size": "tiny", "why": "15 of them"}'
  await assert.rejects(repaired(schema, first, { qty: 5, price: 5, size: 'small' }))
  const Sized = z.object({ rows: FIELDS.rows, size: FIELDS.size })
  const rows = [A, { ...B, page: 7 }]
  await assert.rejects(
    repaired(Sized, { rows, size: 'tiny' }, { rows: [{ ...A, q: 7 }, B], size: 'small' }),
  )
})
