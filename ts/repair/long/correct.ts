// Holds a repair to the answer that it corrects. Where every issue lay in an item, only those items
// are taken from it. Otherwise it is taken whole, if it has lost nothing.

import { matchEqual } from '../../compare/equal-items.js'
import { canonical } from '../../data/canonical.js'
import type { Fix } from '../../data/fix.js'
import type { Path } from '../../data/issue.js'
import { type Container, isContainer, isSameValue, valueAt } from '../../output/values.js'
import { type Change, isProse, type ListVariant, MAX_TRIALS, pairUp } from './changes.js'
import { findImpostor } from './identity.js'
import { asReordered, hasDoubled, withoutCopies } from './lists.js'
import type { Marks } from './marks.js'
import type { Misfit } from './seam.js'
import type { Stray } from './strays.js'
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

/** The work of one repair. Call `take` or `hold` once, or `holdMembers`, and then read what it found. */
export class Correction {
  misfit: Misfit | undefined
  /** What had no issue and the repair has changed. */
  readonly changes: Change[] = []
  readonly trials: ListVariant[] = []
  readonly strays: Stray[] = []
  /** Where the items stood that the model has removed. */
  readonly removed: Path[] = []
  readonly #isDeclared: (key: string) => boolean
  readonly #root: Marks
  /** Whether the user's own check refused the answer. No schema says what that calls for. */
  readonly #fitsSchema: boolean
  /** The JSON of the paths at which the answer has the repair's values. */
  readonly #taken = new Set<string>()
  readonly #moves: { was: Moves; from: Moves } = { was: new Map(), from: new Map() }

  constructor(isDeclared: (key: string) => boolean, marks: Marks, fitsSchema = false) {
    this.#isDeclared = isDeclared
    this.#root = marks
    this.#fitsSchema = fitsSchema
  }

  /** The answer with its marked items replaced. The repair may hold those alone, or all. */
  take(old: unknown, reply: unknown, marks: Marks, place = ROOT): unknown {
    if (isObject(old)) {
      return mapMembers(old, (member, key) => {
        const own = marks.at(key)
        if (!own) return member
        const part = valueAt(reply, [key]) ?? asBareItem(member, reply, own)
        return this.take(member, part, own, under(place, key))
      })
    }
    const items = old as unknown[]
    const written = Array.isArray(reply) ? reply : []
    const same = withoutCopies(items, written, marks) ?? asReordered(items, written)
    if (same) {
      const pairs = same.map((at, from): Pair => [at, from])
      return this.#rebuild(items, pairs, place, (at) => items[at])
    }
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
    // If a right item has moved, the one in a wrong item's place is not its correction.
    const texts = new Set(written.map(canonical))
    for (const [at, from] of pairs) {
      if (from < 0 || marks.at(at) || isSameValue(items[at], written[from])) continue
      if (isContainer(items[at]) && !texts.has(canonical(items[at]))) continue
      this.misfit ??= { kind: 'changed-item', path: [...place.was, at] }
    }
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

  /** Compares the members of one object or list with the repair's that stand in the same place. */
  holdMembers(old: Container, reply: Container, marks: Marks | undefined, path: Path): void {
    this.#compareMembers(old, reply, marks, { was: path, from: path, to: path })
  }

  /** Notes that a list of sure length has grown, which only the schema may call for. */
  holdLength(count: number, reply: unknown, path: Path): void {
    if (!Array.isArray(reply) || reply.length <= count || this.trials.length >= MAX_TRIALS) return
    const misfit = { kind: 'wrong-count', path, count } as const
    if (count > 0) this.trials.push({ to: path, value: reply.slice(0, count), misfit })
  }

  /** Notes the fields that were free to change, and that the repair has left out instead. */
  findDropped(
    old: Container,
    reply: Container,
    isFree: (key: string) => unknown,
    owner: Path,
    was = owner,
  ): void {
    for (const [key, value] of Object.entries(old)) {
      if (value === null || value === '' || Object.hasOwn(reply, key)) continue
      if (!isFree(key) || !this.#isDeclared(key) || hasHeir(old, reply, value)) continue
      this.removed.push([...was, key])
      // The user's own check may have asked for the field to go.
      if (!this.#fitsSchema) this.strays.push({ owner, key, value, isField: true })
    }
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
      const [left, kept] = withoutRemovals(old, reply)
      const [before, after] = [left.map((at) => old[at]), kept.map((from) => reply[from])]
      if (hasDoubled(before, after, REMOVAL)) {
        this.misfit ??= { kind: 'wrong-count', path: place.was, count: old.length }
      }
      return marks?.isMarked
        ? this.#compareMarkedLists(old, reply, [left, kept], place)
        : this.#compareLists(old, reply, [left, kept], marks, place)
    }
    if (!isObject(old) || !isObject(reply)) {
      const isOwed = !marks?.isMarked && place.was.length > 0
      this.#findMoved(old, listsIn(reply), isOwed, place.was)
      const count = countReshaped(old, reply, this.#isDeclared)
      if (count > 0 && count > Object.keys(reply as object).length) {
        this.misfit ??= { kind: 'lost-items', path: place.was, count }
      }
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
    const [strays, heirs] = [gone.map((key) => old[key]), fresh.map((key) => reply[key])]
    this.#findMoved({ ...strays }, heirs.flatMap(listsIn), false, place.was)
    this.#compareMembers(old, reply, marks, place)
    this.findDropped(old, reply, (key) => marks?.at(key) ?? marks?.isMarked, place.to, place.was)
    const unknown = Object.keys(old).filter(
      (key) => !this.#isDeclared(key) && !Object.hasOwn(reply, key),
    )
    return mapMembers(reply, (member, key) => {
      // The list in `"correction": {"tags": ["zinc"]}` may be the shorter one.
      const isRestated = unknown.some((wrapper) =>
        isSameValue(valueAt(old, [wrapper, key]), member),
      )
      if (isRestated && countItems(member) < countItems(valueAt(old, [key]))) {
        this.removed.push([...place.was, key])
        return member
      }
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

  #compareMembers(old: Container, reply: Container, marks: Marks | undefined, place: Paths): void {
    if (!Array.isArray(old)) this.#findStrays(old, reply, marks, place)
    if (!marks?.isMarked) this.#compareFields(old, reply, marks, place)
  }

  /** Notes the right fields and map entries that are gone, and the plain ones that differ. */
  #compareFields(old: Container, reply: Container, marks: Marks | undefined, place: Paths): void {
    const isMap = !Object.keys(reply).every(this.#isDeclared)
    const wrong = Object.keys(old).filter((key) => marks?.at(key))
    const hasBrokenOff = Object.keys(reply).some(
      (key) => marks?.at(key) && !Object.hasOwn(old, key),
    )
    const last = hasBrokenOff ? Object.keys(old).at(-1) : undefined
    const isEmptied = Object.keys(reply).length === 0
    const hasShrunk = Object.keys(reply).length < Object.keys(old).length
    for (const [key, value] of Array.isArray(old) ? old.entries() : Object.entries(old)) {
      const [{ was, to }, again] = [under(place, key), valueAt(reply, [key])]
      if (value === null || value === '' || value === again) continue
      const isEntry = !this.#isDeclared(`${key}`) && (isMap || isEmptied)
      const isGone = again === undefined || again === null
      if (marks?.at(key)) {
        if (isEntry && hasShrunk && again === undefined) this.removed.push(was)
      } else if (!(isEntry && isGone) && this.#root.covers(was)) continue
      else if (isGone) {
        if (isEntry || this.#isDeclared(`${key}`)) this.changes.push({ was, to, item: to, value })
      } else if (!this.#fitsSchema && !isContainer(value) && !isContainer(again)) {
        // Two fields were swapped, and only one showed it: `{"name": "a@b.org", "email": "Ann"}`.
        const isSwapped = (other: string) => old[other] === again && `${reply[other]}` === value
        // A record that broke off, as `{"item": "Part"}` did, may have its last text completed.
        const isCompleted =
          key === last && typeof value === 'string' && `${again}`.startsWith(value)
        if (!isCompleted && !wrong.some(isSwapped)) this.changes.push({ was, to, item: to, value })
      }
    }
  }

  /** Notes the undeclared keys of a record that are gone. */
  #findStrays(old: Container, reply: Container, marks: Marks | undefined, place: Paths): void {
    const gone = Object.keys(old).filter((key) => !this.#isDeclared(key) && old[key] !== null)
    if (gone.length === 0 || !Object.keys(reply).every(this.#isDeclared)) return
    const heirs = heirsOf(old, reply)
    const fresh = Object.keys(reply).filter(
      (key) => !hasItem(valueAt(old, [key])) && Array.isArray(reply[key]),
    )
    for (const key of gone) {
      const [value, isMarked] = [old[key], !!marks?.at(key)]
      // A list under a misspelt key is the answer's own, and is compared as that.
      if (fresh.some((heir) => sharesItem(value, reply[heir]))) continue
      const isMoved = hasHeir(old, reply, value, heirs)
      this.strays.push({ owner: place.to, key, value, isMoved, isMarked })
      if (isMarked && heirs.length === 0 && Object.keys(reply).length > 0) {
        this.removed.push([...place.was, key])
      }
    }
  }

  /** A list with an issue as a whole may change in any way, but lose no item that could stay. */
  #compareMarkedLists(items: unknown[], written: unknown[], [left, kept]: Indexes, place: Paths) {
    const list = kept.map((from) => written[from])
    const found = matchEqual(
      left.map((at) => items[at]),
      list,
      canonical,
    ).map((nth) => left[nth] ?? -1)
    const stayed = new Set(found)
    const missing = left.filter((at) => !stayed.has(at))
    const added = [...found.keys()].filter((index) => found[index] === -1)
    // The user's own check is not tried on variants, so only copies may go without a marker.
    const distinct = new Set(left.map((at) => canonical(items[at])))
    const hasLost =
      missing.length > added.length && new Set(list.map(canonical)).size < distinct.size
    if (this.#fitsSchema && hasLost) {
      this.misfit ??= { kind: 'lost-items', path: place.was, count: items.length }
    }
    const stride = Math.ceil(missing.length / MAX_TRIALS)
    for (const [nth, at] of missing.entries()) {
      const [item, heir] = [items[at], added[nth]]
      if (heir !== undefined) found[heir] = at
      const isReworded = heir !== undefined && isProse(item)
      if (this.#fitsSchema || isReworded || nth % stride || this.trials.length >= MAX_TRIALS)
        continue
      const value = list.toSpliced(heir ?? at, heir === undefined ? 0 : 1, item)
      const misfit = { kind: 'changed-item', path: [...place.was, at] } as Misfit
      this.trials.push({ to: place.to, value, misfit })
    }
    const pairs = kept.map((from, index): Pair => [found[index] as number, from])
    return this.#rebuild(items, pairs, place, (_, from) => written[from])
  }

  #compareLists(
    items: unknown[],
    written: unknown[],
    [left, kept]: Indexes,
    marks: Marks | undefined,
    place: Paths,
  ) {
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
      if (!own && !this.#fitsSchema) {
        this.changes.splice(before, Infinity, { ...inner, item: inner.to, value: item })
      }
      return value
    })
    const hasGrown = kept.length > left.length && left.some((at) => !marks?.at(at))
    if (hasGrown && !this.#fitsSchema && this.trials.length < MAX_TRIALS) {
      const value = list.filter((_, index) => pairs[index]?.[0] !== -1)
      const misfit = { kind: 'wrong-count', path: place.was, count: items.length } as const
      this.trials.push({ to: place.to, value, misfit })
    }
    // Items that only changed places would seem to have lost the items of their own lists.
    if (this.misfit?.kind === 'lost-items' && countItems(list) >= countItems(items)) {
      this.misfit = misfit
    }
    return list
  }

  /** A list that is gone from its place must be among the `fresh` ones, if it is owed or was moved. */
  #findMoved(old: unknown, fresh: unknown[][], isOwed: boolean, path: Path): void {
    const lists = listsIn(old)
    const total = (some: unknown[][]) => some.reduce((sum, { length }) => sum + length, 0)
    for (const items of fresh.length > 0 || isOwed ? lists : []) {
      const isKin = (list: unknown[]) => haveSameKeys(items[0], list[0]) || sharesItem(items, list)
      const heirs = fresh.filter((list) => list.length === 0 || isKin(list))
      const isKept = items.length === 0 || total(heirs) >= total(lists.filter(isKin))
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

/** The indexes of the refused list and of the repair's, without the items that it removes. */
type Indexes = [left: number[], kept: number[]]

const ROOT: Paths = { was: [], from: [], to: [] }

function under({ was, from, to }: Paths, key: string | number): Paths {
  return { was: [...was, key], from: [...from, key], to: [...to, key] }
}

/** The values that a repair has added to a record, or changed in it. */
function heirsOf(old: Container, reply: Container): unknown[] {
  const keys = Object.keys(reply).filter((key) => !isSameValue(valueAt(old, [key]), reply[key]))
  return keys.map((key) => reply[key])
}

function hasHeir(old: Container, reply: Container, value: unknown, heirs = heirsOf(old, reply)) {
  return heirs.some((heir) => isSameValue(heir, value))
}

function sharesItem(one: unknown, other: unknown): boolean {
  if (!Array.isArray(one) || !Array.isArray(other)) return false
  const texts = new Set(one.map(canonical))
  return other.some((item) => texts.has(canonical(item)))
}

function haveSameKeys(one: unknown, other: unknown): boolean {
  if (!isObject(one) || !isObject(other)) return false
  return `${Object.keys(one).sort()}` === `${Object.keys(other).sort()}`
}

/** How many entries a map had that has become a list, or a list that has become a map. */
function countReshaped(old: unknown, reply: unknown, isDeclared: (key: string) => boolean): number {
  if (!isContainer(old) || !isContainer(reply)) return 0
  const map = Array.isArray(old) ? reply : old
  if (Object.keys(map).some(isDeclared) || Object.values(map).some(Array.isArray)) return 0
  const keys = Object.keys(old)
  // `{"who": "Ann", "qty": 1}` is one record, and `{"Ann": 1, "Bob": 2}` is two.
  const fields = isObject(reply[0]) ? Object.values(reply[0]) : []
  const isRecord = fields.length >= keys.length && !keys.some((key) => fields.includes(key))
  return isRecord && !Object.values(old).every(isContainer) ? 0 : keys.length
}

/** Asked for `{"rows": [item]}`, a model may send the item alone. A right field must show that. */
function asBareItem(items: unknown, reply: unknown, marks: Marks): unknown[] | undefined {
  if (!Array.isArray(items) || !isObject(reply)) return undefined
  const at = items.findIndex((_, index) => marks.at(index))
  const own = marks.at(at)
  const fields = new Set(own?.goodFields(reply))
  return own?.goodFields(items[at]).some((field) => fields.has(field)) ? [reply] : undefined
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
function withoutRemovals(items: unknown[], written: unknown[]): Indexes {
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
