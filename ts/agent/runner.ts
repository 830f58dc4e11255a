// All of an agent that needs the core. `start-run.ts` imports it when the first run starts.
import type { Approvals } from '../data/approval.js'
import { messageText } from '../data/history.js'
import type { Message } from '../data/message.js'
import type { Pause, SessionStore } from '../data/session.js'
import { ApprovalRequiredError } from '../errors.js'
import { checkOptions, field, NAME } from '../options/check-options.js'
import {
  alreadyUsed,
  claimPause,
  closePauses,
  loadPauses,
  pendingIn,
  waitingSuspension,
} from './approval/claim.js'
import { applyApprovals, resumedOptions } from './approval/resume.js'
import { openSuspension, type PausedRun, readSuspension } from './approval/suspension.js'
import { resumes } from './config/option-rules.js'
import { type OutputContract, outputContract } from './config/output-contract.js'
import { resolveSettings, type Settings } from './config/settings.js'
import type { Emit } from './events.js'
import { guardrailsOf } from './guardrails/ask.js'
import { guardInput } from './guardrails/stages.js'
import { retraceHandoffs } from './handoffs/hand-over.js'
import { findSummary, isStoredSummary } from './history/summary.js'
import type { FailedRun } from './locate-error.js'
import { loop } from './loop.js'
import { reportLostStrictMode } from './request/step-down.js'
import type { RunResult } from './result.js'
import type { Run } from './run.js'
import { systemPrompt } from './run-state.js'
import { alreadySent, CHAT_HOOKS } from './session/chat-hooks.js'
import { loadConversation } from './session/conversation.js'
import { Journal } from './session/journal.js'
import type { Invocation } from './start-run.js'
import { type OnAnswer, OutputRelay } from './stream/output-relay.js'
import type { Relay } from './stream/relay.js'
import { TextRelay } from './stream/text-relay.js'
import { traceHandoff, traceInput, traceRun } from './telemetry/tracing.js'

export { locateError } from './locate-error.js'
export { innerCallsText } from './replay.js'

/** Takes a run from its checked arguments to its result. `known` is kept up to date, for an error. */
export async function carryOut(
  invocation: Invocation,
  known: FailedRun,
  emit: Emit,
): Promise<RunResult<unknown>> {
  const { method, agent, scope, record, onAnswer, onUsage } = invocation
  const { state } = known
  const paused = resumes(method) ? await findPausedRun(invocation) : undefined
  const options = paused ? resumedOptions(paused, invocation.options) : invocation.options
  Object.assign(state, paused?.state)
  const settings = resolveSettings(agent, options, method)
  emit({ type: 'run.start', agentName: settings.name, modelId: settings.model.modelId })

  return traceRun(settings, state, async (trace) => {
    const output = outputContract(settings)
    known.output = output
    const relay = record && relayFor(output, settings, emit, onAnswer)
    const chat = Reflect.get(invocation.options, CHAT_HOOKS)
    const services = { scope, emit, trace, relay, onUsage, chat }
    const run = retraceHandoffs({
      state,
      options,
      settings,
      agents: [settings],
      output,
      ...services,
    })
    const input = invocation.input as readonly Message[]
    return runAndSave(run, () => (paused ? resume(run, paused) : begin(run, input)))
  })
}

/** The calls of a conversation that wait for this agent's approval. */
export async function pendingCalls(agentName: string, session: SessionStore, sessionId: string) {
  const suspension = await waitingSuspension(session, sessionId)
  return suspension?.agentName === agentName ? pendingIn(suspension) : []
}

/** Readies the state and runs the loop. However that ends, the session gets what the run did. */
async function runAndSave(run: Run, ready: () => Promise<void>): Promise<RunResult<unknown>> {
  const { session, sessionId } = run.settings
  let result: RunResult<unknown>
  try {
    result = await run.scope.race(async () => {
      await ready()
      if (sessionId !== undefined)
        run.journal = new Journal(session, sessionId, run.state, run.chat)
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
  const { state, settings, chat } = run
  const { session, sessionId } = settings
  // A message that is rejected must not end a pause that waits.
  const passed = await guardInput(run, guardrailsOf(run.agents, 'input'), given)
  const input = passed.map((message) => chat?.onPassed?.(message) ?? message)
  traceInput(run, input)
  let earlier: readonly Message[] = []
  if (sessionId !== undefined) {
    const pauses = await loadPauses(session, sessionId)
    // A late copy of a message must not end the pause that the first copy led to.
    const isOwn = ({ suspension }: Pause) =>
      suspension && readSuspension(suspension).state.messages[0]?.id === input[0]?.id
    if (chat && pauses.some(isOwn)) throw alreadySent()
    await closePauses(session, sessionId, pauses)
    earlier = await loadConversation(session, sessionId, input)
  }
  const isSystem = ({ role }: Message) => role === 'system'
  const isSaid = (message: Message) => !isSystem(message) && !isStoredSummary(message)
  state.systemMessages = systemPrompt(...[...earlier, ...input].filter(isSystem).map(messageText))
  state.system = systemPrompt(settings.instructions, state.systemMessages)
  state.earlier = earlier.filter(isSaid)
  if (chat?.isStored && state.earlier.pop()?.id !== input[0]?.id) throw alreadySent()
  state.messages = input.filter(isSaid)
  state.summary = findSummary(earlier, state.earlier)
  state.toolChoice = settings.toolChoice
}

function relayFor(
  output: OutputContract | undefined,
  settings: Settings,
  emit: Emit,
  onAnswer?: OnAnswer,
): Relay {
  return output ? new OutputRelay(output, settings, emit, onAnswer) : new TextRelay(emit)
}
