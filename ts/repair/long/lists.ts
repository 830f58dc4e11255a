// Compares two lists by their equal items, wherever those stand.

import { matchEqual } from '../../compare/equal-items.js'
import { canonical } from '../../data/canonical.js'
import { isContainer, isSameValue } from '../../output/values.js'
import type { Marks } from './marks.js'

/** The earlier index of each written item, if they are the same items in another order. */
export function asReordered(items: unknown[], written: unknown[]): number[] | undefined {
  if (items.length !== written.length || isSameValue(items, written)) return undefined
  const found = matchEqual(items, written, canonical)
  return found.includes(-1) ? undefined : found
}

/** The same, if only the marked items are gone, and each was an exact copy of one that stays. */
export function withoutCopies(items: unknown[], written: unknown[], marks: Marks) {
  const good = [...items.keys()].filter((at) => !marks.at(at))
  if (
    !isSameValue(
      written,
      good.map((at) => items[at]),
    )
  )
    return undefined
  const texts = new Set(written.map(canonical))
  return items.every((item) => texts.has(canonical(item))) ? good : undefined
}

/** Whether a list has grown by a copy of a record, or by a `run` of a value that it had. */
export function hasDoubled(items: unknown[], written: unknown[], run: number): boolean {
  if (written.length <= items.length) return false
  const texts = new Set(items.map(canonical))
  return matchEqual(items, written, canonical).some((at, index) => {
    const item = written[index]
    if (at >= 0 || !texts.has(canonical(item))) return false
    const last = written.slice(Math.max(index + 1 - run, 0), index + 1)
    return isContainer(item) || last.filter((one) => one === item).length === run
  })
}
