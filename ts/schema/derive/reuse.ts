import type { Keywords } from './keywords.js'

// Models follow a schema best when it is written out, so references must save much to be worth it.
const LEAST_LENGTH = 20_000
const LEAST_SAVING = 4

/** A part shorter than this is written out wherever it is used. */
const SHORT = 200

const PREFIX = '#/$defs/'

/**
 * A library's description, written out in full unless repeated parts would make most of a long one.
 * `describe(true)` must give every repeated part as a reference into `$defs`.
 */
export function withReuse(describe: (refers: boolean) => Keywords): Keywords {
  const referring = describe(true)
  const { $defs, ...root } = referring
  if (!$defs) return referring
  const definitions = new Map(
    Object.entries($defs as Record<string, Keywords>).map(([name, part]) => [PREFIX + name, part]),
  )
  const uses = new Map<string, number>()
  const lengths = new Map<string, number>()

  /** The length of `part` when written out, with recursion left as it is. */
  function measure(part: Keywords): number {
    let length = JSON.stringify(part).length
    mapReferences(part, (reference, $ref) => {
      const target = definitions.get($ref)
      uses.set($ref, (uses.get($ref) ?? 0) + 1)
      if (target && !lengths.has($ref)) lengths.set($ref, 0).set($ref, measure(target))
      length += lengths.get($ref) ?? 0
      return reference
    })
    return length
  }

  const limit = Math.max(LEAST_LENGTH, LEAST_SAVING * JSON.stringify(referring).length)
  if (measure(root) <= limit) return describe(false)

  const kept = new Map<string, Keywords>()
  function writeOut(part: Keywords): Keywords {
    return mapReferences(part, (reference, $ref) => {
      const target = definitions.get($ref)
      if (!target) return reference
      const text = JSON.stringify(target)
      if (uses.get($ref) === 1 || (text.length < SHORT && !text.includes(PREFIX))) {
        const { $ref: _, ...beside } = reference
        return { ...writeOut(target), ...beside }
      }
      const name = $ref.slice(PREFIX.length)
      if (!kept.has(name)) kept.set(name, target).set(name, writeOut(target))
      return reference
    })
  }
  return { ...writeOut(root), $defs: Object.fromEntries(kept) }
}

function mapReferences<T>(part: T, change: (reference: Keywords, $ref: string) => Keywords): T {
  if (Array.isArray(part)) return part.map((item) => mapReferences(item, change)) as T
  // A default may be a `Date`.
  if (typeof part !== 'object' || part === null || part instanceof Date) return part
  const copy = Object.fromEntries(
    Object.entries(part).map(([key, member]) => [key, mapReferences(member, change)]),
  )
  return (typeof copy.$ref === 'string' ? change(copy, copy.$ref) : copy) as T
}
