// What trueshape uses of the AI SDK's UI protocol. All of it is the same in `ai` 6 and 7.
import type { WireEvent } from '../../client/wire-event.js'

/** A call of a tool. Without `include`, its `input` is `{}` and its `output` is `null`. */
export type UIToolPart = { type: `tool-${string}`; toolCallId: string; input: unknown } & (
  | { state: 'input-available' }
  | { state: 'approval-requested'; approval: { id: string } }
  | { state: 'output-available'; output: unknown }
  | { state: 'output-error'; errorText: string }
  | { state: 'output-denied'; approval: { id: string; approved: false; reason?: string } }
)

/** A piece of a `UIMessage`. `data-output` holds the JSON of a validated answer. */
export type UIPart =
  | { type: 'text'; text: string; state?: 'done' }
  | { type: 'file'; mediaType: string; url: string; filename?: string }
  | { type: 'step-start' }
  | { type: 'data-output'; data: unknown }
  | UIToolPart

/** A message as `useChat` takes it. */
export interface UIMessage {
  id: string
  role: 'user' | 'assistant'
  parts: UIPart[]
}

/** One event of a UI message stream. */
export type UIChunk =
  | { type: 'start'; messageId?: string | undefined }
  | { type: 'start-step' }
  | { type: 'finish-step' }
  | { type: `${'text' | 'reasoning'}-${'start' | 'end'}`; id: string }
  | { type: `${'text' | 'reasoning'}-delta`; id: string; delta: string }
  | { type: 'tool-input-available'; toolCallId: string; toolName: string; input: unknown }
  | { type: 'tool-approval-request'; toolCallId: string; approvalId: string }
  | { type: 'tool-output-available'; toolCallId: string; output: unknown }
  | { type: 'tool-output-error'; toolCallId: string; errorText: string }
  | { type: 'tool-output-denied'; toolCallId: string }
  | { type: 'data-output'; data: unknown }
  | { type: 'data-event'; data: WireEvent; transient: true }
  | { type: 'finish'; finishReason?: 'stop' | 'length' | 'tool-calls' }
  | { type: 'error'; errorText: string }
