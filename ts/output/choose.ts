import type { Failure, Issue, Path } from '../data/issue.js'
import type { Verdict } from '../schema/validate.js'
import { hasLoneSurrogate } from '../wasm/lone-surrogate.js'
import { summaryText } from '../wasm/prompts.js'
import { type Candidate, type Found, failureFor } from '../wasm/reply.js'
import type { Tables, Watch } from '../wasm/tables.js'
import type { SparesExtraKeys } from './options.js'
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

/** A failure with its one-line summary. */
export function failed({ reason, issues }: Failure): ParseFailure {
  return { success: false, error: summaryText({ reason, issues }), reason, issues }
}

/**
 * Picks the one distinct valid value among a reply's candidates. `asWritten` gives the candidates
 * without alignment, and is called only if the validator refuses an aligned one.
 */
export function* chooseAnswer<T>(
  found: Found,
  asWritten: () => Candidate[],
  sparesExtraKeys?: SparesExtraKeys,
): Judging<T, Answer<T>> {
  let { failure } = found
  let answer: Accepted<T> | undefined
  let second: Candidate[] | undefined
  for (const candidate of found.candidates) {
    let outcome = yield* judge<T>(candidate, sparesExtraKeys)
    if ('reason' in outcome && candidate.hasOtherReading) {
      second ??= asWritten()
      const written = second.find(({ start }) => start === candidate.start)
      const other = written && (yield* judge<T>(written, sparesExtraKeys))
      if (other && 'success' in other) outcome = other
    }
    if ('reason' in outcome) {
      if (candidate.isAttempt) return failed(outcome)
      failure ??= outcome
    } else if (!answer) {
      answer = outcome
    } else if (!isSameAnswer(answer, outcome)) {
      return failed(failureFor('several-answers'))
    }
  }
  return answer ?? failed(failure ?? { reason: 'no-json', issues: [] })
}

function* judge<T>(
  candidate: Candidate,
  sparesExtraKeys: SparesExtraKeys | undefined,
): Judging<T, Accepted<T> | Failure> {
  const { written, json, tables } = candidate
  if (json !== written && json.includes('\ufffd') && hasLoneSurrogate(written)) {
    return failureFor('broken-character')
  }
  const dates = tables.dates()
  const verdict = yield reviveDates(JSON.parse(json), dates)
  if (verdict.issues) return explained(candidate, verdict.issues)
  const dropped = tables.watches().filter((watch) => wasDropped(verdict.value, watch))
  let asWritten: unknown
  const isSpared = ({ isGuess, path }: Watch) => {
    if (!isGuess || !sparesExtraKeys || tables.fixCount > 0) return false
    asWritten ??= JSON.parse(json)
    return sparesExtraKeys(Object(valueAt(asWritten, path)), Object(valueAt(verdict.value, path)))
  }
  if (!dropped.every(isSpared)) return lossOf(candidate, dropped)
  return Object.assign(successOf(verdict.value, tables), { text: json, dates, tables })
}

function wasDropped(output: unknown, { path, keys, defaults }: Watch): boolean {
  const kept = valueAt(output, path)
  if (!isContainer(kept)) return true
  if (keys.some((key) => Object.hasOwn(kept, key))) return false
  return Object.values(kept).filter((value) => value !== undefined).length <= defaults
}

/** Names every object that would lose a key, so that one repair can mend them all. */
function lossOf(candidate: Candidate, dropped: Watch[]): Failure {
  const likely = candidate.likelyFailure
  const isExplained = ({ path, keys }: Watch) =>
    likely?.issues.some((issue) => keys.some((key) => startsWith(issue.path, [...path, key])))
  const unknownKeys = failureFor('unknown-keys').issues
  const issues = dropped
    .filter((watch) => !isExplained(watch))
    .flatMap(({ path }) => unknownKeys.map(({ message }) => ({ path, message })))
  if (!likely || !dropped.some(isExplained)) return explained(candidate, issues)
  return { reason: likely.reason, issues: [...likely.issues, ...issues] }
}

/** A transform may give a new object each time, so equal input counts as well as equal output. */
function isSameAnswer(a: Accepted<unknown>, b: Accepted<unknown>): boolean {
  return isSameValue(JSON.parse(a.text), JSON.parse(b.text)) || isSameValue(a.data, b.data)
}

/** The validator's issues, after the core's own explanation where it has one. */
function explained({ likelyFailure }: Candidate, issues: Issue[]): Failure {
  const { reason, issues: own } = likelyFailure ?? { reason: 'invalid', issues: [] }
  // A validator may well take what the core could not read, as `z.preprocess` does.
  const isShared = (one: Issue) => issues.some(({ path }) => startsWith(one.path, path))
  return { reason, issues: [...(reason === 'invalid' ? own.filter(isShared) : own), ...issues] }
}

function startsWith(path: Path, start: Path): boolean {
  return start.every((step, at) => step === path[at])
}
