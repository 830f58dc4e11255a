import type { Path } from '../data/issue.js'
import { findEvidence } from './find-evidence.js'
import { pagesOf, type Source, type SourceSpan } from './source.js'

/** Something in an answer, or missing from it, that a person should look at. */
export interface Doubt {
  /**
   * - `skipped`: lines that look like the records' lines, and hold none.
   * - `apart`: a value that is absent from its record's lines, though other records have it there.
   * - `doubled`: a record on the same lines as another.
   * - `unplaced`: a record that stands nowhere.
   * - `cut`: a value that ends where the text shown to the model ended.
   * - `disputed`: two parts, or two readings, disagree.
   * - `empty-page`: a page with no text.
   * - `failed-check`: an issue of `validateOutput` or `grounded` that no repair settled.
   */
  kind:
    | 'skipped'
    | 'apart'
    | 'doubled'
    | 'unplaced'
    | 'cut'
    | 'disputed'
    | 'empty-page'
    | 'failed-check'
  message: string
  /** The value or record in the answer. For `skipped`, the list that lacks a record. */
  path?: Path
  /** Where to look in the source. For `skipped`, one span for each record that seems to be missing. */
  spans: SourceSpan[]
  /** For `disputed`, the reading that was not kept. */
  value?: unknown
}

/** Checks a value from anywhere against its source, with no model. */
export function findDoubts(value: unknown, source: Source): Doubt[] {
  findEvidence(value, source)
  return pagesOf(source).flatMap((page, index): Doubt[] =>
    typeof source === 'string' || /\S/.test(page)
      ? []
      : [
          {
            kind: 'empty-page',
            message: 'This page has no text.',
            spans: [[0, page.length, index]],
          },
        ],
  )
}
