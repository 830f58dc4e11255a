// A browser and the session get an answer as the JSON that its schema takes, but a guardrail sees what the
// schema makes of that. A transform may drop a field or hash it, and its words must then not go out.
import { isRecord } from '../../options/check-options.js'
import { isSameValue } from '../../output/values.js'

const WORD = /[\p{L}\p{M}]+|\p{N}+/gu

/** The words that a guardrail has seen, and those of the schema itself, such as the choices of an enum. */
export class SeenWords {
  readonly #words = new Set<string>()

  constructor(...values: unknown[]) {
    // The replacer is only a way to visit each key and value.
    JSON.stringify(values, (key, value) => {
      const text = `${key} ${typeof value === 'object' ? '' : value}`
      for (const [word] of text.matchAll(WORD)) this.#words.add(word.toLowerCase())
      return value
    })
  }

  /** Whether `value` has no other words. */
  cover(value: unknown): boolean {
    return isSameValue(this.mask(value), value)
  }

  /** `value` with "xxxx 0000" for an unseen "Card 4242", which still fits most lengths and patterns. */
  mask(value: unknown): unknown {
    if (typeof value === 'string') return value.replace(WORD, (word) => this.#maskWord(word))
    if (Array.isArray(value)) return value.map((item) => this.mask(item))
    if (!isRecord(value)) return value
    const kept = Object.entries(value).filter(([key]) => this.cover(key))
    return Object.fromEntries(kept.map(([key, each]) => [key, this.mask(each)]))
  }

  #maskWord(word: string): string {
    if (this.#words.has(word.toLowerCase())) return word
    return (/\p{N}/u.test(word) ? '0' : 'x').repeat(word.length)
  }
}
