// Finds the header above the lines that hold an answer's values, and the column of each value.
import { addTo, indexAt } from '../data/lists.js'
import type { Range } from '../wasm/evidence-places.js'
import type { PlacedRecord, PlacedValue, Placing } from './placing.js'
import {
  type Border,
  borderOf,
  cellsIn,
  headingsOf,
  type TableCell,
  underHeadings,
} from './table-cells.js'

const MAX_HEADER_LINES = 3
/** So many words between commas are no heading. */
const SENTENCE = /(?: [^ ,]{1,40}){7}/

export interface HeadedTable {
  headings: string[]
  rows: HeadedRow[]
}

/** The values of one record on one line. */
export interface HeadedRow {
  record: PlacedRecord
  range: Range
  /** The text under each heading. */
  cells: string[]
  values: ValueInColumn[]
}

export interface ValueInColumn {
  value: PlacedValue
  row: HeadedRow
  column: number
  heading: string
  /** What its cell has before it, and after it. */
  before: string
  after: string
}

interface Header {
  border: Border
  headings: TableCell[]
  lines: { text: string; start: number; cells: TableCell[]; held: Held[] }[]
}

/** A value, and its place on a line. */
interface Held {
  record: PlacedRecord
  value: PlacedValue
  place: Range
}

/** A header that is repeated on each page begins a table of its own, whose columns may lie elsewhere. */
export function headedTables({ records }: Placing, text: string): HeadedTable[] {
  const lines = linesOf(text)
  const heldOn = heldByLine(
    records,
    lines.map(({ index }) => index),
  )
  const headers: Header[] = []
  /** The runs of lines since the last row that may be a header. */
  let blocks: string[][] = [[]]
  for (const [at, { 0: line, index: start }] of lines.entries()) {
    const all = heldOn.get(at) ?? []
    const items = all.filter(({ record }) => record.isItem)
    const block = blocks.at(-1) as string[]
    if (isRule(line)) continue
    if (items.length === 0 && mayBeHeadings(line)) {
      block.push(line)
      continue
    }
    if (items.length > 0 || (all.length > 1 && block.length > 0)) {
      // Fields outside a list, such as two dates, stand right under their labels.
      const header = headerOf(line, items.length > 0 ? blocks : [block])
      if (header) headers.push(header)
      const open = items.length > 0 ? headers.at(-1) : header
      const held = items.length > 0 ? items : all
      open?.lines.push({ text: line, start, cells: cellsIn(line, open.border), held })
      blocks = [[]]
    } else if (block.length > 0) blocks.push([])
  }
  return headers.map(tableOf)
}

function heldByLine(records: PlacedRecord[], starts: number[]): Map<number, Held[]> {
  const lines = new Map<number, Held[]>()
  for (const record of records) {
    const [from, to] = record.range ?? [0, 0]
    for (const value of record.values) {
      const places = value.places ?? []
      // Of two equal values that the line prints once, only one has that place as its own.
      const place =
        places.find(([start]) => start === value.own) ??
        places.find(([start]) => !record.isItem || (start >= from && start < to))
      if (place)
        addTo(lines, indexAt(starts, place[0]), { record, value, place: [place[0], place[1]] })
    }
  }
  return lines
}

export const linesOf = (text: string) => [...text.matchAll(/[^\n\r\f]+|(?<=\n)(?=\r?\n)/g)]

export const isRule = (line: string) => /^[\s|+:=_─━═┼-]*$/.test(line) && /[=_─━═-]/.test(line)

/** A heading may have a number, as "VAT 19%" has, but is none. */
export function mayBeHeadings(line: string): boolean {
  const border = borderOf(line)
  if (border === ',' && SENTENCE.test(line)) return false
  const cells = cellsIn(line, border).filter(({ text }) => text)
  const numbered = cells.filter(({ text }) => /\d/.test(text))
  const areWords = numbered.every(({ text }) => /\p{L}/u.test(text))
  return cells.length > 0 && areWords && numbered.length * 2 < cells.length
}

/** The nearest lines above a row that have about as many cells. A section's title has too few. */
function headerOf(row: string, blocks: string[][]): Header | undefined {
  const rowCounts: Partial<Record<Border, number>> = {}
  for (const block of [...blocks].reverse()) {
    for (let end = block.length; end > 0; end--) {
      const border = borderOf(block[end - 1] as string)
      const count = cellsIn(block[end - 1] as string, border).length
      if (count < 2) continue
      rowCounts[border] ??= cellsIn(row, border).length
      const inRow = rowCounts[border]
      if (inRow < 2 || count < inRow - 1) continue
      const lines = block.slice(Math.max(0, end - MAX_HEADER_LINES + 1), end + 1)
      const headings = headingsOf(
        lines.filter((line) => borderOf(line) === border),
        border,
      )
      return { border, headings, lines: [] }
    }
  }
  return undefined
}

function tableOf({ border, headings, lines }: Header): HeadedTable {
  const placed = underHeadings(
    lines.map(({ cells }) => cells),
    headings,
    border,
  )
  const rows = lines.flatMap(({ text, start, held }, at) => {
    const under = placed[at]
    if (!under) return []
    const cells = headings.map((_, column) => under[column]?.text ?? '')
    const range: Range = [start + text.search(/\S/), start + text.trimEnd().length]
    const byRecord = new Map<PlacedRecord, HeadedRow>()
    for (const { record, value, place } of held) {
      const [from, to] = [place[0] - start, place[1] - start]
      const column = under.findIndex((cell) => cell && cell.start <= from && to <= cell.end)
      const [cell, heading] = [under[column], headings[column]?.text ?? '']
      if (!cell) continue
      const row = byRecord.get(record) ?? { record, range, cells, values: [] }
      const [before, after] = [text.slice(cell.start, from), text.slice(to, cell.end)]
      row.values.push({ value, row, column, heading, before, after })
      byRecord.set(record, row)
    }
    return [...byRecord.values()]
  })
  return { headings: headings.map(({ text }) => text), rows }
}
