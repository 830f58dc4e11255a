import { isDescribable } from './derive.js'
import { keepingBranches } from './issues/valibot-branches.js'
import { validatorOf } from './paired.js'
import type { StandardResult, StandardSchema } from './standard.js'
import { isValibot } from './valibot-node.js'
import { isZodParser } from './zod/node.js'
import { zodRunner } from './zod/runner.js'
import { unseenCoercions } from './zod/unseen-coercions.js'

/** Validates one value, and throws at once if the validator does. */
type Runner = (value: unknown) => StandardResult | Promise<StandardResult>

const runners = new WeakMap<StandardSchema, Runner>()

/** `runnerOf`, but refusing first what the validator would misread. Worked out once per schema. */
export function guardedRunnerOf(schema: StandardSchema): Runner {
  let runner = runners.get(schema)
  if (!runner) {
    runner = guarded(schema, runnerOf(schema))
    runners.set(schema, runner)
  }
  return runner
}

function guarded(schema: StandardSchema, run: Runner): Runner {
  const validator = validatorOf(schema)
  const issuesOf = isZodParser(validator) && unseenCoercions(validator, isDescribable(schema))
  if (!issuesOf) return run
  return (value) => {
    const issues = issuesOf(value)
    return issues.length > 0 ? { issues } : run(value)
  }
}

/** The way to call a schema's validator. */
export function runnerOf(schema: StandardSchema): Runner {
  if (isZodParser(schema)) return zodRunner(schema)
  const standard = schema['~standard']
  if (isValibot(schema)) return (value) => keepingBranches(schema, standard.validate(value))
  return (value) => standard.validate(value)
}
