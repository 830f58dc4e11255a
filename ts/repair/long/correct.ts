// Holds a repair to the answer that it corrects. Where every issue lay in an item, only those items
// are taken from it. Otherwise it is taken whole, if no list has lost an item.

import { canonical } from '../../data/canonical.js'
import type { Fix } from '../../data/fix.js'
import type { Path } from '../../data/issue.js'
import { isContainer, isSameValue, valueAt } from '../../output/values.js'
import { type Change, pairUp } from './changes.js'
import { findImpostor } from './identity.js'
import type { Marks } from './marks.js'
import type { Misfit } from './seam.js'
import { abridged, countItems, hasItem, isLong, isObject, mapMembers } from './values.js'

/** The model removes an item by writing it this many times in a row, as the repair message says. */
const REMOVAL = 3

/** The path of one value in the refused answer, in the repair, and in the answer that they make. */
interface Paths {
  was: Path
  from: Path
  to: Path
}

/** For each list whose items may have moved, by the JSON of its path: the new index of each. */
type Moves = Map<string, Map<number, number>>

/** The answer with only the marked items in its lists. Every mark must lie in an item. */
export function excerptOf(value: unknown, marks: Marks | undefined): unknown {
  if (!marks) return abridged(value)
  if (!marks.areAllInItems(value) || isShownWhole(value)) return value
  if (isObject(value)) return mapMembers(value, (member, key) => excerptOf(member, marks.at(key)))
  const items = value as unknown[]
  return items.flatMap((item, at) => (marks.at(at) ? [excerptOf(item, marks.at(at))] : []))
}

/** Plain values do not say which of them they are, and a tuple's make sense only together. */
function isShownWhole(value: unknown): boolean {
  return Array.isArray(value) && !value.some(isContainer) && !isLong(value)
}

/** The work of one repair. Call `take` or `hold` once, and then read what it found. */
export class Correction {
  misfit: Misfit | undefined
  /** The items that had no issue and that the repair has changed. */
  readonly changes: Change[] = []
  /** Where the items stood that the model has removed. */
  readonly removed: Path[] = []
  readonly #isDeclared: (key: string) => boolean
  /** The JSON of the paths at which the answer has the repair's values. */
  readonly #taken = new Set<string>()
  readonly #moves: { was: Moves; from: Moves } = { was: new Map(), from: new Map() }

  constructor(isDeclared: (key: string) => boolean) {
    this.#isDeclared = isDeclared
  }

  /** The answer with its marked items replaced. The repair may hold those alone, or all. */
  take(old: unknown, reply: unknown, marks: Marks, place = ROOT): unknown {
    if (isObject(old)) {
      return mapMembers(old, (member, key) => {
        const own = marks.at(key)
        return own ? this.take(member, valueAt(reply, [key]), own, under(place, key)) : member
      })
    }
    const items = old as unknown[]
    const written = Array.isArray(reply) ? reply : []
    const all = [...items.keys()]
    const wrong = all.filter((at) => marks.at(at))
    const asked = isShownWhole(items) ? all : wrong
    const sources = sourcesOf(items, written, asked, marks) ?? sourcesOf(items, written, all, marks)
    // With no good item to keep in its place, `["a and b"]` may become `["a", "b"]`.
    if (!sources && wrong.length === items.length && written.length > items.length) {
      return this.hold(items, written, marks, place)
    }
    if (!sources || hasDropped(items, written, sources, marks)) {
      this.misfit ??= { kind: 'wrong-count', path: place.was, count: asked.length }
      return old
    }
    const pairs = all.flatMap((at): [number, number][] => {
      const source = sources.get(at)
      return source === null ? [] : [[at, source ?? -1]]
    })
    this.#checkIdentity(items, written, pairs, marks, place)
    return this.#rebuild(items, pairs, place, (at, from, inner) => {
      const [item, own] = [items[at], marks.at(at)]
      if (!own) return item
      // If two cells of a row were swapped, the one with the issue is no correction by itself.
      const isPart = own.areAllInItems(item) && !isShownWhole(item)
      return this[isPart ? 'take' : 'hold'](item, written[from], own, inner)
    })
  }

  /** The repair's value, without the items that it has asked to remove. */
  hold(old: unknown, reply: unknown, marks: Marks | undefined, place = ROOT): unknown {
    this.#taken.add(JSON.stringify(place.to))
    return this.#compare(old, reply, marks, place)
  }

  /** The answer's fixes outside what was taken from the repair, and the repair's inside it. */
  fixes(earlier: Fix[], fresh: Fix[]): Fix[] {
    const isTaken = (path: Path) =>
      [...path, 0].some((_, length) => this.#taken.has(JSON.stringify(path.slice(0, length))))
    const placed = (fixes: Fix[], moves: Moves, wantsTaken: boolean) =>
      fixes.flatMap((fix) => {
        if (fix.kind === 'item-removed') return fix
        const path = fix.path.map((step, at) => {
          const list = moves.get(JSON.stringify(fix.path.slice(0, at)))
          return list ? (list.get(step as number) ?? -1) : step
        })
        return !path.includes(-1) && isTaken(path) === wantsTaken ? { ...fix, path } : []
      })
    return [...placed(earlier, this.#moves.was, false), ...placed(fresh, this.#moves.from, true)]
  }

  #compare(old: unknown, reply: unknown, marks: Marks | undefined, place: Paths): unknown {
    if (Array.isArray(old) && Array.isArray(reply)) {
      return marks?.isMarked ? reply : this.#compareLists(old, reply, marks, place)
    }
    if (!isObject(old) || !isObject(reply)) {
      const isOwed = !marks?.isMarked && place.was.length > 0
      this.#findMoved(old, listsIn(reply), isOwed, place.was)
      if (!isObject(reply)) return reply
      // A bare list has been put under its key.
      return mapMembers(reply, (member, key) =>
        sharesItem(old, member)
          ? this.#compare(old, member, undefined, { ...under(place, key), was: place.was })
          : member,
      )
    }
    const isNew = (key: string) => !hasItem(valueAt(old, [key]))
    const isMap = () => ![...Object.keys(old), ...Object.keys(reply)].some(this.#isDeclared)
    const gone = Object.keys(old).filter((key) => !Object.hasOwn(reply, key) && !isNew(key))
    const fresh = Object.keys(reply).filter(isNew)
    for (const key of gone) {
      // What stood under a key that the schema does not know was never a part of the answer.
      const isOwed = !marks?.at(key)?.isMarked && (this.#isDeclared(key) || isMap())
      this.#findMoved(
        old[key],
        fresh.flatMap((key) => listsIn(reply[key])),
        isOwed,
        [...place.was, key],
      )
    }
    return mapMembers(reply, (member, key) => {
      const former = isNew(key) ? gone.find((name) => sharesItem(old[name], member)) : undefined
      const inner = { ...under(place, key), was: [...place.was, former ?? key] }
      return this.#compare(
        valueAt(old, [former ?? key]),
        member,
        former ? undefined : marks?.at(key),
        inner,
      )
    })
  }

  #compareLists(items: unknown[], written: unknown[], marks: Marks | undefined, place: Paths) {
    const [left, kept] = withoutRemovals(items, written)
    if (kept.length < left.length) {
      this.misfit ??= { kind: 'lost-items', path: place.was, count: items.length }
      return written
    }
    const found = pairUp(left, kept, (at, from) => isSameValue(items[at], written[from]))
    const origins = new Map(found.map((nth, at) => [kept[nth], left[at] as number]))
    const pairs = kept.map((from): [number, number] => [origins.get(from) ?? -1, from])
    if (marks) this.#checkIdentity(items, written, pairs, marks, place)
    const { misfit } = this
    const list = this.#rebuild(items, pairs, place, (at, from, inner) => {
      const [item, again, own] = [items[at], written[from], marks?.at(at)]
      if (at < 0 || isSameValue(item, again)) return again
      const before = this.changes.length
      const value = this.#compare(item, again, own, inner)
      if (!own) this.changes.splice(before, Infinity, { ...inner, item: inner.to, value: item })
      return value
    })
    // Items that only changed places would seem to have lost the items of their own lists.
    if (this.misfit?.kind === 'lost-items' && countItems(list) >= countItems(items)) {
      this.misfit = misfit
    }
    return list
  }

  /** A list that is gone from its place must be among the `fresh` ones, if it is owed or was moved. */
  #findMoved(old: unknown, fresh: unknown[][], isOwed: boolean, path: Path): void {
    for (const items of listsIn(old)) {
      const heirs = fresh.filter((list) => list.length === 0 || sharesItem(items, list))
      const isKept = items.length === 0 || heirs.some(({ length }) => length >= items.length)
      if (!isKept && (isOwed || heirs.length > 0)) {
        this.misfit ??= { kind: 'lost-items', path, count: items.length }
      }
    }
  }

  #checkIdentity(items: unknown[], written: unknown[], pairs: Pair[], marks: Marks, place: Paths) {
    const corrections = pairs.filter(([at]) => marks.at(at))
    if (corrections.length === 0) return
    const at = findImpostor(items, new Map(corrections.map(([at, n]) => [at, written[n]])), marks)
    if (at !== undefined) this.misfit ??= { kind: 'wrong-item', path: [...place.was, at] }
  }

  /** Makes a list with an item for each pair, and notes what has moved and what is gone. */
  #rebuild(
    items: unknown[],
    pairs: Pair[],
    { was, from, to }: Paths,
    make: (at: number, source: number, place: Paths) => unknown,
  ): unknown[] {
    const moved = new Map(pairs.map(([at], index) => [at, index]))
    this.#moves.was.set(JSON.stringify(was), moved)
    this.#moves.from.set(JSON.stringify(from), new Map(pairs.map(([, n], index) => [n, index])))
    for (const at of items.keys()) if (!moved.has(at)) this.removed.push([...was, at])
    return pairs.map(([at, source], index) =>
      make(at, source, { was: [...was, at], from: [...from, source], to: [...to, index] }),
    )
  }
}

/** An item's index in the refused list and in the repair's, or -1 in the one that lacks it. */
type Pair = [at: number, source: number]

const ROOT: Paths = { was: [], from: [], to: [] }

function under({ was, from, to }: Paths, key: string): Paths {
  return { was: [...was, key], from: [...from, key], to: [...to, key] }
}

function sharesItem(one: unknown, other: unknown): boolean {
  if (!Array.isArray(one) || !Array.isArray(other)) return false
  const texts = new Set(one.map(canonical))
  return other.some((item) => texts.has(canonical(item)))
}

function listsIn(value: unknown): unknown[][] {
  if (Array.isArray(value)) return [value]
  return isObject(value) ? Object.values(value).flatMap(listsIn) : []
}

/** Where `written` has each item of `wanted`, if it has just those. A removed one has `null`. */
function sourcesOf(items: unknown[], written: unknown[], wanted: number[], marks: Marks) {
  const sources = new Map<number, number | null>()
  let next = 0
  for (const [nth, at] of wanted.entries()) {
    const hasRoom = written.length - next >= wanted.length - nth + REMOVAL - 1
    const run = hasRoom && marks.at(at) ? written.slice(next, next + REMOVAL) : []
    const isRemoved = run.length > 0 && run.every((again) => isSameValue(again, items[at]))
    sources.set(at, isRemoved ? null : next)
    next += isRemoved ? REMOVAL : 1
  }
  return next === written.length ? sources : undefined
}

/** For `[A, wrong B]`, the reply `[A]` has left the wrong item out, and not corrected it. */
function hasDropped(
  items: unknown[],
  written: unknown[],
  sources: Map<number, unknown>,
  marks: Marks,
) {
  if (sources.size === items.length) return false
  const texts = new Set(written.map(canonical))
  const good = items.filter((_, at) => !marks.at(at))
  return written.length >= good.length && good.every((item) => texts.has(canonical(item)))
}

/** The indexes of both lists, without the items that the repair has tripled to remove them. */
function withoutRemovals(items: unknown[], written: unknown[]): [number[], number[]] {
  const [left, kept] = [new Set(items.keys()), new Set(written.keys())]
  let spare = written.length - items.length
  if (spare < REMOVAL - 1) return [[...left], [...kept]]
  const [texts, again] = [items.map(canonical), written.map(canonical)]
  const places = new Map<string, number[]>()
  for (const [at, text] of texts.entries()) if (!places.get(text)?.push(at)) places.set(text, [at])
  const counts = new Map<string, number>()
  for (const text of again) counts.set(text, (counts.get(text) ?? 0) + 1)
  for (let from = 0; from < again.length && spare >= REMOVAL - 1; from++) {
    const text = again[from] as string
    const [own = [], count = 0] = [places.get(text), counts.get(text)]
    const isRun = again.slice(from, from + REMOVAL).filter((it) => it === text).length === REMOVAL
    if (!isRun || own.length === 0 || count < own.length + REMOVAL - 1) continue
    left.delete(own.pop() as number)
    for (let more = 0; more < REMOVAL; more++) kept.delete(from + more)
    counts.set(text, count - REMOVAL)
    spare -= REMOVAL - 1
    from += REMOVAL - 1
  }
  return [[...left], [...kept]]
}
