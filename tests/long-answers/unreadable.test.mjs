// A repair keeps what an unreadable reply said beyond doubt, and may change the rest.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { z } from 'zod'
import { limitedModel, SURFACES } from './models.mjs'

const Place = z.object({ city: z.string(), note: z.string().optional() })
const Line = z.object({ n: z.string(), q: z.number(), memo: z.string().optional() })
const Order = z.object({
  customer: z.string(),
  qty: z.number(),
  note: z.string().optional(),
  from: Place.optional(),
  to: Place.optional(),
  rows: z.array(Line).optional(),
  sums: z.array(z.number()).optional(),
  stock: z.record(z.string(), z.number()).optional(),
  price: z.number(),
})
const ORDER = { customer: 'Ann', qty: 3, note: 'paid', price: 5 }
const HEAD = '{"customer": "Ann", "qty": 3, "note": "paid"'
const WHOLE = JSON.stringify(ORDER)
const BOB = { customer: 'Bob' }
const ROUTE = { from: { city: 'Oban' }, to: { city: 'Wick' } }
const [A, B, C] = ['a', 'b', 'c'].map((n, at) => ({ n, q: at + 1 }))
const textOf = (reply) => (typeof reply === 'string' ? reply : JSON.stringify(reply))
const open = (more) => `${HEAD}, ${JSON.stringify(more).slice(1, -1)}`

function run(replies, { surface = 'the agent', schema = Order, ...options } = {}) {
  const model = limitedModel((_, call) => textOf(replies[call]), Infinity, {
    capabilities: { format: 'plain' },
  })
  return SURFACES[surface](model, schema, { maxOutputRetries: replies.length - 1, ...options })
}

const isChanged = ({ issues }) => /was right and has changed/.test(issues?.[0].message)

for (const surface of Object.keys(SURFACES)) {
  test(`${surface} holds a repair to the fields of a reply that it could not read`, async () => {
    for (const first of [`${HEAD}, "price": }`, `${HEAD}, "pri`]) {
      assert.deepEqual((await run([first, ORDER], { surface })).output, ORDER)
      for (const change of [BOB, { qty: 4 }, { note: undefined }]) {
        await assert.rejects(run([first, { ...ORDER, ...change }], { surface }), isChanged)
      }
    }
  })

  test(`${surface} keeps the first wording of a sentence after the fault`, async () => {
    const first = '{"customer": "Ann", "qty": , "note": "It is paid in full.", "price": 5}'
    const { output } = await run([first, ORDER], { surface })
    assert.deepEqual(output, { ...ORDER, note: 'It is paid in full.' })
  })
}

// Each has the first reply, what an honest repair has other than ORDER, and what none may change.
for (const [name, first, honest, ...changes] of [
  ['a lost last brace', HEAD, {}, { note: 'due' }, BOB],
  ['a text that broke off', '{"qty": 3, "customer": "An"', {}, BOB],
  ['a fault before them', '{"price": , "customer": "Ann", "qty": 3}', {}, BOB, { qty: 4 }],
  ['a sum', '{"customer": "Ann", "price": 2 + 3, "qty": 3}', {}, BOB, { qty: 4 }],
  ['a lost colon', '{"customer": "Ann", "price" 5, "note": "paid", "qty": 3}', {}, BOB, { qty: 4 }],
  ['a lost first brace', WHOLE.slice(1), {}, BOB, { price: 6 }],
  ['a brace too many', '{"customer": "Ann"}, "qty": 3, "price": 5}', {}, BOB, { qty: 4 }],
  ['dots', `${HEAD}, ...}`, {}, { note: 'due' }],
  ['single quotes', "{'customer': 'Ann', qty: 3, 'pri", {}, BOB, { qty: 4 }],
  ['mended fields', '{"Customer": "Ann", "Qty": "3", "price": }', {}, BOB, { qty: 4 }],
  ['JSON in a string', JSON.stringify(`${HEAD}, "price": }`), {}, BOB, { qty: 4 }],
  ['JSON in a cut string', JSON.stringify(`${HEAD}, "price"`).slice(0, -2), {}, BOB, { qty: 4 }],
  ['a wrapper', `{"order": ${HEAD}, "price": }}`, {}, BOB],
  ['a fence and prose', `Here:\n\`\`\`json\n${HEAD}, "price": }\n\`\`\`\nDone.`, {}, BOB],
  ['a longer number', '{"customer": "Ann", "qty": 3, "', {}, { qty: 30 }],
  ['a wrong value', '{"customer": "Ann", "qty": "lots", "price": }', {}, BOB],
  ['an empty field', '{"customer": "Ann", "qty": null, "note": "", "price": }', {}, BOB],
  ['a repeated key', '{"qty": 1, "customer": "Ann", "qty": 2, "price": 5}', {}, BOB, { price: 6 }],
  ['a long number', `${HEAD}, "price": 12345678901234567891}`, {}, BOB],
  ['a cut number', '{"customer": "Ann", "qty": 3', { qty: 35 }, BOB],
  ['a grouped number', '{"qty": 1,000, "customer": "Ann"}', { qty: 1000 }, BOB],
  [
    'unclear escapes',
    String.raw`{"customer": "C:\temp", "note": "C:\dir", "qty": 3, "price": 5}`,
    { customer: 'C:\\temp', note: 'C:\\dir' },
    { qty: 4 },
  ],
  [
    'mixed quotes',
    `{"customer": "Ann", "note": "paid', "qty": 3, "price": 5}`,
    {},
    BOB,
    { price: 6 },
  ],
  ['an inner quote', '{"qty": 3, "note": "a 5", b" pipe"}', { note: 'a 5", b" pipe' }, { qty: 4 }],
  [
    'a brace in a text with inner quotes',
    '{"qty":3,"from":{"note":"a 5", b","city":"a "b", and ] }","x":{"city":"a "b", and ] }","qty":4}}}',
    { from: { note: 'a 5", b', city: 'a "b", and ] }' } },
    { qty: 9 },
  ],
  ['a second answer', `${WHOLE}\n${textOf({ ...ORDER, qty: 4 })}`, { qty: 4 }, BOB],
  ['a rival in the prose', `${WHOLE} or maybe ${textOf({ ...ORDER, qty: 4 })}.`, { qty: 4 }, BOB],
  ['a correction in the prose', `${WHOLE}\nCorrection: qty: 4`, { qty: 4 }, BOB, { price: 6 }],
  ['a key that would be stripped', `{"customer": "Ann", "qty": 3, "cost": 5}`, {}, BOB],
  ['a new start', `${HEAD}, "price":\nOnce more: ${textOf({ ...ORDER, ...BOB })}`, BOB],
  [
    'nested objects',
    `${open(ROUTE)}, "price": }`,
    ROUTE,
    { from: ROUTE.to, to: ROUTE.from },
    { to: undefined },
  ],
  [
    'a lost inner brace',
    '{"from": {"city": "Oban", "customer": "Ann", "qty": 3, "note": "paid", "price": 5}',
    { from: ROUTE.from },
    BOB,
    { from: ROUTE.to },
  ],
  ['a lost bracket', '{"sums": [1, 2, "customer": "Ann", "qty": 3}', { sums: [1, 2] }, BOB],
  [
    'a map',
    `${open({ stock: { a: 1, b: 2 } })}, "pri`,
    { stock: { a: 1, b: 2 } },
    { stock: { a: 1 } },
    { stock: { a: 1, b: 3 } },
  ],
  [
    'a cut list of numbers',
    `${HEAD}, "sums": [1, 2, `,
    { sums: [1, 2, 3] },
    { sums: [1, 5, 2] },
    { sums: [1, 25] },
  ],
  [
    'a cut list of rows',
    `${open({ rows: [A, B] }).slice(0, -1)},`,
    { rows: [A, B, C] },
    { rows: [A, { ...B, q: 9 }, { ...C, q: 2 }] },
    { rows: [A, { ...B, q: 20 }] },
  ],
  [
    'rows in single quotes',
    `${open({ rows: [A, { ...B, memo: 'x' }] })}, "price": }`.replaceAll('"', "'"),
    { rows: [A, { ...B, memo: 'x' }] },
    { rows: [C, { ...B, memo: 'x' }] },
    { rows: [A, B] },
  ],
  [
    'rows in two answers',
    [5, 6].map((price) => textOf({ ...ORDER, rows: [A, B], price })).join('\n'),
    { rows: [A, B] },
    { rows: [A, { ...B, q: 9 }] },
  ],
]) {
  test(`after ${name}, a repair may change only what was in doubt`, async () => {
    const repair = { ...ORDER, ...honest }
    const { output, steps } = await run([first, repair])
    assert.deepEqual([output, steps.length], [repair, 2])
    for (const change of changes) {
      await assert.rejects(run([first, { ...repair, ...change }]), isChanged, textOf(change))
    }
  })
}

test('an answer that starts with the key that its rows start with is held too', async () => {
  const schema = z.object({ n: z.string(), rows: z.array(Line) })
  await assert.rejects(run(['{"n": "Ann", "ro', { n: 'Bob', rows: [] }], { schema }), isChanged)
  const repair = { n: 'Ann', rows: [A] }
  assert.deepEqual((await run(['{"n": "a", "q": }', repair], { schema })).output, repair)
})

test('a reply in a strict dialect is held once its rewrites are undone', async () => {
  const schema = Order.pick({ stock: true, note: true, price: true })
  const reply = (value) => ({ note: null, stock: [{ key: 'a', value }], price: 5 })
  const repaired = (value) => {
    const replies = [textOf(reply(1)).replace('5', ''), textOf(reply(value))]
    const model = limitedModel((_, call) => replies[call], Infinity)
    return SURFACES['the agent'](model, schema, { outputMode: 'strict' })
  }
  assert.deepEqual((await repaired(1)).output, { stock: { a: 1 }, price: 5 })
  await assert.rejects(repaired(2), isChanged)
})

test('a field of an unreadable reply may change if the schema needs that', async () => {
  const schema = Order.refine(({ qty, price }) => qty * price === 20, { path: ['price'] })
  const repair = { ...ORDER, qty: 4 }
  assert.deepEqual((await run([`${HEAD}, "price": }`, repair], { schema })).output, repair)
})

test('a default does not stand for a misnamed key of an unreadable reply', async () => {
  const schema = z.object({ n: z.string(), qty: z.number().default(1) })
  const replies = ['{"quantity": 3, "n": }', { n: 'a' }]
  await assert.rejects(run(replies, { schema }), ({ issues }) =>
    /"quantity"/.test(issues[0].message),
  )
})

test('the first reply holds when the second is unreadable too', async () => {
  const second = '{"customer": "Bob", "sums": [1], "price": 5, "qty": }'
  const repair = { ...ORDER, sums: [1] }
  for (const first of [`${HEAD}, "pri`, { ...ORDER, price: 'cheap' }]) {
    assert.deepEqual((await run([first, second, repair])).output, repair)
    await assert.rejects(run([first, second, { ...repair, ...BOB }]), isChanged)
  }
})
