import assert from 'node:assert/strict'
import { test } from 'node:test'
import { findDoubts, findEvidence } from 'trueshape/extract'
import { documentFromWords, readPdf } from 'trueshape/pdf'
import { printedPdf } from './score.mjs'
import { inHex, text, writePdf } from './written.mjs'

const read = (bytes) => readPdf(bytes, { images: false })
const written = (...parts) => read(writePdf([parts.join('')]))
const cellsOf = ({ pages }) => pages[0].split(/\n+/).map((line) => line.trim().split(/ {2,}/))
const doubtedIn = (document) =>
  findDoubts({}, document).flatMap(({ kind, spans }) =>
    spans.map(([start, end]) => `${kind} ${document.pages[0].slice(start, end)}`),
  )

/** Text that ends at `right`. It may have only digits, commas, points and spaces. */
const amount = (string, right, top) =>
  text(string, right - 5.56 * string.length + 2.78 * string.replace(/\d/g, '').length, top)
const line = (operators) => `BT /Latin 10 Tf 40 700 Td ${operators} ET\n`
const small = (string, rise = 4) => `/Latin 7 Tf ${rise} Ts (${string}) Tj /Latin 10 Tf 0 Ts`

test('a raised digit is a superscript, and evidence finds the number without it', async () => {
  const document = await read(printedPdf('raised-digits'))
  assert.deepEqual(cellsOf(document).slice(3).flat(), [
    'Fee 250³',
    'Levy ⁴75.00',
    'Coffee 19⁹⁹',
    'Cake 1,250.50',
  ])
  const isFound = (value) => findEvidence([value], document)[0].match !== 'none'
  assert.deepEqual([250, 2503, 75, 475, 1999].filter(isFound), [250, 75])
  assert.deepEqual(doubtedIn(document), [])
})

for (const [operators, shown] of [
  [`(250) Tj ${small('3')}`, '250³'],
  [`(19) Tj ${small('99')}`, '19⁹⁹'],
  [`(950.00) Tj ${small('1', 2)}`, '950.00¹'],
  [`(12.5) Tj ${small('1')}`, '12.5¹'],
  [`${small('4')} (75.00) Tj`, '⁴75.00'],
  [`(The fee that is payable for the whole year is 250) Tj ${small('3')} ( in all) Tj`, '250³'],
]) {
  const content = text('Fees', 40, 100) + line(operators)
  test(`${shown} is read as it is shown, though the library gives one word`, async () => {
    const document = await written(content)
    assert.ok(document.pages[0].split(/\s/).includes(shown), document.pages[0])
    assert.deepEqual(doubtedIn(document), [])
  })

  test(`${shown} is a doubt where the page's instructions cannot be unpacked`, async () => {
    const document = await read(writePdf([inHex(content)]))
    assert.ok(doubtedIn(document).includes(`unclear ${shown.normalize('NFKC')}`))
  })
}

test('small cents, kerned ones and tight print are no doubt', async () => {
  for (const page of [
    line(`(1,250) Tj ${small('.50', 0)}`),
    line('[(1) 74 (1) 74 (1) 74 (1)] TJ'),
    `-0.3 Tc ${text('20250017', 40, 100)}${text('Reference', 40, 120)}`,
  ]) {
    assert.deepEqual(doubtedIn(await written(page)), [])
  }
})

test('a number after a word with a tail is not raised in the boxes of OCR', () => {
  const words = [
    { text: 'Paying3', x: 40, y: 100, width: 40, height: 14 },
    { text: '12', x: 83, y: 100, width: 9, height: 9 },
  ]
  assert.deepEqual(documentFromWords([{ width: 600, height: 800, words }]).pages, ['Paying3 12'])
})

const TIGHT = [
  [text('Item', 40, 100), text('Qty', 92, 100), text('Price', 118, 100)],
  [text('Hinge', 40, 114), amount('12', 108, 114), amount('150,00', 141.5, 114)],
  [text('Shelf', 40, 128), amount('3', 108, 128), amount('1 800,00', 149.9, 128)],
].flat()

for (const [what, rule] of [
  ['stroked', '109.4 708 m 109.4 752 l S'],
  ['filled', '109.1 708 0.6 44 re f'],
]) {
  test(`a ${what} line parts two cells that are only a space apart`, async () => {
    const document = await written(...TIGHT, rule)
    assert.deepEqual(cellsOf(document).slice(1), [
      ['Hinge', '12', '150,00'],
      ['Shelf', '3', '1 800,00'],
    ])
    assert.deepEqual(doubtedIn(document), [])
  })
}

test('with no line between them, two amounts that read as one are a doubt', async () => {
  assert.deepEqual(doubtedIn(await written(...TIGHT)), ['unclear 12 150,00', 'unclear 3 1 800,00'])
})

test('the edge of a shaded box does not part a phrase', async () => {
  const document = await written('0.9 g 63.5 730 80 24 re f 0 g ', text('Total 150,00', 40, 100))
  assert.deepEqual(document.pages, ['Total 150,00'])
})

const LEDGER = [
  [text('03 Mar', 40, 100), text('Grocer', 100, 100), amount('42.10', 300, 100)],
  [text('04 Mar', 40, 114), text('Salary', 100, 114), amount('1,800.00', 300, 114)],
].flat()

test('a reference that runs into its amount is a doubt', async () => {
  const reference = text('Payment for the order with the ref 20258', 100, 128)
  const document = await written(
    ...LEDGER,
    text('05 Mar', 40, 128),
    reference,
    amount('23.45', 300, 128),
  )
  assert.deepEqual(doubtedIn(document), ['unclear 2025823.45'])
})

test('a total with a long label below a table is no doubt', async () => {
  const total = text('Total of all payments in March:', 122.5, 128) + amount('1,842.10', 300, 128)
  const document = await written(...LEDGER, total)
  assert.match(document.pages[0], /March: 1,842\.10$/)
  assert.deepEqual(doubtedIn(document), [])
})

test('brackets enclose their amount in a right-to-left table', async () => {
  assert.deepEqual(cellsOf(await read(printedPdf('hebrew-brackets')))[1], [
    'שכר דירה',
    '(45.00)',
    '700.50',
  ])
})

test('brackets that close a label or stand in pairs are left alone', async () => {
  for (const string of ['a) 12 (net', '(1)2(3)']) {
    assert.deepEqual((await written(text(string, 40, 100))).pages, [string])
  }
})

test('Arabic headings are whole, and a word that ends in a joined letter is in order', async () => {
  assert.deepEqual(cellsOf(await read(printedPdf('arabic-headings'))), [
    ['التاريخ', 'مدين', 'دائن'],
    ['2025/03/03', '(45.00)', '700.50'],
    ['راتب'],
  ])
})

test('spaced-out amounts are closed up, and Japanese has just the spaces that are printed', async () => {
  assert.deepEqual(cellsOf(await read(printedPdf('spaced-out'))).flat(), [
    'TOTAL 1,250.00 -17.50',
    '3月3日',
    '振込 ヤマダ 長月',
    '手数料 ｶｰﾄﾞ',
  ])
})

test('an amount that is drawn in slots of one width has no space, and a list keeps its own', async () => {
  const slots = [...'1100.00'].map((character, index) => text(character, 40 + 5.3 * index, 100))
  const document = await written(...slots, text('12, 15', 40, 114), text('1 2 3 4 5', 40, 128))
  assert.deepEqual(cellsOf(document).flat(), ['1100.00', '12, 15', '1 2 3 4 5'])
})

test('small print keeps the gaps between its words', async () => {
  const document = await written('BT /Latin 5 Tf 40 700 Td [(Qty) -280 (12) -280 (150.00)] TJ ET')
  assert.deepEqual(document.pages, ['Qty 12 150.00'])
})
