import type { Path } from '../data/issue.js'
import { ConfigError } from '../errors.js'
import { findPlaces } from '../wasm/evidence-places.js'
import { recordsOf } from './records.js'
import { JoinedSource, type Source, type SourceSpan } from './source.js'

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
}

const MAX_TEXT_LENGTH = 20_000_000

/**
 * Finds where each string, number and date of a value stands in a source, in the order of the
 * value's keys. Case, spacing and the style of a number or a date may differ, and nothing else.
 *
 * @throws {ConfigError} If the source is not text, or either argument is past a limit.
 */
export function findEvidence(value: unknown, source: Source): Evidence[] {
  const joined = new JoinedSource(source)
  const evidence: Evidence[] = []
  let length = 0
  const records = recordsOf(value, ({ text, isNumber, field }, path) => {
    length += text.length
    const entry: Evidence = { path, match: 'none', spans: [] }
    evidence.push(entry)
    return { text, isNumber, field, entry }
  })
  if (length > MAX_TEXT_LENGTH) {
    throw new ConfigError(
      `The value holds ${length} characters, and the limit is ${MAX_TEXT_LENGTH}. Split it, and its source.`,
    )
  }
  const isPlaced = findPlaces(joined.text, records, ({ entry }, start, end, isExact) => {
    const spans = joined.spansOf(start, end)
    const isStillExact = isExact && spans.length === 1 && entry.match !== 'equivalent'
    entry.match = isStillExact ? 'exact' : 'equivalent'
    entry.spans.push(...spans)
  })
  if (!isPlaced) {
    throw new ConfigError(
      'The values match the source in too many overlapping ways to be placed. This takes a source that repeats a few characters throughout: check that it is the text you meant.',
    )
  }
  return evidence
}
