import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { extract, findDoubts } from 'trueshape/extract'
import { z } from 'zod'
import { kindsOf, partOf, reader } from './scripted-reader.mjs'

const List = z.array(z.object({ item: z.string(), amount: z.number() }))
const NAMES = ['Bolt', 'Washer', 'Hinge', 'Cable', 'Valve', 'Pump', 'Filter']
const rowsOf = (length) =>
  Array.from({ length }, (_, at) => ({
    item: NAMES[at % 7],
    amount: Number((10 + ((at * 37.13) % 90)).toFixed(2)),
  }))
const lineOf = ({ item, amount }) => `${item}  ${amount.toFixed(2)}`
const linesOf = (rows) => rows.map(lineOf).join('\n')
const totalOf = (rows, item = 'Total') => ({
  item,
  amount: Number(rows.reduce((sum, { amount }) => sum + amount, 0).toFixed(2)),
})
const rowsIn = (text) =>
  [...text.matchAll(/^(\w+) {2}([\d.]+)$/gm)].map(([, item, amount]) => ({ item, amount: +amount }))
const run = (model, source, options) =>
  extract({ model, source, outputSchema: z.object({ rows: List }), ...options })
/** It gives `rows` at first, and then takes every line that it is shown for a record. */
function literalAfter(rows) {
  const model = reader((request) => ({
    rows: model.calls.length === 1 ? rows : rowsIn(partOf(request)),
  }))
  return model
}

describe('two lists with equal rows', () => {
  const outputSchema = z.object({ rows: List, delivered: List })
  for (const [count, partSize] of [
    [3, 8000],
    [15, 120],
  ]) {
    test(`${count} rows in each stay so, though every part gives them all`, async () => {
      const rows = rowsOf(count)
      const source = `Ordered\n${linesOf(rows)}\n\nDelivered\n${linesOf(rows)}`
      const model = reader(() => ({ rows, delivered: rows }))
      const { output, doubts, parts } = await run(model, source, { outputSchema, partSize })
      assert.deepEqual(
        [output, doubts, model.calls.length],
        [{ rows, delivered: rows }, [], parts.length],
      )
    })
  }

  test('a list that picks rows of another stands on those rows', () => {
    const rows = rowsOf(6)
    assert.deepEqual(findDoubts({ rows, late: rows.slice(2, 4) }, linesOf(rows)), [])
  })
})

describe('a total', () => {
  const rows = rowsOf(6)
  const source = `Invoice\n${linesOf([...rows, totalOf(rows)])}`

  test('is not skipped', () => assert.deepEqual(findDoubts({ rows }, source), []))

  test('that a second look gives with a skipped row is disputed, and left out', async () => {
    const { output, doubts } = await run(literalAfter(rows.slice(0, 5)), source)
    assert.deepEqual(
      [output.rows, doubts.map(({ kind, value }) => [kind, value])],
      [rows, [['disputed', totalOf(rows)]]],
    )
  })

  test('that is more than the sum is listed, and does not become a record', async () => {
    const result = await run(literalAfter(rows), `Invoice\n${linesOf(rows)}\nTotal  316.95`)
    assert.deepEqual([result.output.rows, kindsOf(result)], [rows, [['skipped', 'rows']]])
  })
})

describe('lines that only look like records', () => {
  const rows = rowsOf(20)
  const after = (step, lineAt) =>
    rows.map((row, at) => lineOf(row) + ((at + 1) % step ? '' : `\n${lineAt(at)}`)).join('\n')
  const closing = 'Subtotal  1180.00\nVAT  236.00\nTotal  1416.00\nCash  1420.00\nChange  4.00'
  for (const [what, source] of Object.entries({
    "a receipt's closing lines": `${linesOf(rows)}\n${closing}`,
    subtotals: after(5, (at) => lineOf(totalOf(rows.slice(at - 4, at + 1), 'Subtotal'))),
    balances: after(2, (at) => `Balance  ${900 + at}.15`),
    'amounts in another currency': after(4, (at) => `USD  ${60 + at}.50`),
    'a block of the largest items': `Largest\n${linesOf([2, 7, 12, 17].map((at) => rows[at]))}\n\nAll\n${linesOf(rows)}`,
  })) {
    test(`${what} do not refuse a right answer, or add to it`, async () => {
      assert.deepEqual((await run(literalAfter(rows), source)).output.rows, rows)
    })

    test(`${what} do not excuse an early stop, or many skipped rows`, async () => {
      for (const some of [rows.slice(0, 15), rows.filter((_, at) => at % 3)]) {
        await assert.rejects(
          run(
            reader(() => ({ rows: some })),
            source,
          ),
          { reason: 'doubtful' },
        )
      }
    })
  }
})

describe('an answer that loses nearly all records is refused', () => {
  const rows = rowsOf(30)
  const block = ({ item, amount }) =>
    `Date: 03/03/2025\nItem: ${item}\nAmount: ${amount.toFixed(2)}`
  for (const [what, source] of Object.entries({
    blocks: rows.map(block).join('\n\n'),
    'rows under one date': `03 Mar  ${rows.map(lineOf).join('\n        ')}`,
  })) {
    for (const kept of [0, 1]) {
      test(`${kept} of 30 ${what}`, async () => {
        const model = reader(() => ({ rows: rows.slice(0, kept) }))
        await assert.rejects(run(model, source), { reason: 'doubtful' })
      })
    }
  }
})
