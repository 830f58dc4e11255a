import type { Path } from '../data/issue.js'
import { ConfigError } from '../errors.js'
import { valueAt } from '../output/values.js'

const MAX_DEPTH = 256
const MAX_MEMBERS = 1_000_000
const MAX_TEXT_LENGTH = 20_000_000

/** Whether a value is a list or an object with members of its own. */
export function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !(value instanceof Date)
}

/** Counts before anything is built, since what a walk builds of too large a value may not fit in memory. */
export function checkSize(root: unknown): void {
  let [count, length] = [0, 0]
  const visit = (value: unknown, depth: number): void => {
    if (typeof value === 'string') length += value.length
    if (!isContainer(value)) return
    if (depth === MAX_DEPTH) {
      throw new ConfigError(`The value holds itself, or is nested more than ${MAX_DEPTH} deep.`)
    }
    const members = Array.isArray(value) ? value : Object.values(value)
    count += members.length
    if (count > MAX_MEMBERS) {
      throw new ConfigError(
        `The value has more than ${MAX_MEMBERS} items and properties. Split it, and its source.`,
      )
    }
    for (const member of members) visit(member, depth + 1)
  }
  visit(root, 0)
  if (length > MAX_TEXT_LENGTH) {
    throw new ConfigError(
      `The value holds ${length} characters, and the limit is ${MAX_TEXT_LENGTH}. Split it, and its source.`,
    )
  }
}

/** A string, a number or a date as it is looked for, or `undefined` for any other value. */
export function textOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value
  if (typeof value === 'bigint') return String(value)
  // What is no number or no date stands nowhere, like an empty string.
  if (typeof value === 'number') return Number.isFinite(value) ? String(value) : ''
  if (value instanceof Date) return value.toJSON() ?? ''
  return undefined
}

/** A copy of `root` with another value at a path. Objects that are missing on the way are made. */
export function withValueAt(root: unknown, path: Readonly<Path>, value: unknown): unknown {
  const [key, ...rest] = path
  if (key === undefined) return value
  const member = withValueAt(valueAt(root, [key]), rest, value)
  if (Array.isArray(root)) return Object.assign([...root], { [key]: member })
  return { ...(isContainer(root) ? root : {}), [key]: member }
}

/** Whether a path leads to `outer`, or to something in it. */
export function startsWith(path: Readonly<Path>, outer: Readonly<Path>): boolean {
  return outer.every((step, at) => step === path[at])
}
