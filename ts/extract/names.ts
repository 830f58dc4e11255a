// Compares a field's key with a heading or a label by their words alone, and so in any language.
import type { Path } from '../data/issue.js'
import { addTo } from '../data/lists.js'

/** The words of a key, a heading or a label. */
export type Name = string[]

/** No more of a key is read. */
const MAX_LENGTH = 200

/** `unit_prices`, `unitPrice` and "Unit Price (EUR)" have the same name, as have `debit` and "Débit". */
export function nameOf(text: string): Name {
  const words = text
    .slice(0, MAX_LENGTH)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/(?<=\p{L} ?)[([] ?(?:[A-Z]{3}|[\p{Sc}%]) ?[)\]]|<br ?\/?>/gu, ' ')
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
  return (words ?? []).map((word) => word.replace(/(?<=...)s$/, ''))
}

export const keyOf = (path: Path) => String(path.at(-1) ?? '')

/** One text for `subtotal` and "Sub-total". */
export const spellingOf = (name: Name) => name.join('')

const sharedWords = (a: Name, b: Name) => a.filter((word) => b.includes(word)).length

export function isSameName(a: Name, b: Name): boolean {
  return a.length > 0 && includesName(a, b) && includesName(b, a)
}

/** Whether a name says all that another does, as "Net price" does for `price`. */
export function includesName(whole: Name, part: Name): boolean {
  const hasAll = part.length > 0 && sharedWords(part, whole) === part.length
  return hasAll || spellingOf(whole) === spellingOf(part)
}

/** Texts to look a name up by. Two names that are the same share at least one. */
export function formsOf(name: Name): string[] {
  return name.length > 0 ? [spellingOf(name), [...new Set(name)].sort().join(' ')] : []
}

/** Many names, among which one is found without comparing it with each. */
export class NameIndex {
  readonly #byForm = new Map<string, number>()
  readonly #byRarestWord = new Map<string, Name[]>()

  constructor(names: readonly Name[]) {
    const byWord = new Map<string, Name[]>()
    for (const [at, name] of names.entries()) {
      const fresh = formsOf(name).filter((form) => !this.#byForm.has(form))
      for (const form of fresh) this.#byForm.set(form, at)
      if (fresh.length > 0) for (const word of name) addTo(byWord, word, name)
    }
    const countOf = (word: string) => byWord.get(word)?.length ?? 0
    for (const name of new Set([...byWord.values()].flat())) {
      const rarest = name.reduce((a, b) => (countOf(b) < countOf(a) ? b : a))
      addTo(this.#byRarestWord, rarest, name)
    }
  }

  /** The position of the name that is the same as this one. */
  find(name: Name): number | undefined {
    return formsOf(name)
      .map((form) => this.#byForm.get(form))
      .find((at) => at !== undefined)
  }

  /** Whether a name includes one of these. */
  hasPartOf(whole: Name): boolean {
    const hasPartBy = (word: string) =>
      this.#byRarestWord.get(word)?.some((part) => includesName(whole, part))
    return this.find(whole) !== undefined || whole.some(hasPartBy)
  }
}

/** Whether two names differ in one word at one place, as "Opening balance" and "Closing balance" do. */
export function areCounterparts(a: Name, b: Name): boolean {
  const differing = a.filter((word, at) => word !== b[at]).length
  return a.length > 1 && a.length === b.length && differing === 1
}

/**
 * Whether each of two keys is more like the other's heading than its own. That is chance, as with `total`
 * under "Amount" and `taxAmount` under "Total VAT", unless a name is the same or two are counterparts.
 */
export function areCrossed([a, b]: [Name, Name], [overA, overB]: [Name, Name]): boolean {
  const prefers = (key: Name, other: Name, own: Name) =>
    isSameName(key, other) || sharedWords(key, other) > sharedWords(key, own)
  const isTelling =
    isSameName(a, overB) ||
    isSameName(b, overA) ||
    areCounterparts(a, b) ||
    areCounterparts(overA, overB)
  return isTelling && prefers(a, overB, overA) && prefers(b, overA, overB)
}

/** One text for all amounts, one for all words, and one for each way to write a date or a code. */
export function shapeOf(text: string): string {
  if (!/\d/.test(text)) return 'words'
  const isAmount = /^[^\p{L}\d]*(?:[A-Z]{2,3} ?)?-?\d[\d.,'’\s]*[^\p{L}\d]*(?:[A-Z]{2,3})?$/u
  if (isAmount.test(text) && !/^\d\d?\.\d\d?\.\d+$/.test(text)) return 'amount'
  return text.replace(/[\p{L}\p{M}]+/gu, 'a').replace(/\d+/g, '0')
}
