import type { FailureReason, Issue } from '../data/issue.js'
import type { OutputPatch } from '../data/patch.js'
import type { StopReason } from '../data/step.js'
import type { Usage } from '../data/usage.js'
import type { AgentError, GuardrailStage, ProviderError } from '../errors.js'
import type { ToolEvent } from './tools/tool-events.js'

/** What happens in a run, in order. The last event is `run.finish` or `run.error`. */
export type AgentEvent<Output = unknown, Tools = unknown> =
  | { type: 'run.start'; agentName: string; modelId: string }
  /** More of the reply, or the blank line `betweenTurns`. Only in a stream with no schema. */
  | { type: 'text.delta'; text: string; betweenTurns?: true }
  /** More of the model's reasoning. Only with `reasoning: true`. */
  | { type: 'reasoning.delta'; text: string }
  | ToolEvent<Tools>
  /** Another agent has the run from now on. */
  | { type: 'agent.handoff'; from: string; to: string }
  /** A guardrail did not let a value pass as it was. One that failed has a `cause`, and no `reason`. */
  | {
      type: 'guardrail.triggered'
      stage: GuardrailStage
      guardrailName: string
      action: 'reject' | 'replace'
      toolCallId?: string
      reason?: string | undefined
      cause?: unknown
    }
  /** The next request leaves out the oldest messages. It is never sent to a browser. */
  | {
      type: 'history.trimmed'
      droppedMessages: number
      /** How many of those a summary stands for. */
      summarizedMessages: number
      /** The size of the request, as `history` counts it. */
      tokens: number
      /** Why a summary could not be made or saved. The next run tries again. */
      summaryError?: unknown
    }
  /** More of the answer. Only with `partials: true`. */
  | { type: 'output.delta'; patches: OutputPatch[] }
  /** The answer so far is void. `attempt` counts the resets. Only with `partials: true`. */
  | { type: 'output.reset'; attempt: number }
  | {
      type: 'output.invalid'
      reason: FailureReason
      issues: Issue[]
      rawText: string
      willRepair: boolean
    }
  /** A call failed, and `modelId` is called next: again, with no native format, or as a fallback. */
  | {
      type: 'model.retry'
      action: 'retry' | 'step-down' | 'fallback'
      modelId: string
      delayMs: number
      error: ProviderError
    }
  /** The provider ignored or changed something of a request. It is never sent to a browser. */
  | { type: 'model.warning'; modelId: string; message: string }
  | {
      type: 'run.finish'
      output: Output
      text: string
      stopReason: StopReason
      turns: number
      usage: Usage
    }
  | { type: 'run.error'; error: AgentError }

/** Sends an event to whoever follows the run. */
export type Emit = (event: AgentEvent) => void
