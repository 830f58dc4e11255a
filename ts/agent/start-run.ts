import type { AbortScope } from '../abort-scope.js'
import type { Approvals } from '../data/approval.js'
import type { Message } from '../data/message.js'
import type { SessionStore } from '../data/session.js'
import { AbortError, AgentError, ApprovalRequiredError } from '../errors.js'
import { checkOptions, field, NAME } from '../options/check-options.js'
import {
  alreadyUsed,
  claimPause,
  closePauses,
  loadPauses,
  waitingSuspension,
} from './approval/claim.js'
import { applyApprovals, resumedOptions } from './approval/resume.js'
import { openSuspension, type PausedRun } from './approval/suspension.js'
import { checkInput } from './config/check-input.js'
import { METHOD_RULES } from './config/option-rules.js'
import type { AnyOptions } from './config/options.js'
import { type OutputContract, outputContract } from './config/output-contract.js'
import { type Method, resolveSettings, type Settings } from './config/settings.js'
import type { AgentEvent, Emit } from './events.js'
import { guardrailsOf } from './guardrails/ask.js'
import { guardInput } from './guardrails/stages.js'
import { retraceHandoffs } from './handoffs/hand-over.js'
import { findSummary, isStoredSummary } from './history/summary.js'
import { type FailedRun, locateError } from './locate-error.js'
import { loop } from './loop.js'
import { reportLostStrictMode } from './request/step-down.js'
import type { RunResult } from './result.js'
import type { OnUsage, Run } from './run.js'
import { emptyState, systemPrompt } from './run-state.js'
import { loadConversation } from './session/conversation.js'
import { Journal } from './session/journal.js'
import { type OnDates, OutputRelay } from './stream/output-relay.js'
import type { Relay } from './stream/relay.js'
import { TextRelay } from './stream/text-relay.js'
import { traceHandoff, traceInput, traceRun } from './telemetry/tracing.js'

/** One call of an agent's method, with its arguments still unchecked. */
export interface Invocation {
  method: Method
  agent: AnyOptions
  /** The input, or what to resume: a suspension or `{ sessionId }`. */
  input: unknown
  options: AnyOptions
  scope: AbortScope
  /** A stream's own listener. */
  record?: Emit
  onDates?: OnDates
  onUsage?: OnUsage | undefined
}

/** Takes a run from its arguments to its last event. Whatever goes wrong is an `AgentError`. */
export async function startRun(invocation: Invocation): Promise<RunResult<unknown>> {
  const { method, agent, scope, record, onDates, onUsage } = invocation
  const state = emptyState()
  const known: FailedRun = { agentName: agent.name, state, earlierErrors: [] }
  const emit = emitter(invocation, known)
  try {
    const resumes = method === 'resumeApproval' || method === 'streamApproval'
    const required = resumes ? ['approvals'] : []
    checkOptions(invocation.options, METHOD_RULES[method], `${method}()`, required)
    watchForAbort(scope, invocation.options)
    const paused = resumes ? await findPausedRun(invocation) : undefined
    const options = paused ? resumedOptions(paused, invocation.options) : invocation.options
    Object.assign(state, paused?.state)
    const settings = resolveSettings(agent, options, method)
    const input =
      paused?.state.messages ?? checkInput(invocation.input, settings.allowSystemMessages)
    emit({ type: 'run.start', agentName: settings.name, modelId: settings.model.modelId })

    const result = await traceRun(settings, state, async (trace) => {
      const output = outputContract(settings)
      known.output = output
      const relay = record && relayFor(output, settings, emit, onDates)
      const services = { scope, emit, trace, relay, onUsage }
      const run = retraceHandoffs({
        state,
        options,
        settings,
        agents: [settings],
        output,
        ...services,
      })
      return runAndSave(run, () => (paused ? resume(run, paused) : begin(run, input)))
    })
    const { output, text, stopReason, turns, usage } = result
    emit({ type: 'run.finish', output, text, stopReason, turns, usage })
    return result
  } catch (cause) {
    const error = cause instanceof AgentError ? cause : unexpected(cause)
    locateError(error, known)
    emit({ type: 'run.error', error })
    throw error
  } finally {
    scope.close()
  }
}

/** Readies the state and runs the loop. However that ends, the session gets what the run did. */
async function runAndSave(run: Run, ready: () => Promise<void>): Promise<RunResult<unknown>> {
  const { session, sessionId } = run.settings
  let result: RunResult<unknown>
  try {
    result = await run.scope.race(async () => {
      await ready()
      if (sessionId !== undefined) run.journal = new Journal(session, sessionId, run.state)
      // An abort that came during the claim has used up the pause, and its calls will not run.
      if (run.scope.reason) await run.journal?.closeTurn()
      reportLostStrictMode(run)
      return run.state.handoffs.length > 0 ? traceHandoff(run, loop) : loop(run)
    })
  } catch (error) {
    if (!(error instanceof ApprovalRequiredError)) await run.journal?.fail(run.scope)
    throw error
  }
  await run.journal?.finish(result, run.scope)
  return result
}

/** Opens the suspension that was given, or else the one that waits in `{ sessionId }`. */
async function findPausedRun({ method, agent, input, options, scope }: Invocation) {
  const sessionId = field(input, 'sessionId') as string | undefined
  if (sessionId === undefined) return openSuspension(input, agent.name)
  checkOptions(input, { sessionId: NAME }, `the first argument of ${method}()`)
  const session = (options.session ?? agent.session) as SessionStore
  const suspension = await scope.race(() => waitingSuspension(session, sessionId))
  if (!suspension) throw alreadyUsed()
  return openSuspension(suspension, agent.name)
}

/** A pause is claimed last, so that a resume which does not fit leaves it waiting. */
async function resume(run: Run, paused: PausedRun): Promise<void> {
  traceInput(run, paused.state.messages)
  run.resumed = await applyApprovals(run, paused, run.options.approvals as Approvals)
  await claimPause(run, paused)
}

/** Fills an empty state from the session and the input. System messages join the system prompt. */
async function begin(run: Run, given: readonly Message[]): Promise<void> {
  const { state, settings } = run
  const { session, sessionId } = settings
  // A message that is rejected must not end a pause that waits.
  const input = await guardInput(run, guardrailsOf(run.agents, 'input'), given)
  traceInput(run, input)
  let earlier: readonly Message[] = []
  if (sessionId !== undefined) {
    await closePauses(session, sessionId, await loadPauses(session, sessionId))
    earlier = await loadConversation(session, sessionId, input)
  }
  const isSystem = ({ role }: Message) => role === 'system'
  const isSaid = (message: Message) => !isSystem(message) && !isStoredSummary(message)
  state.systemMessages = systemPrompt(...[...earlier, ...input].filter(isSystem).map(textOf))
  state.system = systemPrompt(settings.instructions, state.systemMessages)
  state.earlier = earlier.filter(isSaid)
  state.messages = input.filter(isSaid)
  state.summary = findSummary(earlier, state.earlier)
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

function watchForAbort(scope: AbortScope, { signal, timeoutMs }: AnyOptions): void {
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
