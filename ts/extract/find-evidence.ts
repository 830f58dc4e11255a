import type { Path } from '../data/issue.js'
import type { Box } from './document.js'
import { type Placing, placeAnswers } from './placing.js'
import { JoinedSource, type Source, type SourceSpan } from './source.js'
import { checkSize } from './walk.js'

/** Where one value stands in a source. That it stands there does not make it the right value. */
export interface Evidence {
  /** The keys and list indexes that lead to the value. */
  path: Path
  /**
   * `exact` if each span holds the value's own characters, `equivalent` if one holds the same value
   * written otherwise, and `none` if the value has no place.
   */
  match: 'exact' | 'equivalent' | 'none'
  /** The places that suit the value's record, in the source's order. At most 16 are given. */
  spans: SourceSpan[]
  /** If the source is a document, where the spans stand on its pages: a box for each line. */
  boxes?: Box[]
}

/**
 * Finds where each string, number and date of a value stands in a source, in the order of the
 * value's keys. Case, spacing and the style of a number or a date may differ, and nothing else.
 *
 * @throws {ConfigError} If the source is not text, or either argument is past a limit.
 */
export function findEvidence(value: unknown, source: Source): Evidence[] {
  const joined = new JoinedSource(source)
  checkSize(value)
  return evidenceOf(placeAnswers(joined.text, [value]), joined)
}

/** The evidence for each value of a placed answer. */
export function evidenceOf({ values }: Placing, source: JoinedSource): Evidence[] {
  return values.map(({ path, places = [] }) => {
    const spans = places.flatMap(([start, end]) => source.spansOf(start, end))
    const isExact = spans.length === places.length && places.every(([, , isExact]) => isExact)
    const match = places.length === 0 ? 'none' : isExact ? 'exact' : 'equivalent'
    return { path, match, ...source.located(spans) }
  })
}
