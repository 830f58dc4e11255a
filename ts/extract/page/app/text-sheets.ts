import { addTo } from '../../../data/lists.js'
import { type DomChild, element, filled } from './dom.js'
import type { Spot } from './findings.js'
import type { Marker, Sheet } from './sheets.js'

/** A sheet ends with the first line that takes it past this many characters. */
const SHEET_LENGTH = 5000

/** A page of text in sheets. One that is not drawn still has its text, for the browser's search. */
export function textSheets(text: string, page: number): Sheet[] {
  const sheets: Sheet[] = []
  let start = 0
  do {
    const end = text.indexOf('\n', start + SHEET_LENGTH) + 1 || text.length
    sheets.push(textSheet(text, start, end, page))
    start = end
  } while (start < text.length)
  return sheets
}

function textSheet(text: string, start: number, end: number, page: number): Sheet {
  const sheet = element('div', {}, text.slice(start, end))

  /** Spots may overlap, so the text is cut at each of their ends, and a spot is a row of marks. */
  function draw(spots: Spot[], marker: Marker): void {
    const cuts = new Map<number, Spot[]>()
    for (const spot of spots) {
      addTo(cuts, Math.max(spot.span[0], start), spot)
      addTo(cuts, Math.min(spot.span[1], end), spot)
    }
    const pieces: DomChild[] = []
    const open = new Set<Spot>()
    let from = start
    for (const [cut, turning] of [...cuts].sort(([a], [b]) => a - b)) {
      const piece = text.slice(from, cut)
      pieces.push(open.size > 0 ? marker(element('mark', {}, piece), [...open]) : piece)
      for (const spot of turning) if (!open.delete(spot)) open.add(spot)
      from = cut
    }
    filled(sheet, [...pieces, text.slice(from, end)])
  }

  const clear = () => sheet.replaceChildren(text.slice(start, end))
  return { element: sheet, span: [start, end, page], draw, clear }
}

/** Whether much of a source is laid out in columns, which wrapping would break. */
export function hasColumns(pages: readonly string[]): boolean {
  const lines = pages.flatMap((page) => page.match(/\S.*/g) ?? [])
  const rows = lines.filter((line) => line.length < 400 && /\S( {3,}|\t| \| )\S/.test(line))
  return rows.length * 4 > lines.length
}
