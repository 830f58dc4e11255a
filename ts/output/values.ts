import type { Path } from '../data/issue.js'

/** A JSON object or list, read by key. */
export type Container = Record<string | number, unknown>

/** Whether a value has parts. */
export function isContainer(value: unknown): value is Container {
  return typeof value === 'object' && value !== null
}

/** The part of a value that a path leads to, through own keys only. */
export function valueAt(root: unknown, path: Readonly<Path>, steps = path.length): unknown {
  let value = root
  for (let at = 0; at < steps; at++) {
    const key = path[at] as string | number
    value = isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined
  }
  return value
}

/** Turns the strings at these paths into dates, in place, and returns the root. */
export function reviveDates(root: unknown, paths: readonly Path[]): unknown {
  for (const path of paths) {
    const text = valueAt(root, path)
    if (typeof text !== 'string') continue
    const date = new Date(text.toUpperCase())
    const key = path.at(-1)
    if (key === undefined) return date
    // The key is the parent's own, so even `__proto__` is assigned as data.
    const parent = valueAt(root, path, path.length - 1) as Container
    parent[key] = date
  }
  return root
}

/** Whether two values hold the same data. Instances of other classes are equal only to themselves. */
export function isSameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (!isContainer(a) || !isContainer(b)) return false
  if (a instanceof Date) return b instanceof Date && a.getTime() === b.getTime()
  const prototype = Object.getPrototypeOf(a)
  const isPlain = prototype === Object.prototype || prototype === Array.prototype
  if (!isPlain || prototype !== Object.getPrototypeOf(b)) return false
  const keys = Object.keys(a)
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && isSameValue(a[key], b[key]))
  )
}
