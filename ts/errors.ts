import type { PendingCall, Suspension } from './data/approval.js'
import type { FailureReason, Issue, Path } from './data/issue.js'
import type { Message } from './data/message.js'
import type { Step } from './data/step.js'
import type { Usage } from './data/usage.js'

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
export type SessionErrorCode =
  'session_unavailable' | 'session_corrupt' | 'session_too_new' | 'already_sent'

/** The codes of a `SuspensionError`. */
export type SuspensionErrorCode =
  'suspension_corrupt' | 'suspension_too_new' | 'suspension_mismatch' | 'suspension_used'

/** The codes of a `WasmError`. */
export type WasmErrorCode = 'wasm_unavailable' | 'wasm_trap'

/** The codes of a `PdfError`. */
export type PdfErrorCode =
  | 'pdf_library_missing'
  | 'pdf_empty'
  | 'pdf_damaged'
  | 'pdf_locked'
  | 'pdf_needs_ocr'
  | 'pdf_too_large'

/** Every error's stable `code`. */
export type ErrorCode =
  | 'invalid_config'
  | 'invalid_output'
  | 'refusal'
  | 'tool_failed'
  | 'hook_failed'
  | 'guardrail_blocked'
  | 'too_many_handoffs'
  | 'exchange_too_large'
  | 'approval_required'
  | 'aborted'
  | 'timeout'
  | 'stream_failed'
  | 'internal_error'
  | SchemaErrorCode
  | ProviderErrorCode
  | SessionErrorCode
  | SuspensionErrorCode
  | WasmErrorCode
  | PdfErrorCode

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
  /** The run's input and tool turns, in the form that a session or another run takes. */
  declare messages: Message[]
  /** The agent whose run failed. */
  declare agentName?: string | undefined
  /** The model of the failed call, or else of the run's last reply. */
  declare modelId?: string | undefined
  /** The vendor's id of that call, if it gave one. */
  declare requestId?: string | undefined
  /** The error of each model that a fallback took over from, oldest first. */
  earlierErrors: ProviderError[] = []

  constructor(code: ErrorCode, message: string, options: { cause?: unknown } = {}) {
    super(message, { cause: options.cause })
    this.code = code
    this.name = new.target.brand
    Object.defineProperty(this, BRAND, { value: new.target.brand })
    defineUnlisted(this, 'messages', [])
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
    const { name, code, message, usage, agentName, modelId, requestId } = this
    const earlierErrors = this.earlierErrors.map(
      ({ code, provider, status, modelId, requestId }) => {
        return { code, provider, status, modelId, requestId }
      },
    )
    return {
      name,
      code,
      message,
      usage,
      ...(agentName && { agentName }),
      ...(modelId && { modelId }),
      ...(requestId && { requestId }),
      ...(earlierErrors.length > 0 && { earlierErrors }),
    }
  }
}

/** Loggers print an error's enumerable fields, which must not come to hold a user's conversation. */
function defineUnlisted(error: Error, key: string, value: unknown): void {
  Object.defineProperty(error, key, { value, writable: true, configurable: true })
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
  requestId?: string | undefined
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
  /** An optional parameter, or earlier `thinking`, that the server refused, and that is left out from now on. */
  readonly droppedParameter?: string | undefined

  constructor(code: ProviderErrorCode, message: string, details: ProviderErrorDetails) {
    super(code, message, details)
    this.provider = details.provider
    this.retryable = details.retryable
    this.status = details.status
    this.providerMessage = details.providerMessage
    this.retryAfterMs = details.retryAfterMs
    this.droppedParameter = details.droppedParameter
    this.requestId = details.requestId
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
  reason: FailureReason | 'doubtful'
  issues: Issue[]
  rawText: string
  attempts: number
  /** It is not read until the error's is. */
  readonly draft?: unknown
  cause?: unknown
}

/** A reply may have an issue in each of its items, and a line of a log must stay short. */
const MAX_LOGGED_PATHS = 20

/** The paths of the first issues. A key that the schema does not declare may be the model's. */
export function loggablePaths(issues: Issue[], declaredKeys?: ReadonlySet<string>): Path[] {
  const mask = (step: Path[number]) =>
    typeof step === 'number' || declaredKeys?.has(step) ? step : '*'
  return issues.slice(0, MAX_LOGGED_PATHS).map(({ path }) => path.map(mask))
}

/** A run ended without a valid answer. */
export class InvalidOutputError extends AgentError {
  protected static override readonly brand: string = 'InvalidOutputError'
  declare readonly code: 'invalid_output'
  /** Why the last reply was refused. Only `extract` gives `doubtful`. */
  readonly reason: FailureReason | 'doubtful'
  /** What was wrong with it. Empty when it held no JSON. */
  readonly issues: Issue[]
  /** Where the first issues are, with `*` for each key that the schema does not declare. */
  issuePaths: Path[]
  /** Exactly what the model said. */
  readonly rawText: string
  /** The repairs made before giving up. */
  readonly attempts: number
  /** The answer as far as it was finished: aligned, but not validated. Issue paths point into it. */
  declare readonly draft?: unknown

  constructor(message: string, details: InvalidOutputDetails) {
    super('invalid_output', message, details)
    this.reason = details.reason
    this.issues = details.issues
    this.issuePaths = loggablePaths(details.issues)
    this.rawText = details.rawText
    this.attempts = details.attempts
    Object.defineProperty(this, 'draft', { get: () => details.draft, configurable: true })
  }

  override toJSON(): Record<string, unknown> {
    // Issues quote the model's values and keys, so only their number and places are given.
    const { reason, attempts, issuePaths } = this
    return { ...super.toJSON(), reason, attempts, issueCount: this.issues.length, issuePaths }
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

/** What a guardrail checks: a user's message, the answer, or a tool call. */
export type GuardrailStage = 'input' | 'output' | 'tool'

/** A guardrail rejected a run's input or output, or failed while it checked that. */
export class GuardrailError extends AgentError {
  protected static override readonly brand: string = 'GuardrailError'
  declare readonly code: 'guardrail_blocked'
  readonly stage: GuardrailStage
  readonly guardrailName: string
  /** What the guardrail gave as `reject`. If it failed, there is a `cause` instead. */
  readonly reason: string | undefined

  constructor(
    message: string,
    details: { stage: GuardrailStage; guardrailName: string; reason?: string; cause?: unknown },
  ) {
    super('guardrail_blocked', message, details)
    this.stage = details.stage
    this.guardrailName = details.guardrailName
    this.reason = details.reason
  }

  override toJSON(): Record<string, unknown> {
    return { ...super.toJSON(), stage: this.stage, guardrailName: this.guardrailName }
  }
}

/** A run is paused, since a tool's `needsApproval` asked for that. Nothing has gone wrong. */
export class ApprovalRequiredError extends AgentError {
  protected static override readonly brand: string = 'ApprovalRequiredError'
  declare readonly code: 'approval_required'
  /** The calls that wait. */
  readonly pending: PendingCall[]
  /** What `resumeApproval` and `streamApproval` carry on from. */
  declare readonly suspension: Suspension

  constructor(message: string, details: { pending: PendingCall[]; suspension: Suspension }) {
    super('approval_required', message)
    this.pending = details.pending
    defineUnlisted(this, 'suspension', details.suspension)
  }
}

/** A suspension cannot be resumed. No tool has run, and no model has been called. */
export class SuspensionError extends AgentError {
  protected static override readonly brand: string = 'SuspensionError'
  declare readonly code: SuspensionErrorCode

  constructor(code: SuspensionErrorCode, message: string, options?: { cause?: unknown }) {
    super(code, message, options)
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
