import type { Doubt, Source, SourceSpan } from 'trueshape/extract'
import { toDisplayJson } from '../data/json.js'
import { counted, pathText } from '../data/wording.js'
import { pagesOf } from '../extract/source.js'
import { inCommandTerms } from './exit.js'
import { note } from './terminal.js'

/** Lists every doubt on stderr, with the lines of the source that it is about. */
export function noteDoubts(doubts: readonly Doubt[], source: Source): void {
  if (doubts.length === 0) return
  const lines = lineNumbers(doubts, pagesOf(source))
  note(`${counted(doubts.length, 'doubt')} to check:`)
  for (const { kind, path, spans, message, value } of doubts) {
    const what = path?.length ? `${kind} ${pathText(path)}` : kind
    const places = new Set(spans.map((span) => placeText(span, kind, lines)))
    const where = places.size > 0 ? ` (${[...places].join(', ')})` : ''
    const other = value === undefined ? '' : ` The other reading: ${toDisplayJson(value)}`
    note(`  ${what}${where}: ${inCommandTerms(message)}${other}`)
  }
  if (doubts.some(({ kind }) => kind === 'skipped')) {
    note('If you want only some of the records, add --no-exhaustive.')
  }
}

/** Doubts by their kinds, as in `3 doubts: 2 skipped, 1 apart`. */
export function doubtsText(doubts: readonly Doubt[]): string {
  const counts = new Map<string, number>()
  for (const { kind } of doubts) counts.set(kind, (counts.get(kind) ?? 0) + 1)
  const kinds = [...counts].map(([kind, count]) => `${count.toLocaleString('en')} ${kind}`)
  return `${counted(doubts.length, 'doubt')}: ${kinds.join(', ')}`
}

function placeText(span: SourceSpan, kind: Doubt['kind'], lines: Map<SourceSpan, number>): string {
  const page = span[2]
  if (page === undefined) return `line ${lines.get(span)}`
  return kind === 'empty-page' ? `page ${page + 1}` : `page ${page + 1} line ${lines.get(span)}`
}

/** The line of its page that each span starts on, counted from one. */
function lineNumbers(doubts: readonly Doubt[], pages: readonly string[]): Map<SourceSpan, number> {
  const inOrder = doubts
    .flatMap(({ spans }) => spans)
    .sort((a, b) => (a[2] ?? 0) - (b[2] ?? 0) || a[0] - b[0])
  const lines = new Map<SourceSpan, number>()
  let last = { page: 0, start: 0, line: 1 }
  for (const span of inOrder) {
    const [start, , page = 0] = span
    const from = page === last.page ? last : { start: 0, line: 1 }
    const breaks = pages[page]?.slice(from.start, start).match(/\r\n?|\n/g)?.length ?? 0
    last = { page, start, line: from.line + breaks }
    lines.set(span, last.line)
  }
  return lines
}
