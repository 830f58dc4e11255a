// Finds the few rows of a long list that may resemble a row, without comparing every two.

import { scramble } from './hash.js'
import { likenessOf } from './plain-values.js'
import type { Profile } from './resemblance.js'

/** How many random choices of fields a round tries. One that omits all changed fields finds the row. */
const FIELD_CHOICES = 16
/** A row of up to this many values has a key for each two that may have changed. */
const MAX_SMALL_ROW = 12
/** How many of the rows that share a key are taken, and how many candidates a row keeps. */
const ROWS_PER_KEY = 4
const CANDIDATES_PER_ROW = 10

/** Rows of one list that are identical. */
export interface Twins {
  profile: Profile
  /** The indexes of those that have no partner yet. */
  indexes: number[]
  /** The rows that an earlier round would have paired with these, had they been closer. */
  waiting?: Twins[]
}

/** Keys of which similar rows are likely to share one, also where no single value is rare. */
export function keysOfSimilar({ values, innerRows }: Profile, round: number): number[] {
  const hashes = values.map(likenessOf)
  const whole = hashes.reduce((sum, hash) => (sum + hash) | 0, 0)
  const keys = [whole, ...innerRows]
  hashes.forEach((hash, at) => {
    keys.push(hash, (whole - hash) | 0)
    for (let other = 0; other < at && hashes.length <= MAX_SMALL_ROW; other++) {
      keys.push((whole - hash - (hashes[other] as number)) | 0)
    }
  })
  const choices = new Array<number>(FIELD_CHOICES).fill(0)
  values.forEach(({ field }, at) => {
    const chosenIn = scramble(field.hash + round)
    for (let choice = 0; choice < FIELD_CHOICES; choice++) {
      if ((chosenIn >> choice) & 1) {
        choices[choice] = ((choices[choice] as number) + (hashes[at] as number)) | 0
      }
    }
  })
  // The sum of no values is 0, and says nothing.
  return keys.concat(choices).filter((key) => key !== 0)
}

/** For each asker, the indexes of the others with which it shares the most and the rarest keys. */
export function findCandidates(
  askers: Twins[],
  others: Twins[],
  keysOf: (profile: Profile) => number[],
): number[][] {
  const index = new KeyIndex(others.map(({ profile }) => keysOf(profile)))
  const votes = new Float64Array(others.length)
  return askers.map(({ profile, indexes }) => {
    const found: number[] = []
    const vote = (other: number, rowsWithKey: number) => {
      if (votes[other] === 0) found.push(other)
      votes[other] = (votes[other] as number) + 1 / rowsWithKey
    }
    index.take(keysOf(profile), ROWS_PER_KEY * indexes.length, vote)
    found.sort((a, b) => (votes[b] as number) - (votes[a] as number))
    for (const other of found) votes[other] = 0
    return found.slice(0, CANDIDATES_PER_ROW * indexes.length)
  })
}

/** The rows that have each key. A `Map` of lists would spend most of its time collecting garbage. */
class KeyIndex {
  /** These have a slot for each key, found by linear probing. */
  readonly #keys: Int32Array
  readonly #counts: Int32Array
  readonly #cursors: Int32Array
  readonly #lastTurns: Int32Array
  /** Each entry is a row with one of its keys, and leads to the next with that key, in a ring. */
  readonly #rows: Int32Array
  readonly #next: Int32Array
  #turn = 0

  constructor(keysByRow: number[][]) {
    const entries = keysByRow.reduce((sum, keys) => sum + keys.length, 0)
    const slots = 2 ** Math.ceil(Math.log2(1.25 * entries + 1))
    this.#keys = new Int32Array(slots)
    this.#counts = new Int32Array(slots)
    this.#cursors = new Int32Array(slots)
    this.#lastTurns = new Int32Array(slots)
    this.#rows = new Int32Array(entries)
    this.#next = new Int32Array(entries)
    let entry = 0
    keysByRow.forEach((keys, row) => {
      for (const key of keys) this.#add(key, row, entry++)
    })
  }

  /**
   * Gives up to `most` rows for each key. Each call goes on where the last one stopped, so that
   * askers do not all want the same rows.
   */
  take(keys: number[], most: number, give: (row: number, rowsWithKey: number) => void): void {
    this.#turn++
    for (const key of keys) {
      const slot = this.#slotOf(key)
      const count = this.#counts[slot] as number
      if (count === 0 || this.#lastTurns[slot] === this.#turn) continue
      this.#lastTurns[slot] = this.#turn
      let entry = this.#cursors[slot] as number
      for (let left = Math.min(count, most); left > 0; left--) {
        entry = this.#next[entry] as number
        give(this.#rows[entry] as number, count)
      }
      this.#cursors[slot] = entry
    }
  }

  #add(key: number, row: number, entry: number): void {
    const slot = this.#slotOf(key)
    const [count, last] = [this.#counts[slot] as number, this.#cursors[slot] as number]
    if (count > 0 && this.#rows[last] === row) return
    this.#rows[entry] = row
    this.#next[entry] = count > 0 ? (this.#next[last] as number) : entry
    if (count > 0) this.#next[last] = entry
    this.#keys[slot] = key
    this.#counts[slot] = count + 1
    this.#cursors[slot] = entry
  }

  #slotOf(key: number): number {
    const mask = this.#keys.length - 1
    let slot = key & mask
    while (this.#counts[slot] !== 0 && this.#keys[slot] !== key) slot = (slot + 1) & mask
    return slot
  }
}
