import { ConfigError } from '../../errors.js'
import type { Doubt } from '../doubts.js'
import type { Evidence } from '../find-evidence.js'
import { pagesOf, type Source, type SourceSpan } from '../source.js'
import { escapeHtml } from './html.js'

/** How many more spans start at a cut than end there: of any kind, and of doubts. */
interface TintChange {
  all: number
  doubts: number
}

/** A source as HTML. Spans may overlap, so it is cut at each of their ends, and a span is a row of marks. */
export class SourcePane {
  readonly html: string
  /** For each page, how many marks come before each cut. */
  readonly #marksBefore: Map<number, number>[] = []
  #marks = 0

  constructor(source: Source, evidence: readonly Evidence[], doubts: readonly Doubt[]) {
    const pages = pagesOf(source)
    const cuts = pages.map(() => new Map<number, TintChange>())
    for (const entry of [...evidence, ...doubts]) {
      const isDoubt = 'kind' in entry
      for (const [start, end, page = 0] of entry.spans) {
        const changes = cuts[page]
        // The doubt about a page with no text has nothing to mark.
        const fits = start >= 0 && (start < end || (isDoubt && start === end))
        if (!changes || !fits || end > (pages[page]?.length ?? 0)) {
          throw new ConfigError(
            `The ${isDoubt ? 'doubt about' : 'evidence for'} ${JSON.stringify(entry.path ?? [])} points outside \`source\`. Pass the source that it was found in.`,
          )
        }
        for (const [cut, step] of [
          [start, 1],
          [end, -1],
        ] as const) {
          const { all = 0, doubts = 0 } = changes.get(cut) ?? {}
          changes.set(cut, { all: all + step, doubts: doubts + (isDoubt ? step : 0) })
        }
      }
    }
    const sheets = cuts.map((changes, page) => {
      const text = `<div class="text" dir="auto">${this.#mark(pages[page] ?? '', changes)}</div>`
      return typeof source === 'string' ? text : `<h3>Page ${page + 1}</h3>${text}`
    })
    this.html = sheets.join('')
  }

  /** The index of a span's first mark, and of the one after its last. */
  marksOf([start, end, page = 0]: SourceSpan): (number | undefined)[] {
    return [start, end].map((cut) => this.#marksBefore[page]?.get(cut))
  }

  #mark(text: string, changes: Map<number, TintChange>): string {
    const marksBefore = new Map<number, number>()
    this.#marksBefore.push(marksBefore)
    let [html, from, open, doubted] = ['', 0, 0, 0]
    for (const [cut, change] of [...changes].sort(([a], [b]) => a - b)) {
      const piece = escapeHtml(text.slice(from, cut))
      html += open > 0 ? `<mark${doubted > 0 ? ' data-doubt' : ''}>${piece}</mark>` : piece
      if (open > 0) this.#marks++
      marksBefore.set(cut, this.#marks)
      from = cut
      open += change.all
      doubted += change.doubts
    }
    return html + escapeHtml(text.slice(from))
  }
}

/** Whether much of a source is laid out in columns, which wrapping would break. */
export function hasColumns(pages: readonly string[]): boolean {
  const lines = pages.flatMap((page) => page.match(/\S.*/g) ?? [])
  const rows = lines.filter((line) => line.length < 400 && /\S( {3,}|\t| \| )\S/.test(line))
  return rows.length * 4 > lines.length
}
