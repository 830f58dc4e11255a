import type { FailureReason, Issue } from './model/issue.js'
import type { Step } from './model/step.js'
import type { Usage } from './model/usage.js'

/** The codes of a `SchemaError`. */
export type SchemaErrorCode =
  | 'invalid_schema'
  | 'undescribable_schema'
  | 'async_schema'
  | 'validator_threw'
  | 'schema_load_failed'

/** The codes of a `ProviderError`. */
export type ProviderErrorCode =
  | 'missing_api_key'
  | 'authentication_failed'
  | 'quota_exceeded'
  | 'rate_limited'
  | 'context_overflow'
  | 'model_not_found'
  | 'format_rejected'
  | 'bad_request'
  | 'server_error'
  | 'network_error'
  | 'call_timeout'
  | 'bad_response'
  | 'response_too_large'
  | 'provider_failed'

/** The codes of a `SessionError`. */
export type SessionErrorCode = 'session_unavailable' | 'session_corrupt' | 'session_too_new'

/** The codes of a `WasmError`. */
export type WasmErrorCode = 'wasm_unavailable' | 'wasm_trap'

/** Every error's stable `code`. */
export type ErrorCode =
  | 'invalid_config'
  | 'invalid_output'
  | 'refusal'
  | 'tool_failed'
  | 'aborted'
  | 'timeout'
  | 'stream_failed'
  | 'internal_error'
  | SchemaErrorCode
  | ProviderErrorCode
  | SessionErrorCode
  | WasmErrorCode

// A registered symbol is shared by every copy of the package, which a class is not.
const BRAND = Symbol.for('trueshape.error')

/** The base of every error that trueshape throws. */
export class AgentError extends Error {
  protected static readonly brand: string = 'AgentError'
  /** What went wrong, as a string that never changes between releases. */
  readonly code: ErrorCode
  /** The model calls that the run had made. */
  steps: Step[] = []
  /** The tokens that the run had spent. */
  usage: Usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0 }

  constructor(code: ErrorCode, message: string, options: { cause?: unknown } = {}) {
    super(message, { cause: options.cause })
    this.code = code
    this.name = new.target.brand
    Object.defineProperty(this, BRAND, { value: new.target.brand })
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore-start lint/complexity/noThisInStatic: `this` is the class being tested against.
    if (Object.prototype.isPrototypeOf.call(this.prototype, value as object)) return true
    const brand = (value as { [BRAND]?: string } | null | undefined)?.[BRAND]
    if (brand === undefined || !Object.hasOwn(this, 'brand')) return false
    return this === AgentError || brand === this.brand
    // biome-ignore-end lint/complexity/noThisInStatic: see above.
  }

  /** A form that is safe to log: it holds neither keys nor anything the model wrote. */
  toJSON(): Record<string, unknown> {
    return { name: this.name, code: this.code, message: this.message, usage: this.usage }
  }
}

/** An option or argument is wrong. */
export class ConfigError extends AgentError {
  protected static override readonly brand: string = 'ConfigError'
  declare readonly code: 'invalid_config'

  constructor(message: string, options?: { cause?: unknown }) {
    super('invalid_config', message, options)
  }
}

/** A schema cannot be used, described or loaded, or its validator threw. */
export class SchemaError extends AgentError {
  protected static override readonly brand: string = 'SchemaError'
  declare readonly code: SchemaErrorCode

  constructor(code: SchemaErrorCode, message: string, options?: { cause?: unknown }) {
    super(code, message, options)
  }
}

/** The WebAssembly core could not start, or failed in a call. The next call starts afresh. */
export class WasmError extends AgentError {
  protected static override readonly brand: string = 'WasmError'
  declare readonly code: WasmErrorCode

  constructor(code: WasmErrorCode, message: string, options?: { cause?: unknown }) {
    super(code, message, options)
  }
}

/** What a provider says of a failed call. */
export interface ProviderErrorDetails {
  provider: string
  retryable: boolean
  status?: number
  providerMessage?: string
  retryAfterMs?: number
  droppedParameter?: string
  cause?: unknown
}

/** A call to a model failed. */
export class ProviderError extends AgentError {
  protected static override readonly brand: string = 'ProviderError'
  declare readonly code: ProviderErrorCode
  /** The provider's name. */
  readonly provider: string
  /** Whether the same call may work later. */
  readonly retryable: boolean
  /** The HTTP status, if a response came. */
  readonly status: number | undefined
  /** The server's own words, with keys removed. */
  readonly providerMessage: string | undefined
  /** How long the server asked us to wait. */
  readonly retryAfterMs: number | undefined
  /** An optional parameter that the server refused, and that the provider leaves out from now on. */
  readonly droppedParameter?: string | undefined

  constructor(code: ProviderErrorCode, message: string, details: ProviderErrorDetails) {
    super(code, message, details)
    this.provider = details.provider
    this.retryable = details.retryable
    this.status = details.status
    this.providerMessage = details.providerMessage
    this.retryAfterMs = details.retryAfterMs
    this.droppedParameter = details.droppedParameter
  }

  override toJSON(): Record<string, unknown> {
    const { provider, retryable, status } = this
    // A server may quote the model in its message, so ours is given without the server's.
    const message = this.providerMessage
      ? this.message.replace(this.providerMessage, '…')
      : this.message
    return { ...super.toJSON(), message, provider, retryable, status }
  }
}

/** Why a run's last answer was refused. */
export interface InvalidOutputDetails {
  reason: FailureReason
  issues: Issue[]
  rawText: string
  attempts: number
  cause?: unknown
}

/** A run ended without a valid answer. */
export class InvalidOutputError extends AgentError {
  protected static override readonly brand: string = 'InvalidOutputError'
  declare readonly code: 'invalid_output'
  /** Why the last reply was refused. */
  readonly reason: FailureReason
  /** What was wrong with it. Empty when it held no JSON. */
  readonly issues: Issue[]
  /** Exactly what the model said. */
  readonly rawText: string
  /** The repairs made before giving up. */
  readonly attempts: number

  constructor(message: string, details: InvalidOutputDetails) {
    super('invalid_output', message, details)
    this.reason = details.reason
    this.issues = details.issues
    this.rawText = details.rawText
    this.attempts = details.attempts
  }

  override toJSON(): Record<string, unknown> {
    // Issues quote the model's values and keys, so only their number is given.
    const { reason, attempts } = this
    return { ...super.toJSON(), reason, attempts, issueCount: this.issues.length }
  }
}

/** The model declined to answer, or a content filter stopped it. */
export class RefusalError extends AgentError {
  protected static override readonly brand: string = 'RefusalError'
  declare readonly code: 'refusal'
  /** Who refused. */
  readonly reason: 'refusal' | 'content_filter'
  /** The model's explanation, if it gave one. */
  readonly rawText: string

  constructor(message: string, details: { reason: RefusalError['reason']; rawText: string }) {
    super('refusal', message)
    this.reason = details.reason
    this.rawText = details.rawText
  }
}

/** A tool failed, and `onToolError` is `'throw'`. */
export class ToolError extends AgentError {
  protected static override readonly brand: string = 'ToolError'
  declare readonly code: 'tool_failed'
  /** The tool that failed. */
  readonly toolName: string
  /** The call that failed. */
  readonly toolCallId: string

  constructor(message: string, details: { toolName: string; toolCallId: string; cause?: unknown }) {
    super('tool_failed', message, details)
    this.toolName = details.toolName
    this.toolCallId = details.toolCallId
  }
}

/** The caller aborted the run, or its `timeoutMs` passed. */
export class AbortError extends AgentError {
  protected static override readonly brand: string = 'AbortError'
  declare readonly code: 'aborted' | 'timeout'

  constructor(code: 'aborted' | 'timeout', message: string, options?: { cause?: unknown }) {
    super(code, message, options)
  }
}

/** A session store failed, or holds a record that cannot be read. */
export class SessionError extends AgentError {
  protected static override readonly brand: string = 'SessionError'
  declare readonly code: SessionErrorCode
  /** The run's result, when saving failed after a valid answer. */
  readonly result: unknown

  constructor(
    code: SessionErrorCode,
    message: string,
    options: { cause?: unknown; result?: unknown } = {},
  ) {
    super(code, message, options)
    this.result = options.result
  }
}
