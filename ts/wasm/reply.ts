import {
  type CandidateRecord,
  describeFlaw,
  type FlawRecord,
  type InitOutput,
  readReply,
  type ShimFlaw,
} from '#wasm/core'
import type { Failure } from '../data/issue.js'
import type { CompiledSchema } from './compiled-schema.js'
import { core } from './core.js'
import { writeInput } from './input.js'
import { cellsOf } from './memory.js'
import { type CoreSettings, MEND_NUMBERS } from './settings.js'
import { Tables } from './tables.js'

/** Below this, a reply cannot have grown the memory enough to be worth checking. */
const TRIM_AFTER_LENGTH = 16 * 1024

/** A clean reply crosses as one number: the lengths of the text before and after its JSON. */
const MARGIN_BITS = 15

/** A value for the validator to judge. */
export interface Candidate {
  /** Where it starts in the reply. */
  start: number
  /** Its text in the reply. */
  written: string
  /** Its JSON, mended and aligned. */
  json: string
  /** Whether the whole reply fails if the validator refuses it. */
  isAttempt: boolean
  /** Whether it would differ if it were not aligned. */
  hasOtherReading: boolean
  /** If the validator refuses it, the better explanation. */
  likelyFailure: Failure | undefined
  tables: Tables
}

/** What a reply holds: candidates, or else the failure that no validator could avert. */
export interface Found {
  candidates: Candidate[]
  failure?: Failure
}

/**
 * Finds what a reply holds. A string is its one answer, which needs nothing but `JSON.parse`.
 * `secondReading` asks for the candidates as written, after the validator refused one as aligned.
 */
export function findAnswer(
  text: string,
  schema: CompiledSchema,
  { mend, hitTokenLimit, maxBytes, maxDepth }: CoreSettings,
  secondReading = false,
): string | Found {
  const found = core.call((exports): string | Found => {
    const { handle } = schema
    const length = writeInput(exports, text, maxBytes)
    if (length < 0)
      return { candidates: [], failure: failureOf(describeFlaw('too-long', maxBytes)) }
    const record = readReply(
      handle,
      length,
      MEND_NUMBERS[mend],
      maxDepth,
      hitTokenLimit,
      secondReading,
    )
    if (typeof record === 'number') {
      return text.slice(record >> MARGIN_BITS, text.length - (record % 2 ** MARGIN_BITS))
    }
    const candidates = record.candidates.map((one) => candidateOf(exports, one, text))
    return { candidates, failure: record.flaw && failureOf(record.flaw) }
  })
  if (text.length > TRIM_AFTER_LENGTH) core.trim()
  return found
}

/** The core's words for a flaw that only the shim can see. */
export function failureFor(flaw: ShimFlaw): Failure {
  return failureOf(core.call(() => describeFlaw(flaw, 0)))
}

function candidateOf(exports: InitOutput, record: CandidateRecord, text: string): Candidate {
  const { start, end, isAttempt, hasOtherReading, likelyFlaw } = record
  const written = text.slice(start, end)
  return {
    start,
    written,
    json: record.json ?? written,
    isAttempt,
    hasOtherReading,
    likelyFailure: likelyFlaw && failureOf(likelyFlaw),
    tables: new Tables(cellsOf(exports), record),
  }
}

function failureOf({ reason, issue }: FlawRecord): Failure {
  return { reason, issues: reason === 'no-json' ? [] : [issue] }
}
