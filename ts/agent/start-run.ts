// No file that `Agent` imports at once may reach `ts/wasm`, so that a page loads without the core.
import type { AbortScope } from '../abort-scope.js'
import { AbortError, AgentError, WasmError } from '../errors.js'
import { checkOptions, isRecord } from '../options/check-options.js'
import { checkInput } from './config/check-input.js'
import { METHOD_RULES, resumes } from './config/option-rules.js'
import type { AnyOptions } from './config/options.js'
import type { Method } from './config/settings.js'
import type { AgentEvent, Emit } from './events.js'
import type { FailedRun } from './locate-error.js'
import type { RunResult } from './result.js'
import type { OnUsage } from './run.js'
import { emptyState } from './run-state.js'
import type { OnAnswer } from './stream/output-relay.js'

/** One call of an agent's method. */
export interface Invocation {
  method: Method
  agent: AnyOptions
  /** The input, which is messages once it is checked, or what to resume: a suspension or `{ sessionId }`. */
  input: unknown
  options: AnyOptions
  scope: AbortScope
  /** A stream's own listener. */
  record?: Emit
  onAnswer?: OnAnswer
  onUsage?: OnUsage | undefined
}

type Runner = typeof import('./runner.js')

/** Set once it has loaded. A failure is not kept, so the next run tries again. */
let runner: Runner | undefined

/** The code that runs an agent, and the core with it. */
export async function loadRunner(): Promise<Runner> {
  try {
    runner ??= await import('./runner.js')
    return runner
  } catch (cause) {
    const message =
      'The chunk that runs an agent could not be loaded. Check the connection and reload the page, or deploy all the files that your bundler wrote.'
    throw new WasmError('wasm_unavailable', message, { cause })
  }
}

/** Takes a run from its arguments to its last event. Whatever goes wrong is an `AgentError`. */
export async function startRun(invocation: Invocation): Promise<RunResult<unknown>> {
  const { agent, scope } = invocation
  const known: FailedRun = { agentName: agent.name, state: emptyState(), earlierErrors: [] }
  const emit = emitter(invocation, known)
  try {
    const checked = withCheckedArguments(invocation)
    watchForAbort(scope, invocation.options)
    const { carryOut } = runner ?? (await scope.race(loadRunner))
    const result = await carryOut(checked, known, emit)
    const { output, text, stopReason, turns, usage } = result
    emit({ type: 'run.finish', output, text, stopReason, turns, usage })
    return result
  } catch (cause) {
    const error = cause instanceof AgentError ? cause : unexpected(cause)
    if (runner) runner.locateError(error, known)
    else error.agentName = agent.name
    emit({ type: 'run.error', error })
    throw error
  } finally {
    scope.close()
  }
}

/** The arguments are copied, since the caller may change them for another run while the runner loads. */
function withCheckedArguments(invocation: Invocation): Invocation {
  const { method, agent, input, options } = invocation
  checkOptions(options, METHOD_RULES[method], `${method}()`, resumes(method) ? ['approvals'] : [])
  const copy = { ...invocation, options: { ...options } }
  if (resumes(method)) return { ...copy, input: isRecord(input) ? { ...input } : input }
  const { allowSystemMessages = agent.allowSystemMessages } = options
  return { ...copy, input: checkInput(input, allowSystemMessages) }
}

/** Work that outlives an abort may still emit, so nothing is passed on after the last event. */
function emitter({ record, options }: Invocation, { earlierErrors }: FailedRun): Emit {
  let ended = false
  async function notify(event: AgentEvent): Promise<void> {
    try {
      await options.onEvent?.(event)
    } catch {
      // An observer must not be able to fail the run that it watches.
    }
  }
  return (event) => {
    if (ended) return
    ended = event.type === 'run.finish' || event.type === 'run.error'
    if (event.type === 'model.retry' && event.action === 'fallback') earlierErrors.push(event.error)
    record?.(event)
    if (options?.onEvent) void notify(event)
  }
}

/** Makes `signal` and `timeoutMs` abort a scope. */
export function watchForAbort(scope: AbortScope, { signal, timeoutMs }: AnyOptions): void {
  if (signal) scope.abortWith(signal, aborted)
  if (timeoutMs) {
    const message = `The run took longer than ${timeoutMs} ms. Raise \`timeoutMs\`, or ask for less.`
    scope.abortAfter(timeoutMs, () => new AbortError('timeout', message))
  }
}

/** The error of a run that its caller stopped. */
export function aborted(cause: unknown): AbortError {
  return new AbortError('aborted', 'The run was aborted by its caller.', { cause })
}

function unexpected(cause: unknown): AgentError {
  const message = 'The run failed in a way that trueshape did not expect; please report `cause`.'
  return new AgentError('internal_error', message, { cause })
}
