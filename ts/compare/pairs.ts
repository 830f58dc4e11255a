// Pairs the rows of two lists by their content: identical rows, then equal ones, then similar ones.

import { assign, type PlaceOffer } from './assignment.js'
import { findCandidates, keysOfSimilar, type Twins } from './candidates.js'
import { matchEqual } from './equal-items.js'
import { spellingOf } from './plain-values.js'
import { hashTree, type Profile, profileOf, type Resemblance, resemblance } from './resemblance.js'
import type { Side, Tree } from './trees.js'

/** Every two rows are compared if that makes no more pairs than this for each row. */
const PAIRS_PER_ROW = 16
/** How many of its best offers one row keeps. Where every two rows are compared, that is all. */
const OFFERS_PER_ROW = 2 * PAIRS_PER_ROW
/**
 * The share of its values in which a pair may differ, in the first rounds on a long list. A looser
 * pair waits, and so does a second choice, since a later round may find better partners.
 */
const DISTANCE_BY_ROUND = [1 / 4, 1 / 3, 1 / 2, 1 / 2]
const MAX_ROUNDS = 12

type Match = PlaceOffer & Pick<Resemblance, 'distance'>
type CandidateFinder = (askers: Twins[], others: Twins[]) => number[][]

interface Proposal {
  asker: Twins
  other: Twins
  distance: number
  /** Whether neither row has a better candidate. */
  isFirstChoice: boolean
}

/** For each expected row, the index of its partner among the actual rows, or -1. */
export function pairByContent(expected: Tree[], actual: Tree[]): number[] {
  const partners = matchEqual(actual, expected, (row) => row.id)
  const isTaken = new Uint8Array(actual.length)
  for (const at of partners) if (at >= 0) isTaken[at] = 1
  if (!partners.includes(-1) || !isTaken.includes(0)) return partners

  let ours = twinsOf(expected, 'expected', (at) => partners[at] === -1)
  let theirs = twinsOf(actual, 'actual', (at) => !isTaken[at])
  /** Returns whether any rows were found to be related. */
  const pairRound = (find: CandidateFinder, isSure: (pair: Proposal) => boolean): boolean => {
    const isFlipped = theirs.length > ours.length
    const pairs = isFlipped ? bestPairs(theirs, ours, find) : bestPairs(ours, theirs, find)
    for (const pair of pairs) {
      const { asker, other } = pair
      if (!isSure(pair)) {
        if (!asker.waiting?.push(other)) asker.waiting = [other]
        if (!other.waiting?.push(asker)) other.waiting = [asker]
        continue
      }
      const [from, to] = isFlipped ? [other, asker] : [asker, other]
      partners[from.indexes.pop() as number] = to.indexes.pop() as number
    }
    ours = ours.filter(({ indexes }) => indexes.length > 0)
    theirs = theirs.filter(({ indexes }) => indexes.length > 0)
    return pairs.length > 0
  }

  const equals = sharing(({ hash }) => [hash])
  pairRound(equals, ({ distance }) => distance === 0)
  for (let round = 0; round < MAX_ROUNDS; round++) {
    if (ours.length * theirs.length <= PAIRS_PER_ROW * (ours.length + theirs.length)) {
      pairRound(everyOther, () => true)
      break
    }
    const similar = sharing((profile) => keysOfSimilar(profile, round))
    const limit = DISTANCE_BY_ROUND[round]
    const isSure = (pair: Proposal) => !limit || (pair.distance <= limit && pair.isFirstChoice)
    if (!pairRound(similar, isSure)) break
  }
  return partners
}

function everyOther(askers: Twins[], others: Twins[]): number[][] {
  return askers.map(() => [...others.keys()])
}

function sharing(keysOf: (profile: Profile) => number[]): CandidateFinder {
  return (askers, others) => {
    const indexOf = new Map(others.map((other, at) => [other, at]))
    return findCandidates(askers, others, keysOf).map((found, at) => {
      const waiting = askers[at]?.waiting?.flatMap((other) => indexOf.get(other) ?? [])
      return waiting ? [...new Set(found.concat(waiting))] : found
    })
  }
}

/** The free rows, sorted by their content, so that no later choice depends on their order. */
function twinsOf(rows: Tree[], side: Side, isFree: (at: number) => boolean): Twins[] {
  const byId = new Map<number, Twins>()
  for (let at = rows.length - 1; at >= 0; at--) {
    const row = rows[at] as Tree
    if (isFree(at) && !byId.get(row.id)?.indexes.push(at)) {
      byId.set(row.id, { profile: profileOf(row, side), indexes: [at] })
    }
  }
  const spelling = ({ indexes }: Twins) => hashTree(rows[indexes[0] as number] as Tree, spellingOf)
  return [...byId.values()].sort(
    (a, b) => a.profile.hash - b.profile.hash || spelling(a) - spelling(b),
  )
}

/** The pairs of candidates that have the most in common, all taken together. */
function bestPairs(askers: Twins[], others: Twins[], find: CandidateFinder): Proposal[] {
  const bestGains = new Float64Array(others.length)
  const room = others.map(({ indexes }) => indexes.length)
  const [owners, offers]: [Twins[], Match[][]] = [[], []]
  find(askers, others).forEach((candidates, at) => {
    const asker = askers[at] as Twins
    const matches: Match[] = []
    for (const to of candidates) {
      const found = resemblance(asker.profile, (others[to] as Twins).profile)
      if (!found) continue
      matches.push({ to, distance: found.distance, gain: found.gain })
      bestGains[to] = Math.max(bestGains[to] as number, found.gain)
    }
    if (matches.length === 0) return
    matches.sort((a, b) => b.gain - a.gain)
    // Each twin gets the offers around the one that it would take if its twins took the better ones.
    let [own, roomSoFar] = [-1, 0]
    for (const twin of asker.indexes.keys()) {
      if (twin >= roomSoFar && own + 1 < matches.length) {
        roomSoFar += room[(matches[++own] as Match).to] as number
      }
      owners.push(asker)
      offers.push(matches.slice(Math.max(own - OFFERS_PER_ROW, 0), own + OFFERS_PER_ROW))
    }
  })
  if (offers.length === 0) return []
  return assign(offers, room).flatMap((match, at) => {
    if (!match) return []
    const [asker, other] = [owners[at] as Twins, others[match.to] as Twins]
    // Twins need several partners, which cannot all be the best.
    const isFirstChoice =
      (asker.indexes.length > 1 || match.gain === offers[at]?.[0]?.gain) &&
      (other.indexes.length > 1 || match.gain === bestGains[match.to])
    return { asker, other, distance: match.distance, isFirstChoice }
  })
}
