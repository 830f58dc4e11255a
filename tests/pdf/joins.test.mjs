import assert from 'node:assert/strict'
import { test } from 'node:test'
import { findDoubts } from 'trueshape/extract'
import { readPdf } from 'trueshape/pdf'
import { printedPdf } from './score.mjs'
import { text, writePdf } from './written.mjs'

async function read(page, options) {
  const document = await readPdf(writePdf([page], options), { images: false })
  const [own] = document.pages
  const doubted = findDoubts({}, document).flatMap(({ kind, spans }) =>
    spans.map(([start, end]) => `${kind} ${own.slice(start, end)}`),
  )
  return { text: own.replace(/ +/g, ' '), doubted }
}

const line = (operators, top = 140) => `BT /Latin 10 Tf 40 ${840 - top} Td ${operators} ET\n`
const small = (string, rise = 2, size = 7) =>
  `/Latin ${size} Tf ${rise} Ts (${string}) Tj /Latin 10 Tf 0 Ts`
const OPENING = 'The fee that is payable for the whole year is'
const sentence = (operators, top) => line(`(${OPENING} ) Tj ${operators} ( in all) Tj`, top)

for (const [operators, shown] of [
  [`(250) Tj ${small('3')}`, '250³'],
  [`(250) Tj ${small('3', 4)}`, '250³'],
  [`(19) Tj ${small('99')}`, '19⁹⁹'],
  [`(12.5) Tj ${small('1', 1)} (,) Tj`, '12.5¹,'],
  [`(950.00) Tj ${small('1,2')}`, '950.00¹,²'],
  [`(250.) Tj ${small('3')}`, '250.³'],
  [`${small('4')} (75.00) Tj`, '⁴75.00'],
  [`(1,250) Tj ${small('.50')}`, '1,250.50'],
]) {
  test(`${shown} in a long line is read as it is shown, from ${operators}`, async () => {
    assert.deepEqual(await read(sentence(operators)), {
      text: `${OPENING} ${shown} in all`,
      doubted: [],
    })
  })
}

test('a raised digit is told from a plain one in an equal number', async () => {
  const page = line(`(Not 2503 but 250) Tj ${small('3')} ( or 12503) Tj`)
  assert.deepEqual(await read(page), { text: 'Not 2503 but 250³ or 12503', doubted: [] })
})

test('a raised digit is found after a ligature', async () => {
  const page = `BT /Mapped 10 Tf 40 700 Td (The #rst o#ce fee is 250) Tj ${small('3')} ( in all) Tj ET`
  assert.deepEqual(await read(page, { meanings: { '#': 'fi' } }), {
    text: 'The first ofice fee is 250³ in all',
    doubted: [],
  })
})

test('a raised digit is found in a form that the page draws', async () => {
  const form = sentence(`(250) Tj ${small('3')}`)
  const page = `${text('Ref 2503', 40, 126)} /Form Do ${text('Code 2503', 40, 154)}`
  assert.deepEqual(await read(page, { form }), {
    text: `Ref 2503\n${OPENING} 250³ in all\nCode 2503`,
    doubted: [],
  })
})

// Both are from Python's `base64.a85encode`.
for (const [filter, packed] of Object.entries({
  '/ASCII85Decode':
    "6<#'\\9OW$WDBLYf+B2qq1b^%20JFVK\nA0<9lF<G:=+>Pf..3MT)+92BAz+>6DsFD5V82]u(3+>P'=F!)ke.3MT)+@T6",
  '[/ASCII85Decode /FlateDecode]':
    'Garg^;:,&//BQ+70JlT38Q.;t:bXg.Z;MAn4A-ADM\\V1E%5\\edZ4n,u!2eHiUtA3]Uf]q#(bG+o!W\\WN&Jk',
})) {
  test(`a raised digit is found in a page that is packed with ${filter}`, async () => {
    const page = { content: `${packed}~>`, filter: `/Filter ${filter}` }
    assert.deepEqual(await read(page), { text: 'It is 250³', doubted: [] })
  })
}

test('a price that stands alone keeps its raised cents after the point', async () => {
  assert.deepEqual(await read(line(`(19.) Tj ${small('99')}`)), { text: '19.99', doubted: [] })
})

for (const [what, digit] of [
  ['small and level', small('3', 0)],
  ['lowered', small('3', -1.5)],
  ['raised at full size', small('3', 2, 10)],
]) {
  test(`a digit that is ${what} in a long line is a doubt`, async () => {
    assert.deepEqual((await read(sentence(`(250) Tj ${digit}`))).doubted, ['unclear 2503'])
  })
}

const HEADINGS = text('Item', 40, 100) + text('Qty', 120, 100) + text('Price', 200, 100)
const HINGE = text('Hinge', 40, 114)
const APART = text('12', 186, 114) + text('150,00', 200, 114)

for (const [what, page] of Object.entries({
  'blocks of their own': HEADINGS + HINGE + APART,
  'one block': HEADINGS + line('(Hinge) Tj 146 0 Td (12) Tj 14 0 Td (150,00) Tj', 114),
  'a table whose headings run together too':
    text('Item', 40, 100) + text('Qty', 181.6, 100) + text('Price', 200, 100) + HINGE + APART,
})) {
  test(`two cells a space apart in a table of one row are a doubt, in ${what}`, async () => {
    assert.deepEqual((await read(page)).doubted, ['unclear 12 150,00'])
  })
}

test('two cells a space apart are a doubt before a currency too', async () => {
  const row = HINGE + text('12', 186, 114) + text('150,00 EUR', 200, 114)
  assert.deepEqual((await read(HEADINGS + row)).doubted, ['unclear 12 150,00'])
})

test("Chromium's raised digits are read as shown, and its two cells are told from a French amount", async () => {
  const document = await readPdf(printedPdf('joined'), { images: false })
  const [page] = document.pages
  assert.match(page, /is 250³ in all, and not 2503 or 12\.50¹, as filed/)
  const spans = findDoubts({}, document).flatMap((doubt) => doubt.spans)
  assert.deepEqual(
    spans.map(([start, end]) => page.slice(start, end)),
    ['12 150,00'],
  )
})

const LEDGER = text('Description', 40, 100) + text('Amount', 145, 100)

test('a reference that touches its amount in a table of one row is a doubt', async () => {
  const row = text('Payment for order ref 88', 40, 114) + text('23.45', 147.3, 114)
  assert.deepEqual((await read(LEDGER + row)).doubted, ['unclear 8823.45'])
})

const tight = (top, label, quantity, amount) =>
  text(label, 40, top) + text(quantity, 120, top) + text(amount, 140, top)
const TIGHT = tight(100, 'Paper', '2', '42.10') + tight(114, 'Toner', '7', '80.00')

for (const [what, cells, shown] of [
  ['two runs', text('3', 120, 128) + text('1,250.00', 126.1, 128), '31,250.00'],
  [
    'two runs that line up with nothing',
    text('13', 114.4, 128) + text('1,250.00', 126.1, 128),
    '131,250.00',
  ],
  ['one run', line('80 0 Td [(3) -54 (1,250.00)] TJ', 128), '31,250.00'],
]) {
  test(`a quantity that touches its amount below two cells is a doubt, in ${what}`, async () => {
    const { doubted } = await read(TIGHT + text('Service', 40, 128) + cells)
    assert.deepEqual(doubted, [`unclear ${shown}`])
  })
}

test('a wide total that reaches under the quantities is no doubt', async () => {
  const total = text('Total', 40, 128) + text('431,250.00', 115, 128)
  assert.deepEqual((await read(TIGHT + total)).doubted, [])
})

const wordByWord = text('Oak', 40, 114) + text('door', 61.2, 114)
const byGlyph = [...'Total of all payments 123456']
  .map((glyph) => `(${glyph}) Tj 5.56 0 Td`)
  .join(' ')

for (const [what, page] of Object.entries({
  'in one run beside a blank cell': HEADINGS + HINGE + text('12 150,00', 186, 114),
  'with a kerned gap beside a blank cell':
    HEADINGS + HINGE + line('146 0 Td [(12) -280 (150,00)] TJ', 114),
  'in two runs with a space drawn':
    HEADINGS + HINGE + text('12 ', 186, 114) + text('150,00', 200, 114),
  'in two runs in a full row': HEADINGS + HINGE + text('3', 120, 114) + APART,
  'in a file that places each word by itself': HEADINGS + wordByWord + APART,
  'in two runs that touch under one heading':
    HEADINGS + HINGE + text('12', 200, 114) + text('150,00', 211.12, 114),
  'in a file that places each glyph by itself': LEDGER + line(byGlyph, 114),
  'in one run with a label across two headings':
    LEDGER + text('Total of all payments 8823.45', 40, 114),
})) {
  test(`an amount ${what} is no doubt`, async () => {
    assert.deepEqual((await read(page)).doubted, [])
  })
}
