// Cuts a line into cells, and finds which heading each cell lies under.

/** What parts the cells of a line. A space stands for two or more. */
export type Border = '|' | '\t' | ';' | ' ' | ','

export interface TableCell {
  text: string
  /** Its offsets in its line. */
  start: number
  end: number
  /** The same on the page, where an East Asian letter takes two places. */
  left: number
  right: number
}

/** A line that is longer or has more cells is no row of a table, since each field is held against each column. */
const MAX_LINE_LENGTH = 20_000
const MAX_COLUMNS = 1000

const CELLS: Record<Border, RegExp> = {
  '|': /(?<=^|(?<!\\)\|)(?:\\\||[^|])*/g,
  '\t': /(?<=^|\t)[^\t]*/g,
  ';': /(?<=^|;)(?: ?"(?:[^"]|"")*")?[^;]*/g,
  ',': /(?<=^|,)(?: ?"(?:[^"]|"")*")?[^,]*/g,
  ' ': /\S+(?:[ \u00a0]\S+)*/g,
}
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff01-\uff60]/g

export function borderOf(line: string): Border {
  const mark = (['|', '\t', ';'] as const).find((it) => line.includes(it))
  return mark ?? (line.includes(',') && !/\S(?: {2}|\u3000)\s*\S/.test(line) ? ',' : ' ')
}

/** Between spaces there are no empty cells, and a currency's sign that stands apart is none. */
export function cellsIn(line: string, border: Border): TableCell[] {
  if (line.length > MAX_LINE_LENGTH) return []
  const hasWide = line.search(WIDE) >= 0
  let [read, extra] = [0, 0]
  const placeOf = (offset: number) => {
    if (!hasWide) return offset
    extra += line.slice(read, offset).match(WIDE)?.length ?? 0
    read = offset
    return offset + extra
  }
  const cells = [...line.matchAll(CELLS[border])].map(({ 0: written, index: start }) => {
    const [text, end] = [
      written.replace(/^[\s"*]+|(?<![\s"*])[\s"*]+$/g, ''),
      start + written.length,
    ]
    return { text, start, end, left: placeOf(start), right: placeOf(end) }
  })
  if (cells.length > MAX_COLUMNS) return []
  return border === ' ' ? cells.filter(({ text }) => !/^\p{Sc}$/u.test(text)) : cells
}

const overlap = (a: TableCell, b: TableCell) => a.left < b.right && b.left < a.right

/** A line such as "Currency: EUR" may stand right above a header. */
const isTitle = ({ text }: TableCell) => text.includes(':') || text.split(' ').length > 3

/** The headings of a header that may take several lines, as "Unit" over "price" does. */
export function headingsOf(lines: string[], border: Border): TableCell[] {
  const all = lines.map((line) => cellsIn(line, border))
  const fullest = all.reduce((most, cells) => (cells.length >= most.length ? cells : most), [])
  return fullest.map((heading, at) => {
    const pieces = all.flatMap((cells) => {
      const isPiece = (cell: TableCell) => cells === fullest || !isTitle(cell)
      if (border === ' ') return cells.filter((cell) => overlap(cell, heading) && isPiece(cell))
      return cells.length === fullest.length ? cells.slice(at, at + 1) : []
    })
    const text = pieces.map((piece) => piece.text).filter(Boolean)
    return { ...heading, text: text.join(' ') }
  })
}

/** For each heading, a row's cell under it. A row has nothing if that does not show. */
type CellsByColumn = (TableCell | undefined)[] | undefined

/** Puts the cells of a table's rows under its headings. */
export function underHeadings(
  rows: TableCell[][],
  headings: TableCell[],
  border: Border,
): CellsByColumn[] {
  const byCount = rows.map((cells) => (cells.length === headings.length ? cells : undefined))
  if (border !== ' ') return byCount
  const gaps = rows.flatMap((cells) =>
    cells.slice(1).map((cell, at) => cell.left - (cells[at] as TableCell).right),
  )
  // Where all gaps are alike, nothing is aligned, and a cell lies under a heading only by chance.
  const isPadded = new Set(gaps).size > 1
  const byPlace = rows.map((cells) => (isPadded ? alignedUnder(cells, headings) : undefined))
  const holdsMostly = (all: CellsByColumn[]) => all.filter(Boolean).length * 4 >= rows.length * 3
  if (holdsMostly(byPlace)) return byPlace
  return holdsMostly(byCount) ? byCount : []
}

/** Each cell must lie under one heading of its own, but for a row's number before all, or a mark after. */
function alignedUnder(cells: TableCell[], headings: TableCell[]): CellsByColumn {
  const placed: CellsByColumn = []
  let next = 0
  for (const [at, cell] of cells.entries()) {
    while (Number(headings[next]?.right) <= cell.left) next++
    const [own, following] = headings.slice(next, next + 2).map((it) => overlap(it, cell))
    if (!own && (at === 0 || (at === cells.length - 1 && !/\d/.test(cell.text)))) continue
    if (!own || following || placed[next]) return undefined
    placed[next] = cell
  }
  return placed
}
