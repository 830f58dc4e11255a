import { summaryText } from '../core/prompts.js'
import {
  type CandidateRecord,
  type RefusalRecord,
  type ReplyRecord,
  refusalFor,
} from '../core/reply.js'
import { Tables, type Watch } from '../core/tables.js'
import type { FailureReason, Issue, Path } from '../model/issue.js'
import type { Verdict } from '../schema/validate.js'
import type { ParseFailure, ParseSuccess } from './result.js'
import { successOf } from './success.js'
import { isContainer, isSameValue, reviveDates, valueAt } from './values.js'

/** A valid value, with its JSON as the validator saw it and the paths of the dates in that. */
export interface Accepted<T> extends ParseSuccess<T> {
  text: string
  dates?: Path[]
  /** What `fixes` comes from. */
  tables?: Tables
}

/** What came of reading a reply. */
export type Answer<T> = Accepted<T> | ParseFailure

/** Work that yields values to validate, so that one copy serves both kinds of validator. */
export type Judging<T, Result> = Generator<unknown, Result, Verdict<T>>

interface Rejected {
  success: false
  reason: FailureReason
  issues: Issue[]
}

const LONE_SURROGATE = /\p{Surrogate}/u

/** A failure with its one-line summary. */
export function failure(reason: FailureReason, issues: Issue[]): ParseFailure {
  return { success: false, error: summaryText({ reason, issues }), reason, issues }
}

/**
 * Picks the one distinct valid value among a reply's candidates. `asWritten` gives the candidates
 * without alignment, and is called only if the validator refuses an aligned one.
 */
export function* chooseAnswer<T>(
  text: string,
  [candidates, refusal]: ReplyRecord,
  asWritten: () => CandidateRecord[],
  mayStrip?: boolean,
): Judging<T, Answer<T>> {
  let rejected = refusal && rejection(refusal)
  let answer: Accepted<T> | undefined
  let second: CandidateRecord[] | undefined
  for (const candidate of candidates) {
    const [[start], , [isAttempt, hasOtherReading]] = candidate
    let outcome = yield* judge<T>(text, candidate, mayStrip)
    if (!outcome.success && hasOtherReading) {
      second ??= asWritten()
      const written = second.find(([span]) => span[0] === start)
      const other = written && (yield* judge<T>(text, written))
      if (other?.success) outcome = other
    }
    if (!outcome.success) {
      if (isAttempt) return failure(outcome.reason, outcome.issues)
      rejected ??= outcome
    } else if (!answer) {
      answer = outcome
    } else if (!isSameAnswer(answer, outcome)) {
      const { reason, issues } = rejection(refusalFor('several-answers'))
      return failure(reason, issues)
    }
  }
  return answer ?? failure(rejected?.reason ?? 'no-json', rejected?.issues ?? [])
}

function* judge<T>(
  text: string,
  candidate: CandidateRecord,
  mayStrip?: boolean,
): Judging<T, Accepted<T> | Rejected> {
  const [span, mended, , doubt, names, cells] = candidate
  const written = text.slice(...span)
  const json = mended ?? written
  // The copy into wasm replaces half of a surrogate pair, and that must not reach the value.
  if (json !== written && json.includes('\ufffd') && LONE_SURROGATE.test(written)) {
    return rejection(refusalFor('broken-character'))
  }
  const tables = new Tables(names, cells)
  const dates = tables.dates()
  const verdict = yield reviveDates(JSON.parse(json), dates)
  if (verdict.issues) return withDoubt(doubt, verdict.issues)
  for (const watch of tables.watches()) {
    if (mayStrip || !wasDropped(verdict.value, watch)) continue
    return withDoubt(doubt, [{ path: watch.path, message: refusalFor('unknown-keys')[2] }])
  }
  return Object.assign(successOf(verdict.value, tables), { text: json, dates, tables })
}

function wasDropped(output: unknown, { path, keys, defaults }: Watch): boolean {
  const kept = valueAt(output, path)
  if (!isContainer(kept)) return true
  if (keys.some((key) => Object.hasOwn(kept, key))) return false
  return Object.values(kept).filter((value) => value !== undefined).length <= defaults
}

/** A transform may give a new object each time, so equal input counts as well as equal output. */
function isSameAnswer(a: Accepted<unknown>, b: Accepted<unknown>): boolean {
  return isSameValue(JSON.parse(a.text), JSON.parse(b.text)) || isSameValue(a.data, b.data)
}

function withDoubt(doubt: RefusalRecord | undefined, issues: Issue[]): Rejected {
  if (!doubt) return { success: false, reason: 'invalid', issues }
  const doubted = rejection(doubt)
  return { success: false, reason: doubted.reason, issues: doubted.issues.concat(issues) }
}

function rejection([reason, path, message]: RefusalRecord): Rejected {
  return { success: false, reason, issues: reason === 'no-json' ? [] : [{ path, message }] }
}
