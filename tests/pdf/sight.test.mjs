import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { constants, deflateSync } from 'node:zlib'
import { findDoubts } from 'trueshape/extract'
import { readPdf } from 'trueshape/pdf'
import { annotation, inHex, picture, SCAN, text, writePdf } from './written.mjs'

const row = (top, label, amount) => text(label, 50, top) + (amount ? text(amount, 370, top) : '')
const ROWS =
  row(100, 'Grocer', '142.10') + row(116, 'Salary', '800.00') + row(132, 'Rent', '950.00')
const painted = (paint, content) => `q ${paint}\n${content}Q\n`
const box = (paint, x, top, width, height) =>
  painted(paint, `${x} ${840 - top - height} ${width} ${height} re f\n`)
const rule = (x, top, width) => `0.5 w ${x} ${840 - top} m ${x + width} ${840 - top} l S\n`
const slash = (x, top, toX, toTop) => `0.7 w ${x} ${840 - top} m ${toX} ${840 - toTop} l S\n`
const stamp = (words, size, x, top, degrees = 0) => {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180).toFixed(4))
  return `BT /Latin ${size} Tf ${cos} ${sin} ${-sin} ${cos} ${x} ${840 - top} Tm (${words}) Tj ET\n`
}
const WHITE_NINE =
  row(148, 'Lamp') + painted('1 g', text('9', 370, 148)) + text('20.00', 375.56, 148)
const PATCH = box('1 g', 350, 123, 60, 12)
const WAVE = '0.7 w 368 709 m 378 722 380 700 388 711 c 394 720 398 702 403 713 c S\n'
const RIBBON = '368 707 m 385 716 l 403 707 l 403 708.5 l 385 717.5 l 368 708.5 l f\n'
/** A picture over the last amount. Its rows of eight pixels are given in hex, and a 1 is transparent. */
const stencil = (rows) =>
  `q 40 0 0 16 366 704 cm BI /W 8 /H ${rows.length / 2} /IM true /F /AHx ID ${rows}> EI Q\n`
/** An amount in which the character between two bars is painted in another way. */
const withSign = (amount, paint, size = 10) => {
  const [before, sign, after] = amount.split('|')
  return `BT /Latin ${size} Tf 370 680 Td (${before}) Tj ${paint} (${sign}) Tj 0 g (${after}) Tj ET\n`
}

async function read(pages, options) {
  const document = await readPdf(writePdf(pages, options), { images: false })
  const doubts = findDoubts({}, document).filter(({ kind }) => kind === 'unclear')
  const quoted = doubts.flatMap(({ message, spans }) => [
    message,
    ...spans.map(([start, end, page]) => document.pages[page].slice(start, end)),
  ])
  return { text: document.pages.at(-1).replace(/ +/g, ' '), doubts: quoted.join('|') }
}

const PLAIN = 'Grocer 142.10\nSalary 800.00\nRent 950.00'

const SURE = {
  'A picture that is transparent over an amount changes nothing': [
    stencil('00ffffffffffffffffffffffffffff00'),
    PLAIN,
  ],
  'A dark ground that is painted between two rows changes nothing': [
    box('0.2 g', 40, 138, 400, 14) + painted('1 g', row(148, 'Rent', '950.00')),
    `${PLAIN}\nRent 950.00`,
  ],
  'A dashed leader and a tick after an amount are no minus': [
    [402, 408, 414].map((x) => rule(x, 97, 4)).join('') + rule(404.1, 113, 3.5),
    PLAIN,
  ],
  'A transparent point is left out': [
    withSign('20|.|00', '3 Tr').replace('0 g', '0 Tr') + row(160, 'Mat'),
    `${PLAIN}\n\nMat 20 00`,
  ],
  'A dashed leader, a bullet and the tick of an axis are no minus': [
    [352, 358, 364].map((x) => rule(x, 97, 4)).join('') +
      box('0 g', 365, 111.5, 2.8, 2.8) +
      rule(44, 113, 4) +
      rule(364, 129, 3.5) +
      slash(364, 120, 364, 160),
    PLAIN,
  ],
  'A ring around an amount and a signature that grazes one strike nothing out': [
    '365 743 m 365 753 405 753 405 743 c 405 734 365 734 365 743 c S 360 695 m 375 712 385 712 410 695 c S',
    PLAIN,
  ],
  'A pale curve behind an amount strikes nothing out': [
    painted(
      '0.9 G',
      WAVE.replaceAll(/ (7\d\d)/g, (_, y) => ` ${y - 30}`),
    ) + row(162, 'Mat', '12.00'),
    `${PLAIN}\n\nMat 12.00`,
  ],
  'A long rule through a large watermark strikes nothing out': [
    painted('0.8 g', stamp('COPY', 40, 50, 300)) + rule(40, 290, 400),
    `${PLAIN}\n\nCOPY`,
  ],
  'A white digit after an amount is left out': [
    row(148, 'Mat', '40') + painted('1 g', text('0', 381.12, 148)),
    `${PLAIN}\nMat 40`,
  ],
  'An amount that is printed twice to look bold is read once': [text('950.00', 370.3, 132), PLAIN],
  'A pale, level watermark that costs no character comes after the rows': [
    painted('0.9 g', stamp('COPY', 50, 280, 120)),
    `${PLAIN}\n\nCOPY`,
  ],
  'White text on white is left out': [painted('1 g', row(148, 'Pay to IBAN DE00 9999')), PLAIN],
  'A clipped word is left out': [
    painted('40 680 341 30 re W n', row(148, 'Mat', '40') + text('Paid', 420, 148)),
    `${PLAIN}\nMat 40`,
  ],
  "Words beyond the page's edges are left out": [
    text('Mat 40 and 13.00', 568, 148) + text('55.00', 50, 1) + text('66.00', 50, 846),
    `${PLAIN}\n Mat 40`,
  ],
  'An invisible digit after an amount is left out': [
    painted('', 'BT /Latin 10 Tf 50 692 Td (Mat 40) Tj 3 Tr (0) Tj ET '),
    `${PLAIN}\nMat 40`,
  ],
  'A digit in the colour of its dark band is left out': [
    box('0.5 g', 40, 136, 400, 18) +
      painted('', 'BT /Latin 10 Tf 50 692 Td (Mat 40) Tj 0.5 g (0) Tj ET '),
    `${PLAIN}\nMat 40`,
  ],
  'A number under a thick line is left out': [
    `${row(148, 'Account', '12345678')} 14 w 360 695 m 430 695 l S`,
    `${PLAIN}\nAccount`,
  ],
  'A number under a black bar is left out': [
    row(148, 'Account', '12345678') + box('0 g', 368, 138, 50, 14),
    `${PLAIN}\nAccount`,
  ],
  'A row that is covered in white is left out': [
    box('1 g', 40, 122, 400, 14),
    'Grocer 142.10\nSalary 800.00',
  ],
  'White text on a dark band is kept': [
    box('0.2 g', 40, 138, 400, 14) + painted('1 g', row(148, 'Total', '1892.10')),
    `${PLAIN}\nTotal 1892.10`,
  ],
  'An underline and a rule between rows strike nothing out': [
    rule(370, 133.5, 31) + rule(40, 105, 400),
    PLAIN,
  ],
  'A slanted underline, a frame and a triangle behind an amount strike nothing out': [
    `${slash(369, 135, 402, 133)} 366 721 38 13 re S q 0.8 g 366 736 m 404 736 l 366 750 l f Q ${row(100, '', '142.10')}`,
    PLAIN,
  ],
  'A tilted stamp comes after the rows that it crosses': [
    painted('1 0 0 rg', stamp('PAID 12.03.2025', 10, 330, 119, 4)),
    `${PLAIN}\n\nPAID 12.03.2025`,
  ],
  'A diagonal watermark comes after the rows': [
    painted('0.8 g', stamp('COPY 2', 50, 300, 170, 30)),
    `${PLAIN}\n\nCOPY 2`,
  ],
}
for (const [name, [drawing, expected]] of Object.entries(SURE)) {
  test(`${name}, with no doubt`, async () => {
    assert.deepEqual(await read([ROWS + drawing]), { text: expected, doubts: '' })
  })
}

const UNCLEAR = {
  ...Object.fromEntries(
    ['20|.|00', '1|,|250', '47|.|42', '1,211|.|17', '$|-|35.00', '35.00|-|'].flatMap((amount) =>
      [6, 10].map((size) => [
        `${amount} with a white sign at ${size} points`,
        [withSign(amount, '1 g', size), /hidden.*\|[^|]*\d-?$/],
      ]),
    ),
  ),
  'an amount with a covered point': [box('1 g', 386.8, 130, 2.6, 2.6), /hidden.*\|950\.00$/],
  ...Object.fromEntries(
    [
      [5, 0],
      [6, 0],
      [7, 0],
      [10, 0.25],
    ].flatMap(([size, slant]) => {
      const amount = `BT /Latin ${size} Tf 1 0 ${slant} 1 370 680 Tm (47.42) Tj ET\n`
      const cover = box('1 g', 370 + 1.14 * size, 160 - 0.2 * size, 0.24 * size, 0.3 * size)
      return [
        [
          `a covered point at ${size} points and a slant of ${slant}`,
          [amount + cover, /hidden.*\|47\.42$/],
        ],
      ]
    }),
  ),
  'a small point in the colour of its ground': [
    box('1 0.8 0.6 rg', 40, 145, 400, 30) + withSign('47|.|42', '1 0.8 0.6 rg', 6),
    /hidden.*\|47\.42$/,
  ],
  'an amount under a filled outline': [RIBBON, /struck[^|]*\|950\.00$/],
  'an amount under a picture': [picture(368, 710, 36, 2), /struck[^|]*\|950\.00$/],
  'an amount under a scribble in a transparent picture': [
    stencil('ffffffffff7ebddbe7ffffffffffffff'),
    /struck[^|]*\|950\.00$/,
  ],
  'an amount before a short line': [rule(401.5, 129, 4.5), /minus.*\|950\.00$/],
  'an amount after a short line': [rule(364, 129, 4.5), /minus.*\|950\.00$/],
  'an amount after a thin box': [box('0 g', 365.5, 128.5, 3.3, 0.8), /minus.*\|950\.00$/],
  'an amount under a wave': [WAVE, /struck[^|]*\|950\.00$/],
  'an amount under a tall line': [slash(375, 122, 440, 220), /struck[^|]*\|950\.00$/],
  'a large level watermark': [painted('0.8 g', stamp('PAID', 50, 300, 129)), /stamp.*800\.00/],
  'a red stamp that takes the place of an amount': [
    painted('1 0 0 rg', stamp('PAID 12.03.', 14, 340, 117)),
    /stamp.*PAID/,
  ],
  'a black stamp that takes the place of an amount': [
    stamp('PAID 12.03.', 14, 340, 117),
    /stamp.*PAID/,
  ],
  'an amount that is retyped in place': [PATCH + text('590.00', 370, 132), /covered.*\|59/],
  'an amount that is retyped a little aside': [PATCH + text('590.00', 368, 131), /covered.*0\.00/],
  'an amount that is printed over another': [text('123.45', 371, 132), /printed over.*\|123\.45$/],
  'an amount that is printed over one with the same cents': [
    text('590.00', 370, 132),
    /printed over.*\|59/,
  ],
  'a word that is printed over another': [text('Fees', 50, 132), /printed over.*\|Fees$/],
  'a white digit before an amount': [WHITE_NINE, /hidden.*\|920\.00$/],
  ...Object.fromEntries(
    ['1250.00', '7250.00', '9555.55', '2777.77'].map((amount) => [
      `${amount} with its first digit clipped`,
      [
        painted('375.5 680 60 30 re W n', text(amount, 370, 148)),
        new RegExp(`hidden.*\\|${amount}$`),
      ],
    ]),
  ),
  'a small amount with its first digit clipped': [
    painted('374.2 680 60 30 re W n', stamp('4250.00', 7, 370.3, 148)),
    /hidden.*\|4250\.00$/,
  ],
  'an amount with a bar over one digit': [box('0 g', 369, 122, 6.6, 13), /hidden.*\|950\.00$/],
  'an amount that runs off the right of the page': [
    text('1250.00', 583, 148),
    /hidden.*\|1250\.00$/,
  ],
  'an amount that runs off the left of the page': [
    text('1250.00', -5.5, 148),
    /hidden.*\|1250\.00$/,
  ],
  'a white minus before an amount': [
    row(148, 'Rug') + painted('1 g', text('-', 370, 148)) + text('30.00', 373.33, 148),
    /hidden.*\|-30\.00$/,
  ],
  'a struck price that touches the new one': [
    row(148, 'Mat', '199') + rule(370, 145, 16.7) + text('149', 386.7, 148),
    /struck.*\|~~199~~ 149$/,
  ],
  'a struck price that follows the new one': [
    row(148, 'Mat', '9') + text('1,199.00', 375.6, 148) + rule(375.6, 145, 39),
    /struck.*\|9 ~~1,199\.00~~$/,
  ],
  'a number of which a part is struck': [
    row(148, 'Mat', '199149') + rule(370, 145, 16.7),
    /struck.*\|199149$/,
  ],
  'an amount under a rising line': [slash(369, 133, 402, 124), /struck.*\|~~950\.00~~$/],
  'an amount under a falling line': [slash(366, 122, 404, 135), /struck.*\|~~950\.00~~$/],
  'an amount under a steep line': [slash(380, 136, 390, 121), /struck.*\|~~950\.00~~$/],
  'a row under a line that is not quite level': [
    slash(48, 130, 404, 127),
    /struck.*\|~~Rent~~\|~~950\.00~~$/,
  ],
  'a struck row': [rule(48, 129, 360), /struck.*\|~~Rent~~\|~~950\.00~~$/],
}
for (const [name, [drawing, expected]] of Object.entries(UNCLEAR)) {
  test(`The place of ${name} is a doubt that names its cause`, async () => {
    assert.match((await read([ROWS + drawing])).doubts, expected)
  })
}

test('An amount under an ink annotation is a doubt', async () => {
  const ink = '/Subtype /Ink /C [0 0 1] /InkList [[370 707 378 716 384 707 392 716 400 707]]'
  const annotations = [annotation(ink, 369, 132, 33)]
  assert.match((await read([{ content: ROWS, annotations }])).doubts, /struck[^|]*\|950\.00$/)
})

test("An amount under a stamp's drawing is a doubt, and one in its frame is none", async () => {
  const doubtsWith = async (drawing) => {
    const annotations = [{ ...annotation('/Subtype /Stamp', 365, 132, 42), drawing }]
    return (await read([{ content: ROWS, annotations }])).doubts
  }
  assert.match(await doubtsWith('2 3 m 12 12 l 22 3 l 38 12 l S'), /struck[^|]*\|950\.00$/)
  assert.equal(await doubtsWith('1 1 40 12.5 re S'), '')
})

test('A highlighter over an amount, or over a part of it, is no doubt', async () => {
  const tint =
    '/Resources << /Font << /Latin << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> /ExtGState << /Tint << /BM /Multiply >> >> >>'
  const content =
    ROWS + box('/Tint gs 1 1 0 rg', 368, 123, 36, 12) + box('/Tint gs 0 1 0 rg', 368, 107, 16, 12)
  assert.deepEqual(await read([{ content, entries: tint }]), { text: PLAIN, doubts: '' })
})

test('A filled outline that a form draws is found on a turned page of a long file', async () => {
  const page = { content: `${ROWS} 1 0 0 1 0 16 cm /Form Do`, entries: '/Rotate 90' }
  const { doubts } = await read([...Array(26).fill(ROWS), page], { form: RIBBON })
  assert.match(doubts, /^[^|]*struck[^|]*\|800\.00$/)
})

test('A wave that a form draws is found on a turned, cropped page', async () => {
  const page = {
    content: `${ROWS} 1 0 0 1 0 16 cm /Form Do`,
    entries: '/Rotate 90 /CropBox [20 300 500 800]',
  }
  assert.match((await read([page], { form: WAVE })).doubts, /struck[^|]*\|800\.00$/)
})

test('The numbers of a page whose instructions cannot be unpacked are doubts', async () => {
  const { doubts } = await read([inHex(ROWS), ROWS])
  assert.match(doubts, /^[^|]*fully checked[^|]*\|142\.10\|800\.00\|950\.00$/)
})

test('Compressed instructions that are never ended are checked like any others', async () => {
  const content = deflateSync(ROWS + WAVE, { finishFlush: constants.Z_SYNC_FLUSH }).toString(
    'latin1',
  )
  const { doubts } = await read([{ content, filter: '/Filter /FlateDecode' }])
  assert.match(doubts, /^[^|]*struck[^|]*\|950\.00$/)
})

test('An amount that an annotation strikes out is marked, and is a doubt', async () => {
  const annotations = [annotation('/Subtype /StrikeOut', 369, 132, 33)]
  assert.match((await read([{ content: ROWS, annotations }])).doubts, /struck.*\|~~950\.00~~$/)
})

for (const turn of [90, 180, 270]) {
  test(`Hidden text is left out of a page that is turned by ${turn} degrees`, async () => {
    const content = ROWS + painted('1 g', row(148, 'Pay to IBAN DE00 9999'))
    const found = await read([{ content, entries: `/Rotate ${turn}` }])
    assert.deepEqual(found, { text: PLAIN, doubts: '' })
  })
}

test('A white digit is found in a long file', async () => {
  const { doubts } = await read([...Array(30).fill(ROWS), ROWS + WHITE_NINE])
  assert.match(doubts, /hidden.*\|920\.00$/)
})

test('A white digit is found where the runtime has no DecompressionStream', async (t) => {
  const { DecompressionStream } = globalThis
  t.after(() => Object.assign(globalThis, { DecompressionStream }))
  globalThis.DecompressionStream = undefined
  const content = `${ROWS}BT /Latin 10 Tf 50 692 Td (40) Tj 1 g (0) Tj ET`
  assert.deepEqual(await read([content]), { text: `${PLAIN}\n40`, doubts: '' })
})

const LONG = Array(26).fill(ROWS)

test('White text at the end of a black line is left out of a long file', async () => {
  const endings = [
    ['40', '0'],
    ['44', '4'],
    ['17', '7'],
    ['12.5', '3'],
    ['Mat 40', ' pay me'],
  ]
  const pages = endings.map(
    ([black, white]) => `${ROWS}BT /Latin 10 Tf 50 692 Td (${black}) Tj 1 g (${white}) Tj ET`,
  )
  const document = await readPdf(writePdf([...LONG, ...pages]))
  assert.deepEqual(
    document.pages.slice(LONG.length).map((page) => page.split('\n').at(-1).trim()),
    endings.map(([black]) => black),
  )
})

test('Text that is printed over other text is a doubt on a turned, cropped page', async () => {
  const page = {
    content: ROWS + text('123.45', 371, 132),
    entries: '/Rotate 90 /CropBox [20 300 500 900]',
  }
  assert.match((await read([page])).doubts, /printed over.*\|123\.45$/)
})

for (const [script, first] of Object.entries({ Hebrew: 0x5d0, Arabic: 0x62a, Georgian: 0x10d0 })) {
  test(`A word in ${script} that exactly covers another is a doubt, and one beside it is none`, async () => {
    const letters = [...'abdeghno'].map((code, at) => [code, String.fromCharCode(first + at)])
    const causesWith = async (x) => {
      const page = ROWS + text('abde', 50, 148, 'Mapped') + text('ghno', x, 148, 'Mapped')
      const file = writePdf([page], { meanings: Object.fromEntries(letters) })
      const [{ unclear = [] }] = (await readPdf(file, { images: false })).layouts
      return [...new Set(unclear.map(({ cause }) => cause))]
    }
    assert.deepEqual([await causesWith(50), await causesWith(75)], [['overprinted'], []])
  })
}

test('Words that cover each other glyph by glyph are doubts, in any script', async () => {
  const document = await readPdf(readFileSync(new URL('printed/covered.pdf', import.meta.url)))
  const [page] = document.pages
  const spans = findDoubts({}, document)
    .filter(({ message }) => /printed over/.test(message))
    .flatMap((doubt) => doubt.spans)
  const lines = page.split(/\s*\n\s*/)
  assert.equal(lines.length, 8)
  assert.deepEqual(
    spans.map(([start, end]) => page.slice(start, end)),
    lines.filter((_, at) => at % 2 === 1),
  )
})

test('Words of Thai and Hindi that the library may have garbled are doubts, and no others', async () => {
  const document = await readPdf(readFileSync(new URL('printed/languages.pdf', import.meta.url)))
  const spans = findDoubts({}, document).flatMap((doubt) => doubt.spans)
  const quoted = spans.map(([start, end]) => document.pages[0].slice(start, end)).join('')
  assert.match(quoted, /^[\p{sc=Thai} ]+[\p{sc=Devanagari} ]+$/u)
})

test('A picture of text on a page full of text is a doubt, and a logo or a plain picture is none', async () => {
  const shown = ROWS + painted('0 g', stamp('ACME Tools', 16, 50, 50))
  const png = (await readPdf(writePdf([shown]))).layouts[0].image.data
  const prose = [500, 516, 532, 548].map((top) =>
    text('The goods were all delivered in good order.', 50, top),
  )
  /** The band of that picture from `top` to `bottom`, moved down. */
  const band = (top, bottom, down) =>
    painted(`0 ${840 - bottom - down} 600 ${bottom - top} re W n`, picture(0, -down, 600, 840))
  const pages = [band(88, 140, 200), band(122, 140, 200), band(30, 60, 0), band(600, 700, 0)]
  const file = writePdf(
    pages.map((page) => page + prose.join('')),
    { png },
  )
  const doubts = findDoubts({}, await readPdf(file, { images: false }))
  assert.deepEqual(
    doubts.map(({ kind, spans }) => [kind, spans[0][2]]),
    [
      ['empty-page', 0],
      ['empty-page', 1],
    ],
  )
})

test("A scan's invisible text is kept, with no doubt", async () => {
  assert.deepEqual(await read([SCAN + painted('3 Tr', ROWS)]), { text: PLAIN, doubts: '' })
})

test("The white grounds of a table's cells are no doubt", async () => {
  const cells = [90, 106, 122].map(
    (top) => box('1 g', 40, top, 310, 16) + box('1 g', 350, top, 60, 16),
  )
  assert.deepEqual(await read([cells.join('') + ROWS]), { text: PLAIN, doubts: '' })
})
