// Whether two strings, numbers or booleans are the same. The rules are those of evidence, in Rust.

import {
  agree,
  NO_STYLE,
  type PrintedValue,
  readLikeness,
  styleOf,
} from '../wasm/evidence-values.js'
import { hasLoneSurrogate } from '../wasm/lone-surrogate.js'
import { hashText, scramble } from './hash.js'
import type { PlainTree } from './trees.js'

/** Whether two values of one field are the same. */
export function isSame(a: PlainTree, b: PlainTree): boolean {
  if (a === b) return true
  if (a.field !== b.field || likenessOf(a) !== likenessOf(b)) return false
  const [ours, theirs] = [printed(a), printed(b)]
  return !!ours && !!theirs && agree(ours, theirs, a.field.style ?? NO_STYLE)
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
  const { field } = plain
  const value = printed(plain)
  if (!value) return spellingOf(plain)
  const { likeness, needsStyle } = readLikeness(value, field.style ?? NO_STYLE)
  if (!needsStyle || field.style !== undefined) return scramble(likeness ^ field.hash)
  field.style = styleOf([...field.values.keys()].filter((one) => typeof one === 'string'))
  return findLikeness(plain)
}

/** Gives nothing for a value that is the same only as itself. */
function printed({ value, field }: PlainTree): PrintedValue | undefined {
  if (field.isExact || typeof value === 'boolean') return undefined
  if (typeof value !== 'string') return { text: String(value), isNumber: true }
  return hasLoneSurrogate(value) ? undefined : { text: value, isNumber: false }
}
