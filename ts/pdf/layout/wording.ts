// What the text of a cell says about its part in the page.
import type { PageCell } from './cells.js'
import { countOf, UNSPACED } from './word.js'

/** A number, a date or a sum of money, which is whole on its line. */
export function isAmount({ text }: PageCell): boolean {
  return /\p{Nd}/u.test(text) && !/\p{L}{4}|\p{L}\P{L}+\p{L}/u.test(text)
}

/** Whether it breaks off at a hyphen. In "42.10-" that is a sign. */
export function isHyphenated({ text }: PageCell): boolean {
  return /\p{L}\S*-$/u.test(text) && !/\d[.,]\d\d-$/.test(text)
}

/** Long enough to have been wrapped. */
export function isWordy({ text }: PageCell): boolean {
  return countOf(/\p{L}\S* /u, text) >= 2 || countOf(UNSPACED, text) >= 6
}

export function startsSmall({ text }: PageCell): boolean {
  return /^\p{Ll}/u.test(text)
}

/** Whether it starts as the rest of a sentence might: with a small letter, or in a script that has none. */
export function mayGoOn({ text }: PageCell): boolean {
  return /^[\p{Ll}\p{Lo}]/u.test(text)
}
