// Finds the one place where a continuation meets the answer so far.

import type { Path } from '../../data/issue.js'
import { type Container, valueAt } from '../../output/values.js'
import type { BegunValue, Mismatch, ReplyCut } from '../../wasm/long-answers.js'
import { firstToRepeat, NEAR } from './opening.js'
import {
  countFinished,
  foldKey,
  isLong,
  isObject,
  type Open,
  openIn,
  repeats,
  standsAt,
} from './values.js'

/** Why a reply does not fit what came before it. `count` is how many items there should be. */
export interface Misfit {
  kind: Mismatch
  path: Path
  count?: number
}

/** How a continuation meets one open list or object. */
export interface Overlap {
  /** How many finished items it repeats. */
  items: number
  /** Whether it was asked to write this from its start, as part of a short item. */
  isRewritten: boolean
}

/** The same list or object in the answer so far and in the continuation. */
interface Meeting<Value = unknown> {
  kept: Value
  reply: Value
  cut: ReplyCut
  /** How many steps of the cut's path lead to `kept`. */
  depth: number
  replyOpen: Open
  /** Inside an item, the fields are what tells it from the next, so none may be left out. */
  inItem?: boolean
  isRewritten?: boolean
}

type Seam = Overlap[] | Misfit

/** The overlap at each open level of the answer so far, from the root inwards. */
export function findSeam(meeting: Meeting): Seam {
  const { kept, reply } = meeting
  if (Array.isArray(kept) && Array.isArray(reply)) return inList({ ...meeting, kept, reply })
  if (isObject(kept) && isObject(reply))
    return around(meeting, 0, inObject({ ...meeting, kept, reply }))
  return misfit(meeting, 'contradiction')
}

function misfit({ cut, depth }: Meeting, kind: Mismatch, ...steps: Path): Misfit {
  return { kind, path: [...cut.path.slice(0, depth), ...steps] }
}

function around({ isRewritten = false }: Meeting, items: number, inner: Seam): Seam {
  return 'kind' in inner ? inner : [{ items, isRewritten }, ...inner]
}

function inObject(meeting: Meeting<Container>): Seam {
  const { kept, reply, cut, depth, replyOpen, inItem } = meeting
  const openKey = cut.path[depth]
  const missing = inItem && !replyOpen ? 'contradiction' : 'nothing-new'
  for (const [key, member] of Object.entries(kept)) {
    const again = valueAt(reply, [key])
    if (key === openKey || (again === undefined && !inItem)) continue
    if (again === undefined || openIn(replyOpen, key)) return misfit(meeting, missing, key)
    // The `"16"` of `{"size":"16",` becomes a number only once a later field tells a union's branch.
    const isRetyped = inItem && typeof again === 'number' && member === `${again}`
    if (!isRetyped && !repeats(member, again, !inItem)) return misfit(meeting, 'contradiction', key)
  }
  if (openKey !== undefined) {
    const again = valueAt(reply, [openKey])
    if (again === undefined) return misfit(meeting, missing, openKey)
    const inner = { kept: kept[openKey], reply: again, replyOpen: openIn(replyOpen, openKey) }
    return findSeam({ ...meeting, ...inner, depth: depth + 1 })
  }
  const { begun } = cut
  if (!begun?.key) return []
  const folded = foldKey(begun.key)
  const key = Object.keys(reply).find((key) => foldKey(key) === folded && !Object.hasOwn(kept, key))
  const again = key === undefined ? undefined : reply[key]
  if (carriesOn(begun, again)) return []
  return misfit(meeting, again === undefined ? missing : 'contradiction', begun.key)
}

function inList(meeting: Meeting<unknown[]>): Seam {
  const { kept, reply, cut, depth, replyOpen } = meeting
  const done = countFinished(kept, cut.path.slice(depth))
  const written = countFinished(reply, replyOpen)
  if (done === 0 || meeting.isRewritten) {
    if (written >= done && standsAt(kept, 0, reply, done)) return after(meeting, done)
    return misfit(meeting, replyOpen && written < done ? 'nothing-new' : 'contradiction')
  }

  let found: Overlap[] | undefined
  let flaw: Misfit | undefined
  for (let count = 1; count <= Math.min(done, written); count++) {
    if (!standsAt(kept, done - count, reply, count)) continue
    const seam = after(meeting, count)
    // A reply that stops short of the cut item does not rule its place out.
    const isPossible = !('kind' in seam) || seam.kind !== 'contradiction'
    if (found && isPossible) return misfit(meeting, 'unclear-overlap')
    if ('kind' in seam) flaw = seam
    else found = seam
  }
  if (!found) return flaw ?? atOpenItem(meeting, done, written)
  const count = found[0]?.items ?? 0
  // After `1 2 2`, the reply `2 3` may start at either 2. After `A B C A`, `A B` may start over.
  const isUnclear =
    count < done - firstToRepeat(kept, done) ||
    (written > count && holdsRun(kept, done, reply, written, done - written - NEAR))
  return isUnclear ? misfit(meeting, 'unclear-overlap') : found
}

/** A reply that repeats no finished item may still prove its place by a list in the open one. */
function atOpenItem(meeting: Meeting<unknown[]>, done: number, written: number): Seam {
  const { kept, reply, replyOpen } = meeting
  if (reply.length === 0) return misfit(meeting, 'nothing-new')
  const open = openIn(replyOpen, 0)
  const near = kept.slice(Math.max(done - written - NEAR, 0), done)
  if (near.some((item) => beginsToRepeat(item, reply[0], open))) {
    const isOld = holdsRun(near, near.length, reply, written)
    return misfit(meeting, isOld ? 'nothing-new' : 'no-overlap')
  }
  const seam = after(meeting, 0)
  const stands =
    'kind' in seam ? seam.kind !== 'contradiction' : seam.some(({ items }) => items > 0)
  return stands ? seam : misfit(meeting, 'no-overlap')
}

/** Checks what follows `count` repeated items: it must be the item that was cut. */
function after(meeting: Meeting<unknown[]>, count: number): Seam {
  const { kept, reply, cut, depth } = meeting
  const isInside = depth < cut.path.length
  if (count === reply.length && (isInside || cut.promisesMore))
    return misfit(meeting, 'nothing-new')
  if (!isInside) {
    const isSame = !cut.begun || carriesOn(cut.begun, reply[count])
    return isSame ? around(meeting, count, []) : misfit(meeting, 'contradiction', kept.length)
  }
  const inner = findSeam({
    kept: kept.at(-1),
    reply: reply[count],
    cut,
    depth: depth + 1,
    replyOpen: openIn(meeting.replyOpen, count),
    inItem: true,
    isRewritten: meeting.isRewritten || (count > 0 && !isLong(kept.at(-1))),
  })
  return around(meeting, count, inner)
}

/** Whether the item at a place in a continuation's list may be the one that was cut. */
export function mayBeCutItem(meeting: Meeting<unknown[]>, at: number): boolean {
  const seam = after(meeting, at)
  return !('kind' in seam) || seam.kind !== 'contradiction'
}

/** Whether a value, as mended, can be the one that was begun: `"2.50` may go on to the number 2.5. */
function carriesOn(begun: BegunValue, value: unknown): boolean {
  // Half of a character arrives from the core as U+FFFD.
  const text = begun.text
    .replace(/\ufffd$/, '')
    .trim()
    .toLowerCase()
  if (typeof value === 'string') return value.trimStart().toLowerCase().startsWith(text)
  if (typeof value === 'number') {
    const digits = `${value}${Number.isInteger(value) ? '.' : ''}`.padEnd(text.length, '0')
    return /\de/.test(text + digits) || digits.startsWith(text.replace(/[,+]/g, ''))
  }
  if (value == null) return 'null'.startsWith(text) || 'none'.startsWith(text)
  if (typeof value === 'boolean') return `${value}`.startsWith(text)
  return /^($|[[{])/.test(text) || (Array.isArray(value) && carriesOn(begun, value[0]))
}

/** Whether the first `count` items of `run` stand in a row among the first `end` of `list`. */
function holdsRun(list: unknown[], end: number, run: unknown[], count: number, from = 0): boolean {
  for (let start = Math.max(from, 0); start + count <= end; start++) {
    if (standsAt(list, start, run, count)) return true
  }
  return false
}

/** Whether `again`, which may be unfinished, repeats `earlier` as far as it goes. */
function beginsToRepeat(earlier: unknown, again: unknown, open: Open): boolean {
  if (!open) return repeats(earlier, again)
  if (Array.isArray(again)) {
    return (
      Array.isArray(earlier) && holdsRun(earlier, earlier.length, again, countFinished(again, open))
    )
  }
  return Object.entries(again as object).every(([key, member]) =>
    beginsToRepeat(valueAt(earlier, [key]), member, openIn(open, key)),
  )
}
