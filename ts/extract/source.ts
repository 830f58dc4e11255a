import { indexAt } from '../data/lists.js'
import { ConfigError } from '../errors.js'
import { isRecord } from '../options/check-options.js'
import { type Box, boxesOf, type SourceDocument } from './document.js'

/** A document's text, whole or as a list of pages, or a document that knows where its words stand. */
export type Source = string | readonly string[] | SourceDocument

/** A part of a source: `[start, end)` in JavaScript's offsets, and the page's index if it has pages. */
export type SourceSpan = [start: number, end: number, page?: number]

const MAX_SOURCE_LENGTH = 20_000_000

/** A page ends a paragraph. */
const PAGE_BREAK = '\n\n'

/** The source, if it is a document with layouts. */
export function documentOf(source: Source): SourceDocument | undefined {
  return isRecord(source) && 'layouts' in source ? (source as SourceDocument) : undefined
}

/** The pages of a source. Throws a `ConfigError` if it is not text, or is too long. */
export function pagesOf(source: Source): readonly string[] {
  const document = documentOf(source)
  const pages = typeof source === 'string' ? [source] : document ? document.pages : source
  if (!Array.isArray(pages) || pages.findIndex((page) => typeof page !== 'string') >= 0) {
    throw new ConfigError(
      '`source` must be a string, a list with a string for each page, or a document. For a PDF, pass `await readPdf(bytes)` of `trueshape/pdf`.',
    )
  }
  const layouts = document?.layouts
  const hasLayouts = Array.isArray(layouts) && layouts.every((page) => Array.isArray(page?.words))
  if (document && !(hasLayouts && layouts.length === pages.length)) {
    throw new ConfigError(
      'A document needs a layout with `words` for each of its pages. If you keep only some pages, keep the same `layouts`.',
    )
  }
  const length = pages.reduce((sum, page) => sum + page.length, 0)
  if (length > MAX_SOURCE_LENGTH) {
    throw new ConfigError(
      `\`source\` has ${length} characters, and the limit is ${MAX_SOURCE_LENGTH}. Split it into several documents.`,
    )
  }
  return pages
}

/** A source as one text, and the way back to its pages. */
export class JoinedSource {
  readonly text: string
  readonly #document: SourceDocument | undefined
  /** Where each page starts in `text`, if the source has pages. */
  readonly #starts: number[] | undefined

  constructor(source: Source) {
    const pages = pagesOf(source)
    this.text = pages.join(PAGE_BREAK)
    this.#document = documentOf(source)
    if (typeof source === 'string') return
    this.#starts = [0]
    let start = 0
    for (const page of pages) {
      start += page.length + PAGE_BREAK.length
      this.#starts.push(start)
    }
  }

  /** Where each page starts in `text`. */
  get pageStarts(): readonly number[] {
    return this.#starts ?? []
  }

  /** Spans, with their boxes if the source is a document. */
  located(spans: SourceSpan[]): { spans: SourceSpan[]; boxes?: Box[] } {
    return this.#document ? { spans, boxes: boxesOf(this.#document, spans) } : { spans }
  }

  /** A range of `text` in the source's own terms: one span for each page that it touches. */
  spansOf(start: number, end: number): SourceSpan[] {
    const starts = this.#starts
    if (!starts) return [[start, end]]
    const startOf = (page: number) => starts[page] ?? Number.POSITIVE_INFINITY
    const spans: SourceSpan[] = []
    for (let page = indexAt(starts, start); startOf(page) < end; page++) {
      const from = Math.max(start, startOf(page)) - startOf(page)
      const to = Math.min(end, startOf(page + 1) - PAGE_BREAK.length) - startOf(page)
      if (from < to) spans.push([from, to, page])
    }
    return spans
  }
}
