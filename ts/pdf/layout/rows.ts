// Puts a row of a table on one line, though its cells are wrapped over several.
import type { Cell } from './cells.js'
import type { Line } from './lines.js'
import { isAmount, isHyphenated, isWordy, startsSmall } from './wording.js'
import { most, overlapOf, runsOf, spanOf, UNSPACED, widthOf } from './word.js'

type Lines = Line<Cell>[]

/** The lines of one cell, from the top down. */
type Stack = Cell[]

export interface Row {
  cells: Cell[]
  lines: Lines
}

const MAX_LINES_OF_A_ROW = 12
/** In heights of a line. Lines further apart are not of one cell. */
const MAX_PITCH = 1.6
/** Padding makes the step from row to row this much longer than that within a cell. */
const PADDED = 1.15
/** How many lines above and below a row show how wide its columns are. */
const REACH = 12

/** A line that was ended by its writer, and not by the cell's edge. Markdown tables write it so too. */
const CELL_BREAK = '<br>'

const lastOf = (stack: Stack) => stack.at(-1) as Cell

export function rowsOf(lines: Lines): Row[] {
  const rows: Row[] = []
  for (let start = 0; start < lines.length; ) {
    const around = lines.slice(Math.max(0, start - REACH), start + REACH)
    const padded = paddedRow(lines, start, around)
    const row = padded ?? tightRow(lines, start, around)
    rows.push(row)
    start += row.lines.length
  }
  return rows
}

/** Lines that lie closer to each other than to their neighbours, and can be read as one row. */
function paddedRow(all: Lines, start: number, around: Lines): Row | undefined {
  const pitchAt = (index: number) => (all[index]?.middle ?? Infinity) - (all[index - 1]?.middle ?? -Infinity)
  const { size } = all[start] as Line<Cell>
  // A cell that is centred beside two lines stands between them.
  const pitch = pitchAt(start + 1) * (pitchAt(start + 1) < 0.65 * size ? 2 : 1)
  if (pitch > MAX_PITCH * size || pitchAt(start) < PADDED * pitch) return undefined
  let end = start + 1
  while (end - start <= MAX_LINES_OF_A_ROW && pitchAt(end) < PADDED * pitch) end++
  const lines = all.slice(start, end)
  if (lines.length > MAX_LINES_OF_A_ROW) return undefined

  const cells = lines.flatMap(({ items }) => items).sort((a, b) => a.left - b.left)
  let edge = -Infinity
  const stacks = runsOf(cells, (last, cell) => {
    edge = Math.max(edge, last.right)
    return cell.left < edge
  }).map((stack) => stack.sort((a, b) => a.middle - b.middle))
  const tall = stacks.filter((stack) => stack.length > 1)
  const everyPair = (test: (upper: Cell, lower: Cell) => boolean) =>
    tall.every((stack) => runsOf(stack, test).length === 1)
  const isOneCell = (upper: Cell, lower: Cell) =>
    lower.middle - upper.middle > 0.5 * lower.size && !(isAmount(upper) && isAmount(lower))
  if (stacks.length < 2 || tall.length === 0 || !everyPair(isOneCell)) return undefined

  const areWrapped = everyPair((upper, lower) => isWrapped(upper, lower, around))
  const goesOn = (stack: Stack) => !startsSmall(stack[0] as Cell) && stack.some(startsSmall)
  // Several tall cells may also be several rows that are set apart as a group.
  const isRow =
    tall.length === 1
      ? areWrapped || stacks.length > 2
      : areWrapped && (tall.some(goesOn) || (tall.length < stacks.length && tall.every(isLong)))
  return isRow ? { cells: stacks.map((stack) => joined(stack, around)), lines } : undefined
}

function isLong([first]: Stack): boolean {
  return !!first && (isWordy(first) || isHyphenated(first))
}

/** With no padding to go by, a line belongs to the row above only if each of its cells clearly goes on. */
function tightRow(all: Lines, start: number, around: Lines): Row {
  const stacks = (all[start] as Line<Cell>).items.map((cell) => [cell])
  let end = start + 1
  for (; stacks.length > 1 && end - start < MAX_LINES_OF_A_ROW; end++) {
    const [above, line, below] = [all[end - 1] as Line<Cell>, all[end], all[end + 1]]
    if (!line || line.items.length >= stacks.length) break
    const pitch = line.middle - above.middle
    if (pitch > MAX_PITCH * line.size || (below && PADDED * (below.middle - line.middle) < pitch)) break
    const places = line.items.map((cell) => {
      const touched = stacks.filter((stack) => overlapOf(spanOf(stack), cell) > 0)
      const [stack] = touched
      if (!stack || touched.length > 1) return undefined
      const upper = lastOf(stack)
      if (isHyphenated(upper)) return stack
      if (isAmount(cell)) return undefined
      const next = stacks[stacks.indexOf(stack) + 1]?.[0]
      const isAtEdge = !!next && isWordy(upper) && endWith(upper, cell) > next.left - upper.size
      const goesOn = isAtEdge || (startsSmall(cell) && !startsSmall(stack[0] as Cell))
      return goesOn && above.items.includes(upper) && isWrapped(upper, cell, around) ? stack : undefined
    })
    if (places.includes(undefined) || new Set(places).size < places.length) break
    for (const [index, cell] of line.items.entries()) places[index]?.push(cell)
  }
  return { cells: stacks.map((stack) => joined(stack, around)), lines: all.slice(start, end) }
}

/** Where a line would end if it also held the first word of the next. */
function endWith(upper: Cell, lower: Cell): number {
  const firstWord = runsOf(lower.pieces, (_last, { before }) => !before)[0] ?? []
  const width = UNSPACED.test(lower.text.charAt(0)) ? 2 * lower.size : widthOf(spanOf(firstWord.map(({ word }) => word)))
  return upper.right + 0.25 * upper.size + width
}

/** Whether `lower` starts with a word that found no room after `upper`, by the widest cell of their column. */
function isWrapped(upper: Cell, lower: Cell, around: Lines): boolean {
  if (isHyphenated(upper)) return true
  const column = around.flatMap(({ items }) => {
    const beside = items.filter((cell) => overlapOf(cell, upper) > 0)
    return items.length > 1 && beside.length === 1 && Math.abs((beside[0] as Cell).left - upper.left) < 1 ? beside : []
  })
  return endWith(upper, lower) > most(column, ({ right }) => right)
}

function joined(stack: Stack, around: Lines): Cell {
  if (stack.length === 1) return stack[0] as Cell
  const pieces = stack.flatMap((cell, index) => {
    const upper = stack[index - 1]
    if (!upper) return cell.pieces
    const isUnspaced = isHyphenated(upper) || (UNSPACED.test(upper.text.slice(-1)) && UNSPACED.test(cell.text.charAt(0)))
    const before = !isWrapped(upper, cell, around) ? CELL_BREAK : isUnspaced ? '' : ' '
    return cell.pieces.map((piece, at) => (at === 0 ? { ...piece, before } : piece))
  })
  return { ...spanOf(stack), pieces, text: pieces.map(({ before, text }) => before + text).join('') }
}
