import type { Issue, Path } from '../data/issue.js'
import { SchemaError, WasmError } from '../errors.js'
import { normaliseIssues } from './issues/normalise.js'
import { validatorOf } from './paired.js'
import type { Runner } from './runner.js'
import type { InferOutput, StandardResult, StandardSchema } from './standard.js'
import { isValibot } from './valibot-node.js'
import { valibotTakesNull } from './valibot-walk.js'
import { isZodParser } from './zod/node.js'
import { zodTakesNull } from './zod/outline.js'

/** A validator's answer: the value that it returned, or at least one issue. */
export type Verdict<T> = { value: T; issues?: undefined } | { issues: Issue[] }

/**
 * Runs the user's validator. A throw or a rejection becomes `validator_threw`. A caller that cannot
 * wait may drop the promise: it never becomes an unhandled rejection.
 */
export type Validate = <Schema extends StandardSchema>(
  schema: Schema,
  value: unknown,
) => Verdict<InferOutput<Schema>> | Promise<Verdict<InferOutput<Schema>>>

/** Validates through the runner that `makeRunner` gives, which is asked once for each schema. */
export function validating(makeRunner: (schema: StandardSchema) => Runner): Validate {
  const runners = new WeakMap<StandardSchema, Runner>()
  return (schema, value) => {
    try {
      let runner = runners.get(schema)
      if (!runner) {
        runner = makeRunner(schema)
        runners.set(schema, runner)
      }
      const result = runner(value)
      // A promise of another realm or library is no instance of ours.
      if (!('then' in result)) return verdictOf(schema, result, value)
      const verdict = Promise.resolve(result)
        .then((settled) => verdictOf(schema, settled, value))
        .catch(threw)
      verdict.catch(() => {})
      return verdict
    } catch (cause) {
      return threw(cause)
    }
  }
}

function verdictOf(
  schema: StandardSchema,
  result: StandardResult,
  value: unknown,
): Verdict<unknown> {
  if (result.issues) {
    const isNullable = (path: Path) => takesNull(validatorOf(schema), value, path)
    return { issues: normaliseIssues(result.issues, value, isNullable) }
  }
  if ('value' in result) return result
  throw new TypeError('The validator returned neither { value } nor { issues }.')
}

/** ArkType names `null` in its own messages. */
function takesNull(validator: StandardSchema, value: unknown, path: Path): boolean {
  if (isZodParser(validator)) return zodTakesNull(validator, value, path)
  return isValibot(validator) && valibotTakesNull(validator, value, path)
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
