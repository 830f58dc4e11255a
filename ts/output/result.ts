import type { Fix } from '../data/fix.js'
import type { FailureReason, Issue } from '../data/issue.js'

/** Which changes may be made: syntax and alignment, syntax alone, or none. */
export type Mend = 'all' | 'syntax' | 'none'

/** Bounds on a reply. Past them it is refused at once as `too-large`. */
export interface Limits {
  /** Its size in UTF-8. The default is 16 MiB. */
  maxBytes?: number
  /** Its nesting. The default is 256, and no value counts for more than 1,024. */
  maxDepth?: number
}

/** How to read a reply. */
export interface ParseOptions {
  /**
   * Why the model stopped, in any vendor's word. Unless that says it finished, as `'stop'` does, the
   * reply may have been cut, and a bare number at its end is refused.
   */
  finishReason?: string
  /** Which changes may be made. The default is `'all'`. */
  mend?: Mend
  limits?: Limits
}

/** A reply that gave a valid value. */
export interface ParseSuccess<T> {
  success: true
  data: T
  /** Every change that was made. Empty when the JSON was used as written. */
  fixes: Fix[]
}

/** A reply that gave no value. */
export interface ParseFailure {
  success: false
  /** The reason and the first issues, in one line. */
  error: string
  reason: FailureReason
  /** What to change. Empty for `no-json`. */
  issues: Issue[]
  /**
   * The value as far as it was finished: aligned, but not validated. Issue paths point into it. It
   * is made when first read, and is not enumerable.
   */
  readonly draft?: unknown
}

/** What came of reading a reply. */
export type ParseResult<T> = ParseSuccess<T> | ParseFailure
