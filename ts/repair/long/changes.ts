// What had no issue and a repair has changed. The validator says whether that was needed.

import type { Issue, Path } from '../../data/issue.js'
import { type Container, isSameValue, valueAt } from '../../output/values.js'
import type { Piece } from './join.js'
import type { Misfit } from './seam.js'
import type { Stray } from './strays.js'
import { liesIn } from './values.js'

/** The JSON Schema validator stops at this many issues, as `MAX_ISSUES_SOUGHT` in the core says. */
export const MAX_ISSUES = 50

/** Each trial validates the whole answer, so a repair gets only this many of a kind. */
export const MAX_TRIALS = 32

/** After this many items without a match, no more time is spent looking ahead for one. */
const MAX_MISSES = 64

/** A value that a repair has changed. */
export interface Change {
  /** Its path in the refused answer. */
  was: Path
  /** Its path in the repaired one. */
  to: Path
  /** The path there of the item that it is, or is in. */
  item: Path
  /** What it was. */
  value: unknown
}

/** A list of the repair, made more like the refused one. If that is valid too, it is a `misfit`. */
export interface ListVariant extends Pick<Change, 'to' | 'value'> {
  misfit: Misfit
}

/** The answer that a repair makes of the refused one, and what it changed that had no issue. */
export interface RepairedAnswer {
  answer: Piece
  changes: Change[]
  trials?: ListVariant[]
  strays?: Stray[]
}

/** What the validator makes of an answer. */
export interface VariantResult {
  issues: Issue[]
  data?: unknown
}

/** Validates an answer that no reply held. */
export type ValidateVariant = (answer: unknown) => Promise<VariantResult>

/** Whether a validator may have had more issues than these. The core may add one of its own. */
export function mayBeCapped({ length }: readonly Issue[]): boolean {
  return length === MAX_ISSUES || length === MAX_ISSUES + 1
}

/** For each earlier entry, its index among the later ones, which may have others between them. */
export function pairUp<Earlier, Later>(
  earlier: Earlier[],
  later: Later[],
  isSame: (earlier: Earlier, later: Later) => boolean,
): number[] {
  let [next, misses] = [0, 0]
  return earlier.map((entry, at) => {
    const last = misses < MAX_MISSES ? later.length - earlier.length + at : -1
    let found = next
    while (found <= last && !isSame(entry, later[found] as Later)) found++
    if (found > last) misses++
    else next = found
    return next++
  })
}

/**
 * The first change that nothing called for. All are undone, and the result is validated: a row may
 * change to make a total add up, but not because the currency beside it was misspelt.
 */
export async function findNeedless(
  { changes, trials = [] }: { changes: Change[]; trials?: ListVariant[] },
  answer: unknown,
  { issues, data }: VariantResult,
  validate: ValidateVariant,
): Promise<Misfit | undefined> {
  const known = new Set(issues.map(({ path }) => `${path}`))
  const isNew = ({ path }: Issue) => !known.has(`${path}`)
  for (const trial of trials) {
    if (!(await validate(withValues(answer, [trial]))).issues.some(isNew)) return trial.misfit
  }
  if (changes.length === 0) return undefined
  const { issues: found, data: undone } = await validate(withValues(answer, changes))
  // The schema drops that key anyway, or has that value as its default.
  if (data !== undefined && isSameValue(data, undone)) return undefined
  const isBeside = (issue: Issue) =>
    isNew(issue) && !changes.some(({ item }) => liesIn(issue.path, item))
  if (found.length >= MAX_ISSUES || found.some(isBeside)) return undefined
  const needless = changes.find(
    ({ item }) => !found.some(({ path }) => liesIn(path, item) || liesIn(item, path)),
  )
  return needless && { kind: 'changed-item', path: needless.was }
}

/** Models reword "It is paid." without meaning anything else. Another "Nut" is another value. */
export function isProse(value: unknown): boolean {
  return typeof value === 'string' && /\S\s+\S+\s+\S|[。、，]/.test(value)
}

/** A copy of an answer, with these values put in. */
export function withValues(answer: unknown, values: Pick<Change, 'to' | 'value'>[]): unknown {
  const copy = [structuredClone(answer)]
  for (const { to, value } of values) {
    const path = [0, ...to]
    const parent = valueAt(copy, path, to.length) as Container
    // Assigning would not put back a key named `__proto__`.
    Object.defineProperty(parent, path.at(-1) as string, {
      value,
      enumerable: true,
      writable: true,
    })
  }
  return copy[0]
}
