import type { AbortScope } from '../abort-scope.js'
import { AbortError, AgentError } from '../errors.js'
import type { Message } from '../model/message.js'
import { checkOptions } from '../options/check-options.js'
import { checkInput } from './check-input.js'
import { loadConversation, saveConversation } from './conversation.js'
import type { AgentEvent, Emit } from './events.js'
import { loop } from './loop.js'
import { RUN_RULES, STREAM_RULES } from './option-rules.js'
import type { AgentInput, AnyOptions } from './options.js'
import { contractInstructions, type OutputContract, outputContract } from './output-contract.js'
import { type RunResult, usageOf } from './result.js'
import type { Run } from './run.js'
import { emptyState } from './run-state.js'
import { type Method, resolveSettings, type Settings } from './settings.js'
import { reportLostStrictMode } from './step-down.js'
import { type OnDates, OutputRelay } from './stream/output-relay.js'
import type { Relay } from './stream/relay.js'
import { TextRelay } from './stream/text-relay.js'
import { traceRun } from './tracing.js'

/** One call of an agent's method, with its arguments still unchecked. */
export interface Invocation {
  method: Method
  agent: AnyOptions
  input: AgentInput | undefined
  options: AnyOptions
  scope: AbortScope
  /** A stream's own listener. */
  record?: Emit
  onDates?: OnDates
}

/** Takes a run from its arguments to its last event. Whatever goes wrong is an `AgentError`. */
export async function startRun(invocation: Invocation): Promise<RunResult<unknown>> {
  const { method, agent, options, scope } = invocation
  const state = emptyState()
  const emit = emitter(invocation)
  try {
    checkOptions(options, method === 'stream' ? STREAM_RULES : RUN_RULES, `${method}()`)
    const settings = resolveSettings(agent, options, method)
    const input = checkInput(invocation.input)
    watchForAbort(scope, settings)
    emit({ type: 'run.start', agentName: settings.name, modelId: settings.model.modelId })

    const result = await traceRun(settings, input, state, async (trace) => {
      const result = await scope.race(async () => {
        const output = outputContract(settings)
        const relay =
          method === 'stream' ? relayFor(output, settings, emit, invocation.onDates) : undefined
        const run = { state, settings, output, scope, emit, trace, relay }
        await begin(run, input)
        reportLostStrictMode(run)
        return loop(run)
      })
      await saveConversation(settings, result, scope)
      return result
    })
    const { output, text, stopReason, turns, usage } = result
    emit({ type: 'run.finish', output, text, stopReason, turns, usage })
    return result
  } catch (cause) {
    const error = cause instanceof AgentError ? cause : unexpected(cause)
    error.steps = [...state.steps]
    error.usage = usageOf(state)
    emit({ type: 'run.error', error })
    throw error
  } finally {
    scope.close()
  }
}

/** Fills an empty state from the session and the input. System messages join the system prompt. */
async function begin({ state, settings, output }: Run, input: readonly Message[]): Promise<void> {
  const earlier = await loadConversation(settings)
  const isSystem = ({ role }: Message) => role === 'system'
  const system = [
    settings.instructions,
    ...[...earlier, ...input].filter(isSystem).map(textOf),
    output && contractInstructions(output),
  ]
  state.system = system.filter(Boolean).join('\n\n') || undefined
  state.earlier = earlier.filter((message) => !isSystem(message))
  state.messages = input.filter((message) => !isSystem(message))
  state.toolChoice = settings.toolChoice
}

function relayFor(
  output: OutputContract | undefined,
  settings: Settings,
  emit: Emit,
  onDates?: OnDates,
): Relay {
  return output ? new OutputRelay(output, settings, emit, onDates) : new TextRelay(emit)
}

/** Work that outlives an abort may still emit, so nothing is passed on after the last event. */
function emitter({ record, options }: Invocation): Emit {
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
    record?.(event)
    if (options?.onEvent) void notify(event)
  }
}

function watchForAbort(scope: AbortScope, { signal, timeoutMs }: Settings): void {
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

function textOf({ content }: Message): string {
  if (typeof content === 'string') return content
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('')
}
