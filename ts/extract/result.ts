import type { Fix } from '../data/fix.js'
import type { Usage } from '../data/usage.js'
import { AgentError } from '../errors.js'
import type { Checkpoint } from './checkpoint.js'
import type { Doubt } from './doubts.js'
import type { Evidence } from './find-evidence.js'
import type { SourceSpan } from './source.js'

/** One part of the source. */
export interface ExtractedPart {
  /** Where it lies: one span, or one for each of its pages. */
  spans: SourceSpan[]
  usage: Usage
}

/** How far two models' readings agree, in plain values. Two models can agree on a wrong value. */
export interface Agreement {
  /** Both gave the same. */
  agreed: number
  /** They differ, and the source speaks against the second. */
  settled: number
  /** They differ, and there is a `disputed` doubt. */
  disputed: number
  /** They are freely worded, or the second model failed at their part. */
  unchecked: number
  /** How many parts the second model gave no valid answer for. */
  unreadParts: number
}

/** What `extract` gives back. */
export interface ExtractResult<Output = unknown> {
  /** The whole answer, validated. */
  output: Output
  /** The answer's JSON as the validator saw it. The paths of `evidence` lead into this. */
  text: string
  evidence: Evidence[]
  /** What a person should look at. Its paths lead into `text` too. */
  doubts: Doubt[]
  /** With `secondModel`, how far the two readings agree. */
  agreement?: Agreement
  /** What was mended. Paths lead into `text`, and each span lies in the reply that it was made in. */
  fixes: Fix[]
  parts: ExtractedPart[]
  /** The tokens of all model calls, with those of `resumeFrom`. */
  usage: Usage
}

/** What `extract` throws once it has begun: the error that stopped it, with the finished parts. */
export type ExtractError = AgentError & {
  readonly checkpoint: Checkpoint
  /** The part whose run failed, if one did. */
  readonly part?: { index: number; spans: SourceSpan[] }
  /** The whole result, if the reason is `doubtful`. */
  readonly result?: ExtractResult
}

/** Whether an error carries a checkpoint. One about the options does not. */
export function isExtractError(error: unknown): error is ExtractError {
  return error instanceof AgentError && 'checkpoint' in error
}
