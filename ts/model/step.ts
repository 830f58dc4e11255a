import type { Fix } from './fix.js'
import type { ToolCallPart, ToolResultPart } from './message.js'
import type { FinishReason } from './provider.js'
import type { Usage } from './usage.js'

/** One model call of a run, with the tools that it ran. */
export interface Step {
  kind: 'turn' | 'repair'
  /** The reply as the model wrote it. */
  text: string
  /** A call whose arguments were mended has the `fixes`. */
  toolCalls: (ToolCallPart & { fixes?: Fix[] })[]
  toolResults: ToolResultPart[]
  modelId: string
  finishReason: FinishReason
  usage: Usage
}

/**
 * Why the turns ended: the model stopped calling tools, `maxTurns` or `maxSteps` ran out, or the
 * token limit cut the reply of a run without a schema.
 */
export type StopReason = 'finish' | 'max_turns' | 'length'
