// JSON has no dates, so the schema is asked which parts of an answer stand for one.

import type { Path } from '../data/issue.js'
import { isContainer } from '../output/values.js'
import type { StandardSchema } from '../schema/standard.js'
import { type Guide, guideOf } from './guides.js'

/** A part of an answer that the schema, or a branch of it, takes only as a `Date`. */
export interface DatePlace {
  path: Path
  /** Whether what stands there is spelled as a date. */
  isDate: boolean
  /** Whether a union lies above it, so that another branch may be meant. */
  isInUnion: boolean
  /** Whether another branch takes it as it is written, declared or not. */
  isContested: boolean
}

const TAKES_ANYTHING = /^(any|unknown|custom|transform|preprocess|template_literal)$/

const KEEPS_EVERY_PART = /^(any|unknown|custom|transform)$/

/** What lies above a part: a union, and a branch of one that keeps the part unread. */
interface Above {
  isInUnion?: boolean
  isKept?: boolean
}

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(T([01]\d|2[0-3]):\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/

/** Finds the places in `root` where `schema` may want a date. */
export function datePlaces(schema: StandardSchema, root: unknown): DatePlace[] {
  const places: DatePlace[] = []

  function walk(guide: Guide, nodes: unknown[], value: unknown, path: Path, above: Above) {
    let { isInUnion = false, isKept = false } = above
    const types = nodes.map((node) => guide.types(node, value))
    if (isContainer(value)) {
      isInUnion ||= types.flat().some((type) => type === 'union' || type === 'variant')
      isKept ||= isInUnion && types.flat().some((type) => KEEPS_EVERY_PART.test(type))
      for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
        const parts = new Set(guide.step(nodes, value, key))
        if (parts.size === 0) continue
        walk(guide, [...parts], value[key], [...path, key], {
          isInUnion,
          isKept: isKept || (isInUnion && guide.keeps(nodes, value, key)),
        })
      }
      return
    }
    const own = value === null ? 'null' : typeof value
    const fits = (type: string) => type.startsWith(own) || TAKES_ANYTHING.test(type)
    // Where one schema takes both a date and a string, the string fits as it is written.
    if (types.some((names) => names.includes('date') && !names.some(fits))) {
      const isDate = isIsoDate(value)
      const isContested = (isInUnion && types.flat().some(fits)) || (isKept && isDate)
      places.push({ path, isDate, isInUnion, isContested })
    }
  }

  const guide = guideOf(schema)
  if (guide) walk(guide, [guide.root], root, [], {})
  return places
}

/** The spellings of `src/align/date.rs`: a day on the calendar, alone or with a time and an offset. */
function isIsoDate(value: unknown): boolean {
  const [text, day] = (typeof value === 'string' && ISO_DATE.exec(value.toUpperCase())) || []
  if (!text || !day || Number.isNaN(Date.parse(text))) return false
  // `Date` takes 30 February for a day in March.
  return new Date(day).toJSON().startsWith(day)
}
