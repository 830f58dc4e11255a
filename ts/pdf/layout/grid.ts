// Gives each cell its column in the text, so that a table's blank cells stay visible as gaps.
import { indexAt } from '../../data/lists.js'
import { SQUARE } from '../../extract/document.js'
import type { PageCell } from './cells.js'
import { type PageRow, pitchOf } from './rows.js'
import { countOf, median, most, overlappingGroupsOf, runsOf, spanOf, sum } from './word.js'

/** Two spaces are what tells cells from words. */
const MIN_GAP = 2
/** The width of a character, in heights of a line. */
const CHARACTER = 0.5
const MIN_PITCH_BETWEEN_TABLES = 1.6
/** A record may have this many lines of other columns below its own. */
const MAX_LINES_OF_DETAIL = 4
/** Tiny print on a huge page must not be indented by millions of spaces. */
const MAX_COLUMNS = 250

/** How many columns a text takes in a monospaced font. */
export function lengthOf(text: string): number {
  return /^[ -~]*$/.test(text)
    ? text.length
    : [...text].length + countOf(SQUARE, text) - countOf(/\p{Mn}/u, text)
}

/** The column of the text at which each cell starts. */
export function columnsOf(rows: readonly PageRow[]): Map<PageCell, number> {
  const cells = rows.flatMap((row) => row.cells)
  const margin = -most(cells, ({ left }) => -left)
  const width = most(cells, ({ right }) => right) - margin
  const character = Math.max(CHARACTER * median(cells.map(({ size }) => size)), width / MAX_COLUMNS)
  const asOnPage = (left: number) => Math.round((left - margin) / character)
  return new Map(tablesOf(rows).flatMap((table) => placesIn(table, asOnPage)))
}

/** A new table starts after some white space, if its cells do not fit the columns above. */
function tablesOf(rows: readonly PageRow[]): PageRow[][] {
  let [recent, isSetOff]: [PageCell[][], boolean] = [[], false]
  return runsOf(rows, (above, row) => {
    if (above.cells.length > 1)
      [recent, isSetOff] = [[...recent.slice(-MAX_LINES_OF_DETAIL), above.cells], false]
    isSetOff ||= pitchOf(above, row) > MIN_PITCH_BETWEEN_TABLES
    const crosses = (cells: PageCell[], others: PageCell[]) => cells.some(spanningTest([others]))
    const fits = (cells: PageCell[]) => !crosses(row.cells, cells) && !crosses(cells, row.cells)
    const goesOn = !isSetOff || row.cells.length < 2 || recent.some(fits)
    if (!goesOn) recent = []
    return goesOn
  })
}

/** Tests whether a cell lies across a gap between two cells of some row. */
function spanningTest(rows: readonly PageCell[][]): (cell: PageCell) => boolean {
  const gaps = rows
    .flatMap((cells) =>
      cells
        .slice(1)
        .map(({ left }, index) => ({ start: (cells[index] as PageCell).right, end: left })),
    )
    .sort((a, b) => a.start - b.start)
  const starts = gaps.map(({ start }) => start)
  // For each gap, the first end of those that start no sooner.
  let end = Infinity
  const ends = gaps
    .reverse()
    .map((gap) => (end = Math.min(end, gap.end)))
    .reverse()
  return ({ left, right }) => {
    const before = indexAt(starts, left)
    return (ends[(starts[before] ?? left) > left ? before : before + 1] ?? Infinity) < right
  }
}

/**
 * A column starts about where it does on the page, but after every cell that ends to its left there. So
 * columns that are apart on the page are apart in the text, however long their cells are.
 */
function placesIn(
  rows: readonly PageRow[],
  asOnPage: (left: number) => number,
): [PageCell, number][] {
  const isSpanning = spanningTest(rows.map(({ cells }) => cells))
  const inRows = new Set(rows.flatMap(({ cells }) => (cells.length > 1 ? cells : [])))
  const cells = rows.flatMap((row) => row.cells).sort((a, b) => a.left - b.left)
  const isInColumn = (cell: PageCell) => inRows.has(cell) && !isSpanning(cell)
  const columns = overlappingGroupsOf(cells.filter(isInColumn))
  const groups = [...columns, ...cells.filter((cell) => !isInColumn(cell)).map((cell) => [cell])]
    .map((cells) => {
      const { left, right } = spanOf(cells)
      return { left, right, cells, end: 0 }
    })
    .sort((a, b) => a.left - b.left)
  const byEnd = groups
    .filter(({ cells }) => inRows.has(cells[0] as PageCell))
    .sort((a, b) => a.right - b.right)

  let [passed, free] = [0, 0]
  return groups.flatMap((group) => {
    for (; (byEnd[passed]?.right ?? Infinity) <= group.left; passed++) {
      free = Math.max(free, (byEnd[passed]?.end ?? 0) + MIN_GAP)
    }
    const start = Math.max(free, asOnPage(group.left))
    group.end = start + most(group.cells, ({ text }) => lengthOf(text))
    const raggedness = (edge: 'left' | 'right') => {
      const usual = median(group.cells.map((cell) => cell[edge]))
      return sum(group.cells, (cell) => Math.abs(cell[edge] - usual))
    }
    const isFlushRight = raggedness('right') < raggedness('left') / 2
    return group.cells.map((cell): [PageCell, number] => [
      cell,
      isFlushRight ? group.end - lengthOf(cell.text) : start,
    ])
  })
}
