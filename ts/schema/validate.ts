import { SchemaError, WasmError } from '../errors.js'
import type { Issue } from '../model/issue.js'
import { normaliseIssues } from './issues/normalise.js'
import { runnerOf } from './runner.js'
import type { InferOutput, StandardResult, StandardSchema } from './standard.js'

/** A validator's answer: the value that it returned, or at least one issue. */
export type Verdict<T> = { value: T; issues?: undefined } | { issues: Issue[] }

/**
 * Runs the user's validator. A throw or a rejection becomes `validator_threw`. A caller that cannot
 * wait may drop the promise: it never becomes an unhandled rejection.
 */
export function validate<Schema extends StandardSchema>(
  schema: Schema,
  value: unknown,
): Verdict<InferOutput<Schema>> | Promise<Verdict<InferOutput<Schema>>> {
  try {
    const result = runnerOf(schema)(value)
    // A promise of another realm or library is no instance of ours.
    if (!('then' in result)) return verdictOf(result, value)
    const verdict = Promise.resolve(result)
      .then((settled) => verdictOf(settled, value))
      .catch(threw)
    verdict.catch(() => {})
    return verdict
  } catch (cause) {
    return threw(cause)
  }
}

function verdictOf(result: StandardResult, value: unknown): Verdict<unknown> {
  if (result.issues) return { issues: normaliseIssues(result.issues, value) }
  if ('value' in result) return result
  throw new TypeError('The validator returned neither { value } nor { issues }.')
}

function threw(cause: unknown): never {
  if (cause instanceof WasmError) throw cause
  // The thrown message may quote the model, so it stays in `cause` and out of logs.
  throw new SchemaError(
    'validator_threw',
    "The schema's validator threw (see `cause`). Make its refinements and transforms report an issue instead, so that the model can be asked to correct it.",
    { cause },
  )
}
