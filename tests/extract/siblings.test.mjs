// A record or a field that stands elsewhere than its siblings do.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { extract, findDoubts } from 'trueshape/extract'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'

const doubtsOf = (answer, source) =>
  findDoubts(answer, source)
    .filter(({ kind }) => kind !== 'skipped')
    .map(({ kind, path }) => `${kind} ${path.join('.')}`)
const ROWS = [
  ['Basic', 3000],
  ['Housing', 600],
  ['Bonus', 75],
  ['Income tax', 480],
  ['Pension', 150],
  ['Union', 12],
]
const pick = (...all) => all.map((at) => ({ name: ROWS[at][0], amount: ROWS[at][1] }))
const lines = (...all) =>
  pick(...all)
    .map(({ name, amount }) => name.padEnd(12) + amount.toFixed(2).padStart(9))
    .join('\n')
const stacked = (first, second) => `${first}\n${lines(0, 1, 2)}\n${second}\n${lines(3, 4, 5)}`
const HEADER = 'Description    Amount'
const RIGHT = { earnings: pick(0, 1, 2), deductions: pick(3, 4, 5) }
const WRONG = { earnings: pick(0, 1, 2, 4), deductions: pick(3, 5) }

test("a record in another list's section has a doubt", () => {
  for (const source of [
    stacked('Earnings', 'Deductions'),
    stacked('Earnings       Amount', '\nDeductions     Amount'),
    stacked(`## Earnings\n\n${HEADER}`, `Total         3675.00\n\n## Deductions\n\n${HEADER}`),
    stacked('Paid', '\nWithheld'),
    stacked(`Paid\n${HEADER}`, `\nWithheld\n${HEADER}`),
    ['Earnings,Amount,Deductions,Amount', ...[0, 1, 2].map((at) => [ROWS[at], ROWS[at + 3]])].join(
      '\n',
    ),
  ]) {
    assert.deepEqual(doubtsOf(RIGHT, source), [], source)
    assert.deepEqual(doubtsOf(WRONG, source), ['apart earnings.3'], source)
    const other = { earnings: pick(0, 2), deductions: pick(1, 3, 4, 5) }
    assert.deepEqual(doubtsOf(other, source), ['apart deductions.0'], source)
  }
})

test('lists that sort the rows of one table by meaning have no doubt', () => {
  const answer = { items: WRONG.deductions, extras: WRONG.earnings }
  for (const source of [
    `Items\n${lines(0, 1, 2, 3, 4, 5)}`,
    stacked('Corner Shop', '  with a note'),
    stacked(HEADER, `\n${HEADER}`),
    stacked(`Northern Bank\n${HEADER}`, `\nPage 2\n\n${HEADER}`),
    stacked('March', '\nApril').replace(/(?<=\n(?:Basic|Housing|Bonus|Pension).*)$/gm, ' CR'),
  ]) {
    assert.deepEqual(
      doubtsOf(answer, source).filter((it) => it.startsWith('apart')),
      [],
      source,
    )
  }
})

test('a row may be in both lists', () => {
  const answer = { ...RIGHT, earnings: WRONG.earnings }
  assert.ok(!doubtsOf(answer, stacked('Earnings', 'Deductions')).includes('apart earnings.3'))
})

const PAY = [
  ['', 'Current', 'YTD'],
  ['Gross pay', '3,390.00', '10,010.00'],
  ['Tax', '610.00', '1,790.00'],
  ['Net pay', '2,780.00', '8,220.00'],
]
const aligned = (rows) =>
  rows
    .map((cells) => cells.map((it, at) => (at ? it.padStart(12) : it.padEnd(10))).join(''))
    .join('\n')
const CURRENT = { grossPay: 3390, tax: 610 }

test('a field from another column than its siblings has a doubt, unless its key asks for that', () => {
  for (const source of [
    aligned(PAY),
    aligned(PAY.slice(1)),
    aligned(PAY).replace('Current', '   2025').replace(' YTD', '2024'),
    PAY.toSpliced(1, 0, ['---', '---', '---'])
      .map((cells) => `| ${cells.join(' | ')} |`)
      .join('\n'),
    ...['\t', ' | ', '  '].map((gap) => PAY.map((cells) => cells.join(gap)).join('\n')),
  ]) {
    assert.deepEqual(doubtsOf({ ...CURRENT, netPay: 8220 }, source), ['apart netPay'], source)
    for (const right of [
      { ...CURRENT, netPay: 2780 },
      { ...CURRENT, netPayYtd: 8220 },
      { ...CURRENT, cumulativeNet: 8220 },
      { ...CURRENT, netPay: 2780, netPayYtd: 8220 },
      { ...CURRENT, year: { netPay: 8220 } },
      { grossPayYtd: 10010, taxYtd: 1790, netPay: 2780 },
      { annualGross: 10010, annualTax: 1790, netPay: 2780 },
    ]) {
      assert.deepEqual(doubtsOf(right, source), [], JSON.stringify(right))
    }
  }
})

test('a total may have the tax that its parts lack', () => {
  const source = aligned([
    ['', 'Excl. VAT', 'Incl. VAT'],
    ['Subtotal', '100.00', '119.00'],
    ['Shipping', '10.00', '11.90'],
    ['Total', '110.00', '130.90'],
  ])
  assert.deepEqual(doubtsOf({ subtotal: 100, shipping: 10, total: 130.9 }, source), [])
})

test('these doubts change and refuse nothing, and the model is not asked again', async () => {
  const answer = {
    earnings: pick(0, 1, 2, 3, 4, 5),
    deductions: [{ name: 'Parking', amount: 33 }],
    ...CURRENT,
    netPay: 8220,
  }
  const source = `${stacked('Earnings', '\nDeductions')}\nParking         33.00\n\n${aligned(PAY)}`
  const list = z.array(z.object({ name: z.string(), amount: z.number() }))
  const [grossPay, tax, netPay] = [z.number(), z.number(), z.number()]
  const outputSchema = z.object({ earnings: list, deductions: list, grossPay, tax, netPay })
  const model = mockProvider([{ text: JSON.stringify(answer) }])
  const { output, doubts } = await extract({ model, source, outputSchema })
  const paths = doubts.filter(({ kind }) => kind === 'apart').map(({ path }) => path.join('.'))
  assert.deepEqual(paths, ['earnings.3', 'earnings.4', 'earnings.5', 'netPay'])
  assert.deepEqual([output, model.calls.length], [answer, 1])
})

test('a count may stand in another column than sums of money', () => {
  const source = 'Pay\tHours\tAmount\nBasic\t160\t3,000.00\nBonus\t1\t75.00\nOvertime\t8\t240.00'
  assert.deepEqual(doubtsOf({ basic: 3000, bonus: 75, overtime: 8 }, source), [])
})

/** Distinct words without digits, which would be values of their own. */
const WORDS = Array.from({ length: 300 }, (_, at) =>
  `item${at}`.replace(/\d/g, (digit) => 'abcdefghij'[digit]),
)
const byWord = (valueAt) => Object.fromEntries(WORDS.map((word, at) => [word, valueAt(at)]))

test('a record in the wrong list is found among hundreds of lists, as are two swapped lists', () => {
  const right = byWord((at) =>
    ['Bolt', 'Nut', 'Washer'].map((name, row) => ({ name, amount: 1000.5 + at * 3 + row })),
  )
  const source = Object.entries(right)
    .map(([word, rows]) => [word, ...rows.map((it) => `${it.name}   ${it.amount}0`)].join('\n'))
    .join('\n\n')
  const [a, b] = WORDS.slice(-2)
  assert.deepEqual(doubtsOf(right, source), [])
  const moved = { ...right, [a]: [...right[a], right[b][2]], [b]: right[b].slice(0, 2) }
  assert.deepEqual(doubtsOf(moved, source), [`apart ${a}.3`])
  const swapped = doubtsOf({ ...right, [a]: right[b], [b]: right[a] }, source)
  assert.deepEqual(swapped, [`apart ${a}`, `apart ${b}`])
})

test('a field from another column is found among hundreds of fields', () => {
  const right = byWord((at) => 1000.5 + at)
  const rows = WORDS.map((word, at) => [word, `${1000 + at}.50`, `${5000 + at}.50`])
  const source = aligned([PAY[0], ...rows])
  assert.deepEqual(doubtsOf(right, source), [])
  assert.deepEqual(doubtsOf({ ...right, [WORDS[7]]: 5007.5 }, source), [`apart ${WORDS[7]}`])
})

test('swapped labels are found after hundreds of other fields', () => {
  const others = byWord((at) => `The ${WORDS[at]}x`)
  const source = Object.entries({ ...others, Buyer: 'Acme Ltd', Seller: 'Borealis AG' })
    .map(([label, value]) => `${label}: ${value}`)
    .join('\n')
  assert.deepEqual(doubtsOf({ ...others, buyer: 'Acme Ltd', seller: 'Borealis AG' }, source), [])
  assert.deepEqual(doubtsOf({ ...others, buyer: 'Borealis AG', seller: 'Acme Ltd' }, source), [
    'apart buyer',
    'apart seller',
  ])
  const nested = { ...others, buyer: { name: 'Borealis AG' }, seller: { name: 'Acme Ltd' } }
  assert.deepEqual(doubtsOf(nested, source), ['apart buyer.name', 'apart seller.name'])
})
