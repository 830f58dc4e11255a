import assert from 'node:assert/strict'
import { test } from 'node:test'
import { findDoubts } from 'trueshape/extract'
import { readPdf } from 'trueshape/pdf'
import { annotation, text, writePdf } from './written.mjs'

const BLUE = '0.8 0.85 1 rg'
const field = (value, drawing, ground, more = '') =>
  annotation(
    `/Subtype /Widget /FT /Tx /T (fee) /V (${value}) ${more}`,
    200,
    100,
    120,
    drawing,
    ground,
  )

async function read(printed, widget) {
  const page = { content: text('Fee', 50, 100) + printed, annotations: [widget] }
  const document = await readPdf(writePdf([page]), { images: false })
  const isDoubted = findDoubts({}, document).some(({ kind }) => kind === 'unclear')
  return [document.pages[0].replace(/\s+/g, ' '), isDoubted]
}

const LONG = 'Unit 12 of the harbour estate at 48 Dock Road'
const OLD = text('100.00', 205, 100)

for (const [what, printed, widget, shown, isDoubted] of [
  ['An opaque field over an amount', OLD, field('987.65', '987.65', BLUE), 'Fee 987.65', true],
  [
    'An opaque field with a part of the amount under it',
    OLD,
    field('100', '100', BLUE),
    'Fee 100',
    true,
  ],
  [
    'An opaque field with an amount under its far end',
    text('100.00', 280, 100),
    field('987.65', '987.65', BLUE),
    'Fee 987.65',
    true,
  ],
  [
    'An opaque field over a prompt',
    text('Amount', 205, 100),
    field('987.65', '987.65', BLUE),
    'Fee 987.65',
    false,
  ],
  ['An empty, opaque field over an amount', OLD, field('', '', BLUE), 'Fee', false],
  [
    'A hidden field over an amount',
    OLD,
    field('987.65', '987.65', BLUE, '/F 2'),
    'Fee 100.00',
    false,
  ],
  ['An opaque field that formats its value', '', field('0.15', '15%', BLUE), 'Fee 15%', false],
  [
    'An opaque field over its own value',
    text('987.65', 201, 100),
    field('987.65', '987.65', BLUE),
    'Fee 987.65',
    false,
  ],
  [
    'A clear field with a unit in its box',
    text('EUR', 280, 100),
    field('1250', '1,250.00'),
    'Fee 1,250.00 EUR',
    false,
  ],
  [
    'A field with more text than it has room for',
    '',
    field(LONG, LONG, BLUE),
    'Fee Unit 12 of the harbour estate',
    false,
  ],
]) {
  test(`${what} is read as it is shown`, async () => {
    assert.deepEqual(await read(printed, widget), [shown, isDoubted])
  })
}

for (const [what, widget] of Object.entries({
  'A clear field': field('987.65', '987.65'),
  'A field with no drawing': field('987.65'),
})) {
  test(`${what} over an amount keeps its value, and is a doubt`, async () => {
    const [shown, isDoubted] = await read(OLD, widget)
    assert.match(shown, /987\.65/)
    assert.ok(isDoubted)
  })
}
