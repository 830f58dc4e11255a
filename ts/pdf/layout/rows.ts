// Puts a row of a table on one line, though its cells are wrapped over several.
import { textOf } from './bidi.js'
import type { CellLines, PageCell } from './cells.js'
import type { PageLine } from './lines.js'
import { most, overlapOf, overlappingGroupsOf, runsOf, spanOf, UNSPACED, widthOf } from './word.js'
import { isAmount, isHyphenated, isWordy, mayGoOn, startsSmall } from './wording.js'

/** The lines of one cell, from the top down. */
type Stack = PageCell[]

export interface PageRow {
  cells: PageCell[]
  lines: CellLines
}

const MAX_LINES_OF_A_ROW = 12
/** In heights of a line. Lines further apart are not of one cell. */
const MAX_PITCH = 1.6
/** Padding makes the step from row to row this much longer than that within a cell. */
const PADDED = 1.15
/** A cell that is centred beside two lines is less than this from each. */
const HALF_LINE = 0.7
/** How many lines above and below a row show how wide its columns are. */
const REACH = 12

/** A line that was ended by its writer, and not by the cell's edge. Markdown tables write it so too. */
const CELL_BREAK = '<br>'

const lastOf = (stack: Stack) => stack.at(-1) as PageCell

/** How far a row starts below the last line of another, in heights of a line. */
export function pitchOf(above: PageRow, row: PageRow): number {
  const [last, next] = [above.lines.at(-1), row.lines[0]] as [
    PageLine<PageCell>,
    PageLine<PageCell>,
  ]
  return (next.middle - last.middle) / Math.min(last.size, next.size)
}

export function rowsOf(lines: CellLines): PageRow[] {
  const rows: PageRow[] = []
  for (let start = 0; start < lines.length; ) {
    const around = lines.slice(Math.max(0, start - REACH), start + REACH)
    const row =
      asOneRow(paddedLines(lines, start), around) ??
      asOneRow(
        linesWithin(lines, start, HALF_LINE * (lines[start] as PageLine<PageCell>).size),
        around,
      ) ??
      tightRow(lines, start, around)
    rows.push(row)
    start += row.lines.length
  }
  return rows
}

/** The lines from `start` on that lie less than some distance apart. */
function linesWithin(all: CellLines, start: number, pitch: number): CellLines {
  const lines = all.slice(start, start + MAX_LINES_OF_A_ROW + 1)
  const near = runsOf(lines, (above, line) => line.middle - above.middle < pitch)[0] ?? []
  return near.length > MAX_LINES_OF_A_ROW ? [] : near
}

/** Lines that lie closer to each other than to their neighbours. */
function paddedLines(all: CellLines, start: number): CellLines {
  const { middle, size } = all[start] as PageLine<PageCell>
  const step = (all[start + 1]?.middle ?? Infinity) - middle
  const pitch = step < HALF_LINE * size ? 2 * step : step
  const isSetOff = middle - (all[start - 1]?.middle ?? -Infinity) >= PADDED * pitch
  return pitch <= MAX_PITCH * size && isSetOff ? linesWithin(all, start, PADDED * pitch) : []
}

/** Some lines as one row, if each of their columns can be read as one cell. */
function asOneRow(lines: CellLines, around: CellLines): PageRow | undefined {
  if (lines.length < 2) return undefined
  const stacks = overlappingGroupsOf(lines.flatMap(({ items }) => items)).map((stack) =>
    stack.sort((a, b) => a.middle - b.middle),
  )
  const tall = stacks.filter((stack) => stack.length > 1)
  const everyPair = (test: (upper: PageCell, lower: PageCell) => boolean) =>
    tall.every((stack) => runsOf(stack, test).length === 1)
  const isOneCell = (upper: PageCell, lower: PageCell) =>
    lower.middle - upper.middle > 0.5 * lower.size && !(isAmount(upper) && isAmount(lower))
  if (stacks.length < 2 || tall.length === 0 || !everyPair(isOneCell)) return undefined

  const areWrapped = everyPair((upper, lower) => isWrapped(upper, lower, around))
  const goesOn = (stack: Stack) => !startsSmall(stack[0] as PageCell) && stack.some(startsSmall)
  // Several tall cells may also be several rows that are set apart as a group.
  const isRow =
    tall.length === 1
      ? stacks.length > 2 || (areWrapped && tall.every(isLong))
      : areWrapped && (tall.some(goesOn) || (tall.length < stacks.length && tall.every(isLong)))
  return isRow ? { cells: stacks.map((stack) => joined(stack, around)), lines } : undefined
}

function isLong([first]: Stack): boolean {
  return !!first && (isWordy(first) || isHyphenated(first))
}

/** With no padding to go by, a line belongs to the row above only if each of its cells clearly goes on. */
function tightRow(all: CellLines, start: number, around: CellLines): PageRow {
  const stacks = (all[start] as PageLine<PageCell>).items.map((cell) => [cell])
  let end = start + 1
  for (; stacks.length > 1 && end - start < MAX_LINES_OF_A_ROW; end++) {
    const [above, line, below] = [all[end - 1] as PageLine<PageCell>, all[end], all[end + 1]]
    if (!line || line.items.length >= stacks.length) break
    const pitch = line.middle - above.middle
    if (pitch > MAX_PITCH * line.size || (below && PADDED * (below.middle - line.middle) < pitch))
      break
    const places = line.items.map((cell) => {
      const touched = stacks.filter((stack) => overlapOf(spanOf(stack), cell) > 0)
      const [stack] = touched
      if (!stack || touched.length > 1) return undefined
      const upper = lastOf(stack)
      if (isHyphenated(upper)) return stack
      if (isAmount(cell)) return undefined
      const next = stacks[stacks.indexOf(stack) + 1]?.[0]
      const isAtEdge = !!next && isWordy(upper) && endWith(upper, cell) > next.left - upper.size
      const goesOn = isAtEdge || (startsSmall(cell) && !startsSmall(stack[0] as PageCell))
      return goesOn && above.items.includes(upper) && isWrapped(upper, cell, around)
        ? stack
        : undefined
    })
    if (places.includes(undefined) || new Set(places).size < places.length) break
    for (const [index, cell] of line.items.entries()) places[index]?.push(cell)
  }
  return { cells: stacks.map((stack) => joined(stack, around)), lines: all.slice(start, end) }
}

/** Where a line would end if it also held the first word of the next. */
function endWith(upper: PageCell, lower: PageCell): number {
  const firstWord = runsOf(lower.pieces, (_last, { before }) => !before)[0] ?? []
  const width = UNSPACED.test(lower.text.charAt(0))
    ? 2 * lower.size
    : widthOf(spanOf(firstWord.map(({ word }) => word)))
  return upper.right + 0.25 * upper.size + width
}

/** Whether `lower` starts with a word that found no room after `upper`, by the widest cell of their column. */
function isWrapped(upper: PageCell, lower: PageCell, around: CellLines): boolean {
  if (isHyphenated(upper)) return true
  const column = around.flatMap(({ items }) => {
    const beside = items.filter((cell) => overlapOf(cell, upper) > 0)
    return items.length > 1 &&
      beside.length === 1 &&
      Math.abs((beside[0] as PageCell).left - upper.left) < 1
      ? beside
      : []
  })
  return endWith(upper, lower) > most(column, ({ right }) => right)
}

function joined(stack: Stack, around: CellLines): PageCell {
  if (stack.length === 1) return stack[0] as PageCell
  const pieces = stack.flatMap((cell, index) => {
    const upper = stack[index - 1]
    if (!upper) return cell.pieces
    const isUnspaced =
      isHyphenated(upper) ||
      (UNSPACED.test(upper.text.slice(-1)) && UNSPACED.test(cell.text.charAt(0)))
    const isSoft =
      isWrapped(upper, cell, around) &&
      (isLong([upper]) || mayGoOn(cell) || widthOf(upper) < 6 * upper.size)
    const before = !isSoft ? CELL_BREAK : isUnspaced ? '' : ' '
    return cell.pieces.map((piece, at) => (at === 0 ? { ...piece, before } : piece))
  })
  return {
    ...spanOf(stack),
    pieces,
    text: textOf(pieces),
  }
}
