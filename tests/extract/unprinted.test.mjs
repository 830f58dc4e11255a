// Values that are printed nowhere: a whole column of them, and one outside any list.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { compare } from 'trueshape/evaluate'
import { findDoubts } from 'trueshape/extract'

const ROWS = [
  ['2025-03-03', 'Anvil', 2, 42.1],
  ['2025-03-06', 'Bucket', 7, 61.35],
  ['2025-03-09', 'Chisel', 4, 18.49],
  ['2025-03-12', 'Drill', 3, 95.75],
  ['2025-03-15', 'Easel', 5, 34.99],
].map(([date, item, count, price]) => ({ date, item, count, price }))
const tableOf = (last) =>
  ROWS.map((row) => `${row.date}  ${row.item}  ${row.count}  ${last(row)}`).join('\n')
const TABLE = tableOf(({ price }) => price.toFixed(2))

const doubtsOf = (answer, source) =>
  findDoubts(answer, source).map(({ kind, path }) => `${kind} ${path.join('.')}`)
const changed = (change) => ROWS.map((row, at) => ({ ...row, ...change(row, at) }))
const cents = (amount) => Math.round(amount * 100) / 100

test('a column of amounts that are all miscopied has one doubt', () => {
  for (const wrong of [(price) => cents(price + 7.77), Math.round]) {
    const rows = changed(({ price }) => ({ price: wrong(price) }))
    assert.deepEqual(doubtsOf(rows, TABLE), ['apart 0.price'])
  }
})

test("a column that copies another, in place of its line's own amount, has one doubt", () => {
  const source = tableOf(({ price }) => `${price.toFixed(2)}  ${(price + 500).toFixed(2)}`)
  const rows = changed(({ price }) => ({ price: cents(price + 500), list: cents(price + 500) }))
  assert.equal(doubtsOf(rows, source).length, 1)
})

test('a column that is worked out from its lines, or is no amount, has no doubt', () => {
  for (const derived of [
    ({ price }) => Math.round(price * 100),
    ({ price }) => cents(price * 1.0843),
    ({ price, count }) => cents(price * count),
    (_, at) => cents(ROWS.slice(0, at + 1).reduce((sum, { price }) => sum + price, 20)),
    (_, at) => 101 + at,
    (_, at) => 0.9 - at / 100,
  ]) {
    const rows = changed((row, at) => ({ price: derived(row, at) }))
    assert.deepEqual(doubtsOf(rows, TABLE), [], String(derived))
  }
})

test('dates that are all in another year than is printed have doubts, unless they are a further field', () => {
  const earlier = ({ date }) => date.replace('2025', '2024')
  const [wrong, further] = ['date', 'made'].map((key) =>
    changed((row) => ({ [key]: earlier(row) })),
  )
  assert.deepEqual(
    doubtsOf(wrong, TABLE),
    ROWS.map((_, at) => `apart ${at}.date`),
  )
  assert.deepEqual(doubtsOf(further, TABLE), [])
})

test('a column in another unit than is printed has doubts', () => {
  const rows = changed(({ count }) => ({ price: `${count}00 MB` }))
  const source = tableOf(({ count }) => `${count}00 Mb`)
  assert.deepEqual(
    doubtsOf(rows, source),
    ROWS.map((_, at) => `apart ${at}.price`),
  )
})

test("a number that is printed nowhere has a doubt if its field's name is printed beside another", () => {
  for (const source of [
    'Total 1,250.00',
    '| **TOTAL** | $1,250.00 |',
    'Total due: EUR 1 250,00\r\n',
  ]) {
    assert.deepEqual(doubtsOf({ total: 1520 }, source), ['apart total'], source)
    assert.deepEqual(doubtsOf({ total: 1250 }, source), [], source)
  }
})

test('two numbers that are each printed beside the name of the other have doubts', () => {
  const source = 'Opening balance   500.00\nClosing balance 1,224.31'
  assert.deepEqual(doubtsOf({ opening: 1224.31, closing_balance: 500 }, source), [
    'apart opening',
    'apart closing_balance',
  ])
})

test('a number that differs from its label for a good reason has no doubt', () => {
  for (const [answer, source] of [
    [{ total: 125000 }, 'Total 1,250.00'],
    [{ discount: -5 }, 'Discount 5.00'],
    [{ total: 119 }, 'Total 100.00\nAmount due 119.00'],
    [{ total: 35.5 }, 'Total 20.25\nTotal 15.25'],
    [{ total: 119 }, 'Subtotal 100.00'],
    [{ tax: 19 }, 'Tax 7%'],
    [{ total: 40 }, 'We met a total of 5 people'],
  ]) {
    assert.deepEqual(doubtsOf(answer, source), [], source)
  }
})

test('whole values that are different units differ, and ways to type one unit do not', () => {
  const isSame = (pair) => compare(...pair.split('|').map((v) => ({ v }))).precision === 1
  assert.deepEqual(['Mb|MB', 'mW|MW', '5 mg|5 Mg'].filter(isSame), [])
  const same = ['5 ML|5 mL', '500 ML|500 ml', '500 MG|500 mg', 'Ms|MS', 'Pa|PA', 'Kg|kg', 'Mb|Mb']
  assert.deepEqual(same.filter(isSame), same)
})
