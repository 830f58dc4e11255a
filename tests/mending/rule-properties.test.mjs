import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { parseStructuredOutput } from 'trueshape'
import * as z from 'zod'
import { holds, setting, typedContainer, typedValue } from './generated.mjs'

const json = JSON.stringify
const fenced = (text) => `\`\`\`json\n${text}\n\`\`\``

/** `{ schema, rows }`: two to four different records, each with a field of any type. */
const records = fc.tuple(typedValue, fc.integer({ min: 2, max: 4 })).map(([typed, length]) => ({
  schema: z.object({ row: z.number(), data: typed.schema }),
  rows: Array.from({ length }, (_, row) => ({ row, data: typed.value })),
}))

test('items in a row are that list, and are cut if the token limit ended them', () => {
  const gap = fc.constantFrom('\n', '\r\n\r\n', ', ', ',\n', ' ')
  holds(records, gap, setting, ({ schema, rows }, between, place) => {
    const text = place(rows.map((row) => json(row)).join(between))
    assert.deepEqual(parseStructuredOutput(text, z.array(schema)).data, rows)
    const cut = parseStructuredOutput(text, z.array(schema), { finishReason: 'length' })
    assert.equal(cut.reason, 'truncated')
  })
})

test('an item outside its list is never lost', () => {
  const outside = fc.constantFrom(
    (first, last) => `${json({ rows: first })}, ${json(last)}]}`,
    (first, last) => `${json({ rows: first })}\nOne more: ${json(last)}`,
    (first, last) => `${fenced(json({ rows: first }))}\n${fenced(json([last]))}`,
    (first, last) => json({ rows: first, others: [last] }),
  )
  holds(records, outside, ({ schema, rows }, write) => {
    const text = write(rows.slice(0, -1), rows.at(-1))
    assert.equal(parseStructuredOutput(text, z.object({ rows: z.array(schema) })).success, false)
  })
})

test('prose that repeats a part of the answer changes nothing', () => {
  holds(records, ({ schema, rows }) => {
    const text = `${json({ rows })}\nI checked ${json(rows[1], null, 1)}, where "row": 1.`
    const result = parseStructuredOutput(text, z.object({ rows: z.array(schema) }))
    assert.deepEqual(result.data, { rows })
  })
})

test('a field under an undeclared key is never stripped', () => {
  holds(typedContainer, ({ schema, value }) => {
    fc.pre(Object.keys(value).length > 0)
    const Answer = z.object({ ok: z.boolean(), data: schema.optional() })
    const read = (answer) => parseStructuredOutput(json(answer), Answer)
    assert.equal(read({ ok: true, result: { data: value } }).reason, 'invalid')
    assert.deepEqual(read({ ok: true, data: value, why: 'x' }).data, { ok: true, data: value })
  })
})

test('a number keeps its value when grouped, and its characters as a string', () => {
  const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH')
  holds(fc.integer(), fc.integer({ min: 0, max: 3 }), locale, (units, places, language) => {
    const number = units / 10 ** places
    const grouped = number.toLocaleString(language, { minimumFractionDigits: places })
    const { success, data } = parseStructuredOutput(json([grouped]), z.array(z.number()))
    if (success || Math.abs(number) >= 1e6) assert.deepEqual(data, [number])
    const written = number.toFixed(places)
    assert.deepEqual(parseStructuredOutput(`[${written}]`, z.array(z.string())).data, [written])
  })
})
