/** Text in a message. */
export interface TextPart {
  type: 'text'
  text: string
}

/** An image, a PDF or another file. A string is a URL (`https:` or `data:`). */
export interface FilePart {
  type: 'file'
  mediaType: string
  data: Uint8Array | ArrayBuffer | URL | string
  filename?: string
}

/** A model's request to run a tool. `input` is the arguments as a JSON value. */
export interface ToolCallPart {
  type: 'tool-call'
  toolCallId: string
  toolName: string
  input: unknown
}

/** What a tool gave back, as a JSON value that may hold file parts, or why it failed. */
export interface ToolResultPart {
  type: 'tool-result'
  toolCallId: string
  toolName: string
  output: unknown
  isError?: boolean
}

/**
 * Opaque JSON, such as signed reasoning, that a provider needs back on later calls. Only the
 * provider named here reads it.
 */
export interface ReasoningPart {
  type: 'reasoning'
  provider: string
  data: unknown
}

/** One piece of a message. */
export type Part = TextPart | FilePart | ToolCallPart | ToolResultPart | ReasoningPart

/** One turn of a conversation. Tool results have the role `tool`. */
export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool'
  content: string | Part[]
  /** Your own name for the message. A session keeps it, and no model sees it. */
  id?: string
}
