import type { Path } from '../data/issue.js'

/** How `compare` decides what is equal. */
export interface CompareOptions {
  /** Values must be identical. Otherwise case, spacing and the style of a number or date do not count. */
  exact?: boolean | undefined
  /** The order of a list counts: a row that has moved is missing in one place and extra in another. */
  ordered?: boolean | undefined
}

/** A value that has changed, or a value or a whole row that only one side has. */
export type Difference =
  | { kind: 'changed'; path: Path; actualPath: Path; expected: unknown; actual: unknown }
  | { kind: 'missing'; path: Path; expected: unknown; actual: undefined }
  | { kind: 'extra'; path: Path; expected: undefined; actual: unknown }

/** How many plain values each side has in a field, and how many of them agree. */
export interface FieldCounts {
  expected: number
  actual: number
  right: number
}

/**
 * How many rows each side has, and how many of them the other side lacks. Each item of a list is a
 * row, except a plain value inside another row, such as a tag.
 */
export interface RowCounts {
  expected: number
  actual: number
  missing: number
  extra: number
}

/** What `compare` found. */
export interface Comparison {
  /** The share of the plain values in `actual` that are right, or 1 if it has none. */
  precision: number
  /** The share of the plain values in `expected` that `actual` has, or 1 if there are none. */
  recall: number
  /** A `path` leads into `expected`, but that of an `extra` difference leads into `actual`. */
  differences: Difference[]
  /** The counts for each field, by a pattern such as `rows.*.amount`. */
  fields: Record<string, FieldCounts>
  rows: RowCounts
}
