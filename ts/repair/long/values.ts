// Measures and compares the JSON values that long answers are made of.

import type { Path } from '../../data/issue.js'
import { type Container, isContainer } from '../../output/values.js'

/** A model is not asked to repeat a list of more characters than this: its last item stands for it. */
const LONG = 1000

/**
 * The way from a value to its innermost list or object that is still open, or nothing if the value
 * is finished. The open member need not be an object's last: JavaScript puts a key like "7" first.
 */
export type Open = Readonly<Path> | undefined

/** What is open in one member of a value. */
export function openIn(open: Open, key: string | number): Open {
  return open?.[0] === key ? open.slice(1) : undefined
}

/** How many items of a list are finished. */
export function countFinished(list: unknown[], open: Open): number {
  return list.length - (open?.length ? 1 : 0)
}

/** Whether a value is an object, and no list. */
export function isObject(value: unknown): value is Container {
  return isContainer(value) && !Array.isArray(value)
}

/** A copy of an object with each member changed. */
export function mapMembers(object: Container, change: (member: unknown, key: string) => unknown) {
  return Object.fromEntries(Object.entries(object).map(([key, each]) => [key, change(each, key)]))
}

/** About how many characters a value takes. Counting stops soon after `most`. */
export function sizeOf(value: unknown, most = Infinity): number {
  if (!isContainer(value)) return `${value}`.length + 1
  let total = 2
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    total += (typeof key === 'string' ? key.length : 0) + sizeOf(value[key], most - total)
    if (total > most) break
  }
  return total
}

/** Whether a value is too long to ask for again. */
export function isLong(value: unknown): boolean {
  return sizeOf(value, LONG) > LONG
}

/** A finished value with each long list cut to its last item. */
export function abridged(value: unknown): unknown {
  if (isObject(value)) return mapMembers(value, abridged)
  return Array.isArray(value) && isLong(value) ? [abridged(value.at(-1))] : value
}

/** The items of all the lists in a value. */
export function countItems(value: unknown): number {
  if (!isContainer(value)) return 0
  const own = Array.isArray(value) ? value.length : 0
  return Object.values(value).reduce((sum: number, member) => sum + countItems(member), own)
}

/** Whether any list in a value has a finished item. */
export function hasItem(value: unknown, open?: Open): boolean {
  if (Array.isArray(value))
    return countFinished(value, open) > 0 || hasItem(value[0], openIn(open, 0))
  return isObject(value) && Object.keys(value).some((key) => hasItem(value[key], openIn(open, key)))
}

/** Whether `again` is `earlier`, but that only the end of a long list need be there. */
export function repeats(earlier: unknown, again: unknown, mayAbridgeAny = false): boolean {
  if (Array.isArray(earlier) && Array.isArray(again)) {
    const isEnough = earlier.length === again.length || mayAbridgeAny || isLong(earlier)
    return isEnough && standsAt(earlier, earlier.length - again.length, again)
  }
  if (!isObject(earlier) || !isObject(again)) return earlier === again
  const keys = Object.keys(earlier)
  return (
    keys.every(
      (key) => Object.hasOwn(again, key) && repeats(earlier[key], again[key], mayAbridgeAny),
    ) && keys.length === Object.keys(again).length
  )
}

/** Whether the first `count` items of `run` stand in `list` from `start` on. */
export function standsAt(list: unknown[], start: number, run: unknown[], count = run.length) {
  if (start < 0 || start + count > list.length) return false
  for (let at = 0; at < count; at++) if (!repeats(list[start + at], run[at])) return false
  return true
}

/** A key as it is compared with one that the core may have respelt. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '')
}

/** Whether a path leads to `outer` or into it. A validator may give an index as a string. */
export function liesIn(path: Readonly<Path>, outer: Readonly<Path>): boolean {
  return outer.length <= path.length && outer.every((step, at) => String(step) === String(path[at]))
}
