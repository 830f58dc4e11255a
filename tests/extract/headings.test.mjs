// Values that are printed, but under another heading or label than their field's.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { extract, findDoubts } from 'trueshape/extract'
import { z } from 'zod'
import { PAPERS, recordsOf } from './business-papers.mjs'
import { partOf, reader } from './scripted-reader.mjs'

const pathsOf = (doubts) =>
  doubts
    .filter(({ kind }) => kind !== 'skipped')
    .map(({ kind, path }) => `${kind} ${path.join('.')}`)
const doubtsOf = (answer, source) => pathsOf(findDoubts(answer, source))
const swapped = (record, a, b) => ({ ...record, [a]: record[b], [b]: record[a] })
const withRows = ({ answer }, change) => ({ ...answer, rows: answer.rows.map(change) })
const doubtedRows = (doubts) =>
  new Set(doubts.filter(({ kind }) => kind === 'apart').map(({ path }) => path[1])).size

test('right answers to business papers have no doubt about a value', () => {
  for (const [name, { answer, source }] of Object.entries(PAPERS)) {
    assert.deepEqual(doubtsOf(answer, source), [], name)
  }
})

test('two swapped columns give each row a doubt', () => {
  for (const [name, a, b] of [
    ['invoice', 'quantity', 'unitPrice'],
    ['posted', 'debit', 'credit'],
    ['german', 'netto', 'brutto'],
    ['french', 'debit', 'credit'],
    ['japanese', '単価', '金額'],
    ['payslip', 'net', 'gross'],
  ]) {
    const paper = PAPERS[name]
    const doubts = findDoubts(
      withRows(paper, (row) => swapped(row, a, b)),
      paper.source,
    )
    assert.equal(doubtedRows(doubts), paper.answer.rows.length, name)
  }
})

test('swapped columns are found where the blank one is given as 0', () => {
  const { posted } = PAPERS
  const answer = withRows(posted, (row) => ({
    ...row,
    debit: row.credit ?? 0,
    credit: row.debit ?? 0,
  }))
  assert.equal(doubtedRows(findDoubts(answer, posted.source)), 4)
})

const GOODS = [
  ['Anvil', 40, 47.6],
  ['Bucket', 12.5, 14.88],
  ['Chisel', 6.2, 7.38],
  ['Drill', 81, 96.39],
]
const cellsOf = ([item, net, gross]) => [item, net.toFixed(2), gross.toFixed(2)]
const aligned = (width) => (cells) =>
  cells.map((it, at) => (at ? it.padStart(width) : it.padEnd(9))).join('')
const tableOf = (line, header = [['Item', 'Net', 'Gross']], goods = GOODS) =>
  [...header, ...goods.map(cellsOf)].map(line).join('\n')

test('a wrong column is found in each layout, and the doubt names both headings', () => {
  for (const source of [
    tableOf(aligned(10)),
    tableOf((cells) => cells.join('  ')),
    tableOf((cells) => cells.join('\t')),
    tableOf((cells) => cells.map((it) => `"${it}"`).join(',')).replaceAll('\n', '\r\n'),
    tableOf(
      (cells) => `| ${cells.join(' | ')} |`,
      [
        ['Item', '**Net**', '**Gross**'],
        ['---', '---', '---'],
      ],
    ),
    [
      tableOf(aligned(10), undefined, GOODS.slice(0, 2)),
      tableOf(aligned(16), undefined, GOODS.slice(2)),
    ],
  ]) {
    const doubts = findDoubts(
      recordsOf('item _ net', GOODS).map(({ item, net }) => ({ item, net })),
      source,
    )
    assert.deepEqual(
      pathsOf(doubts),
      GOODS.map((_, at) => `apart ${at}.net`),
      String(source),
    )
    assert.equal(
      doubts[0].message,
      '`net` is taken from the column "Gross", though the table has a column "Net".',
    )
    assert.deepEqual(doubtsOf(recordsOf('item net gross', GOODS), source), [])
  }
})

test('keys and headings are compared by their words', () => {
  for (const [keys, ...header] of [
    ['item gross_amount NET_AMOUNT', ['Item', 'Net', 'Gross']],
    ['item gross net', ['Item', 'Net (EUR)', 'Gross (EUR)']],
    ['item grossPrice netPrice', ['', 'Net', 'Gross'], ['Item', 'price', 'price']],
    ['item grossPrice netPrice', ['Item', 'Net', 'Gross'], ['', 'price', 'price']],
  ]) {
    assert.equal(doubtsOf(recordsOf(keys, GOODS), tableOf(aligned(14), header)).length, 8, keys)
  }
})

test("a field that repeats another's column has a doubt, but not where both columns agree", () => {
  const { invoice, paid } = PAPERS
  const twins = withRows(invoice, (row) => ({ ...row, unitPrice: row.amount }))
  assert.deepEqual(
    doubtsOf(twins, invoice.source),
    [0, 1, 2].map((at) => `apart rows.${at}.unitPrice`),
  )
  const prices = withRows(paid, ({ item, lineTotal }) => ({ item, price: lineTotal }))
  assert.deepEqual(doubtsOf(prices, paid.source), ['apart rows.1.price'])
})

test('a value under another label has a doubt that names both', () => {
  const { invoice, posted, german, labelsAbove } = PAPERS
  for (const [answer, source, ...keys] of [
    [{ total: 100 }, 'Subtotal 100.00\nTotal 119.00', 'total'],
    [{ total: 100 }, 'Sub-total: 100.00\nTotal: 119.00', 'total'],
    [{ total: 100 }, 'Net  100.00\nVAT  19.00\nTotal  119.00', 'total'],
    [{ ...invoice.answer, total: 100 }, invoice.source, 'total'],
    [swapped(invoice.answer, 'subtotal', 'total'), invoice.source, 'subtotal', 'total'],
    [{ ...invoice.answer, subtotal: 119 }, invoice.source, 'subtotal'],
    [{ dueDate: '2025-03-03' }, invoice.source, 'dueDate'],
    [
      { due_date: '2025-03-03' },
      'Invoice date: March 3, 2025\nDue date: April 2, 2025',
      'due_date',
    ],
    [{ invoiceNumber: 'PO-7730' }, invoice.source, 'invoiceNumber'],
    [{ closingBalance: 500 }, posted.source, 'closingBalance'],
    [{ total: 100 }, 'Net  100.00\nVAT (19%)  19.00\nTotal (EUR)  119.00', 'total'],
    [{ total: 100 }, 'Subtotal 100.00\nShipping 900.00\nTotal 1,000.00', 'total'],
    [
      { closingBalance: 500 },
      'Opening balance on 1 March  500.00\nClosing balance as at 31/03/2025  720.00',
      'closingBalance',
    ],
    [{ summe: 37.5 }, german.source, 'summe'],
    [
      swapped(labelsAbove.answer, 'invoiceDate', 'dueDate'),
      labelsAbove.source,
      'invoiceDate',
      'dueDate',
    ],
  ]) {
    assert.deepEqual(
      doubtsOf(answer, source),
      keys.map((key) => `apart ${key}`),
      JSON.stringify(answer),
    )
  }
  const [{ message }] = findDoubts({ total: 100 }, 'Subtotal 100.00\nTotal 119.00')
  assert.equal(
    message,
    '`total` is taken from "Subtotal", though "Total" is printed beside 119.00.',
  )
})

test('a balance or a total with only its sign wrong has a doubt', () => {
  const { source, answer } = PAPERS.overdrawn
  for (const printed of ['-120.00', '(120.00)', '120.00 DR', '120.00 OD', '-£120.00', '120.00-']) {
    const text = source.replace('-120.00', printed)
    const doubts = findDoubts({ ...answer, closingBalance: 120 }, text)
    assert.deepEqual(pathsOf(doubts), ['sign closingBalance'], printed)
    assert.ok(doubts[0].message.includes(`"Closing balance ${printed}"`))
    assert.deepEqual(doubtsOf(answer, text), [], printed)
  }
  const owing = source.replace('100.00', '-100.00').replace('-120.00', '-320.00')
  assert.deepEqual(doubtsOf({ ...answer, closingBalance: -320 }, owing), ['sign openingBalance'])
  const { posted } = PAPERS
  assert.deepEqual(doubtsOf({ ...posted.answer, closingBalance: -1323.4 }, posted.source), [
    'sign closingBalance',
  ])
  const rows = recordsOf('item amount', [
    ['Lamp', -100],
    ['Shade', -20],
  ])
  assert.deepEqual(
    doubtsOf({ rows, total: 120 }, 'Lamp  -100.00\nShade  -20.00\n\nTotal  -120.00'),
    ['sign total'],
  )
})

test('a closing balance is held against the last running balance', () => {
  const source =
    'Rent  300.00  -200.00\nWages  125.00  -75.00\nPower  45.00  -120.00\n\nClosing balance  -120.00'
  const rows = recordsOf('payee amount balance', [
    ['Rent', 300, -200],
    ['Wages', 125, -75],
    ['Power', 45, -120],
  ])
  assert.ok(doubtsOf({ rows, closing: 120 }, source).includes('sign closing'))
  assert.ok(!doubtsOf({ rows, closing: -120 }, source).includes('sign closing'))
})

test('a text that is only the start of its cell has a doubt, unless the field is tidied', () => {
  const payees =
    'Corner Shop,City Water,Rent Hill Lets,Green Energy,Book Nook,Town Garage,Blue Cafe,Fast Fibre,Park Dental,Oak Gym'.split(
      ',',
    )
  const doubtsFor = (printed, tidy) =>
    doubtsOf(
      printed.map((payee, at) => ({ payee: tidy(payee), amount: 10.25 + at * 3 })),
      ['Payee,Amount', ...printed.map((payee, at) => `${payee},${10.25 + at * 3}`)].join('\n'),
    )
  assert.deepEqual(
    doubtsFor(payees, (it) => it.replace(' Hill Lets', '')),
    ['apart 2.payee'],
  )
  assert.deepEqual(
    doubtsFor(payees, (it) => it.split(' ')[0]),
    [],
  )
  assert.deepEqual(
    doubtsFor([...payees, 'TESCO STORES 2041'], (it) => it.replace(/TESCO.*/, 'Tesco')),
    [],
  )
})

const Goods = z.array(z.object({ item: z.string(), net: z.number(), gross: z.number() }))
const isTold = ({ messages }) => JSON.stringify(messages).includes('is taken from')

test('a model that is told of swapped columns can correct them, in one part or many', async () => {
  const goods = Array.from({ length: 60 }, (_, at) => [`Item${at}`, 100.5 + at, 300.25 + at])
  const source = tableOf(aligned(10), undefined, goods)
  for (const partSize of [8000, 600]) {
    const model = reader((request) => {
      const own = goods.filter(([item]) => partOf(request).includes(`${item} `))
      return recordsOf(isTold(request) ? 'item net gross' : 'item gross net', own)
    })
    const { output, doubts, parts } = await extract({
      model,
      source,
      outputSchema: Goods,
      partSize,
    })
    assert.deepEqual([output, doubts], [recordsOf('item net gross', goods), []])
    assert.equal(model.calls.length, parts.length * 2)
  }
})

test('columns that stay swapped are refused', async () => {
  const model = reader(() => recordsOf('item gross net', GOODS))
  const run = extract({ model, source: tableOf(aligned(10)), outputSchema: Goods })
  await assert.rejects(run, { reason: 'doubtful', message: /in 4 of 4 records/ })
})

test('a column that the schema may mean is neither asked about nor refused', async () => {
  const source = tableOf(aligned(10), [['Item', 'Amount', 'Total']])
  const rows = GOODS.map(([item, , amount]) => ({ item, amount }))
  for (const [amount, count] of [
    [z.number(), 4],
    [z.number().describe('The total, with tax'), 0],
  ]) {
    const model = reader(() => rows)
    const outputSchema = z.array(z.object({ item: z.string(), amount }))
    const { output, doubts } = await extract({ model, source, outputSchema })
    assert.deepEqual([output, doubts.length, model.calls.length], [rows, count, 1])
  }
})

test('a model that is told of swapped labels can correct them, or the doubts remain', async () => {
  const outputSchema = z.object({ subtotal: z.number(), total: z.number() })
  const [right, wrong] = [
    { subtotal: 100, total: 119 },
    { subtotal: 119, total: 100 },
  ]
  for (const [second, count] of [
    [right, 0],
    [wrong, 2],
  ]) {
    const model = reader((request) => (isTold(request) ? second : wrong))
    const source = 'Subtotal 100.00\nTotal 119.00'
    const { output, doubts } = await extract({ model, source, outputSchema })
    assert.deepEqual([output, doubts.length], [second, count])
  }
})
