import type { Failure, Path } from '../data/issue.js'
import type { OutputPatch } from '../data/patch.js'
import { Draft } from '../output/draft.js'
import type { Limits } from '../output/result.js'
import { isContainer, reviveDates, valueAt } from '../output/values.js'
import type { InferOutput, StandardSchema } from '../schema/standard.js'
import { validating } from '../schema/verdict.js'
import { type DatePlace, datePlaces } from './date-places.js'

/** A valid value, with the paths of the strings that the validator was given as dates. */
interface Checked<T> {
  data: T
  dates: Path[]
}

/** Validates what a server sent. Its core had a JSON Schema, and refused what that shows. */
export const validateReceived = /* @__PURE__ */ validating(() => true)

const STRING_OR_NUMBER = /"[^"\\]*(\\.[^"\\]*)*"|\d[\d.eE+-]*/g

/** No `maxDepth` counts for more, here as in the core. */
const DEPTH_CEILING = 1024

/**
 * Validates the JSON of a server's answer, which needs no finding or mending. `patches` build what
 * its own validator was given. A server of version 0.1.0 tells that only with `partials`.
 */
export async function checkAnswer<Schema extends StandardSchema>(
  text: string,
  schema: Schema,
  limits: Required<Limits>,
  patches: OutputPatch[],
  isRaw: boolean,
): Promise<Checked<InferOutput<Schema>> | Failure> {
  const json = parse(text, limits)
  if ('reason' in json) return json
  if (isRaw && isLossy(text, json.value)) {
    return failure('invalid', 'The answer repeats a key or has too many digits')
  }

  const places = datePlaces(schema, json.value)
  const spelled = places.filter(({ isDate }) => isDate)
  // Only the server knows which branch of a union it took.
  const isTold = patches.length > 0
  const contested = spelled.find(({ isContested }) => isContested)
  if (contested && !isTold) {
    return failure('ambiguous', 'A date or a string? Upgrade the server', contested.path)
  }
  const draft = isTold && spelled.some(({ isInUnion }) => isInUnion) && valueOfPatches(patches)
  const startsAsDate = ({ path, isInUnion }: DatePlace) =>
    !(isTold && isInUnion) || valueAt(draft, path) instanceof Date
  const dates = spelled.filter(startsAsDate).map(({ path }) => path)
  const left = new Set(
    spelled.filter((place) => !startsAsDate(place)).map(({ path }) => JSON.stringify(path)),
  )

  while (true) {
    const verdict = await validateReceived(schema, reviveDates(JSON.parse(text), dates))
    if (!verdict.issues)
      return inventedDate(places, verdict.value) ?? { data: verdict.value, dates }
    // The server's schema may take a string where this one wants a date.
    const refused = verdict.issues.filter(({ path }) => left.delete(JSON.stringify(path)))
    if (refused.length === 0) return { reason: 'invalid', issues: verdict.issues }
    for (const { path } of refused) dates.push(path)
  }
}

/** Coercion and `.catch()` make a date even of "March 3" or `null`. */
function inventedDate(places: DatePlace[], output: unknown): Failure | undefined {
  const place = places.find(
    ({ path, isDate, isContested }) =>
      !isDate && !isContested && valueAt(output, path) instanceof Date,
  )
  return place && failure('invalid', 'Expected a real ISO 8601 date', place.path)
}

function valueOfPatches(patches: OutputPatch[]): unknown {
  const draft = new Draft()
  draft.apply(patches)
  return draft.snapshot()
}

function parse(text: string, limits: Required<Limits>): { value: unknown } | Failure {
  const { maxBytes } = limits
  if (text.length > maxBytes || new TextEncoder().encode(text).length > maxBytes) {
    const message = `The reply has more bytes than limits.maxBytes, which is ${maxBytes}`
    return failure('too-large', message)
  }
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    return failure('no-json', 'The answer is not JSON. Give the agent an outputSchema')
  }
  const maxDepth = Math.min(limits.maxDepth, DEPTH_CEILING)
  if (!isDeeper(value, maxDepth)) return { value }
  return failure('too-large', `The JSON nests deeper than limits.maxDepth, which is ${maxDepth}`)
}

/** Whether `JSON.parse` lost something, as of `{"a": 1, "a": 2}`, `1e999` or a 20-digit id. */
function isLossy(text: string, value: unknown): boolean {
  const written = text.match(STRING_OR_NUMBER) ?? []
  const kept = JSON.stringify(value).match(STRING_OR_NUMBER) ?? []
  const isRounded = (token: string) => /^\d+$/.test(token) && `${+token}` !== token
  return written.length !== kept.length || written.some(isRounded)
}

function isDeeper(value: unknown, depth: number): boolean {
  if (!isContainer(value)) return false
  return depth === 0 || Object.values(value).some((part) => isDeeper(part, depth - 1))
}

function failure(reason: Failure['reason'], message: string, path: Path = []): Failure {
  return { reason, issues: [{ path, message }] }
}
