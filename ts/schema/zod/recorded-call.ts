import type { ZodPayload } from './node.js'

/** A call of a refinement or transform that has been made, and need not be made again. */
export interface RecordedCall {
  result: unknown
  /** Does to another run's payload what the call did to its own, and gives the call's result. */
  replay(payload: ZodPayload): unknown
}

/** Makes `call`, and records what it does to `payload`, at once and by the time that it settles. */
export function record(payload: ZodPayload, call: () => unknown): RecordedCall {
  const before = payload.issues.length
  const result = call()
  const { value, issues } = payload
  const after = issues.length
  // Zod lengthens an issue's path in place as the run goes on.
  const added = issues.slice(before).map((issue) => ({ ...issue, path: [...(issue.path ?? [])] }))
  return {
    result,
    replay(other) {
      other.value = value
      for (const issue of added) other.issues.push(issue)
      if (!(result instanceof Promise)) return result
      return result.then((settled) => {
        if (!Object.is(payload.value, value)) other.value = payload.value
        for (const issue of payload.issues.slice(after)) other.issues.push(issue)
        return settled
      })
    },
  }
}
