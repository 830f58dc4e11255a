// Items that had no issue and that a repair has changed. The validator says whether that was needed.

import type { Issue, Path } from '../../data/issue.js'
import { type Container, valueAt } from '../../output/values.js'
import { liesIn } from './values.js'

/** The JSON Schema validator stops at this many issues, as `MAX_ISSUES_SOUGHT` in the core says. */
const MAX_ISSUES = 50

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
  changes: Change[],
  json: string,
  issues: Issue[],
  validate: (json: string) => Promise<Issue[]>,
): Promise<Change | undefined> {
  if (changes.length === 0) return undefined
  const undone: unknown = JSON.parse(json)
  for (const { to, value } of changes) {
    ;(valueAt(undone, to, to.length - 1) as Container)[to.at(-1) as string] = value
  }
  const found = await validate(JSON.stringify(undone))
  const known = new Set(issues.map(({ path }) => `${path}`))
  const isBeside = ({ path }: Issue) =>
    !known.has(`${path}`) && !changes.some(({ item }) => liesIn(path, item))
  if (found.length >= MAX_ISSUES || found.some(isBeside)) return undefined
  return changes.find(
    ({ item }) => !found.some(({ path }) => liesIn(path, item) || liesIn(item, path)),
  )
}
