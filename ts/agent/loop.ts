import type { Message } from '../model/message.js'
import { type Accepted, cutOff, type Refused, readOutput } from './read-reply.js'
import { noValidAnswer, obstacleToRepair, repairMessages } from './repair.js'
import { type RunResult, sumUsage } from './result.js'
import type { OutputContract, Run } from './run-state.js'
import { runTools } from './run-tools.js'
import { replayOf, type Taken, takeStep } from './take-step.js'
import { traceRepair } from './tracing.js'

/**
 * The loop: turns, for as long as the model calls tools, and then repairs, until the answer is
 * valid. `firstNew` is where this run's input starts in the history.
 */
export async function loop(run: Run, firstNew: number): Promise<RunResult<unknown>> {
  const lastTurn = await takeTurns(run)
  const turns = run.steps.length
  // Taken before any repair, so that failed replies and their corrections are never stored.
  const messages = run.history.slice(firstNew)

  const answer = run.output ? await getValidAnswer(run, run.output, lastTurn) : plainAnswer(run)
  const wasRepaired = run.steps.length > turns
  if (lastTurn || wasRepaired) {
    messages.push(...answerMessage(answer.text, wasRepaired ? undefined : lastTurn))
  }
  return {
    output: answer.data,
    text: answer.text,
    fixes: answer.fixes,
    steps: run.steps,
    turns,
    usage: sumUsage(run.steps.map(({ usage }) => usage)),
    messages,
    stopReason: lastTurn ? 'finish' : 'max_turns',
  }
}

/** Gives the turn in which the model stopped calling tools, or nothing if the budget ran out. */
async function takeTurns(run: Run): Promise<Taken | undefined> {
  const { maxTurns, maxSteps } = run.settings
  let { toolChoice } = run.settings
  while (run.steps.length < Math.min(maxTurns, maxSteps)) {
    const turn = await takeStep(run, 'turn', toolChoice)
    const { toolCalls, finishReason } = turn.reply
    const callsTools = toolCalls.some(({ toolName }) => toolName !== run.output?.answerTool)
    // Some servers ignore 'none', and a run with a schema cannot outlive the token limit.
    if (!callsTools || toolChoice === 'none' || (run.output && finishReason === 'length')) {
      return turn
    }

    run.relay?.discard(false)
    const ran = await runTools(run, turn)
    run.history.push(...replayOf(turn), { role: 'tool', content: turn.step.toolResults })

    // A forced call is released once it has run, so that its side effect happens once.
    const forced = typeof toolChoice === 'object' ? toolChoice.name : toolChoice === 'required'
    if (ran.some((name) => forced === true || forced === name)) toolChoice = 'auto'
  }
  return undefined
}

/** Reads the last reply, and asks again, with tools switched off, until it is valid. */
async function getValidAnswer(
  run: Run,
  output: OutputContract,
  last: Taken | undefined,
): Promise<Accepted> {
  while (true) {
    const verdict = await judge(run, output, last)
    if (verdict.success) {
      run.relay?.settle(verdict)
      return verdict
    }

    const obstacle = obstacleToRepair(run, verdict, last?.reply)
    const { reason, issues, rawText } = verdict
    if (last) run.emit({ type: 'output.invalid', reason, issues, rawText, willRepair: !obstacle })
    if (obstacle) throw noValidAnswer(run, verdict, obstacle)

    run.relay?.discard(last !== undefined)
    run.history.push(...repairMessages(run, verdict, last))
    last = await traceRepair(run, verdict, (run) => takeStep(run, 'repair', 'none'))
  }
}

function judge(
  run: Run,
  output: OutputContract,
  last: Taken | undefined,
): Refused | Promise<Accepted | Refused> {
  if (!last) {
    return { success: false, reason: 'no-json', issues: [], rawText: run.steps.at(-1)?.text ?? '' }
  }
  // Text beside a call that was cut off is not the answer that the model was heading for.
  const { text, toolCalls, finishReason } = last.reply
  const isCutCall = toolCalls.some(({ toolName }) => toolName !== output.answerTool)
  return isCutCall && finishReason === 'length' ? cutOff(text) : readOutput(run, output, last.reply)
}

function plainAnswer({ steps }: Run): Accepted {
  const text = steps.at(-1)?.text ?? ''
  return { success: true, data: text, text, fixes: [] }
}

/**
 * The answer as a session keeps it. Signed reasoning is valid only beside the reply and history
 * that it was made with, so it is kept with an untouched turn or not at all.
 */
function answerMessage(text: string, turn: Taken | undefined): Message[] {
  if (turn?.reply.reasoning?.length && turn.reply.toolCalls.length === 0) return replayOf(turn)
  return text.trim() === '' ? [] : [{ role: 'assistant', content: text }]
}
