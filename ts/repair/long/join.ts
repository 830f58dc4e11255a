// A cut answer and the continuations that carry it on, whether they come whole or streamed.

import type { Fix } from '../../data/fix.js'
import type { Path } from '../../data/issue.js'
import { type Container, isContainer, valueAt } from '../../output/values.js'
import type { ReplyCut } from '../../wasm/long-answers.js'
import { findReturn, findRun } from './loops.js'
import { NEAR } from './opening.js'
import { findShort, type Owed } from './owed.js'
import { findSeam, type Misfit, type Overlap } from './seam.js'
import { countFinished, hasItem, sizeOf } from './values.js'

/** An answer, or the part of one that a reply holds. It is plain data. */
export interface Piece {
  /** Aligned, with its open brackets closed. */
  value: unknown
  cut?: ReplyCut
  fixes: Fix[]
}

/** A piece that replies have been joined into. */
export interface Kept extends Piece {
  /** How many characters those replies had. */
  length: number
  /** For each list that was continued, by the JSON of its path: the places where that began. */
  seams?: Record<string, number[]>
  /** What refused continuations have shown of its lists. */
  owed?: Owed
}

/** A misfit that shows only in the whole answer comes with the part before it. */
export type JoinMisfit = Misfit & { sound?: Kept }

/** Where a continuation's parts belong in the answer so far. */
export interface Joint {
  overlaps: Overlap[]
  /** Whether the continuation has finished an item that was not there before. */
  addsItem: boolean
  /** Where a path in the continuation leads in the answer, and whether that part was there already. */
  place(own: Readonly<Path>): { path: Path; isRepeated: boolean }
}

/** Whether a piece is cut inside a list, and some list has an item to keep. */
export function canGoOn({ value, cut }: Piece): boolean {
  if (!cut) return false
  const inList = [...cut.path, 0].some((_, depth) => Array.isArray(valueAt(value, cut.path, depth)))
  return inList && hasItem(value, cut.path)
}

/**
 * Whether a piece ends in a run with no item to start from, or one that a reply like the last has
 * no room to write again and get past. That is how a model that is stuck meets its token limit.
 */
export function isStuck({ value, cut }: Piece, reply: Piece): boolean {
  const run = cut && findRun(value, cut.path)
  return !!run && (run.start === 0 || sizeOf(run.list.slice(run.start)) * 2 > sizeOf(reply.value))
}

/** Where a reply meets what is kept. The cost does not grow with the answer. */
export function meet(kept: Piece, reply: Omit<Piece, 'fixes'>): Joint | Misfit {
  const cut = kept.cut as ReplyCut
  const replyOpen = reply.cut?.path
  const overlaps = findSeam({ kept: kept.value, reply: reply.value, cut, depth: 0, replyOpen })
  if ('kind' in overlaps) return overlaps
  const place = (own: Readonly<Path>) => {
    const path = [...own]
    for (const [depth, { items }] of overlaps.slice(0, own.length).entries()) {
      const [step, earlier] = [own[depth], valueAt(kept.value, cut.path, depth)]
      if (Array.isArray(earlier) && typeof step === 'number') {
        path[depth] = countFinished(earlier, cut.path.slice(depth)) + step - items
        if (step !== items) return { path, isRepeated: step < items }
      } else if (step !== cut.path[depth]) {
        return { path, isRepeated: Object.hasOwn(earlier as object, step as string) }
      }
    }
    return { path, isRepeated: false }
  }
  return { overlaps, place, addsItem: hasNewItem(reply, [], place) }
}

/** What is kept once a reply has been added. */
export function join(kept: Kept, reply: Kept): Kept | JoinMisfit {
  const joint = meet(kept, reply)
  if ('kind' in joint) return joint
  const { overlaps, place } = joint
  const open = (kept.cut as ReplyCut).path
  const seams = { ...kept.seams }

  const add = (earlier: unknown, again: unknown, depth: number): unknown => {
    const [key, { items, isRewritten }] = [open[depth], overlaps[depth] as Overlap]
    if (!Array.isArray(earlier) || !Array.isArray(again)) {
      const [own, other] = [earlier as Container, again as Container]
      const inner = key === undefined ? {} : { [key]: add(own[key], other[key], depth + 1) }
      // The first spread keeps the order of the keys, and the third their values.
      return { ...own, ...other, ...own, ...inner }
    }
    const done = countFinished(earlier, open.slice(depth))
    const list = earlier.slice(0, done).concat(again.slice(items))
    if (key !== undefined) list[done] = add(earlier[done], again[items], depth + 1)
    const name = JSON.stringify(open.slice(0, depth))
    if (!isRewritten || isContainer(list[0])) seams[name] = [...(seams[name] ?? []), done]
    return list
  }
  const value = add(kept.value, reply.value, 0)
  const fresh = reply.fixes.flatMap((fix) => {
    const { path, isRepeated } = place(fix.path)
    return isRepeated ? [] : { ...fix, path }
  })
  const cut = reply.cut && { ...reply.cut, path: place(reply.cut.path).path }
  const length = kept.length + reply.length
  const joined = { value, cut, fixes: kept.fixes.concat(fresh), seams, length, owed: kept.owed }

  if (cut && !joint.addsItem) return { kind: 'nothing-new', path: [] }
  if (isStuck(joined, reply)) return { kind: 'loop', path: [] }
  return findLoop(joined, kept) ?? findShort(joined) ?? joined
}

function hasNewItem(reply: Omit<Piece, 'fixes'>, path: Path, place: Joint['place']): boolean {
  const value = valueAt(reply.value, path)
  if (!isContainer(value)) return false
  const isOpen = (inner: Path) => inner.every((step, at) => step === reply.cut?.path[at])
  const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(value)
  return keys.some((key) => {
    const inner = [...path, key]
    if (place(inner).isRepeated) return false
    return (typeof key === 'number' && !isOpen(inner)) || hasNewItem(reply, inner, place)
  })
}

/** Until the answer is whole, only the items near the last seam are searched. */
function findLoop({ value, cut, seams = {} }: Kept, before: Kept): JoinMisfit | undefined {
  for (const [name, places] of Object.entries(seams)) {
    if (cut && places === before.seams?.[name]) continue
    const path: Path = JSON.parse(name)
    const list = valueAt(value, path) as unknown[]
    const last = places.at(-1) as number
    const from = cut ? Math.max(2 * last - list.length - NEAR, 0) : 0
    const end = cut?.path[path.length] === list.length - 1 ? -1 : undefined
    const at = findReturn(list.slice(from, end), cut ? [last - from] : places)
    if (at === undefined) continue
    if (from + at + 1 >= last) return { kind: 'loop', path }
    // The list is a copy that `join` made, or is cut back in an answer that goes no further.
    list.length = from + at
    return { kind: 'loop', path, sound: { ...before, value, cut: undefined } }
  }
  return undefined
}
