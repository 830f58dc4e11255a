import type { FailureReason, Issue } from '../data/issue.js'
import type { OutputPatch } from '../data/patch.js'
import type { StopReason } from '../data/step.js'
import type { Usage } from '../data/usage.js'
import type { AgentError, ProviderError } from '../errors.js'
import type { ToolEvent } from './tools/tool-events.js'

/** What happens in a run, in order. The last event is `run.finish` or `run.error`. */
export type AgentEvent<Output = unknown, Tools = unknown> =
  | { type: 'run.start'; agentName: string; modelId: string }
  /** More of the reply. Only in a stream with no schema. */
  | { type: 'text.delta'; text: string }
  /** More of the model's reasoning. Only with `reasoning: true`. */
  | { type: 'reasoning.delta'; text: string }
  | ToolEvent<Tools>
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
