// What we use of the AI SDK's model specifications v3 and v4, written out so that neither the code
// nor the published types need `ai`. Parts of other types occur too, and are passed on unread.

import type { JsonSchemaObject } from '../data/provider.js'
import { ConfigError } from '../errors.js'

/** A language model of any `@ai-sdk/*` provider, for `ai` 6 or 7. */
export interface LanguageModel {
  readonly specificationVersion: 'v3' | 'v4'
  readonly provider: string
  readonly modelId: string
  doGenerate(options: never): PromiseLike<unknown>
  doStream(options: never): PromiseLike<unknown>
}

export interface SdkModel extends LanguageModel {
  doGenerate(options: CallOptions): PromiseLike<SdkReply>
  doStream(options: CallOptions): PromiseLike<StreamResult>
}

/** A provider's own data, under its name. It comes as metadata and goes back as options. */
export type ProviderData = Record<string, Record<string, unknown>>

export interface CallOptions {
  prompt: PromptMessage[]
  responseFormat?: { type: 'text' } | { type: 'json'; schema?: JsonSchemaObject; name?: string }
  tools?: SdkTool[]
  toolChoice?: { type: 'auto' | 'none' | 'required' } | { type: 'tool'; toolName: string }
  maxOutputTokens?: number
  temperature?: number
  providerOptions?: ProviderData
  abortSignal?: AbortSignal
  includeRawChunks?: boolean
}

export interface SdkTool {
  type: 'function' | 'provider'
  name: string
  description?: string
  inputSchema?: JsonSchemaObject
  strict?: boolean
}

export interface PromptMessage {
  role: 'system' | 'user' | 'assistant' | 'tool'
  content: string | PromptPart[]
  providerOptions?: ProviderData
}

export interface PromptPart {
  type: string
  toolCallId?: string
  providerOptions?: ProviderData
  [field: string]: unknown
}

export interface Prose {
  type: 'text' | 'reasoning'
  text: string
  providerMetadata?: ProviderData
}

export interface SdkToolCall {
  type: 'tool-call'
  toolCallId: string
  toolName: string
  input: string
  providerExecuted?: boolean
  providerMetadata?: ProviderData
}

/** What a tool that the provider ran itself gave. */
export interface SdkToolResult {
  type: 'tool-result'
  toolCallId: string
  toolName: string
  result: unknown
  isError?: boolean
  providerMetadata?: ProviderData
}

/** A block that only its provider understands, such as `anthropic.fallback` (v4). */
export interface CustomPart {
  type: 'custom'
  kind: string
  providerMetadata?: ProviderData
}

export type Content = Prose | SdkToolCall | SdkToolResult | CustomPart

/** Something of a request that the provider ignored or changed. */
export interface SdkWarning {
  type: string
  feature?: string
  setting?: string
  details?: string
  message?: string
}

export interface SdkUsage {
  inputTokens: Record<string, number | undefined>
  outputTokens: Record<string, number | undefined>
}

export interface Finish {
  finishReason: { unified: string; raw?: string }
  usage: SdkUsage
  providerMetadata?: ProviderData
}

export interface SdkReply extends Finish {
  content: Content[]
  warnings?: SdkWarning[]
  /** The part of the text that is the answer, where the provider can tell (v4). */
  structuredOutputText?: string
  response?: { id?: string; modelId?: string; headers?: Record<string, string>; body?: unknown }
}

export type StreamPart =
  | {
      type: `${Prose['type']}-${'start' | 'delta' | 'end'}`
      id: string
      delta?: string
      providerMetadata?: ProviderData
    }
  | { type: 'tool-input-start'; id: string; toolName: string; providerExecuted?: boolean }
  | { type: 'tool-input-delta'; id: string; delta: string }
  | SdkToolCall
  | SdkToolResult
  | CustomPart
  | { type: 'stream-start'; warnings?: SdkWarning[] }
  | { type: 'raw'; rawValue: unknown }
  | { type: 'response-metadata'; id?: string; modelId?: string }
  | ({ type: 'finish' } & Finish)
  | { type: 'error'; error: unknown }

export interface StreamResult {
  stream: ReadableStream<StreamPart>
  response?: { headers?: Record<string, string> }
}

/** Checks that a value is a model of a specification that we know. */
export function sdkModel(model: LanguageModel): SdkModel {
  const version = model?.specificationVersion
  if (version === 'v3' || version === 'v4') return model as SdkModel
  throw new ConfigError(
    version === undefined
      ? "Expected an AI SDK language model, such as openai('gpt-5'). For a model's name alone, use gateway(name)."
      : `This model follows the AI SDK's specification ${version}; trueshape supports v3 (ai 6) and v4 (ai 7). Use a provider package made for one of those.`,
  )
}
