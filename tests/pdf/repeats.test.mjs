import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { readPdf } from 'trueshape/pdf'
import { text, writePdf } from './written.mjs'

const HEADING = text('Invoice A-77, payable within thirty days', 50, 60)
const grey = (content) => `q 0.7 g ${content} Q\n`

async function read(file) {
  const { pages, layouts } = await readPdf(file, { images: false })
  const lines = pages[0].split(/\s*\n\s*/).map((line) => line.replace(/ +/g, ' '))
  return { lines, isUnclear: 'unclear' in layouts[0] }
}

/** Some programs draw each glyph by itself. */
const byGlyph = (string, x, top, width = 5.56) =>
  [...string].map((glyph, at) => text(glyph, x + width * at, top)).join('')
const inOneBlock = (string, x, top) =>
  `BT /Latin 10 Tf ${x} ${840 - top} Td ${[...string].map((glyph) => `(${glyph}) Tj 5.56 0 Td`).join(' ')} ET\n`

test("Chromium's shadows and outlines are read once, also in lines with a ligature", async () => {
  assert.deepEqual(await read(readFileSync(new URL('printed/shadows.pdf', import.meta.url))), {
    lines: Array(7).fill('Office fee 1250 for fi1200, paid in € 11.00'),
    isUnclear: false,
  })
})

const DRAWERS = { 'whole texts': text, 'single glyphs': byGlyph, 'runs of glyphs': inOneBlock }
for (const [name, draw] of Object.entries(DRAWERS)) {
  const row = (right, down) =>
    draw('7', 50 + right, 100 + down) + draw('11002500', 200 + right, 100 + down)
  const EFFECTS = {
    'Bold that is struck twice': row(0, 0) + row(0.8, 0),
    'Bold that is struck four times': row(0, 0) + row(0.4, 0) + row(0, 0.4) + row(0.4, 0.4),
    'A near shadow': grey(row(1.5, 1.5)) + row(0, 0),
    'A far shadow': grey(row(4, 4)) + row(0, 0),
    'A shadow that is moved with its page': grey(`1 0 0 1 2 -2 cm ${row(0, 0)}`) + row(0, 0),
    'An outline': `${row(0, 0)} q 1 Tr 0.3 w ${row(0, 0)} Q`,
  }
  for (const [effect, content] of Object.entries(EFFECTS)) {
    test(`${effect} is read once, in a file that draws ${name}`, async () => {
      const { lines, isUnclear } = await read(writePdf([HEADING + content]))
      assert.deepEqual([lines.slice(1), isUnclear], [['7 11002500'], false])
    })
  }
}

test('Equal glyphs that follow each other, and equal lines, are all kept', async () => {
  const content = byGlyph('llii', 50, 100, 2.22) + text('1100', 50, 120) + text('1100', 50, 129)
  const { lines, isUnclear } = await read(writePdf([HEADING + content]))
  assert.deepEqual([lines.slice(1), isUnclear], [['llii', '1100', '1100'], false])
})

for (const number of ['1250', '1100', '7', '88', '48.00']) {
  for (const [right, down] of [
    [0.3, 0],
    [1, 0],
    [1.5, 1.5],
    [3, 2],
  ]) {
    test(`${number} with a copy at ${right}, ${down} in its own block is right or a doubt`, async () => {
      const glyphs = [...number].map(
        (glyph) =>
          `(${glyph}) Tj ${right} ${-down} Td (${glyph}) Tj ${(glyph === '.' ? 2.78 : 5.56) - right} ${down} Td`,
      )
      const content = `BT /Latin 10 Tf 50 740 Td ${glyphs.join(' ')} ET`
      const { lines, isUnclear } = await read(writePdf([HEADING + content]))
      if (!isUnclear) assert.deepEqual(lines.slice(1), [number])
    })
  }
}

test('Shadows that cannot be taken out, as in a file of an unknown encryption, are doubts', async () => {
  const file = readFileSync(new URL('printed/shadows.pdf', import.meta.url))
  const { pages, layouts } = await readPdf(
    Buffer.concat([file, Buffer.from('\n%/Encrypt << >>\n')]),
  )
  const [{ words, unclear }] = layouts
  const isDoubted = ({ x, y, width, height }) =>
    unclear.some(
      (box) => box.x < x + width && x < box.x + box.width && Math.abs(box.y - y) < 0.5 * height,
    )
  const right = 'Office fee 1250 for fi1200, paid in € 11.00'.split(' ')
  const wrong = words.filter(({ start, end }) => !right.includes(pages[0].slice(start, end)))
  assert.ok(wrong.length > 0)
  const silent = wrong.filter((word) => !isDoubted(word))
  assert.deepEqual(
    silent.map(({ start, end }) => pages[0].slice(start, end)),
    [],
  )
})
