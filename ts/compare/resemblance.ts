// How much two rows have in common, and whether that makes one a changed form of the other.

import { scramble } from './hash.js'
import { isSame, likenessOf, spellingOf } from './plain-values.js'
import { eachPlain, type PlainTree, type Side, type Tree } from './trees.js'

/** A row with no more changes than this is the same row, if most of its values stay. */
const FEW_CHANGES = 2
/** With more changes, a row must keep this share of what tells it from the others. */
const MIN_TELLING_SHARE = 1 / 3

/** A row as a bag of its plain values, those of its own lists too. */
export interface Profile {
  /** Rows that are the same have the same hash. */
  hash: number
  /** Sorted by their likeness. */
  values: PlainTree[]
  /** How well each value tells rows apart: an id does, and a currency that all share does not. */
  weights: number[]
  weight: number
  /** The hashes of the rows in its own lists, sorted. */
  innerRows: number[]
}

/** What two related rows have in common. */
export interface Resemblance {
  /** How many plain values they share. */
  shared: number
  /** The share of the larger row's values that the other row lacks. */
  distance: number
  /** What the pair is worth. It is above 0, and one close pair is worth more than two loose ones. */
  gain: number
}

export function profileOf(row: Tree, side: Side): Profile {
  const values: PlainTree[] = []
  eachPlain(row, (plain) => values.push(plain))
  values.sort((a, b) => likenessOf(a) - likenessOf(b) || bySpelling(a, b))
  // Whole numbers add up to the same sum in any order.
  const weights = values.map((one) => Math.ceil(16 * Math.log2((one.field[side] + 1) / one[side])))
  const innerRows: number[] = []
  const hash = hashTree(row, likenessOf, innerRows)
  const weight = weights.reduce((sum, each) => sum + each, 0)
  return { hash, values, weights, weight, innerRows: innerRows.sort((a, b) => a - b) }
}

/** A hash of a tree's content, to which the order of its keys and of unordered items adds nothing. */
export function hashTree(
  tree: Tree,
  hashPlain: (plain: PlainTree) => number,
  innerRows?: number[],
): number {
  if (tree.kind === 'plain') return hashPlain(tree)
  let sum = tree.field.hash
  for (const member of tree.members) {
    const hash = hashTree(member, hashPlain, innerRows)
    if (tree.kind === 'list' && member.kind !== 'plain') innerRows?.push(hash)
    sum = ((tree.isOrdered ? scramble(sum) : sum) + hash) | 0
  }
  return scramble(sum)
}

/** Gives nothing for rows that are unrelated. */
export function resemblance(a: Profile, b: Profile): Resemblance | undefined {
  let [shared, weightInA, weightInB] = [0, 0, 0]
  for (let i = 0, j = 0; i < a.values.length && j < b.values.length; ) {
    const [ours, theirs] = [a.values[i] as PlainTree, b.values[j] as PlainTree]
    const order = likenessOf(ours) - likenessOf(theirs)
    if (order === 0 && isSame(ours, theirs)) {
      shared++
      weightInA += a.weights[i++] as number
      weightInB += b.weights[j++] as number
    } else if ((order || bySpelling(ours, theirs)) < 0) i++
    else j++
  }
  const smaller = Math.min(a.values.length, b.values.length)
  const larger = Math.max(a.values.length, b.values.length)
  if (shared === 0 || shared * 2 < smaller) return undefined
  const changes = larger - shared
  const telling = Math.max(weightInA / a.weight, weightInB / b.weight)
  const hasFewChanges = changes <= 1 || (changes <= FEW_CHANGES && changes < shared)
  if (!hasFewChanges && telling < MIN_TELLING_SHARE) return undefined

  // These only break ties: together they are worth less than one more shared value.
  const tieBreak = telling + shared / larger + sharedRows(a.innerRows, b.innerRows)
  return { shared, distance: changes / larger, gain: shared - smaller / 2 + (1 + tieBreak) / 16 }
}

/** The share of two sorted lists of hashes that is in both. */
function sharedRows(ours: number[], theirs: number[]): number {
  let [count, at] = [0, 0]
  for (const hash of ours) {
    while (at < theirs.length && (theirs[at] as number) < hash) at++
    if (theirs[at] !== hash) continue
    count++
    at++
  }
  return count / Math.max(ours.length, theirs.length, 1)
}

function bySpelling(a: PlainTree, b: PlainTree): number {
  return a === b ? 0 : spellingOf(a) - spellingOf(b)
}
