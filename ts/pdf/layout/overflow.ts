// Finds cells that have run together where nothing says how to part them.
import type { CellLines, PageCell } from './cells.js'
import { overlapOf, runsOf, spanOf, widthOf } from './word.js'
import { isAmount } from './wording.js'

/** How many lines above and below a row show its columns. */
const REACH = 3

const areFlush = (a: number, b: number) => Math.abs(a - b) < 0.5

/** The cells that lie across two columns, so that a number in them may be made of two. */
export function overflowsOf(lines: CellLines): PageCell[] {
  return lines.flatMap(({ items: row }, index) =>
    row.filter((cell) => {
      if (!/\d[-)]?$/.test(cell.text)) return false
      const test = isAmount(cell) ? holdsTwoAmounts : runsIntoAmount
      const around = () =>
        lines.slice(Math.max(0, index - REACH), index + REACH + 1).map(({ items }) => items)
      return test(cell, row, around)
    }),
  )
}

/** "12 150,00" under the two headings "Qty" and "Price". */
function holdsTwoAmounts(cell: PageCell, row: PageCell[], around: () => PageCell[][]): boolean {
  if (row.length === 1 || !/\d \d/.test(cell.text)) return false
  return around().some(
    (other) =>
      other.length > row.length && other.filter((above) => overlapOf(above, cell) > 0).length > 1,
  )
}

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
