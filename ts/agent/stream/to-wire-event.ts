import type { WireError, WireEvent } from '../../client/wire-event.js'
import { ApprovalRequiredError } from '../../errors.js'
import type { AgentEvent } from '../events.js'

/** What `toEventResponse` sends beyond what is safe for a stranger's browser. */
export interface EventDetails {
  /** The `input` of `tool.start`, and of the calls that wait for approval. */
  toolInputs?: boolean
  /** The `output` of `tool.end`. */
  toolOutputs?: boolean
  /** The messages of errors and issues and the reasons of guardrails, which can quote a provider or your own checks. */
  errorMessages?: boolean
  /** The `reasoning.delta` events of a stream with `reasoning: true`. */
  reasoning?: boolean
}

/** The events that a browser may be sent. The others are for whoever runs the server. */
export type SentEvent = Exclude<AgentEvent, { type: 'model.warning' | 'history.trimmed' }>

/** Whether an event goes to the browser at all. */
export function isSent(event: AgentEvent, include: EventDetails): event is SentEvent {
  if (event.type === 'reasoning.delta') return !!include.reasoning
  return event.type !== 'model.warning' && event.type !== 'history.trimmed'
}

/** Picks each field by name, so that a field added to an event is not sent by accident. */
export function toWireEvent(event: SentEvent, include: EventDetails): WireEvent {
  const brief = ({ code, message }: Required<WireError>): WireError =>
    include.errorMessages ? { code, message } : { code }
  switch (event.type) {
    case 'run.start':
      return { type: event.type, agentName: event.agentName }
    case 'tool.start': {
      const { type, toolName, toolCallId, input } = event
      return { type, toolName, toolCallId, input: include.toolInputs ? input : undefined }
    }
    case 'tool.end': {
      const { type, toolName, toolCallId, isError } = event
      const output = include.toolOutputs ? event.output : undefined
      return { type, toolName, toolCallId, isError, output }
    }
    case 'guardrail.triggered': {
      const { type, stage, guardrailName, action, toolCallId } = event
      const reason = include.errorMessages ? event.reason : undefined
      return { type, stage, guardrailName, action, toolCallId, reason }
    }
    case 'output.invalid': {
      const { type, reason, willRepair, issues } = event
      return { type, reason, willRepair, issues: include.errorMessages ? issues : undefined }
    }
    case 'model.retry': {
      const { type, action, delayMs, error } = event
      return { type, action, delayMs, error: brief(error) }
    }
    case 'run.finish': {
      const { type, text, stopReason, turns, usage } = event
      return { type, text, stopReason, turns, usage }
    }
    case 'run.error': {
      const { type, error } = event
      if (!(error instanceof ApprovalRequiredError)) return { type, error: brief(error) }
      const pending = error.pending.map(({ toolCallId, toolName, input }) => {
        return { toolCallId, toolName, input: include.toolInputs ? input : undefined }
      })
      return { type, error: brief(error), pending }
    }
    default:
      return event
  }
}
