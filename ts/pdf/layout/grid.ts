// Gives each cell its column in the text, so that a table's blank cells stay visible as gaps.
import { SQUARE } from '../../extract/document.js'
import type { Cell } from './cells.js'
import type { Row } from './rows.js'
import { countOf, median, most, runsOf } from './word.js'

/** Two spaces are what tells cells from words. */
const MIN_GAP = 2
/** The width of a character, in heights of a line. */
const CHARACTER = 0.5
/** Tiny print on a huge page must not be indented by millions of spaces. */
const MAX_COLUMNS = 250

/** How many columns a text takes in a monospaced font. */
export function lengthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...text].length + countOf(SQUARE, text) - countOf(/\p{Mn}/u, text)
}

/**
 * A cell starts about where it does on the page, but after every cell of any row that ends to its left
 * there. So columns that are apart on the page are apart in the text, however long their cells are.
 */
export function columnsOf(rows: readonly Row[]): Map<Cell, number> {
  const cells = rows.flatMap((row) => row.cells)
  const inTables = new Set(rows.flatMap((row) => (row.cells.length > 1 ? row.cells : [])))
  const margin = -most(cells, ({ left }) => -left)
  const width = most(cells, ({ right }) => right) - margin
  const character = Math.max(CHARACTER * median(cells.map(({ size }) => size)), width / MAX_COLUMNS)
  const byEnd = [...inTables].sort((a, b) => a.right - b.right)
  const columns = new Map<Cell, number>()
  const endOf = (cell: Cell) => (columns.get(cell) ?? 0) + lengthOf(cell.text)
  let [passed, free] = [0, 0]
  for (const cell of [...cells].sort((a, b) => a.left - b.left)) {
    for (; (byEnd[passed]?.right ?? Infinity) <= cell.left; passed++) {
      free = Math.max(free, endOf(byEnd[passed] as Cell) + MIN_GAP)
    }
    columns.set(cell, Math.max(free, Math.round((cell.left - margin) / character)))
  }
  // Cells that end together on the page, and start apart, are set flush right.
  for (const flush of runsOf(byEnd, (a, b) => b.right - a.right < 0.3)) {
    if (flush.every(({ left }) => Math.abs(left - (flush[0] as Cell).left) < 1)) continue
    const end = most(flush, endOf)
    const isShort = ({ text }: Cell) => /\p{Nd}/u.test(text) || !text.includes(' ') || text.length < 16
    for (const cell of flush.filter(isShort)) columns.set(cell, end - lengthOf(cell.text))
  }
  return columns
}
