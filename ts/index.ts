export { Agent } from './agent/agent.js'
export type {
  AgentConfig,
  AgentInput,
  AgentSettings,
  GenerateOptions,
  HistoryOptions,
  NextStep,
  OutputIssues,
  ResumeOptions,
  RunOptions,
  StepOverrides,
  StreamOptions,
} from './agent/config/options.js'
export type { AgentEvent } from './agent/events.js'
export type {
  GuardrailVerdict,
  InputGuardrail,
  OutputGuardrail,
  ToolGuardrail,
} from './agent/guardrails/guardrail.js'
export type { Handoff, Handoffs } from './agent/handoffs/handoff.js'
export type { RunResult } from './agent/result.js'
export type { AgentStream } from './agent/stream/agent-stream.js'
export type { EventResponseInit, OnDisconnect, StreamResponseInit } from './agent/stream/bodies.js'
export type { EventDetails } from './agent/stream/to-wire-event.js'
export type { Telemetry } from './agent/telemetry/telemetry.js'
export type { AgentToolOptions } from './agent/tools/as-tool.js'
export { type Tool, type ToolCallOptions, tool } from './agent/tools/tool.js'
export { readEventStream } from './client/read-event-stream.js'
export {
  type OutputStream,
  type RemoteResult,
  readOutputStream,
} from './client/read-output-stream.js'
export type { WireError, WireEvent } from './client/wire-event.js'
export type { Approvals, PendingCall, Suspension } from './data/approval.js'
export type { Fix, FixKind } from './data/fix.js'
export type { FailureReason, Issue, Path } from './data/issue.js'
export type {
  FilePart,
  Message,
  Part,
  ReasoningPart,
  TextPart,
  ToolCallPart,
  ToolResultPart,
} from './data/message.js'
export type { OutputPatch } from './data/patch.js'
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
} from './data/provider.js'
export type { Claim, Pause, PauseStore, RunPiece, SessionStore } from './data/session.js'
export type { Step, StopReason } from './data/step.js'
export type { Usage } from './data/usage.js'
export {
  AbortError,
  AgentError,
  ApprovalRequiredError,
  ConfigError,
  type ErrorCode,
  GuardrailError,
  type GuardrailStage,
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
export type { DeepPartial } from './output/deep-partial.js'
export { explainSchema, type SchemaExplanation } from './output/explain-schema.js'
export { createOutputParser, type OutputParser } from './output/output-parser.js'
export { parseStructuredOutput, parseStructuredOutputAsync } from './output/parse.js'
export { outputInstructions, repairPrompt } from './output/prompts.js'
export type {
  Limits,
  Mend,
  ParseFailure,
  ParseOptions,
  ParseResult,
  ParseSuccess,
} from './output/result.js'
export type { OutputMode } from './output/schema-plan.js'
export type { InferInput, InferOutput, StandardSchema } from './schema/standard.js'
export { withJsonSchema } from './schema/with-json-schema.js'
export { type MemorySessionOptions, memorySession } from './sessions/memory.js'
export type { OutputElement } from './views/elements.js'
export type { UnenforcedKeyword } from './wasm/dialect.js'
export type { SchemaInPrompt } from './wasm/prompts.js'
