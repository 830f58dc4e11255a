/** The keys and list indexes that lead from the root of a value to a part of it. */
export type Path = (string | number)[]

/** One thing wrong with a value. */
export interface Issue {
  path: Path
  message: string
}

/** Why a reply gave no value. */
export type FailureReason = 'no-json' | 'truncated' | 'invalid' | 'ambiguous' | 'too-large'

/** A refused reply: why, and what to change. */
export interface Failure {
  reason: FailureReason
  issues: Issue[]
}
