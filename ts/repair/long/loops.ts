// Tells a model that goes round in circles from a list that has equal items.

import { canonical } from '../../data/canonical.js'
import { isContainer, isSameValue, valueAt } from '../../output/values.js'
import { countFinished, type Open } from './values.js'

/** Fewer items than this are no sign of a loop, however alike they are. */
const MIN_LOOP_ITEMS = 16
const MIN_ROUNDS = 3
const MAX_PERIOD = 256

/** The end of an open list, where it is the same items again and again, as in `A B A B A B…`. */
export interface RepeatedRun {
  list: unknown[]
  start: number
}

/** The run that a cut answer ends in, if it does. */
export function findRun(value: unknown, open: Open = []): RepeatedRun | undefined {
  let isOutermost = true
  for (let depth = 0; depth <= open.length; depth++) {
    const list = valueAt(value, open, depth)
    if (!Array.isArray(list)) continue
    const end = countFinished(list, open.slice(depth))
    // Inside an item, such as a row of zeros, the item before it gives the place.
    if (end === 0 || !(isOutermost || isContainer(list[0]))) continue
    isOutermost = false
    for (let period = 1; period <= Math.min(end / MIN_ROUNDS, MAX_PERIOD); period++) {
      let start = end - period
      while (start > 0 && isSameValue(list[start - 1], list[start - 1 + period])) start--
      if (end - start >= Math.max(MIN_LOOP_ITEMS, period * MIN_ROUNDS)) return { list, start }
    }
  }
  return undefined
}

/**
 * Where the items after the first of `seams` go over earlier ground: two different items in a row
 * at a seam, or three anywhere. A list that was repetitive before, as labels are, may do so.
 */
export function findReturn(items: unknown[], seams: number[]): number | undefined {
  const ids = new Map<string, number>()
  const pairs = new Set<number>()
  let [previous, wasOldPair, returns, distinct] = [-1, false, 0, 0]
  for (const [at, item] of items.entries()) {
    const text = canonical(item)
    const id = ids.get(text) ?? ids.size
    if (id === previous) continue
    const pair = (previous + 1) * items.length + id
    const isOldPair = pairs.has(pair)
    if (at < (seams[0] as number)) {
      if (ids.has(text)) returns++
      else distinct++
    } else if (returns * 3 > distinct) return undefined
    else if (isOldPair && wasOldPair) return at - 2
    else if (isOldPair && seams.includes(at - 1)) return at - 1
    ids.set(text, id)
    pairs.add(pair)
    previous = id
    wasOldPair = isOldPair
  }
  return undefined
}
