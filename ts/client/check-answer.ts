import type { Failure, Path } from '../data/issue.js'
import type { Limits } from '../output/result.js'
import { isContainer, reviveDates } from '../output/values.js'
import type { InferOutput, StandardSchema } from '../schema/standard.js'
import { validating } from '../schema/verdict.js'

/** Validates what a server sent. Its core had a JSON Schema, and refused what that shows. */
export const validateReceived = /* @__PURE__ */ validating(() => true)

/** No `maxDepth` counts for more, here as in the core. */
const DEPTH_CEILING = 1024

/**
 * Validates the JSON of a server's answer, which needs no finding or mending. `dates` has the paths
 * of the strings that the server's validator was given as dates.
 */
export async function checkAnswer<Schema extends StandardSchema>(
  text: string,
  dates: Path[],
  schema: Schema,
  limits: Required<Limits>,
): Promise<{ data: InferOutput<Schema> } | Failure> {
  const json = parse(text, limits)
  if ('reason' in json) return json
  const verdict = await validateReceived(schema, reviveDates(json.value, dates))
  return verdict.issues ? { reason: 'invalid', issues: verdict.issues } : { data: verdict.value }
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
    return failure('no-json', 'The answer is not JSON')
  }
  const maxDepth = Math.min(limits.maxDepth, DEPTH_CEILING)
  if (!isDeeper(value, maxDepth)) return { value }
  return failure('too-large', `The JSON nests deeper than limits.maxDepth, which is ${maxDepth}`)
}

function isDeeper(value: unknown, depth: number): boolean {
  if (!isContainer(value)) return false
  return depth === 0 || Object.values(value).some((part) => isDeeper(part, depth - 1))
}

function failure(reason: Failure['reason'], message: string): Failure {
  return { reason, issues: [{ path: [], message }] }
}
