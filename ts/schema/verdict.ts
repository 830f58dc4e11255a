import type { Issue, Path } from '../data/issue.js'
import { SchemaError, WasmError } from '../errors.js'
import { normaliseIssues } from './issues/normalise.js'
import { type Validator, validatorOf } from './library.js'
import type { InferOutput, StandardResult, StandardSchema } from './standard.js'

/** A validator's answer: the value that it returned, or at least one issue. */
export type Verdict<T> = { value: T; issues?: undefined } | { issues: Issue[] }

/** Runs the user's validator. A throw or a rejection becomes `validator_threw`. */
export type Validate = <Schema extends StandardSchema>(
  schema: Schema,
  value: unknown,
) => Promise<Verdict<InferOutput<Schema>>>

/** Validates values that the core has read, with a JSON Schema wherever `isDescribed` says so. */
export function validating(isDescribed: (schema: StandardSchema) => boolean): Validate {
  return async (schema, value) => {
    try {
      const validator = validatorOf(schema)
      const issues = validator.misreadings(value, isDescribed(schema))
      if (issues.length > 0) return { issues }
      return verdictOf(validator, await validator.run(value), value)
    } catch (cause) {
      return threw(cause)
    }
  }
}

/** What a validator returned for `value`, in our terms. */
export function verdictOf(
  validator: Validator,
  result: StandardResult,
  value: unknown,
): Verdict<unknown> {
  if (result.issues) {
    const isNullable = (path: Path) => validator.takesNull(value, path)
    return { issues: normaliseIssues(result.issues, value, isNullable) }
  }
  if ('value' in result) return result
  throw new TypeError('The validator returned neither { value } nor { issues }.')
}

/** Reports that the user's validator threw. */
export function threw(cause: unknown): never {
  if (cause instanceof WasmError) throw cause
  // The thrown message may quote the model, so it stays in `cause` and out of logs.
  throw new SchemaError(
    'validator_threw',
    "The schema's validator threw (see `cause`). Make its refinements and transforms report an issue instead, so that the model can be asked to correct it.",
    { cause },
  )
}
