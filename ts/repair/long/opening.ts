// The unfinished JSON that a continuation is asked to start with.

import { valueAt } from '../../output/values.js'
import type { ReplyCut } from '../../wasm/long-answers.js'
import { findRun } from './loops.js'
import { abridged, countFinished, isLong, type Open, repeats } from './values.js'

/** How many items back a seam must have no second reading. The search for loops covers the rest. */
export const NEAR = 256

/**
 * The end of a cut answer, up to its last character. It stops before a run that may be a loop, so
 * the run stands only if the model writes all of it again without being shown it.
 */
export function openingOf(answer: unknown, { path, begun }: ReplyCut): string {
  const run = findRun(answer, path)
  const quoted = begun?.isString ? JSON.stringify(begun.text).slice(0, -1) : begun?.text
  const named = (key: unknown, text: string) =>
    typeof key === 'string' ? `${JSON.stringify(key)}:${text}` : text
  const finished = (value: unknown) => JSON.stringify(abridged(value))

  const write = (value: unknown, open: NonNullable<Open>, isWhole: boolean): string => {
    const [key] = open
    let members: string[]
    if (Array.isArray(value)) {
      const done = countFinished(value, open)
      const end = value === run?.list ? run.start : done
      members = value.slice(isWhole ? 0 : firstToRepeat(value, done, end), end).map(finished)
      if (end < done) return `[${members}`
      // After a finished item, a short item is written again from its start.
      isWhole ||= done > 0 && !run && !isLong(value[done])
    } else {
      const others = Object.entries(value as object).filter(([name]) => name !== key)
      members = others.map(([name, member]) => named(name, finished(member)))
    }
    if (key !== undefined) {
      members.push(named(key, write(valueAt(value, [key]), open.slice(1), isWhole)))
    } else if (quoted) {
      members.push(named(begun?.key, quoted))
    }
    return `${Array.isArray(value) ? '[' : '{'}${members}`
  }
  return write(answer, path, false)
}

/**
 * The last item before `end` or, if an equal one is near it, the start of the shortest stretch that
 * has no twin: after `X A A`, a reply that starts `A A` could join in two places, and `X A A` in one.
 */
export function firstToRepeat(items: unknown[], done: number, end = done): number {
  const near = Math.max(end - NEAR, 0)
  const hasTwin = (start: number) => {
    for (let other = near; other < done; other++) {
      // The list may end before the twin does.
      const length = Math.min(end - start, done - other)
      let at = 0
      while (other !== start && at < length && repeats(items[other + at], items[start + at])) at++
      if (at === length) return true
    }
    return false
  }
  let start = Math.max(end - 1, 0)
  while (start > near && hasTwin(start)) start--
  return start
}
