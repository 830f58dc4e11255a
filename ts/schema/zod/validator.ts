// Zod's `~standard.validate` tries synchronously, swallows any throw, and starts again. That hides a
// throw behind a promise and repeats refinements, so we call `safeParse` or `safeParseAsync`.

import type { Validator } from '../library.js'
import type { StandardResult, StandardSchema } from '../standard.js'
import { misreadingsIn } from './coercions.js'
import { holds, isAsync, isMini, isZodParser, type ZodParser, type ZodResult } from './node.js'
import { takesNull } from './outline.js'
import { hasUserCode, withGuard } from './user-code.js'

/** A promise that never settles. Each is new, so that what waits on it can be collected. */
const never = () => new Promise<never>(() => {})

/** Thrown through Zod, to end a synchronous run at the first promise. */
const MUST_WAIT = Symbol()

/** What is particular to a schema of any Zod. */
export function zodValidator(schema: StandardSchema): Partial<Validator> {
  if (!isZodParser(schema)) return {}
  return {
    ...runsOf(schema),
    takesNull: (value, path) => takesNull(schema, value, path),
    misreadings: misreadingsIn(schema),
  }
}

function runsOf(schema: ZodParser): Pick<Validator, 'run' | 'runNow'> {
  if (!holds(schema, hasUserCode)) {
    return {
      run: (value) => schema.safeParseAsync(value).then(resultOf),
      runNow: (value) => resultOf(schema.safeParse(value)),
    }
  }
  const [run, runNow] = [guardedRun(schema), guardedRunNow(schema)]
  const hasUnion = isMini(schema) && holds(schema, ({ type }) => type === 'union')
  if (!hasUnion || holds(schema, isAsync)) return { run, runNow }
  // In an async run every transform of Zod Mini gives a promise, and a union passes over such a branch if
  // a later one takes the value. So it runs that way only if the user's code has to wait.
  const runSoonest = async (value: unknown) => {
    const result = runNow(value)
    return 'then' in result ? run(value) : result
  }
  return { run: runSoonest, runNow }
}

/** `safeParse` drops the promise of an async refinement, whose rejection would go unhandled. */
function guardedRunNow(schema: ZodParser): Validator['runNow'] {
  if (holds(schema, ({ type }) => type === 'promise')) return never
  let copy: ZodParser | undefined
  return (value) => {
    copy ??= withGuard(schema, (call) => {
      const result = call()
      if (!(result instanceof Promise)) return result
      result.catch(() => {})
      throw MUST_WAIT
    })
    try {
      return resultOf(copy.safeParse(value))
    } catch (error) {
      if (error === MUST_WAIT) return never()
      throw error
    }
  }
}

/**
 * `safeParseAsync` starts refinements together and stops at the first that fails, so a second
 * rejection would go unhandled. A failure therefore ends our run directly, and Zod never learns of it.
 */
function guardedRun(schema: ZodParser): Validator['run'] {
  // A copy serves one run at a time, so that a failure reaches the run that it belongs to.
  let idle: Validator['run'] | undefined

  function newRun(): Validator['run'] {
    let fail: (error: unknown) => void
    const stop = (error: unknown) => {
      fail(error)
      return never()
    }
    const copy = withGuard(schema, (call) => {
      try {
        const result = call()
        return result instanceof Promise ? result.catch(stop) : result
      } catch (error) {
        return stop(error)
      }
    })
    return (value) =>
      new Promise((resolve, reject) => {
        fail = reject
        copy.safeParseAsync(value).then(resultOf).then(resolve, reject)
      })
  }

  return async (value) => {
    const run = idle ?? newRun()
    idle = undefined
    const result = await run(value)
    idle = run
    return result
  }
}

function resultOf(result: ZodResult): StandardResult {
  return result.success ? { value: result.data } : { issues: result.error.issues }
}
