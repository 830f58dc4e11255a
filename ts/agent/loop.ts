import { type Decision, decide } from '../repair/policy.js'
import { missingCallError } from '../turn/turn.js'
import { readOutput } from './answer/read-reply.js'
import { askAgain, noValidAnswer } from './answer/repair.js'
import { guardAnswer, guardRemark, guardsOutput } from './guardrails/stages.js'
import { handOver } from './handoffs/hand-over.js'
import { reportStep } from './hooks.js'
import { lastSaid, replayOf, turnMessages } from './replay.js'
import { takeStep } from './request/take-step.js'
import { type RunResult, resultOf, type ValidAnswer } from './result.js'
import type { Run } from './run.js'
import { lastStep, type Phase, type Reply } from './run-state.js'
import { traceHandoff, traceRepair } from './telemetry/tracing.js'
import { runTools } from './tools/run-tools.js'

/**
 * The loop: turns, for as long as the model calls tools, and then continuations and repairs, until
 * the answer is whole and valid. It keeps nothing of its own between phases, so it starts wherever
 * the state stands.
 */
export async function loop(run: Run): Promise<RunResult<unknown>> {
  const { state } = run
  while (true) {
    await reportStep(run)
    const { phase } = state
    switch (phase.name) {
      case 'turn':
        state.phase = await takeTurn(run)
        break
      case 'tools': {
        await serveTools(run, phase.reply)
        await reportStep(run)
        const next = handOver(run, phase.reply)
        if (next) return traceHandoff(next, loop)
        break
      }
      case 'answer': {
        const decision = await decideOnAnswer(run, phase.reply)
        if (decision.next === 'accept') return finish(run, decision.answer, phase.reply)
        state.phase = askAgain(run, decision, phase.reply)
        break
      }
      case 'continuation':
        state.phase = { name: 'answer', reply: await takeStep(run, 'continuation', 'none') }
        break
      case 'repair': {
        const reply = await traceRepair(run, phase.failure, (run) =>
          takeStep(run, 'repair', 'none'),
        )
        state.phase = { name: 'answer', reply }
        break
      }
    }
  }
}

/** Calls the model with its tools, unless the turns are spent. */
async function takeTurn(run: Run): Promise<Phase> {
  const { state, output } = run
  if (turnsAreSpent(run)) {
    state.stopReason = 'max_turns'
    return { name: 'answer' }
  }

  const reply = await takeStep(run, 'turn', state.toolChoice)
  state.aside = undefined
  if (reply.missingCall) return askForCall(run, reply, reply.missingCall)
  const callsTools = reply.toolCalls.some(({ toolName }) => toolName !== output?.answerTool)
  if (reply.paused && reply.toolCalls.length === 0) {
    run.relay?.discard(false)
    await guardRemark(run, reply, turnsAreSpent(run))
    state.messages.push(...replayOf(reply, lastStep(state)))
    return { name: 'turn' }
  }
  // Some servers ignore 'none', and a run with a schema cannot outlive the token limit.
  if (!callsTools || reply.toolsOff || (output && reply.finishReason === 'length')) {
    return { name: 'answer', reply }
  }
  run.relay?.discard(false)
  await guardRemark(run, reply, turnsAreSpent(run))
  return { name: 'tools', reply }
}

function turnsAreSpent({ state, settings }: Run): boolean {
  return state.steps.length >= Math.min(settings.maxTurns, settings.maxSteps)
}

/** A model that says "I have paid" in place of a demanded call has not. A session keeps none of it. */
function askForCall(run: Run, { text }: Reply, request: string): Phase {
  const { state, settings } = run
  if (state.missedCalls >= settings.maxOutputRetries || turnsAreSpent(run)) {
    throw missingCallError(request, lastStep(state).text, state.missedCalls)
  }
  state.missedCalls++
  run.relay?.discard(false)
  state.aside = [{ role: 'user', content: request }]
  if (text.trim()) state.aside.unshift({ role: 'assistant', content: text })
  return { name: 'turn' }
}

/** Runs a turn's calls, and adds them and their results to the conversation. To pause is to throw. */
async function serveTools(run: Run, reply: Reply): Promise<void> {
  const { state } = run
  await runTools(run, reply)
  run.resumed = undefined
  state.messages.push(...turnMessages(state, reply))
  run.journal?.endTurn()
  state.phase = { name: 'turn' }

  // A forced call is released once it has run or been denied, so that it happens once at most.
  const { toolChoice } = state
  const forced = typeof toolChoice === 'object' ? toolChoice.name : toolChoice === 'required'
  const done = reply.toolCalls.filter(({ served, shown }) => served?.ran || shown)
  if (done.some(({ toolName }) => forced === true || forced === toolName)) state.toolChoice = 'auto'
}

/** Reads the reply, asks the policy and tells those who follow the run. To fail is to throw. */
async function decideOnAnswer(
  run: Run,
  reply: Reply | undefined,
): Promise<Exclude<Decision<ValidAnswer>, { next: 'fail' }>> {
  const { state, settings, output } = run
  if (!output) {
    if (reply?.finishReason === 'length') state.stopReason = 'length'
    const text = reply?.text ?? lastSaid(state)
    return { next: 'accept', answer: { data: text, text, fixes: [] } }
  }

  const reading = await readOutput(run, output, reply)
  const decision = decide(state, reading, settings)
  if (decision.next === 'accept' || decision.next === 'continue') return decision
  const { rawText } = reading
  const willRepair = decision.next === 'ask-again'
  // Issues may quote the reply, which no guardrail has passed.
  const told = guardsOutput(run) ? { issues: [], rawText: '' } : { rawText }
  if (reply) run.emit({ type: 'output.invalid', ...decision.failure, ...told, willRepair })
  if (decision.next === 'fail') throw noValidAnswer(run, decision, rawText)
  return decision
}

/** Only an answer that the guardrails have passed is shown, stored or returned. */
async function finish(run: Run, valid: ValidAnswer, reply: Reply | undefined) {
  const answer = await guardAnswer(run, valid, reply)
  run.relay?.settle(answer)
  return resultOf(run, answer, reply)
}
