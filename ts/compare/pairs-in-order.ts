// Pairs the rows of two lists so that no two pairs cross, as a diff does with lines.

import { addTo, countWhile } from '../data/lists.js'
import { pairByContent } from './pairs.js'
import { type Profile, profileOf, resemblance } from './resemblance.js'
import type { Side, Tree } from './trees.js'

/** A row that has many equals is tried with the nearest ones only, as many as these allow. */
const TRIES_FOR_ANY_LIST = 2_000_000
const MIN_TRIES_PER_ROW = 16
/** The most items of a list of plain values that is taken for a tuple. */
const MAX_TUPLE_LENGTH = 3

/** A pair, after the best pairs that stand before it in both lists. */
interface Chain {
  from: number
  to: number
  worth: number
  previous: Chain | undefined
}

/** For each expected row, the index of its partner among the actual rows, or -1. */
export function pairInOrder(expected: Tree[], actual: Tree[]): number[] {
  // `[0, 5]` against `[5, 9]` has two wrong values, and not one that has moved.
  if (expected.length === actual.length && isTuple(expected) && isTuple(actual)) {
    return expected.map(({ kind }, at) => (kind === actual[at]?.kind ? at : -1))
  }
  const most = Math.min(expected.length, actual.length)
  let [head, tail] = [0, 0]
  while (head < most && expected[head]?.id === actual[head]?.id) head++
  while (head + tail < most && expected.at(-1 - tail)?.id === actual.at(-1 - tail)?.id) tail++
  const middleOf = (rows: Tree[]) => rows.slice(head, rows.length - tail)
  const middle = pairMiddle(middleOf(expected), middleOf(actual))
  return expected.map((_, at) => {
    if (at < head) return at
    const to = middle[at - head]
    if (to === undefined) return at + actual.length - expected.length
    return to < 0 ? -1 : to + head
  })
}

function isTuple(items: Tree[]): boolean {
  return (
    items.length <= MAX_TUPLE_LENGTH &&
    items.every((item) => item.kind === 'plain' || item.members.length === 0)
  )
}

function pairMiddle(expected: Tree[], actual: Tree[]): number[] {
  const partners = expected.map(() => -1)
  if (expected.length === 0 || actual.length === 0) return partners
  const [ours, theirs] = [profilesOf(expected, 'expected'), profilesOf(actual, 'actual')]
  /** A pair is worth its shared values. Identical rows are worth more, even if they are empty. */
  const worthOf = (from: number, to: number): number => {
    const [a, b] = [ours[from] as Profile, theirs[to] as Profile]
    if (expected[from]?.id === actual[to]?.id) return a.values.length + 1 / 1024
    return resemblance(a, b)?.shared ?? 0
  }
  const candidatesOf = candidateFinder(ours, theirs, pairByContent(expected, actual))
  let chain = bestChain(ours.length, theirs.length, candidatesOf, worthOf)

  // Where as many rows are left on both sides between two pairs, each stands for the other.
  for (let [fromEnd, toEnd] = [expected.length, actual.length]; ; chain = chain.previous) {
    const { from, to } = chain ?? { from: -1, to: -1 }
    for (let step = 1; fromEnd - from === toEnd - to && from + step < fromEnd; step++) {
      const arePlain =
        expected[from + step]?.kind === 'plain' && actual[to + step]?.kind === 'plain'
      if (arePlain || worthOf(from + step, to + step) > 0) partners[from + step] = to + step
    }
    if (!chain) return partners
    partners[from] = to
    fromEnd = from
    toEnd = to
  }
}

function profilesOf(rows: Tree[], side: Side): Profile[] {
  const byId = new Map<number, Profile>()
  return rows.map((row) => {
    if (!byId.has(row.id)) byId.set(row.id, profileOf(row, side))
    return byId.get(row.id) as Profile
  })
}

/** A row may be paired with its equals, with its partner by content, or with the equals of that. */
function candidateFinder(ours: Profile[], theirs: Profile[], partners: number[]) {
  const tries = Math.max(Math.floor(TRIES_FOR_ANY_LIST / ours.length), MIN_TRIES_PER_ROW)
  const [ourPlaces, theirPlaces] = [placesByHash(ours), placesByHash(theirs)]
  const nearest = (places: number[] = [], share: number, length: number) => {
    const middle = countWhile(places, (place) => place < share * length)
    const start = Math.max(Math.min(middle - (tries >> 1), places.length - tries), 0)
    return places.slice(start, start + tries)
  }
  // A changed row may have come from any twin of its partner.
  const changed = ours.map((): number[] => [])
  partners.forEach((to, from) => {
    const { hash } = ours[from] as Profile
    if (to < 0 || theirs[to]?.hash === hash) return
    for (const twin of nearest(ourPlaces.get(hash), to / theirs.length, ours.length)) {
      changed[twin]?.push(to)
    }
  })
  return (from: number): number[] => {
    const hashes = new Set([ours[from]?.hash, theirs[partners[from] as number]?.hash])
    const equals = [...hashes].map((hash) =>
      nearest(theirPlaces.get(hash), from / ours.length, theirs.length),
    )
    return (from < theirs.length ? [from] : []).concat(...equals, changed[from] ?? [])
  }
}

function placesByHash(profiles: Profile[]): Map<number | undefined, number[]> {
  const places = new Map<number | undefined, number[]>()
  profiles.forEach(({ hash }, at) => {
    addTo(places, hash, at)
  })
  return places
}

/** The pairs that do not cross and are worth the most. A Fenwick tree holds the best so far. */
function bestChain(
  fromCount: number,
  toCount: number,
  candidatesOf: (from: number) => number[],
  worthOf: (from: number, to: number) => number,
): Chain | undefined {
  const tree = new Array<Chain | undefined>(toCount + 1).fill(undefined)
  const bestBefore = (to: number) => {
    let best: Chain | undefined
    for (let at = to; at > 0; at -= at & -at) {
      if ((tree[at]?.worth ?? 0) > (best?.worth ?? 0)) best = tree[at]
    }
    return best
  }
  for (let from = 0; from < fromCount; from++) {
    const chains: Chain[] = []
    for (const to of candidatesOf(from)) {
      const worth = worthOf(from, to)
      if (worth === 0) continue
      const previous = bestBefore(to)
      chains.push({ from, to, worth: worth + (previous?.worth ?? 0), previous })
    }
    for (const chain of chains) {
      for (let at = chain.to + 1; at <= toCount; at += at & -at) {
        if (chain.worth <= (tree[at]?.worth ?? 0)) break
        tree[at] = chain
      }
    }
  }
  return bestBefore(toCount)
}
