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
  const buckets = new Map<number, { members: number[]; next: number; lastAsker: number }>()
  others.forEach(({ profile }, at) => {
    for (const key of keysOf(profile)) {
      const members = buckets.get(key)?.members
      if (!members) buckets.set(key, { members: [at], next: 0, lastAsker: -1 })
      else if (members.at(-1) !== at) members.push(at)
    }
  })
  const votes = new Float64Array(others.length)
  return askers.map(({ profile, indexes }, asker) => {
    const found: number[] = []
    for (const key of keysOf(profile)) {
      const bucket = buckets.get(key)
      if (!bucket || bucket.lastAsker === asker) continue
      bucket.lastAsker = asker
      const { members } = bucket
      // Askers take turns through a large bucket, so that they do not all want the same rows.
      for (let left = Math.min(members.length, ROWS_PER_KEY * indexes.length); left > 0; left--) {
        const other = members[bucket.next++ % members.length] as number
        if (votes[other] === 0) found.push(other)
        votes[other] = (votes[other] as number) + 1 / members.length
      }
    }
    found.sort((a, b) => (votes[b] as number) - (votes[a] as number))
    for (const other of found) votes[other] = 0
    return found.slice(0, CANDIDATES_PER_ROW * indexes.length)
  })
}
