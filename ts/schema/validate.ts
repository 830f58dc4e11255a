import { SchemaError } from '../errors.js'
import { isDescribable } from './derive.js'
import { validatorOf } from './library.js'
import type { InferOutput, StandardSchema } from './standard.js'
import { refusalOf, threw, type Validate, type Verdict, validating, verdictOf } from './verdict.js'

export type { Verdict }

/** Runs the user's validator on a value that the core has read. */
export const validate: Validate = /* @__PURE__ */ validating(isDescribable)

/** `validate` for a caller that cannot wait. Throws `async_schema` if the validator needs to. */
export function validateNow<Schema extends StandardSchema>(
  schema: Schema,
  value: unknown,
): Verdict<InferOutput<Schema>> {
  try {
    const validator = validatorOf(schema)
    const misreadings = validator.misreadings(value)
    const trial = { validator, value, misreadings, isDescribed: isDescribable(schema) }
    const refusal = refusalOf(misreadings)
    if (refusal) return refusal
    const result = validator.runNow(value)
    // A promise of another realm or library is no instance of ours.
    if (!('then' in result)) return verdictOf(result, trial)
    Promise.resolve(result).catch(() => {})
  } catch (cause) {
    threw(cause)
  }
  throw new SchemaError(
    'async_schema',
    "This schema validates asynchronously. Use parseStructuredOutputAsync, or a parser's endAsync.",
  )
}
