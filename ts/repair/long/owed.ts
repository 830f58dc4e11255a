// Holds a cut list to the new rows that a refused continuation has shown.

import { canonical } from '../../data/canonical.js'
import type { Path } from '../../data/issue.js'
import { valueAt } from '../../output/values.js'
import type { ReplyCut } from '../../wasm/long-answers.js'
import type { Kept, Piece } from './join.js'
import { findRun } from './loops.js'
import { type Misfit, mayBeCutItem } from './seam.js'
import { countFinished, liesIn, type Open, openIn, repeats } from './values.js'

/** The fewest items that each list must end with, by the JSON of its path. */
export type Owed = Record<string, number>

/** What is kept once a continuation is refused. After `[1, 2, 2,` and `[2, 3, 4]`, five items are owed. */
export function withOwed(kept: Kept, refused: Piece): Kept {
  const [cut, owed] = [kept.cut as ReplyCut, { ...kept.owed }]
  let reply = refused.value
  let replyOpen: Open = refused.cut?.path
  for (let depth = 0; depth <= cut.path.length; depth++) {
    const list = valueAt(kept.value, cut.path, depth)
    let step = cut.path[depth]
    if (Array.isArray(list)) {
      if (!Array.isArray(reply)) break
      const done = list.slice(0, countFinished(list, cut.path.slice(depth)))
      const written = reply.slice(0, countFinished(reply, replyOpen))
      const meeting = { kept: list, reply, cut, depth, replyOpen }
      const isBegun = step !== undefined || cut.promisesMore
      const places = [...reply.keys()].filter((at) => isBegun && mayBeCutItem(meeting, at))
      // Of the places where the new rows may start, the last leaves the fewest.
      const start = written.findLastIndex((item) => repeats(done.at(-1), item)) + 1 || places.at(-1)
      if (start === undefined) break
      const name = JSON.stringify(cut.path.slice(0, depth))
      owed[name] = Math.max(owed[name] ?? 0, done.length + countNew(done, written.slice(start)))
      step = places.length === 1 ? places[0] : undefined
    }
    if (step === undefined) break
    reply = valueAt(reply, [step])
    replyOpen = openIn(replyOpen, step)
  }
  return { ...kept, owed }
}

/** The first list that was closed with fewer items than it is owed. */
export function findShort({ value, cut, owed = {} }: Kept): Misfit | undefined {
  for (const [name, count] of Object.entries(owed)) {
    const path: Path = JSON.parse(name)
    const isOpen = cut && liesIn(cut.path, path)
    const { length } = valueAt(value, path) as unknown[]
    if (!isOpen && length < count) return { kind: 'lost-items', path, count }
  }
  return undefined
}

/** How many rows come before the first that goes back to an earlier one: three of `6, 6, 7, 6`. */
function countNew(done: unknown[], rows: unknown[]): number {
  const seen = new Set(done.map((item) => canonical(item)))
  const texts = rows.slice(0, findRun(rows)?.start).map((row) => canonical(row))
  for (const [at, text] of texts.entries()) {
    if (seen.has(text) && text !== texts[at - 1]) return at
    seen.add(text)
  }
  return texts.length
}
