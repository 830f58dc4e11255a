import type { Fix } from './fix.js'
import type { ToolCallPart, ToolResultPart } from './message.js'
import type { FinishReason } from './provider.js'
import type { Usage } from './usage.js'

/** One model call of a run, with the tools that it ran. */
export interface Step {
  kind: 'turn' | 'repair' | 'continuation'
  /** The reply as the model wrote it. */
  text: string
  /** A call whose arguments were mended has the `fixes`. If a guardrail replaced them, it has the `writtenInput`. */
  toolCalls: (ToolCallPart & { fixes?: Fix[]; writtenInput?: unknown })[]
  toolResults: ToolResultPart[]
  modelId: string
  finishReason: FinishReason
  /** The tokens of the model call. */
  usage: Usage
  /** The tokens that its tools spent, such as an agent's that runs as a tool. */
  toolUsage?: Usage
  /** How long the model took, with any retries and fallbacks, and without the tools. */
  durationMs?: number
  /** The server's id of the reply. */
  responseId?: string
  /** The id that the vendor's support asks for. */
  requestId?: string
  /** The model's reasoning, or a summary of it, where the server gives that apart from the text. */
  reasoningText?: string
}

/**
 * Why the turns ended: the model stopped calling tools, `maxTurns` or `maxSteps` ran out, or the
 * token limit cut the reply of a run without a schema.
 */
export type StopReason = 'finish' | 'max_turns' | 'length'
