import assert from 'node:assert/strict'
import { test } from 'node:test'
import { boxesOf, extract, findDoubts, findEvidence } from 'trueshape/extract'
import { documentFromWords, readPdf } from 'trueshape/pdf'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { writeLedger } from './written.mjs'

const word = (text, x, y, width = 5 * text.length) => ({ text, x, y, width, height: 10 })
const documentOf = (...words) => documentFromWords([{ width: 600, height: 800, words }])

test('words in any order become the same lines', () => {
  const words = [
    word('Oak', 40, 100),
    word('shelf', 58, 101),
    word('154.00', 300, 99),
    word('Hinge', 40, 114),
    word('25.80', 305, 114),
  ]
  const { pages } = documentOf(...words)
  assert.match(pages[0], /^Oak shelf {20,}154\.00\nHinge {20,}25\.80$/)
  assert.deepEqual(documentOf(...words.reverse()).pages, pages)
})

test('the rows of a scan that is askew stay whole', () => {
  const rows = Array.from({ length: 12 }, (_, row) => [
    `Item${row}`,
    `${row}.10`,
    `${row}.20`,
    `${row}.30`,
  ])
  const words = rows.flatMap((cells, row) =>
    cells.map((text, column) => word(text, 40 + 160 * column, 100 + 14 * row + 3.5 * column)),
  )
  assert.deepEqual(
    documentOf(...words)
      .pages[0].split('\n')
      .map((line) => line.split(/ +/)),
    rows,
  )
})

test('Hebrew from OCR is read from the right, and Japanese gets no spaces', () => {
  assert.deepEqual(
    documentOf(word('20417', 40, 100), word('מס', 68, 100), word('חשבונית', 81, 100)).pages,
    ['חשבונית מס 20417'],
  )
  assert.deepEqual(documentOf(word('請求', 40, 100, 20), word('書', 61, 100, 10)).pages, ['請求書'])
})

test('a span has one box for each line, and part of a word has part of its box', () => {
  const document = documentOf(word('pay', 40, 100), word('1234', 58, 100, 20), word('now', 40, 114))
  assert.deepEqual(boxesOf(document, [[0, 12, 0]]), [
    { page: 0, x: 40, y: 100, width: 38, height: 10 },
    { page: 0, x: 40, y: 114, width: 15, height: 10 },
  ])
  assert.deepEqual(
    boxesOf(document, [
      [5, 7, 0],
      [3, 4, 0],
    ]),
    [{ page: 0, x: 63, y: 100, width: 10, height: 10 }],
  )
})

test('the first letters of a Hebrew word are at the right of its box', () => {
  assert.deepEqual(boxesOf(documentOf(word('בחיפה', 40, 100, 50)), [[0, 1, 0]]), [
    { page: 0, x: 80, y: 100, width: 10, height: 10 },
  ])
})

test('a wrong page or word is named', () => {
  assert.throws(() => documentFromWords([{ words: [] }]), {
    code: 'invalid_config',
    message: /^Page 1 /,
  })
  assert.throws(() => documentOf(word('a', 1, 1), { text: 'b', bbox: {} }), {
    message: /^Word 2 of page 1 /,
  })
  assert.throws(() => findEvidence({}, { pages: ['a', 'b'], layouts: [] }), {
    message: /a layout .* for each/,
  })
})

test('a doubt has the boxes of its lines, and plain text has no boxes', async () => {
  const document = await readPdf(writeLedger(1), { images: false })
  const rows = document.pages[0].split('\n').map((line) => line.split(/ {2,}/))
  const [doubt, ...others] = findDoubts({ rows: rows.filter((_, index) => index !== 10) }, document)
  assert.deepEqual([doubt.kind, others, doubt.boxes.length], ['skipped', [], 1])
  const [{ y, height }] = doubt.boxes
  assert.ok(y < 60 + 10 * 16 && y + height > 60 + 10 * 16)
  assert.equal('boxes' in findEvidence(rows[0], document.pages)[0], false)
})

test('extract takes a document, and its evidence has boxes on the right page', async () => {
  const source = documentFromWords(
    [[word('Invoice', 40, 40)], [word('Total', 40, 100), word('154.00', 300, 100)]].map(
      (words) => ({ width: 600, height: 800, words }),
    ),
  )
  const { evidence } = await extract({
    model: mockProvider([{ text: '{"total":154}' }]),
    source,
    outputSchema: z.object({ total: z.number() }),
  })
  assert.deepEqual(evidence[0].boxes, [{ page: 1, x: 300, y: 100, width: 30, height: 10 }])
})
