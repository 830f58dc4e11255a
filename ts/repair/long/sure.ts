// Holds a repair to what an unreadable reply said beyond doubt, by the rules for a readable one.

import type { Path } from '../../data/issue.js'
import { type Container, isContainer, isSameValue, valueAt } from '../../output/values.js'
import type { Census } from '../../wasm/long-answers.js'
import type { Correction } from './correct.js'
import type { Marks } from './marks.js'
import { isObject, mapMembers } from './values.js'

const LIST_END = '\0'

/** The part of an answer that is beyond doubt. It is plain data. */
export interface Sure {
  /** What is in doubt is `null` or absent, and a list may lack its end. */
  value: unknown
  /** The last answer with its doubtful fields too. A list of sure length ends in `LIST_END`. */
  written?: unknown
  /** Whether a closing brace may be lost, so that a field belongs further out than it stands. */
  lacksBrace?: boolean
  /** The end of the reply, if that is a quote which may have stood inside a text. */
  ending?: string
}

/** What all the answers of a reply agree on. The rows of a model that ran away are not to be kept. */
export function sureOf({ sure, text }: Census, isRunaway: boolean): Sure | undefined {
  const parse = (json = 'null'): unknown =>
    JSON.parse(json, (_, value) => (isRunaway && Array.isArray(value) ? null : value))
  const values = sure.map(({ json }) => parse(json))
  const written = parse(sure.at(-1)?.written)
  const value = values.reduce(agreed, values[0])
  if (!isContainer(value) && !isContainer(written)) return undefined
  const ending = /["']([^"']*)["']\s*$/.exec(text.slice(-200))?.[1]
  return { value, written, lacksBrace: sure.some(({ lacksBrace }) => lacksBrace), ending }
}

function agreed(one: unknown, other: unknown): unknown {
  if (isSameValue(one, other)) return one
  if (Array.isArray(one) && Array.isArray(other)) {
    // From the first item that differs, those in one place may be different items.
    const count = one.findIndex((item, at) => !isSameValue(item, other[at]))
    return count === 0 ? null : count < 0 ? one : one.slice(0, count)
  }
  if (!isObject(one) || !isObject(other)) return null
  const both = mapMembers(one, (member, key) => agreed(member, valueAt(other, [key])))
  return Object.values(both).some((member) => member !== null) ? both : null
}

/** `answer`, with the sure values in place of its own. */
export function overlaid(sure: unknown, answer: unknown): unknown {
  if (sure === null || sure === undefined) return answer ?? null
  if (Array.isArray(sure) && Array.isArray(answer)) {
    return sure.map((item, at) => overlaid(item, answer[at])).concat(answer.slice(sure.length))
  }
  if (!isObject(sure) || !isObject(answer)) return sure
  const known = Object.entries(sure).filter(([, member]) => member !== null)
  const members = known.map(([key, member]) => [key, overlaid(member, valueAt(answer, [key]))])
  return { ...answer, ...Object.fromEntries(members) }
}

/** The sure value, less what the repair shows to have been read amiss. */
export function placed({ value, lacksBrace, ending }: Sure, repair: unknown): unknown {
  /** `around` has the objects that hold this one, innermost first, each with the repair's. */
  const place = (sure: unknown, again: unknown, around: [Map<string, unknown>, Container][]) => {
    if (typeof sure === 'string' && typeof again === 'string') {
      // In `"a 5" pipe"` the first quote only seemed to end the text, and `{"item": "Nu"` broke off.
      return again.startsWith(sure === ending ? sure : `${sure}"`) ? null : sure
    }
    if (!isContainer(sure) || again === undefined || again === null) return sure
    if (Array.isArray(sure)) {
      return Array.isArray(again)
        ? sure.map((item, at): unknown => place(item, again[at], []))
        : null
    }
    if (!isObject(again)) return null
    const members = new Map(Object.entries(sure))
    // A member that moves out to this object is visited in its turn.
    for (const [key, member] of members) {
      const [home, heir] =
        around.find(
          ([first, outer]) => Object.hasOwn(outer, key) && !isSameValue(first.get(key), outer[key]),
        ) ?? []
      const own = valueAt(again, [key])
      if (home && !isSameValue(member, own)) {
        if (own === undefined && !home.has(key)) home.set(key, member)
        if (own === undefined || isContainer(member) || member === heir?.[key]) {
          members.delete(key)
          continue
        }
      }
      members.set(key, place(member, own, lacksBrace ? [[members, again], ...around] : []))
    }
    return Object.fromEntries(members)
  }
  return place(value, repair, [])
}

/** Has `correction` note the doubtful fields that the repair lacks, and the closed lists that grew. */
export function compareWritten(
  correction: Correction,
  written: unknown,
  repair: unknown,
  path: Path = [],
): void {
  if (!isContainer(written) || !isContainer(repair)) return
  if (!Array.isArray(written)) correction.findDropped(written, repair, () => true, path)
  else if (written.at(-1) === LIST_END) correction.holdLength(written.length - 1, repair, path)
  for (const key of Array.isArray(written) ? written.keys() : Object.keys(written)) {
    compareWritten(correction, written[key], valueAt(repair, [key]), [...path, key])
  }
}

/** Has `correction` note how each record of the repair differs from the sure one in its place. */
export function compareSure(
  correction: Correction,
  sure: unknown,
  repair: unknown,
  marks: Marks | undefined,
  path: Path = [],
): void {
  if (!isContainer(sure) || !isContainer(repair)) return
  correction.holdMembers(sure, repair, marks, path)
  for (const key of Array.isArray(sure) ? sure.keys() : Object.keys(sure)) {
    compareSure(correction, sure[key], valueAt(repair, [key]), marks?.at(key), [...path, key])
  }
}
