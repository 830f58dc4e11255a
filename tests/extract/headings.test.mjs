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
  for (const printed of [
    '-120.00',
    '(120.00)',
    '120.00 DR',
    '120.00 OD',
    '-£120.00',
    '120.00-',
    '120.00 CR',
    '- 120.00',
    '-EUR 120.00',
  ]) {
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

const askedTwice = async (source, first, second, outputSchema) => {
  const model = reader((request) => (isTold(request) ? second : first))
  const numbers = z.object(Object.fromEntries(Object.keys(first).map((key) => [key, z.number()])))
  const result = await extract({
    model,
    source,
    outputSchema: outputSchema ?? numbers,
    onDoubt: 'return',
  })
  return { ...result, calls: model.calls.length }
}

test("a field that takes another's label, but neither swaps nor repeats, is left alone", async () => {
  const source = 'Subtotal 100.00\nDiscount 10.00\nTotal 90.00\nVAT 18.00\nTo pay 108.00'
  const first = { subtotal: 90, vat: 18, total: 108 }
  const { output, doubts, calls } = await askedTwice(source, first, {
    subtotal: 100,
    vat: 18,
    total: 90,
  })
  assert.deepEqual([output, doubts, calls], [first, [], 1])
})

const TAXED = 'Subtotal 100.00\nTax 19.00\nTotal 119.00\nCash 120.00'

test("a field that repeats another's label is asked for again", async () => {
  const right = { subtotal: 100, tax: 19, total: 119 }
  for (const tax of [119, 100]) {
    assert.deepEqual(doubtsOf({ ...right, tax }, TAXED), ['apart tax'])
    const { output, doubts } = await askedTwice(TAXED, { ...right, tax }, right)
    assert.deepEqual([output, doubts], [right, []])
  }
  const due = { total: 119, amountDue: 119 }
  assert.deepEqual(doubtsOf(due, 'Total 119.00\nAmount due 19.00'), ['apart amountDue'])
  assert.deepEqual(doubtsOf(due, 'Total 100.00\nVAT 19.00\nAmount due 119.00'), [])
  assert.deepEqual(
    doubtsOf({ discount: 10, shipping: 10 }, 'Discount 10% 25.00\nShipping 10.00'),
    [],
  )
})

test('a second answer that changes a value without proof is disputed, and none of it is taken', async () => {
  const first = { subtotal: 100, tax: 119, total: 119 }
  const { output, doubts } = await askedTwice(TAXED, first, { subtotal: 100, tax: 19, total: 120 })
  assert.deepEqual([output, pathsOf(doubts)], [first, ['apart tax', 'disputed total']])
  assert.equal(doubts[1].value, 120)
})

test('a second answer that mends the columns is not taken if it changes another value', async () => {
  const goods = GOODS.map((cells, at) => [...cells, 11 + at])
  const source = ['Item,Net,Gross,Stock', ...goods].join('\n')
  const schema = z.array(Goods.element.extend({ stock: z.number().nullable() }))
  for (const stock of [77, null]) {
    const [first, second] = ['gross net', 'net gross'].map((it) =>
      recordsOf(`item ${it} stock`, goods),
    )
    second[1].stock = stock
    const { output, doubts } = await askedTwice(source, first, second, schema)
    const disputes = doubts.filter(({ kind }) => kind === 'disputed')
    assert.deepEqual(
      [output, pathsOf(disputes), disputes[0].value],
      [first, ['disputed 1.stock'], stock],
    )
  }
})

test("two values that each follow the other's label have doubts, and are asked for again", async () => {
  for (const [source, right] of [
    [
      'Invoice number: A-1042\nOrder number: PO-7781',
      { invoiceNumber: 'A-1042', orderNumber: 'PO-7781' },
    ],
    ['Invoice No: A-1042   Order No: PO-7781', { invoiceNumber: 'A-1042', orderNumber: 'PO-7781' }],
    ['Seller: Mara Olsen\nBuyer: Jon Berg', { seller: 'Mara Olsen', buyer: 'Jon Berg' }],
    ['Bill to\nMara Olsen\n\nShip to\nJon Berg', { billTo: 'Mara Olsen', shipTo: 'Jon Berg' }],
    ['小計 1,660円\n消費税 166円\n合計 1,826円', { 小計: 1660, 合計: 1826 }],
    ['Tax rate: 8%\nTax: EUR 16.00', { taxRate: 8, tax: 16 }],
    [
      'Gross pay  3,390.00  10,010.00\nNet pay  2,780.00  8,220.00',
      { grossPay: 3390, netPay: 2780 },
    ],
  ]) {
    const keys = Object.keys(right)
    const wrong = swapped(right, ...keys)
    assert.deepEqual(doubtsOf(right, source), [], source)
    assert.deepEqual(
      doubtsOf(wrong, source),
      keys.map((key) => `apart ${key}`),
      source,
    )
    const schema = z.object(Object.fromEntries(keys.map((key) => [key, z[typeof right[key]]()])))
    const { output, doubts } = await askedTwice(source, wrong, right, schema)
    assert.deepEqual([output, doubts], [right, []], source)
  }
  const parties = { seller: { name: 'Jon Berg' }, buyer: { name: 'Mara Olsen' } }
  assert.equal(doubtsOf(parties, 'Seller: Mara Olsen\nBuyer: Jon Berg').length, 2)
  assert.deepEqual(
    doubtsOf({ netAmount: 100, total: 118 }, 'Total 100.00\nGST 18.00\nAmount payable 118.00'),
    [],
  )
})

test('a currency after an amount does not hide its label, and another unit may be converted', () => {
  assert.deepEqual(doubtsOf({ duration: 90 }, 'Duration 1.5 hrs'), [])
  assert.deepEqual(doubtsOf({ 合計: 1660 }, '小計 1,660円\n消費税 166円\n合計 1,826円'), [
    'apart 合計',
  ])
})

test("two lists that are each under the other's heading have doubts", () => {
  const right = {
    earnings: recordsOf('name amount', [
      ['Basic', 3000],
      ['Housing', 600],
    ]),
    deductions: recordsOf('name amount', [
      ['Income tax', 480],
      ['Pension', 150],
    ]),
  }
  for (const source of [
    'Earnings\nBasic  3,000.00\nHousing  600.00\n\nDeductions\nIncome tax  480.00\nPension  150.00',
    'Earnings,Amount,Deductions,Amount\nBasic,3000.00,Income tax,480.00\nHousing,600.00,Pension,150.00',
  ]) {
    assert.deepEqual(doubtsOf(right, source), [])
    assert.deepEqual(doubtsOf(swapped(right, 'earnings', 'deductions'), source), [
      'apart earnings',
      'apart deductions',
    ])
  }
})

test('a negative total below a positive subtotal has a doubt, unless a sign is printed', () => {
  const answer = { subtotal: 100, total: -120 }
  assert.deepEqual(doubtsOf(answer, 'Subtotal 100.00\nTotal 120.00'), ['sign total'])
  assert.deepEqual(doubtsOf({ ...answer, subtotal: -100 }, 'Subtotal 100.00\nTotal 120.00'), [])
  for (const total of ['-120.00', '(120.00)', '120.00 CR', '120.00-']) {
    assert.deepEqual(doubtsOf(answer, `Subtotal 100.00\nRefund 220.00\nTotal ${total}`), [], total)
  }
})

test('"CR" and a dash are no minus where the balances rise', () => {
  const rows = recordsOf('payee amount', [
    ['Wages', -300],
    ['Rent', 180],
  ])
  for (const mark of ['$1 CR', '- $1']) {
    const source = 'Opening balance 100.00\nWages  300.00 CR\nRent  180.00\nClosing balance 220.00'
    const marked = source.replace(/(?<=balance )(.*)/g, mark)
    assert.deepEqual(doubtsOf({ openingBalance: 100, closingBalance: 220, rows }, marked), [], mark)
  }
})

test('swapped columns are found in an export of hundreds of columns', () => {
  const keys = Array.from({ length: 300 }, (_, at) =>
    `column${at}`.replace(/\d/g, (digit) => 'abcdefghij'[digit]),
  )
  const rows = [1, 2, 3].map((row) =>
    Object.fromEntries(keys.map((key, at) => [key, row * 1000 + at + 0.25])),
  )
  const [a, b] = keys.slice(-2)
  const few = rows.map((row) => Object.fromEntries(Object.entries(row).slice(-3)))
  for (const border of [',', '\t', '   ']) {
    const source = [keys, ...rows.map(Object.values)].map((cells) => cells.join(border)).join('\n')
    for (const right of [rows, few]) {
      assert.deepEqual(doubtsOf({ rows: right }, source), [])
      const wrong = right.map((row) => swapped(row, a, b))
      assert.equal(doubtedRows(findDoubts({ rows: wrong }, source)), 3)
    }
  }
})
