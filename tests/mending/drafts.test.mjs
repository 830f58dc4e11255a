import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createOutputParser } from 'trueshape'
import * as z from 'zod'

function stream(text, schema, size) {
  const parser = createOutputParser(schema)
  for (let at = 0; at < text.length; at += size) {
    parser.push(text.slice(at, at + size))
    parser.snapshot()
  }
  return parser
}

const Row = z.object({ kind: z.literal('row'), name: z.string(), qty: z.number() })
const rows = Array.from({ length: 20 }, (_, qty) => ({ kind: 'row', name: `r${qty}`, qty }))

test('a reply with a wrong value gives one draft, whatever the size of its chunks', () => {
  const written = rows.with(9, { ...rows[9], qty: true })
  const draft = [...rows.slice(0, 9), { kind: 'row', name: 'r9' }]
  const Either = z.union([z.object({ kind: z.literal('gap') }), Row])
  for (const [schema, value, expected] of [
    [z.array(Row), written, draft],
    [z.array(Either), written, draft],
    [z.object({ rows: z.array(Row) }), { rows: written }, { rows: draft }],
    [z.object({ rows: z.array(Row) }), { result: { rows: written } }, { rows: draft }],
  ]) {
    for (const size of [1, 7, 100, 10_000]) {
      assert.deepEqual(stream(JSON.stringify(value), schema, size).snapshot(), expected, `${size}`)
    }
  }
})

test('items in a row are shown as they come, and none is taken back', () => {
  const text = rows.map((row) => JSON.stringify(row)).join('\n')
  for (const size of [1, 100, 10_000]) {
    const parser = stream(text, z.array(Row), size)
    assert.deepEqual(parser.snapshot(), rows)
    const { data, fixes } = parser.end()
    assert.deepEqual([data, parser.snapshot(), parser.attempt], [rows, rows, 0])
    assert.deepEqual(fixes, [{ kind: 'items-in-a-row', path: [], span: [0, text.length] }])
  }
})

test('a blank that stands for no value is never shown', () => {
  const schema = z.object({ from: z.email().optional(), to: z.email().nullable(), n: z.number() })
  const parser = stream('{"from": "", "to": "null", "n": 1}', schema, 1)
  assert.deepEqual(parser.snapshot(), { to: null, n: 1 })
})
