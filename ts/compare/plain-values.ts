// Whether two strings, numbers or booleans are the same. The rules are those of evidence, in Rust.

import { agree, type PrintedValue, readLikeness, styleOf } from '../wasm/evidence-values.js'
import { hasLoneSurrogate } from '../wasm/lone-surrogate.js'
import { hashText, scramble } from './hash.js'
import type { PlainTree, Side, TreeField } from './trees.js'

/** Whether two values of one field are the same. */
export function isSame(a: PlainTree, b: PlainTree): boolean {
  if (a === b) return true
  if (a.field !== b.field || likenessOf(a) !== likenessOf(b)) return false
  const [ours, theirs] = [printed(a), printed(b)]
  return !!ours && !!theirs && agree(ours, theirs)
}

/** A hash that the values of a field share if they are the same. */
export function likenessOf(plain: PlainTree): number {
  plain.likeness ??= findLikeness(plain)
  return plain.likeness
}

/** A hash of a value as it is written. */
export function spellingOf({ value, field }: PlainTree): number {
  return hashText(`${typeof value} ${value}`, field.hash)
}

function findLikeness(plain: PlainTree): number {
  const value = printed(plain)
  if (!value) return spellingOf(plain)
  const { likeness, needsStyle } = readLikeness(value)
  if (!needsStyle || plain.style) return scramble(likeness ^ plain.field.hash)
  // Each side speaks for its own values only, or a wrong "1,25" would make "1,250" mean 1.25.
  for (const side of ['expected', 'actual'] as const) {
    if (plain[side] > 0) plain.style |= styleIn(plain.field, side)
  }
  return findLikeness(plain)
}

function styleIn(field: TreeField, side: Side): number {
  const textOf = (one: PlainTree) =>
    one[side] > 0 && typeof one.value === 'string' ? one.value : []
  field.styles[side] ??= styleOf([...field.values.values()].flatMap(textOf))
  return field.styles[side]
}

/** Gives nothing for a value that is the same only as itself. */
function printed({ value, field, style }: PlainTree): PrintedValue | undefined {
  if (field.isExact || typeof value === 'boolean') return undefined
  if (typeof value !== 'string') return { text: String(value), isNumber: true, style }
  return hasLoneSurrogate(value) ? undefined : { text: value, isNumber: false, style }
}
