import type { Fix } from '../model/fix.js'
import type { Message } from '../model/message.js'
import type { Step, StopReason } from '../model/step.js'
import type { Usage } from '../model/usage.js'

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
  /** The steps that were not repairs. */
  turns: number
  /** The tokens of all steps. */
  usage: Usage
  /** What a session appends: the input, the tool turns and the answer. */
  messages: Message[]
  stopReason: StopReason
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
    for (const key of ['cachedInputTokens', 'reasoningTokens'] as const) {
      if (part?.[key] !== undefined) sum[key] = (sum[key] ?? 0) + part[key]
    }
  }
  return sum
}
