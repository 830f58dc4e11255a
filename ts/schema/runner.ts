import { keepingBranches } from './issues/valibot-branches.js'
import type { StandardResult, StandardSchema } from './standard.js'
import { isValibot } from './valibot-node.js'
import { isZodParser } from './zod/node.js'
import { zodRunner } from './zod/runner.js'

/** Validates one value, and throws at once if the validator does. */
type Runner = (value: unknown) => StandardResult | Promise<StandardResult>

const runners = new WeakMap<StandardSchema, Runner>()

/** The way to call a schema's validator, worked out once per schema object. */
export function runnerOf(schema: StandardSchema): Runner {
  let runner = runners.get(schema)
  if (!runner) {
    runner = createRunner(schema)
    runners.set(schema, runner)
  }
  return runner
}

function createRunner(schema: StandardSchema): Runner {
  if (isZodParser(schema)) return zodRunner(schema)
  const standard = schema['~standard']
  if (isValibot(schema)) return (value) => keepingBranches(schema, standard.validate(value))
  return (value) => standard.validate(value)
}
