// Finds cells that have run together where nothing says how to part them.
import type { WordPiece } from './bidi.js'
import type { CellLines, PageCell } from './cells.js'
import { overlapOf, runsOf, spanOf, sum, widthOf } from './word.js'
import { isAmount } from './wording.js'

/** How many lines above and below a row show its columns. */
const REACH = 3

const areFlush = (a: number, b: number) => Math.abs(a - b) < 0.5

/** The cells that lie across two columns, so that a number in them may be made of two. */
export function overflowsOf(lines: CellLines): PageCell[] {
  const rows = lines.map(({ items }) => items)
  return rows.flatMap((row, index) => {
    const first = Math.max(0, index - REACH)
    const [above, around] = [rows.slice(first, index), () => rows.slice(first, index + REACH + 1)]
    return row.filter((cell) => {
      if (isPlacedAsTwo(cell, row, above)) return true
      if (!/\d[-)]?$/.test(cell.text)) return false
      const test = isAmount(cell) ? holdsTwoAmounts : runsIntoAmount
      return test(cell, row, around)
    })
  })
}

/** "12 150,00" under the two headings "Qty" and "Price", or "31,250.00" below "7" and "80.00". */
function holdsTwoAmounts(cell: PageCell, row: PageCell[], around: () => PageCell[][]): boolean {
  if (row.length === 1) return false
  return around().some((other) => {
    if (other.length <= row.length) return false
    const cells = other.filter((above) => overlapOf(above, cell) > 0)
    if (cells.length < 2) return false
    if (/\d \d/.test(cell.text)) return true
    // A wide total may reach under the next column too, but does not line up with both.
    const [first, last] = [cells[0], cells.at(-1)] as [PageCell, PageCell]
    const fillsBoth = areFlush(cell.left, first.left) && areFlush(cell.right, last.right)
    return (fillsBoth && cells.every(isAmount)) || endsInPartedNumber(cell)
  })
}

/**
 * In a table of one row, only the headings show the columns. They may lie anywhere over their cells, so
 * the file must also have placed the number in two runs.
 */
function isPlacedAsTwo(cell: PageCell, row: PageCell[], above: PageCell[][]): boolean {
  const hasGap = cell.pieces.some(
    (piece, at) =>
      isPlacedApart(piece) && /^\d/.test(piece.text) && /\d$/.test(cell.pieces[at - 1]?.text ?? ''),
  )
  const isRowShort = above.some((headings) => headings.length > row.length)
  if (!hasGap && !(isRowShort && endsInPartedNumber(cell))) return false
  const at = row.indexOf(cell)
  // A word processor also splits a number where it was edited, so one with no gap must reach both headings.
  const room = hasGap
    ? { left: row[at - 1]?.right ?? -Infinity, right: row[at + 1]?.left ?? Infinity }
    : cell
  // Headings may have run together too.
  const columnsOf = (cells: PageCell[]) =>
    sum(cells, ({ pieces }) => 1 + pieces.slice(1).filter(isPlacedApart).length)
  return above.some((headings) => {
    const own = headings.filter((heading) => overlapOf(heading, room) > 0)
    const isOfRow = (heading: PageCell) =>
      row.some((other) => other !== cell && overlapOf(heading, other) > 0)
    const free = own.filter((heading) => !isOfRow(heading) && !isAmount(heading))
    return columnsOf(headings) > row.length && columnsOf(free) > 1
  })
}

/** A currency may follow the number, but not the rest of a sentence. */
function endsInPartedNumber({ pieces, text }: PageCell): boolean {
  if (!/\d\D{0,4}$/.test(text)) return false
  const last = pieces.filter((piece) => /\d/.test(piece.text)).at(-1)
  return !!last?.word.printed.isPlacedInParts?.()
}

const isPlacedApart = ({ word }: WordPiece) => !!word.printed.isPlacedApart

/** Where "ref 88" touches "23.45", the library gives "ref 8823.45". */
function runsIntoAmount(cell: PageCell, row: PageCell[], around: () => PageCell[][]): boolean {
  // Dots that lead to an amount part it from its text.
  if (cell.text.includes('...')) return false
  const rows = around()
  const lastWord = runsOf(cell.pieces, (_last, { before }) => !before).at(-1) ?? []
  const start = cell.right - widthOf(spanOf(lastWord.map(({ word }) => word)))
  const startsColumn = (amount: PageCell) =>
    rows
      .flat()
      .some(({ left, right }) => areFlush(left, amount.left) && !areFlush(right, amount.right))
  return rows.some((other) => {
    const [text, ...rest] = other.filter((above) => overlapOf(above, cell) > 0)
    const amount = rest.at(-1)
    if (!text || !amount || isAmount(text) || !isAmount(amount)) return false
    // A line such as "Total 1,250.00" below a table is no row of it.
    const isRow =
      cell === row[0]
        ? areFlush(cell.left, text.left) && /[.,]\d\d\D?$/.test(cell.text)
        : areFlush((row[0] as PageCell).left, (other[0] as PageCell).left)
    return (
      isRow && (areFlush(cell.right, amount.right) || (start < amount.left && startsColumn(amount)))
    )
  })
}
