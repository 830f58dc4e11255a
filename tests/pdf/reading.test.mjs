import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { deflateSync } from 'node:zlib'
import { AgentError } from 'trueshape'
import { findDoubts } from 'trueshape/extract'
import { PdfError, readPdf } from 'trueshape/pdf'
import { sharedData } from '../support/shared.mjs'
import { printedPdf } from './score.mjs'
import { picture, SCAN, text, unmappedText, writeLedger, writePdf } from './written.mjs'

const SENTENCE = 'The harbour authority met on 4 February to review the dredging'
const lines = (draw, ...more) =>
  [0, 1, 2, 3, 4].map((line) => draw(SENTENCE, 40, 200 + 14 * line, ...more)).join('')
const PAGE = lines(text)

const doubtfulPages = (document) =>
  findDoubts({}, document).map(({ kind, spans }) => `${kind} ${spans[0][2]}`)
const withoutMeanings = (name) =>
  Buffer.from(printedPdf(name).toString('latin1').replaceAll('/ToUnicode', '/NoUnicode'), 'latin1')
const lettersAs = (others) => ({
  meanings: Object.fromEntries(
    [...'abcdefghijklmnopqrstuvwxyz'].map((letter, index) => [letter, others[index]]),
  ),
})
const compressed = (bytes) =>
  writePdf([PAGE, { content: bytes.toString('latin1'), filter: '/Filter /FlateDecode' }])
const flipped = (bytes, at) => bytes.map((byte, index) => (index === at ? byte ^ 4 : byte))

const REFUSED = {
  'a file of no bytes': [new Uint8Array(), 'pdf_empty', /file is empty/],
  'a PDF with no pages': [writePdf([]), 'pdf_empty', /no pages/],
  'a PDF of blank pages': [writePdf(['', '1 g 0 0 600 840 re f']), 'pdf_empty', /pages are blank/],
  'a web page': [Buffer.from('<html>Please sign in</html>'), 'pdf_damaged', /not a PDF/],
  'half a PDF': [printedPdf('statement').subarray(0, 9000), 'pdf_damaged', /damaged/],
  'a PDF with one wrong bit in a page': [
    compressed(flipped(deflateSync(PAGE), 60)),
    'pdf_damaged',
    /cannot be unpacked/,
  ],
  'a PDF with a page that is cut short': [
    compressed(deflateSync(PAGE).subarray(0, -12)),
    'pdf_damaged',
    /cannot be unpacked/,
  ],
  'a scan': [writePdf([SCAN]), 'pdf_needs_ocr', /^Page 1 .* scan.* OCR/, [0]],
  'a PDF with scans among its pages': [
    writePdf([PAGE, SCAN, '', picture(50, 50, 200, 300)]),
    'pdf_needs_ocr',
    /^Pages 2, 4 /,
    [1, 3],
  ],
  'a scan with a stamp in its margin': [
    writePdf([PAGE, SCAN + text('Scanned with PocketScan', 40, 825)]),
    'pdf_needs_ocr',
    /scan/,
    [1],
  ],
  'a PDF whose letters are drawn as shapes': [
    writePdf(['40 700 m 50 720 l 60 700 l f']),
    'pdf_needs_ocr',
    /OCR/,
    [0],
  ],
  'text in a font without meanings': [
    writePdf([PAGE, lines(unmappedText)]),
    'pdf_needs_ocr',
    /^Page 2 .* garbled/,
    [1],
  ],
  'Japanese in a font without meanings': [
    withoutMeanings('japanese'),
    'pdf_needs_ocr',
    /garbled/,
    [0],
  ],
  'text whose font calls its letters signs': [
    writePdf([lines(text, 'Mapped')], lettersAs('!"#$%&()*+;<=>?@[]^_{|}~kx')),
    'pdf_needs_ocr',
    /garbled/,
    [0],
  ],
  'text whose font shifts the alphabet': [
    writePdf([lines(text, 'Mapped')], lettersAs('defghijklmnopqrstuvwxyzabc')),
    'pdf_needs_ocr',
    /garbled/,
    [0],
  ],
  'text in the wrong code page': [
    writePdf([lines(text, 'Mapped')], lettersAs('àáâãäåæçèéêëìíîïðñòóôõö÷øù')),
    'pdf_needs_ocr',
    /garbled/,
    [0],
  ],
  'a file of over 200 MB': [new Uint8Array(200_000_001), 'pdf_too_large', /limit is 200 MB/],
  'a PDF of over 5,000 pages': [
    writePdf(Array(5001).fill('')),
    'pdf_too_large',
    /5001 pages, and the limit is 5000/,
  ],
}
for (const [what, [bytes, code, message, pages = []]] of Object.entries(REFUSED)) {
  test(`${what} is refused as ${code}`, () =>
    assert.rejects(readPdf(bytes), { name: 'PdfError', code, message, pages }))
}

test('a PdfError is an AgentError, and a wrong argument is a ConfigError', async () => {
  await assert.rejects(
    readPdf(new ArrayBuffer(0)),
    (error) => error instanceof PdfError && error instanceof AgentError,
  )
  await assert.rejects(readPdf('invoice.pdf'), {
    code: 'invalid_config',
    message: /bytes of a file/,
  })
  await assert.rejects(readPdf(writePdf([PAGE]), { image: true }), { code: 'invalid_config' })
})

const locked = sharedData('field/pdf/pdfplumber/password-example.pdf')
test('a locked PDF opens with its password only, which no error repeats', {
  skip: locked.skip,
}, async () => {
  const bytes = readFileSync(locked.path)
  await assert.rejects(readPdf(bytes), { code: 'pdf_locked', message: /Give its `password`/ })
  await assert.rejects(readPdf(bytes, { password: 'hunter2' }), {
    message: 'The PDF is locked, and `password` does not open it.',
  })
  assert.match((await readPdf(bytes, { password: 'test', images: false })).pages[0], /Backup4all/)
})

test('a PDF that is encrypted for another password is refused as locked', async () => {
  const hash = `<${'ab'.repeat(32)}>`
  const lock = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${hash} /U ${hash} >> /ID [<00> <00>] /Root`
  const bytes = Buffer.from(writePdf([PAGE]).toString('latin1').replace('/Root', lock), 'latin1')
  await assert.rejects(readPdf(bytes), { code: 'pdf_locked' })
})

test('compressed content is read without its checksum, or with padding after it', async () => {
  for (const bytes of [
    deflateSync(PAGE),
    deflateSync(PAGE).subarray(0, -4),
    Buffer.concat([deflateSync(PAGE), Buffer.from('padding')]),
  ]) {
    const { pages } = await readPdf(compressed(bytes), { images: false })
    assert.equal(pages[1], pages[0])
  }
})

test('a file that crashes the library is refused in silence, and harms no other', async ({
  mock,
}) => {
  const printing = ['error', 'warn', 'log'].map((name) => mock.method(console, name))
  // An earlier printed/arabic.pdf with three bytes changed, which was found by changing bytes at random.
  const crashing = readFileSync(new URL('crashing.pdf', import.meta.url))
  const [before, crashed] = await Promise.allSettled([readPdf(writeLedger(45)), readPdf(crashing)])
  assert.equal(crashed.reason.code, 'pdf_damaged')
  assert.ok(crashed.reason.cause instanceof WebAssembly.RuntimeError)
  assert.equal(before.value.pages.length, 45)
  assert.match((await readPdf(writePdf([PAGE]))).pages[0], /harbour/)
  assert.deepEqual(
    printing.map((method) => method.mock.callCount()),
    [0, 0, 0],
  )
})

test('a blank page is no doubt, and a page that may say more than its text is one', async () => {
  const cover = SCAN + text('Annual report', 200, 400)
  const drawing = '40 700 m 50 720 l 60 700 l f'
  const someGarbled = PAGE + text('abcdef', 40, 400, 'Mapped')
  const pages = [
    PAGE,
    '',
    cover,
    drawing,
    someGarbled,
    SCAN + PAGE,
    PAGE + picture(40, 760, 80, 40),
  ]
  const document = await readPdf(writePdf(pages, lettersAs('àáâãäåæçèéêëìíîïðñòóôõö÷øù')), {
    images: false,
  })
  assert.deepEqual(doubtfulPages(document), ['empty-page 2', 'empty-page 3', 'empty-page 4'])
})

test('a page with an Arabic word whose letters may be in either order is a doubt', async () => {
  const [unsure, sure] = await Promise.all(
    ['arabic-either-way', 'mixed-directions'].map((name) =>
      readPdf(printedPdf(name), { images: false }),
    ),
  )
  assert.deepEqual([doubtfulPages(unsure), doubtfulPages(sure)], [['empty-page 0'], []])
})

test('a table of codes without vowels is not taken for garbled text', async () => {
  const rows = Array.from({ length: 30 }, (_, row) =>
    text(`NYC-LHR ${row}  PNR KXT7${row}Q  GBP ${row}.50`, 40, 100 + 14 * row),
  )
  assert.deepEqual(doubtfulPages(await readPdf(writePdf([rows.join('')]), { images: false })), [])
})

test('ocr reads only the pages that need it, and its pixels become points', async () => {
  const asked = []
  const ocr = async ({ mediaType, data }, page) => {
    const width = Buffer.from(data).readUInt32BE(16)
    asked.push([page, mediaType, width])
    return page === 1
      ? [{ text: 'Total', x: width / 2, y: width / 6, width: width / 10, height: width / 50 }]
      : []
  }
  const document = await readPdf(writePdf([PAGE, SCAN, lines(unmappedText)]), {
    ocr,
    images: false,
  })
  assert.deepEqual(asked, [
    [1, 'image/png', 2500],
    [2, 'image/png', 2500],
  ])
  assert.deepEqual(document.pages.slice(1), ['Total', ''])
  assert.deepEqual(document.layouts[1].words, [
    { start: 0, end: 5, x: 300, y: 100, width: 60, height: 12 },
  ])
  assert.deepEqual(doubtfulPages(document), ['empty-page 2'])
})

test('pictures are kept for up to 25 pages, unless images says otherwise', async () => {
  const strip = { content: text('Hello', 2, 836), entries: '/CropBox [0 0 600 20]' }
  const count = async (length, images) =>
    (await readPdf(writePdf(Array(length).fill(strip)), { images })).layouts.filter(
      ({ image }) => image,
    ).length
  assert.deepEqual(
    [await count(25), await count(26), await count(26, true), await count(1, false)],
    [25, 0, 26, 0],
  )
})

test('the picture of a poster is no larger than that of a letter', async () => {
  const { layouts } = await readPdf(
    writePdf([PAGE, { content: PAGE, entries: '/MediaBox [0 0 14400 14400]' }]),
  )
  assert.deepEqual(
    layouts.map(({ image }) => Buffer.from(image.data).readUInt32BE(20)),
    [1200, 1200],
  )
})

test('a signal stops the reading', async () => {
  await assert.rejects(readPdf(writeLedger(200), { signal: AbortSignal.timeout(20) }), {
    code: 'aborted',
  })
})
