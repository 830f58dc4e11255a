import { keepingBranches } from './issues/valibot-branches.js'
import { validatorOf } from './paired.js'
import type { StandardResult, StandardSchema } from './standard.js'
import { isValibot } from './valibot-node.js'
import { isZodParser } from './zod/node.js'
import { waitingZodRunner, zodRunner } from './zod/runner.js'
import { unseenCoercions } from './zod/unseen-coercions.js'

/** Validates one value, and throws at once if the validator does. */
export type Runner = (value: unknown) => StandardResult | Promise<StandardResult>

/** `run`, but refusing first what the validator would misread and the core cannot see. */
export function guarded(
  schema: StandardSchema,
  run: Runner,
  isDescribed: (schema: StandardSchema) => boolean,
): Runner {
  const validator = validatorOf(schema)
  const issuesOf = isZodParser(validator) && unseenCoercions(validator, isDescribed(schema))
  if (!issuesOf) return run
  return (value) => {
    const issues = issuesOf(value)
    return issues.length > 0 ? { issues } : run(value)
  }
}

/** The way to call a schema's validator, which gives a promise only if it has to wait. */
export function runnerOf(schema: StandardSchema): Runner {
  return isZodParser(schema) ? zodRunner(schema) : standardRunner(schema)
}

/** The same for a caller that waits anyway, and so needs far less code for Zod. */
export function waitingRunnerOf(schema: StandardSchema): Runner {
  return isZodParser(schema) ? waitingZodRunner(schema) : standardRunner(schema)
}

function standardRunner(schema: StandardSchema): Runner {
  const standard = schema['~standard']
  if (isValibot(schema)) return (value) => keepingBranches(schema, standard.validate(value))
  return (value) => standard.validate(value)
}
