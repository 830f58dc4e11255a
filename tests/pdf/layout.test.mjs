import assert from 'node:assert/strict'
import { test } from 'node:test'
import { findEvidence } from 'trueshape/extract'
import { readPdf } from 'trueshape/pdf'
import { DOCUMENTS } from './documents.mjs'
import { labelsOf, printedPdf, scorePrinted } from './score.mjs'
import { annotation, text, writePdf } from './written.mjs'

const read = (bytes) => readPdf(bytes, { images: false })
const textOf = async (page, options) => (await read(writePdf([page], options))).pages[0]
const cellsOf = (page) => page.split('\n').map((line) => line.trim().split(/ {2,}/))

/** Draws rows of cells that are parted by `|`. A row that starts with `+` has no padding above it. */
function table(places, padding, ...rows) {
  let top = 100
  const draw = (row) => {
    top += row.startsWith('+') ? 12 : 12 + padding
    return row
      .replace(/^\+/, '')
      .split('|')
      .map((cell, index) => (cell ? text(cell, places[index], top) : ''))
  }
  return rows.flatMap(draw).join('')
}

// The library doubles and drops the stacked marks of Thai as Chromium prints it.
const isThai = (text) => /\p{sc=Thai}/u.test(text)

for (const name of Object.keys(DOCUMENTS).filter((name) => name !== 'arabic-either-way')) {
  test(`each value of the printed "${name}" is placed, on its row's line, with Chromium's boxes`, async () => {
    const { unplaced, torn, misplaced, values } = scorePrinted(
      await read(printedPdf(name)),
      labelsOf(name),
    )
    assert.ok(values > 0)
    assert.deepEqual(
      [...unplaced, ...torn, ...misplaced].filter((text) => !isThai(text)),
      [],
    )
  })
}

for (const name of ['two-columns', 'three-columns', 'japanese-vertical', 'hebrew']) {
  test(`the paragraphs of "${name}" come in the order in which they were written`, async () => {
    const document = await read(printedPdf(name))
    const long = labelsOf(name).filter(({ text }) => text.length > 30)
    const starts = long.map(({ text }) => findEvidence([text], document)[0].spans[0][0])
    assert.ok(starts.length > 1)
    assert.deepEqual(
      starts,
      [...starts].sort((a, b) => a - b),
    )
  })
}

for (const name of ['statement', 'sideways', 'two-columns']) {
  test(`in "${name}", an amount beside a blank cell stands under its own heading`, async () => {
    const lines = (await read(printedPdf(name))).pages[0].split('\n')
    const endOf = (text) => lines.find((line) => line.includes(text)).indexOf(text) + text.length
    assert.deepEqual(
      ['42.10', '950.00', '1,800.00', '18.99'].map(endOf),
      ['Paid out', 'Paid out', 'Paid in', 'Paid in'].map(endOf),
    )
  })
}

test('Japanese gets no spaces, also in a wrapped cell or spaced-out letters', async () => {
  const [page] = (await read(printedPdf('japanese'))).pages
  assert.match(page, /^御見積金額$/m)
  assert.match(page, / 会議室用の折りたたみ机および椅子一式の搬入と組み立て作業 /)
})

test('italics keep their spaces, and letters that are placed one by one get none', async () => {
  assert.match((await read(printedPdf('effects'))).pages[0], /^Staff of a firm in תל אביב יפו and/m)
  assert.match((await read(printedPdf('languages'))).pages[0], / Größenänderung für Außentür /)
})

test('a page on which one column is blank throughout still shows its gap', async () => {
  const rowAt = (x) => text('Rent', 40, 100) + text('950.00', x, 100) + text('1,273.85', 500, 100)
  const { pages } = await read(writePdf([rowAt(340), rowAt(420)]))
  assert.ok(pages[1].indexOf('950') > pages[0].indexOf('950') + 8)
  assert.equal(pages[1].indexOf('1,273'), pages[0].indexOf('1,273'))
})

test('a line of detail in a padded row stays in its cell, after a break', async () => {
  const page = table(
    [40, 120, 400],
    8,
    '3 May|Corner Grocer|42.10',
    '+|Card 4411|',
    '4 May|City Transport Authority of Leeds|2.80',
  )
  assert.deepEqual(cellsOf(await textOf(page)), [
    ['3 May', 'Corner Grocer<br>Card 4411', '42.10'],
    ['4 May', 'City Transport Authority of Leeds', '2.80'],
  ])
})

const APART = {
  'rows that leave their first cell blank': [
    'North|Ann Lee|Leeds',
    '+|Bob Marsh|York',
    'South|Cy Young|Bath',
    '+|Di Moss|Wells',
  ],
  'a heading below the longest label': [
    'Property, plant and equipment|100|90',
    '+Current assets||',
    '+Cash|20|30',
  ],
  'amounts in different columns': [
    'Transfer to the savings account|100.00|',
    '+Refund||20.00',
    '+Fee|1.00|',
  ],
  'labels and their values': [
    'Name|Ann Lee',
    '+Address|12 Mill Lane',
    '+Postcode|40235',
    '+Country|Germany',
  ],
  'long descriptions with their amounts': [1, 2, 3, 4].map(
    (day) => `+payment by card at the shop on day ${day}|1${day}.00`,
  ),
}
for (const [what, rows] of Object.entries(APART)) {
  test(`${what} are neither joined nor torn apart`, async () => {
    const expected = rows.map((row) => row.replace('+', '').split('|').filter(Boolean))
    assert.deepEqual(cellsOf(await textOf(table([40, 260, 400], 8, ...rows))), expected)
  })
}

test('two addresses side by side are read one after the other', async () => {
  const page = table(
    [40, 320],
    0,
    'Ann Lee|Bob Marsh',
    '12 Mill Lane|3 High Street',
    '40235 Ratingen|69001 Lyon',
  )
  assert.equal(
    await textOf(page),
    'Ann Lee\n12 Mill Lane\n40235 Ratingen\n\nBob Marsh\n3 High Street\n69001 Lyon',
  )
})

test('two lists side by side that keep no step are read one after the other', async () => {
  const list = (name, x, pitch) =>
    Array.from({ length: 12 }, (_, index) =>
      text(`${name} item ${index}`, x, 100 + index * pitch),
    ).join('')
  const names = (await textOf(list('Left', 40, 12) + list('Right', 320, 14.3))).match(/Left|Right/g)
  assert.deepEqual(names, [...Array(12).fill('Left'), ...Array(12).fill('Right')])
})

for (const degrees of [90, 180, 270]) {
  test(`a page that is displayed turned by ${degrees} degrees has the same text, and turned boxes`, async () => {
    const content = table([40, 200, 300], 0, 'Rent||950.00', 'Water rates|31.25|')
    const [level, turned] = await Promise.all(
      ['', `/Rotate ${degrees}`].map((entries) => read(writePdf([{ content, entries }]))),
    )
    assert.deepEqual(turned.pages, level.pages)
    const [{ x, y, width, height }, box] = [level, turned].map(
      (document) => findEvidence([31.25], document)[0].boxes[0],
    )
    const [right, bottom] = [600 - x - width, 840 - y - height]
    const expected = {
      90: [bottom, x, height],
      180: [right, bottom, width],
      270: [y, right, height],
    }[degrees]
    assert.deepEqual([box.x, box.y, box.width].map(Math.round), expected.map(Math.round))
  })
}

test('bold that is faked by printing twice is read once, and real doubles stay', async () => {
  const byLetter =
    'BT /Latin 10 Tf 40 700 Td [(B) 570 (B) (o) 460 (o) (n) 460 (n) (d) 460 (d) ( ) (1) 460 (1) (2) 460 (2)] TJ ET\n'
  const byWord = text('Due', 40, 160) + text('Due now for all of the goods that were sent', 41, 160)
  const real = text('112233', 40, 180) + text('AABBCC', 40, 200) + text('1100', 40, 220)
  assert.deepEqual((await textOf(byLetter + byWord + real)).split(/\s*\n\s*/), [
    'Bond 12',
    'Due now for all of the goods that were sent',
    '112233',
    'AABBCC',
    '1100',
  ])
})

test('what was entered in a form or typed on the page stands beside its label, once', async () => {
  const labels = ['Name', 'Town', 'Paid', 'Late', 'Note', 'PIN'].map((label, index) =>
    text(label, 40, 100 + 16 * index),
  )
  const field = (entries, top, drawing, width = 100) =>
    annotation(`/Subtype /Widget /T (${top}) ${entries}`, 100, top, width, drawing)
  const annotations = [
    field('/FT /Tx /V (Ada Byron)', 100, 'Ada Byron'),
    field('/FT /Tx /V (Leeds)', 116),
    field('/FT /Btn /V /Yes /AS /Yes', 132, '4', 14),
    field('/FT /Btn /V /Off /AS /Off', 148, '4', 14),
    annotation('/Subtype /FreeText /Contents (Call first)', 100, 164, 100, 'Call first'),
    field('/FT /Tx /Ff 8192 /V (4411)', 180),
  ]
  assert.deepEqual(cellsOf(await textOf({ content: labels.join(''), annotations })), [
    ['Name', 'Ada Byron'],
    ['Town', 'Leeds'],
    ['Paid', '[x]'],
    ['Late', '[ ]'],
    ['Note', 'Call first'],
    ['PIN'],
  ])
})

// Word and most other programs store right-to-left text as it stands, from left to right.
const HEBREW = { a: 'א', b: 'ב', c: 'ג', d: 'ד', e: 'ה' }
const AS_IT_STANDS = {
  '.ed (cb) ba': 'אב (בג) דה.',
  'ed A-101 ,12-b ba': 'אב ב-12, A-101 דה',
  'ed "cb" 1,250.00 ba': 'אב 1,250.00 "בג" דה',
  'ed (12) ba': 'אב (12) דה',
  'ed -5.00 ba': 'אב -5.00 דה',
}
for (const [drawn, expected] of Object.entries(AS_IT_STANDS)) {
  test(`Hebrew that stands as ${drawn} is read from the right, however the file asks to be read`, async () => {
    for (const catalog of ['', '/ViewerPreferences << /Direction /R2L >>']) {
      assert.equal(
        await textOf(text(drawn, 100, 100, 'Mapped'), { meanings: HEBREW, catalog }),
        expected,
        catalog,
      )
    }
  })
}

test('Arabic presentation forms become letters, and one glyph for lam and alef keeps their order', async () => {
  const meanings = { s: '\ufeb3', m: '\ufee1', a: '\ufe8e', l: '\ufedf', L: 'لا', P: '\ufefc' }
  const page = ['mLs', 'mPs', 'mlas'].map((word, index) =>
    text(word, 100, 100 + 14 * index, 'Mapped'),
  )
  assert.deepEqual((await textOf(page.join(''), { meanings })).split(/\s+/).filter(Boolean), [
    'سلام',
    'سلام',
    'سالم',
  ])
})
