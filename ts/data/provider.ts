import type { Message, ReasoningPart } from './message.js'
import type { Usage } from './usage.js'

/** A JSON Schema as plain data. */
export type JsonSchemaObject = { readonly [keyword: string]: unknown }

/** The names of `Dialect` in src/dialect/support.rs. */
export const DIALECTS = [
  'plain',
  'object-root',
  'openai-strict',
  'anthropic-strict',
  'gemini',
  'llama-cpp',
  'llama-cpp-strict',
  'ollama-format',
  'ollama-tool',
] as const

/** The subset of JSON Schema that an API accepts. */
export type Dialect = (typeof DIALECTS)[number]

/** Why a model stopped writing. */
export type FinishReason = 'stop' | 'length' | 'tool_calls' | 'refusal' | 'content_filter' | 'other'

/** Whether, and which, tools the model must call. */
export type ToolChoice = 'auto' | 'none' | 'required' | { type: 'tool'; name: string }

/** A tool as the model is told of it. Its schema is already in the provider's dialect. */
export interface ToolDefinition {
  name: string
  description: string
  inputSchema: JsonSchemaObject
  strict: boolean
}

/** The provider's native structured output. Its schema is already in the provider's dialect. */
export interface ResponseFormat {
  type: 'json_schema'
  name: string
  schema: JsonSchemaObject
  strict: boolean
}

/** A piece of a streamed reply. `index` is the call's place in the response's `toolCalls`. */
export type ModelDelta =
  | { type: 'text'; text: string }
  | { type: 'tool-arguments'; index: number; toolName: string; text: string }

/** One call to a model. */
export interface ModelRequest {
  system?: string
  messages: readonly Message[]
  tools: readonly ToolDefinition[]
  toolChoice?: ToolChoice
  responseFormat?: ResponseFormat
  maxOutputTokens?: number
  temperature?: number
  /** This provider's entry of `providerOptions`, to merge into the request body. */
  providerOptions?: Readonly<Record<string, unknown>>
  /** Asks to mark the system prompt, tools and history for caching, where the API needs marks. */
  promptCache?: boolean
  signal?: AbortSignal
  /** Present when the caller wants the reply as it is written. */
  onDelta?: (delta: ModelDelta) => void
  /** Present beside `onDelta` when the caller wants the reasoning as it is written too. */
  onReasoning?: (text: string) => void
}

/** A tool call as the model wrote it. `arguments` is JSON text, which may be broken or cut. */
export interface ModelToolCall {
  toolCallId: string
  toolName: string
  arguments: string
  /** Set if the reply ended inside this call. It never runs, however whole its arguments look. */
  isCut?: boolean
}

/** A model's whole reply. For a refusal, `text` is the model's explanation. */
export interface ModelResponse {
  text: string
  toolCalls?: ModelToolCall[]
  /** Put first in the assistant's message, so that the provider can echo it on later calls. */
  reasoning?: ReasoningPart[]
  /** The reasoning as a person can read it, or a summary of it. */
  reasoningText?: string
  finishReason: FinishReason
  usage?: Partial<Usage>
  /** The model that answered, where the server names it. */
  modelId?: string
  /** The server's id of this reply. */
  responseId?: string
  /** The id in the response's headers that the vendor's support asks for. */
  requestId?: string
  /** The server stopped in the middle of the turn. Sent back as the last message, it goes on. */
  paused?: boolean
  /** With `'length'`: the context window ended the reply, so a higher output limit will not help. */
  contextFull?: boolean
  /** With `'length'`: the server's time limit ended the reply. */
  outOfTime?: boolean
  /** With `'length'`: the model was stopped since it was writing without end, so it is asked again. */
  runaway?: boolean
  /** What of the request was ignored or changed. Each becomes a `model.warning` event. */
  warnings?: string[]
}

/** How schemas can travel to a model. A way that is left out is not used. */
export interface ProviderCapabilities {
  /** The dialect of the native format in `auto` mode. */
  format?: Dialect
  /** The dialect of the native format in `strict` mode. */
  strictFormat?: Dialect
  /** `false` if the native format only asks for JSON, so that the prompt must show the schema. */
  formatCarriesSchema?: boolean
  /** The dialect of tool schemas. The default is `object-root`. */
  tool?: Dialect
  /** The dialect of tool schemas in `strict` mode. */
  strictTool?: Dialect
  /** Whether the model can still call tools while a native format is set. */
  formatWithTools?: boolean
  /** Whether `toolChoice` may force a call. The default is true. */
  forcedToolChoice?: boolean
}

/**
 * A model behind some API. `generate` makes one attempt and throws a `ProviderError` when it
 * fails: the agent owns retries, timeouts and fallbacks.
 */
export interface Provider {
  /** The key of this provider in `providerOptions` and in reasoning parts. */
  readonly name: string
  /** Other keys of `providerOptions` that are this provider's. The entry under `name` wins. */
  readonly aliases?: readonly string[]
  /** Set for a gateway that passes options on: its requests get all of `providerOptions`, by key. */
  readonly takesAllOptions?: boolean
  readonly modelId: string
  /** Who serves the model, for traces, where `name` does not tell. */
  readonly vendor?: string
  /** The server's scheme, host and port, such as `https://api.openai.com`, for traces. */
  readonly origin?: string
  readonly capabilities?: ProviderCapabilities
  generate(request: ModelRequest): Promise<ModelResponse>
}
