import type { Fix } from '../data/fix.js'
import type { Path } from '../data/issue.js'
import { toDisplayJson } from '../data/json.js'
import type { Message } from '../data/message.js'
import type { Step, StopReason } from '../data/step.js'
import type { Usage } from '../data/usage.js'
import { replayOf } from './replay.js'
import type { Run } from './run.js'
import { lastStep, type Reply, type RunState } from './run-state.js'
import { note } from './session/notes.js'

/** A valid value, with its JSON, the paths of the dates in that, and what was mended. */
export interface ValidAnswer {
  data: unknown
  text: string
  dates?: Path[]
  fixes: Fix[]
  /** Whether `text` may say more than `data`, which is all that the output guardrails were shown. */
  hasUnseenParts?: boolean
}

/** What a run gives back. */
export interface RunResult<Output = string> {
  /** The validated answer, or the reply when there is no schema. */
  output: Output
  /** The answer's JSON as the validator saw it, or the reply when there is no schema. */
  text: string
  /** What was mended in the answer. Spans are offsets in the reply as the model wrote it. */
  fixes: Fix[]
  /** Every model call that got a reply, repairs included. */
  steps: Step[]
  /** The steps that were neither repairs nor continuations. */
  turns: number
  /** The tokens of all steps, with those that their tools spent. */
  usage: Usage
  /** What a session appends: the input, the tool turns and the answer. */
  messages: Message[]
  stopReason: StopReason
  /** The agent that answered: after a handoff, the last one. */
  agentName: string
}

/** The result of a run that has its answer. Without a `reply`, its turns ran out on a tool call. */
export function resultOf(
  { state, settings }: Run,
  answer: ValidAnswer,
  reply: Reply | undefined,
): RunResult<unknown> {
  const answerMessages = reply ? storedAnswer(answer, reply, lastStep(state)) : []
  return {
    output: answer.data,
    text: answer.text,
    fixes: answer.fixes,
    steps: state.steps,
    turns: turnsTaken(state),
    usage: usageOf(state),
    messages: [...state.messages, ...answerMessages],
    stopReason: state.stopReason,
    agentName: settings.name,
  }
}

/**
 * The answer as a session keeps it. Signed reasoning is valid only beside the reply and history
 * that it was made with, so it is kept with an untouched turn or not at all.
 */
function storedAnswer(answer: ValidAnswer, reply: Reply, step: Step): Message[] {
  const { data, text, hasUnseenParts } = answer
  if (hasUnseenParts) {
    // A reloaded page is shown this, whatever the schema makes of the text by then.
    const checked = note('checked', { output: JSON.parse(toDisplayJson(data)) })
    return [{ role: 'assistant', content: [{ type: 'text', text }, checked] }]
  }
  const isSigned = step.kind === 'turn' && reply.reasoning?.length
  if (isSigned && reply.toolCalls.length === 0) return replayOf(reply, step)
  return text.trim() === '' ? [] : [{ role: 'assistant', content: text }]
}

/** The steps so far that were neither repairs nor continuations. */
export function turnsTaken({ steps }: RunState): number {
  return steps.filter(({ kind }) => kind === 'turn').length
}

/** The tokens of all steps so far. */
export function usageOf({ steps }: RunState): Usage {
  return sumUsage(steps.flatMap(({ usage, toolUsage }) => [usage, toolUsage]))
}

/** Adds up usage. A provider may report only some of the counts. */
export function sumUsage(parts: readonly (Partial<Usage> | undefined)[]): Usage {
  const sum: Usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0 }
  for (const part of parts) {
    const input = part?.inputTokens ?? 0
    const output = part?.outputTokens ?? 0
    sum.inputTokens += input
    sum.outputTokens += output
    sum.totalTokens += part?.totalTokens ?? input + output
    for (const key of ['cachedInputTokens', 'cacheWriteTokens', 'reasoningTokens'] as const) {
      if (part?.[key] !== undefined) sum[key] = (sum[key] ?? 0) + part[key]
    }
  }
  return sum
}
