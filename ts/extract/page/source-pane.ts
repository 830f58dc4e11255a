import { ConfigError } from '../../errors.js'
import type { Evidence } from '../find-evidence.js'
import type { SourceSpan } from '../source.js'
import { escapeHtml } from './html.js'

/** A source as HTML. Spans may overlap, so it is cut at each of their ends, and a span is a row of marks. */
export class SourcePane {
  readonly html: string
  /** For each page, how many marks come before each cut. */
  readonly #marksBefore: Map<number, number>[] = []
  #marks = 0

  constructor(pages: readonly string[], evidence: readonly Evidence[], hasPages: boolean) {
    // For each page and cut, how many more spans start there than end.
    const cuts = pages.map(() => new Map<number, number>())
    for (const { path, spans } of evidence) {
      for (const [start, end, page = 0] of spans) {
        const changes = cuts[page]
        if (!changes || !(start >= 0 && start < end && end <= (pages[page]?.length ?? 0))) {
          throw new ConfigError(
            `The evidence for ${JSON.stringify(path)} points outside \`source\`. Pass the source that it was found in.`,
          )
        }
        changes.set(start, (changes.get(start) ?? 0) + 1)
        changes.set(end, (changes.get(end) ?? 0) - 1)
      }
    }
    const sheets = cuts.map((changes, page) => {
      const text = `<div class="text" dir="auto">${this.#mark(pages[page] ?? '', changes)}</div>`
      return hasPages ? `<h3>Page ${page + 1}</h3>${text}` : text
    })
    this.html = sheets.join('')
  }

  /** The index of a span's first mark, and of the one after its last. */
  marksOf([start, end, page = 0]: SourceSpan): (number | undefined)[] {
    return [start, end].map((cut) => this.#marksBefore[page]?.get(cut))
  }

  #mark(text: string, changes: Map<number, number>): string {
    const marksBefore = new Map<number, number>()
    this.#marksBefore.push(marksBefore)
    let [html, from, open] = ['', 0, 0]
    for (const [cut, change] of [...changes].sort(([a], [b]) => a - b)) {
      const piece = escapeHtml(text.slice(from, cut))
      html += open > 0 ? `<mark>${piece}</mark>` : piece
      if (open > 0) this.#marks++
      marksBefore.set(cut, this.#marks)
      from = cut
      open += change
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
