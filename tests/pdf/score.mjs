// Scores what `readPdf` gives against labels: values placed, rows on one line, and boxes on their text.
import { readFileSync } from 'node:fs'
import { findEvidence } from 'trueshape/extract'

const printed = (file) => readFileSync(new URL(`printed/${file}`, import.meta.url))

export const printedPdf = (name) => printed(`${name}.pdf`)
export const labelsOf = (name) =>
  String(printed(`${name}.jsonl`))
    .trim()
    .split('\n')
    .map(JSON.parse)

/** Whether a box lies on another and has its length, give or take a letter at each end. */
function fits({ x, y, width, height }, [left, top, wide, high]) {
  const slack = Math.max(3, 0.5 * Math.min(wide, high, 16))
  const agree = (start, length, otherStart, other) =>
    Math.abs(start - otherStart) <= slack && Math.abs(start + length - otherStart - other) <= slack
  const crosses = (start, length, otherStart, other) =>
    Math.abs(start + length / 2 - otherStart - other / 2) < other / 2
  return (
    (agree(x, width, left, wide) && crosses(y, height, top, high)) ||
    (high > wide && agree(y, height, top, high) && crosses(x, width, left, wide))
  )
}

/** Whether one line of a document holds all the values, each where `findEvidence` finds it. */
export function isOnOneLine(lines, values) {
  const key = String(values.reduce((a, b) => (String(b).length > String(a).length ? b : a)))
    .replace(/\s/g, '')
    .slice(0, 4)
  return lines.some(
    (line) =>
      (line.replace(/\s/g, '').includes(key) || !/^\p{L}/u.test(key)) &&
      findEvidence(values, line).every(({ match }) => match !== 'none'),
  )
}

/** The labels of a printed document, and those that fail in each way. Chromium gave their boxes. */
export function scorePrinted(document, labels) {
  const placed = labels.map((label) => ({
    ...label,
    found: findEvidence([label.text], document)[0],
  }))
  const isPlaced = ({ found }) => found.match !== 'none'
  const hasBoxes = ({ boxes, found }) =>
    boxes.every((box) => box[2] < 1 || found.boxes.some((own) => fits(own, box)))
  const rows = []
  for (const { row, text } of labels)
    if (row !== undefined) rows[row] = [...(rows[row] ?? []), text]
  const lines = document.pages.flatMap((page) => page.split('\n'))
  const texts = (labels) => labels.map(({ text }) => text)
  return {
    values: labels.length,
    unplaced: texts(placed.filter((label) => !isPlaced(label))),
    rows: rows.filter(Boolean).length,
    torn: rows.filter((row) => !isOnOneLine(lines, row)),
    boxes: placed.filter(isPlaced).length,
    misplaced: texts(placed.filter((label) => isPlaced(label) && !hasBoxes(label))),
  }
}
