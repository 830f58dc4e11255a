import assert from 'node:assert/strict'
import { test } from 'node:test'
import { extract } from 'trueshape/extract'
import { z } from 'zod'
import { invoice, ROWS, rowsIn } from './invoice.mjs'
import { partOf, passagesOf, reader } from './scripted-reader.mjs'

const Row = z.object({ item: z.string(), amount: z.number() })
const rowsOf = (request) => passagesOf(request).flatMap(({ text }) => rowsIn(text))
const Tree = z.object({
  name: z.string(),
  get children() {
    return z.array(Tree)
  },
})
const leaf = ({ item }) => ({ name: item, children: [] })

/** A schema, and the answer that holds some rows. */
const SHAPES = {
  'a list deep in objects': [
    z.object({ a: z.object({ b: z.array(Row).nullable() }) }),
    (b) => ({ a: { b } }),
  ],
  'two lists': [
    z.object({ odd: z.array(Row), even: z.array(Row).optional() }),
    (rows) => ({
      odd: rows.filter((row) => row.amount % 2),
      even: rows.filter((row) => !(row.amount % 2)),
    }),
  ],
  'rows of cells': [z.array(z.tuple([z.string(), z.number()])), (rows) => rows.map(Object.values)],
  'a list of numbers': [z.array(z.number()), (rows) => rows.map(({ amount }) => amount)],
  'a map': [
    z.record(z.string(), z.number()),
    (rows) => Object.fromEntries(rows.map(Object.values)),
  ],
  'a tuple beside a list': [
    z.object({ size: z.tuple([z.number(), z.number()]), rows: z.array(Row) }),
    (rows) => ({ size: [2, 1], rows }),
  ],
  'a union': [
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('invoice'), rows: z.array(Row) }),
      z.object({ kind: z.literal('letter'), text: z.string() }),
    ]),
    (rows) => ({ kind: 'invoice', rows }),
  ],
  'a schema that holds itself': [Tree, (rows) => ({ name: 'INV-77', children: rows.map(leaf) })],
  'one string': [z.string(), () => 'INV-77'],
}

for (const [name, [outputSchema, answerOf]] of Object.entries(SHAPES)) {
  test(`${name} is joined`, async () => {
    const model = reader((request) => answerOf(rowsOf(request)))
    const { output, parts } = await extract({
      model,
      source: invoice,
      outputSchema,
      partSize: 1500,
    })
    assert.deepEqual(output, answerOf(ROWS))
    assert.equal(model.calls.length, parts.length)
  })
}

test('a strict format lets a part write null for a field, and keeps the rules of its rows', async () => {
  const outputSchema = z.object({ total: z.number(), rows: z.array(Row).min(100) })
  const total = (request) => (partOf(request).includes('Total') ? 98765 : null)
  const model = reader((request) => ({ total: total(request), rows: rowsOf(request) }))
  model.capabilities = { format: 'openai-strict', strictFormat: 'openai-strict' }
  const { output } = await extract({ model, source: invoice, outputSchema, partSize: 1500 })
  assert.deepEqual(output, { total: 98765, rows: ROWS })
  const { properties } = model.calls[0].responseFormat.schema
  assert.match(JSON.stringify(properties.total), /"null"/)
  assert.equal(properties.rows.minItems, undefined)
  assert.deepEqual(properties.rows.items.required, ['item', 'amount'])
})

test('dates in the rows of many parts reach the validator as dates', async () => {
  const days = Array.from({ length: 28 }, (_, day) => `2020-02-${String(day + 1).padStart(2, '0')}`)
  const model = reader((_, passages) =>
    passages.flatMap(({ text }) => text.match(/\d{4}-\S+/g)).map((on) => ({ on })),
  )
  const outputSchema = z.array(z.object({ on: z.date() }))
  const source = days.map((day) => `Paid on ${day}\n`).join('')
  const { output, evidence } = await extract({ model, source, outputSchema, partSize: 100 })
  assert.deepEqual(
    output,
    days.map((day) => ({ on: new Date(day) })),
  )
  assert.ok(evidence.every(({ spans }) => spans.length === 1))
})

test('a record that runs past the context is completed by the next part', async () => {
  const source = `Claim 4711 by Ann\n${'Nothing was heard of it that week.\n'.repeat(24)}Claim 4711 paid 250\n`
  const model = reader((request) => {
    const text = passagesOf(request)
      .map(({ text }) => text)
      .join()
    return [{ claim: 4711, name: 'Ann', paid: text.includes('250') ? 250 : null }]
  })
  const outputSchema = z.array(
    z.object({ claim: z.number(), name: z.string(), paid: z.number().nullable() }),
  )
  const { output } = await extract({ model, source, outputSchema, partSize: 100 })
  assert.deepEqual(output, [{ claim: 4711, name: 'Ann', paid: 250 }])
})
