// A page is sent an answer as the JSON that its schema takes, and validates that itself. But an output
// guardrail sees what the schema makes of that JSON, which may lack a field that a transform drops or hashes.
import type { Path } from '../../data/issue.js'
import { tagOf, toDisplayJson } from '../../data/json.js'
import { isContainer } from '../../output/values.js'
import type { ValidAnswer } from '../result.js'

/** What `run.finish` tells a page of a validated answer, in place of the run's own fields. */
export interface SentAnswer {
  dates?: Path[]
  text?: string
  isOutput?: true
}

export function sentAnswer({ data, dates = [], hasUnseenParts }: ValidAnswer): SentAnswer {
  if (!hasUnseenParts) return { dates }
  const found: Path[] = []
  // Without `dates`, a page refuses it rather than take a list for a `Set`.
  return {
    text: toDisplayJson(data),
    isOutput: true,
    ...(isPlain(data, [], found) && { dates: found }),
  }
}

/** Whether JSON holds all of a value but its dates, whose paths are added to `dates`. */
function isPlain(value: unknown, path: Path, dates: Path[]): boolean {
  if (typeof value === 'number') return Number.isFinite(value)
  if (!isContainer(value)) return value === null || /^(string|boolean)$/.test(typeof value)
  if (tagOf(value) === 'Date') return dates.push(path) > 0 && !Number.isNaN(Number(value))
  if (Array.isArray(value)) return value.every((item, at) => isPlain(item, [...path, at], dates))
  return (
    [Object.prototype, null].includes(Object.getPrototypeOf(value)) &&
    Object.entries(value).every(
      ([key, field]) => field === undefined || isPlain(field, [...path, key], dates),
    )
  )
}
