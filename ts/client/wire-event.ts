import type { FailureReason, Issue, Path } from '../data/issue.js'
import type { OutputPatch } from '../data/patch.js'
import type { StopReason } from '../data/step.js'
import type { Usage } from '../data/usage.js'
import type { ErrorCode, GuardrailStage } from '../errors.js'

/** An error as a browser is told of it. */
export interface WireError {
  code: ErrorCode
  message?: string
}

/** An event as `toEventResponse` sends it and `readEventStream` gives it. */
export type WireEvent =
  | { type: 'run.start'; agentName: string }
  | { type: 'text.delta'; text: string; betweenTurns?: true }
  | { type: 'reasoning.delta'; text: string }
  | { type: 'output.delta'; patches: OutputPatch[] }
  | { type: 'output.reset'; attempt: number }
  | { type: 'tool.start'; toolName: string; toolCallId: string; input?: unknown }
  | { type: 'tool.end'; toolName: string; toolCallId: string; isError: boolean; output?: unknown }
  | { type: 'agent.handoff'; from: string; to: string }
  | {
      type: 'guardrail.triggered'
      stage: GuardrailStage
      guardrailName: string
      action: 'reject' | 'replace'
      toolCallId?: string
      reason?: string
    }
  | { type: 'output.invalid'; reason: FailureReason; willRepair: boolean; issues?: Issue[] }
  | {
      type: 'model.retry'
      action: 'retry' | 'step-down' | 'fallback'
      delayMs: number
      error: WireError
    }
  | {
      type: 'run.finish'
      text: string
      stopReason: StopReason
      turns: number
      usage: Usage
      /** The paths of the strings in `text` that stand for dates. Absent if there is no schema. */
      dates?: Path[]
      /** Set if `text` is what the schema gave, and not what it takes, since a guardrail saw only that. */
      isOutput?: true
    }
  | {
      type: 'run.error'
      error: WireError
      /** With the code `approval_required`, the calls that wait. */
      pending?: { toolCallId: string; toolName: string; input?: unknown }[]
    }
