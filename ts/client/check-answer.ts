import type { Failure, Path } from '../data/issue.js'
import { reviveDates } from '../output/values.js'
import type { InferOutput, StandardSchema } from '../schema/standard.js'
import { validating } from '../schema/verdict.js'
import type { StreamLimits } from './stream-limits.js'

/** Validates what a server sent. Its core had a JSON Schema, and refused what that shows. */
export const validateReceived = /* @__PURE__ */ validating(() => true)

/**
 * Validates the JSON of a server's answer, which needs no finding or mending. `dates` has the paths
 * of the strings that the server's validator was given as dates. Without a `schema`, the JSON is
 * what that validator gave.
 */
export async function checkAnswer<Schema extends StandardSchema>(
  text: string,
  dates: Path[],
  schema: Schema | undefined,
  limits: StreamLimits,
): Promise<{ data: InferOutput<Schema> } | Failure> {
  limits.checkReply(new TextEncoder().encode(text).length)
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    return { reason: 'no-json', issues: [{ path: [], message: 'The answer is not JSON' }] }
  }
  limits.checkDepth(value)
  value = reviveDates(value, dates)
  if (!schema) return { data: value as InferOutput<Schema> }
  const verdict = await validateReceived(schema, value)
  return verdict.issues ? { reason: 'invalid', issues: verdict.issues } : { data: verdict.value }
}
