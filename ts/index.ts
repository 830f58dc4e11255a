export { Agent } from './agent/agent.js'
export type { AgentToolOptions } from './agent/as-tool.js'
export type { AgentEvent } from './agent/events.js'
export { type MemorySessionOptions, memorySession } from './agent/memory-session.js'
export type {
  AgentConfig,
  AgentInput,
  AgentSettings,
  GenerateOptions,
  NextStep,
  OutputIssues,
  ResumeOptions,
  RunOptions,
  StepOverrides,
  StreamOptions,
} from './agent/options.js'
export type { RunResult } from './agent/result.js'
export type { AgentStream } from './agent/stream/agent-stream.js'
export type { EventDetails } from './agent/stream/to-wire-event.js'
export type { Telemetry } from './agent/telemetry.js'
export { type Tool, type ToolCallOptions, tool } from './agent/tool.js'
export { readEventStream } from './client/read-event-stream.js'
export {
  type OutputStream,
  type RemoteResult,
  readOutputStream,
} from './client/read-output-stream.js'
export type { WireError, WireEvent } from './client/wire-event.js'
export type { UnenforcedKeyword } from './core/dialect.js'
export type { SchemaInPrompt } from './core/prompts.js'
export {
  AbortError,
  AgentError,
  ApprovalRequiredError,
  ConfigError,
  type ErrorCode,
  InvalidOutputError,
  ProviderError,
  type ProviderErrorCode,
  type ProviderErrorDetails,
  RefusalError,
  SchemaError,
  type SchemaErrorCode,
  SessionError,
  type SessionErrorCode,
  SuspensionError,
  type SuspensionErrorCode,
  ToolError,
  WasmError,
  type WasmErrorCode,
} from './errors.js'
export type { Approvals, PendingCall, Suspension } from './model/approval.js'
export type { Fix, FixKind } from './model/fix.js'
export type { FailureReason, Issue, Path } from './model/issue.js'
export type {
  FilePart,
  Message,
  Part,
  ReasoningPart,
  TextPart,
  ToolCallPart,
  ToolResultPart,
} from './model/message.js'
export type { OutputPatch } from './model/patch.js'
export type {
  Dialect,
  FinishReason,
  JsonSchemaObject,
  ModelDelta,
  ModelRequest,
  ModelResponse,
  ModelToolCall,
  Provider,
  ProviderCapabilities,
  ResponseFormat,
  ToolChoice,
  ToolDefinition,
} from './model/provider.js'
export type { SessionStore } from './model/session.js'
export type { Step, StopReason } from './model/step.js'
export type { Usage } from './model/usage.js'
export type { DeepPartial } from './output/deep-partial.js'
export { explainSchema, type SchemaExplanation } from './output/explain-schema.js'
export { createOutputParser, type OutputParser } from './output/output-parser.js'
export { parseStructuredOutput, parseStructuredOutputAsync } from './output/parse.js'
export type { OutputMode } from './output/plan-format.js'
export { outputInstructions, repairPrompt } from './output/prompts.js'
export type {
  Limits,
  Mend,
  ParseFailure,
  ParseOptions,
  ParseResult,
  ParseSuccess,
} from './output/result.js'
export type { InferInput, InferOutput, StandardSchema } from './schema/standard.js'
export { withJsonSchema } from './schema/with-json-schema.js'
export type { OutputElement } from './views/elements.js'
