import type { Issue, Path } from '../data/issue.js'
import { SchemaError, WasmError } from '../errors.js'
import { type Misreading, wasAvoided } from './coercion.js'
import { normaliseIssues } from './issues/normalise.js'
import { withDateCure } from './issues/wording.js'
import { type Validator, validatorOf } from './library.js'
import type { InferOutput, StandardResult, StandardSchema } from './standard.js'

/** A validator's answer: the value that it returned, or at least one issue. */
export type Verdict<T> = { value: T; issues?: undefined } | { issues: Issue[] }

/** Runs the user's validator. A throw or a rejection becomes `validator_threw`. */
export type Validate = <Schema extends StandardSchema>(
  schema: Schema,
  value: unknown,
) => Promise<Verdict<InferOutput<Schema>>>

/** What is known of a value before the validator runs. */
interface Trial {
  validator: Validator
  value: unknown
  misreadings: Misreading[]
  isDescribed: boolean
}

/** Validates values that the core has read, with a JSON Schema wherever `isDescribed` says so. */
export function validating(isDescribed: (schema: StandardSchema) => boolean): Validate {
  return async (schema, value) => {
    try {
      const validator = validatorOf(schema)
      const misreadings = validator.misreadings(value)
      const trial = { validator, value, misreadings, isDescribed: isDescribed(schema) }
      return refusalOf(misreadings) ?? verdictOf(await validator.run(value), trial)
    } catch (cause) {
      return threw(cause)
    }
  }
}

/** The verdict on a value that is sure to be misread, and so is kept from the validator. */
export function refusalOf(misreadings: Misreading[]): { issues: Issue[] } | undefined {
  return verdictAgainst(misreadings.filter(({ isAvoidable }) => !isAvoidable))
}

/** What a validator returned, in our terms. */
export function verdictOf(
  result: StandardResult,
  { validator, value, misreadings, isDescribed }: Trial,
): Verdict<unknown> {
  if (result.issues) {
    const isNullable = (path: Path) => validator.takesNull(value, path)
    const reported = isDescribed ? result.issues : result.issues.map(withDateCure)
    return { issues: normaliseIssues(reported, value, isNullable) }
  }
  if ('value' in result) {
    return verdictAgainst(misreadings.filter((one) => !wasAvoided(one, result.value))) ?? result
  }
  throw new TypeError('The validator returned neither { value } nor { issues }.')
}

function verdictAgainst(misreadings: Misreading[]): { issues: Issue[] } | undefined {
  if (misreadings.length === 0) return undefined
  return { issues: misreadings.map(({ path, message }) => ({ path, message })) }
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
