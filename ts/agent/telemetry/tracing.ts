// OpenTelemetry spans by the GenAI semantic conventions. Without `telemetry`, each function here
// only calls its work.

import { partsOf } from '../../data/history.js'
import type { Failure } from '../../data/issue.js'
import { toDisplayJson } from '../../data/json.js'
import type { Message, Part } from '../../data/message.js'
import type { ModelRequest, ModelToolCall, Provider } from '../../data/provider.js'
import type { Usage } from '../../data/usage.js'
import {
  AgentError,
  ApprovalRequiredError,
  GuardrailError,
  type GuardrailStage,
} from '../../errors.js'
import { repairsMade } from '../../repair/policy.js'
import type { Settings } from '../config/settings.js'
import { type RunResult, turnsTaken, usageOf } from '../result.js'
import type { Run } from '../run.js'
import type { Reply, RunState } from '../run-state.js'
import type { SpanAttributes, TelemetrySpan, Trace } from './telemetry.js'
import { modelAttributes, serverAttributes } from './traced-model.js'

const INTERNAL_KIND = 0
const CLIENT_KIND = 2
const ERROR_STATUS = 2

// Registered symbols are how separate copies of @opentelemetry/api find each other, and so how we
// reach it without depending on it.
const API = Symbol.for('opentelemetry.js.api.1')
const ACTIVE_SPAN = Symbol.for('OpenTelemetry Context Key SPAN')

/** The span of a whole run, under the caller's active span. */
export function traceRun(
  settings: Settings,
  state: RunState,
  work: (trace?: Trace) => Promise<RunResult<unknown>>,
): Promise<RunResult<unknown>> {
  const { telemetry, name } = settings
  if (!telemetry) return work()
  const attributes = agentAttributes(settings)
  return inSpan(telemetry, `invoke_agent ${name}`, INTERNAL_KIND, attributes, async (span) => {
    try {
      const result = await work({ ...telemetry, parent: span })
      const reason = finishReasonOf(result)
      span.setAttributes({
        'gen_ai.response.finish_reasons': [reason],
        'trueshape.fixes': result.fixes.length,
        'trueshape.fix_kinds': [...new Set(result.fixes.map(({ kind }) => kind))],
        'gen_ai.output.messages': content(telemetry, () => [
          { ...toConvention({ role: 'assistant', content: result.text }), finish_reason: reason },
        ]),
      })
      return result
    } finally {
      span.setAttributes({
        ...usageAttributes(usageOf(state)),
        'trueshape.turns': turnsTaken(state),
        'trueshape.repairs': repairsMade(state),
      })
    }
  })
}

/** Adds the input to the run's span, once guardrails have had their say on it. */
export function traceInput({ trace }: Run, input: readonly Message[]): void {
  const messages = trace && content(trace, () => input.map(toConvention))
  trace?.parent?.setAttributes({ 'gen_ai.input.messages': messages })
}

/** The span of what an agent does with a run that was just handed to it. Only the run's has its usage. */
export function traceHandoff<Result>(
  run: Run,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  const { trace, settings, state, agents } = run
  if (!trace) return work(run)
  const attributes = {
    ...agentAttributes(settings),
    'trueshape.handoff.from': state.handoffs.at(-2) ?? agents[0]?.name,
  }
  return inSpan(trace, `invoke_agent ${settings.name}`, INTERNAL_KIND, attributes, (parent) =>
    work({ ...run, trace: { ...trace, parent } }),
  )
}

/** The span of one guardrail's check. A rejection is its job, and only its failure is an error. */
export async function traceGuardrail(
  { trace }: Run,
  about: { stage: GuardrailStage; guardrailName: string; toolCallId?: string },
  work: () => Promise<'allow' | 'replace'>,
): Promise<unknown> {
  if (!trace) return work()
  const attributes = {
    'trueshape.guardrail.name': about.guardrailName,
    'trueshape.guardrail.stage': about.stage,
    'gen_ai.tool.call.id': about.toolCallId,
  }
  const name = `guardrail ${about.guardrailName}`
  const rejection = await inSpan(trace, name, INTERNAL_KIND, attributes, async (span) => {
    let action = 'reject'
    try {
      action = await work()
      return undefined
    } catch (error) {
      if (error instanceof GuardrailError && error.reason !== undefined) return error
      throw error
    } finally {
      span.setAttributes({ 'trueshape.guardrail.action': action })
    }
  })
  if (rejection) throw rejection
}

/** The span of one attempt at a model call. */
export function traceAttempt(
  { trace, relay, settings }: Run,
  model: Provider,
  request: ModelRequest,
  work: () => Promise<Reply>,
): Promise<Reply> {
  if (!trace) return work()
  const { system } = request
  const attributes = {
    ...modelAttributes(model),
    ...serverAttributes(model),
    'gen_ai.operation.name': 'chat',
    'gen_ai.conversation.id': settings.sessionId,
    'gen_ai.request.max_tokens': request.maxOutputTokens,
    'gen_ai.request.temperature': request.temperature,
    'gen_ai.request.stream': relay && true,
    'gen_ai.output.type': request.responseFormat && 'json',
    'gen_ai.system_instructions':
      system && content(trace, () => [{ type: 'text', content: system }]),
    'gen_ai.input.messages': content(trace, () => request.messages.map(toConvention)),
  }
  return inSpan(trace, `chat ${model.modelId}`, CLIENT_KIND, attributes, async (span) => {
    const reply = await work()
    const { text, toolCalls, finishReason } = reply
    span.setAttributes({
      ...usageAttributes(reply.usage),
      'gen_ai.response.id': reply.responseId,
      'gen_ai.response.model': reply.modelId,
      'gen_ai.response.finish_reasons': [finishReason],
      'gen_ai.output.messages': content(trace, () => [
        {
          role: 'assistant',
          parts: [
            ...(text ? [{ type: 'text', content: text }] : []),
            ...toolCalls.map((call) => toolCall(call, call.arguments)),
          ],
          finish_reason: finishReason === 'tool_calls' ? 'tool_call' : finishReason,
        },
      ]),
    })
    return reply
  })
}

/** The span of a call to a known tool, whether it ran or its arguments were refused. */
export function traceTool<
  Served extends { result: { output: unknown }; ran: boolean; thrown?: { cause: unknown } },
>(
  { trace }: Run,
  call: ModelToolCall,
  fixes: number,
  work: () => Served | Promise<Served>,
): Served | Promise<Served> {
  if (!trace) return work()
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': call.toolName,
    'gen_ai.tool.type': 'function',
    'gen_ai.tool.call.id': call.toolCallId,
    'gen_ai.tool.call.arguments': trace.recordContent ? call.arguments : undefined,
    'trueshape.fixes': fixes,
  }
  return inSpan(trace, `execute_tool ${call.toolName}`, INTERNAL_KIND, attributes, async (span) => {
    const served = await work()
    span.setAttributes({ 'gen_ai.tool.call.result': content(trace, () => served.result.output) })
    if (served.thrown) markFailed(span, errorType(served.thrown.cause))
    else if (!served.ran) markFailed(span, 'invalid_arguments')
    return served
  })
}

/** The span of a repair, which holds the attempts at its model call. */
export function traceRepair<Result>(
  run: Run,
  { reason, issues }: Failure,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  const { trace } = run
  if (!trace) return work(run)
  const attributes = { 'trueshape.repair.reason': reason, 'trueshape.repair.issues': issues.length }
  return inSpan(trace, 'repair', INTERNAL_KIND, attributes, (parent) =>
    work({ ...run, trace: { ...trace, parent } }),
  )
}

/** The span is active during `work`, so spans that a tool or `fetch` makes fall under it. */
function inSpan<Result>(
  { tracer, parent }: Trace,
  name: string,
  kind: number,
  attributes: SpanAttributes,
  work: (span: TelemetrySpan) => Promise<Result>,
): Promise<Result> {
  // Browsers lose the active span at each `await`, so the parent is always named.
  const active = Reflect.get(globalThis, API)?.context?.active() ?? contextOf(new Map())
  const context = parent ? active.setValue(ACTIVE_SPAN, parent) : active
  return tracer.startActiveSpan(name, { kind, attributes }, context as never, async (span) => {
    try {
      return await work(span)
    } catch (error) {
      // A pause is no failure, and must not set off an alert.
      if (error instanceof ApprovalRequiredError) span.setAttributes({ 'trueshape.paused': true })
      else markFailed(span, errorType(error))
      throw error
    } finally {
      span.end()
    }
  })
}

/** OpenTelemetry's `Context`, for an application that has registered no context manager. */
function contextOf(values: Map<symbol, unknown>): object {
  const setValue = (key: symbol, value?: unknown) => contextOf(new Map(values).set(key, value))
  return { getValue: (key: symbol) => values.get(key), setValue, deleteValue: setValue }
}

/** An error's message may quote a prompt or a reply, so only its type is recorded. */
function markFailed(span: TelemetrySpan, type: string): void {
  span.setAttributes({ 'error.type': type })
  span.setStatus({ code: ERROR_STATUS })
}

function errorType(error: unknown): string {
  return error instanceof AgentError ? error.code : error instanceof Error ? error.name : '_OTHER'
}

/** Why a run ended: as its last reply did, unless that only carried the answer as a tool call. */
function finishReasonOf({ steps, stopReason }: RunResult<unknown>): string {
  if (stopReason === 'max_turns') return stopReason
  const { finishReason = 'stop' } = steps.at(-1) ?? {}
  return finishReason === 'tool_calls' ? 'stop' : finishReason
}

function agentAttributes({ name, model, sessionId, outputSchema }: Settings): SpanAttributes {
  return {
    ...modelAttributes(model),
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.agent.name': name,
    'gen_ai.conversation.id': sessionId,
    'gen_ai.output.type': outputSchema ? 'json' : 'text',
  }
}

function usageAttributes(usage: Partial<Usage> | undefined): SpanAttributes {
  return {
    'gen_ai.usage.input_tokens': usage?.inputTokens,
    'gen_ai.usage.output_tokens': usage?.outputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage?.cachedInputTokens,
    'gen_ai.usage.cache_write.input_tokens': usage?.cacheWriteTokens,
    'gen_ai.usage.reasoning.output_tokens': usage?.reasoningTokens,
  }
}

function content({ recordContent }: Trace, describe: () => unknown): string | undefined {
  return recordContent ? toDisplayJson(describe()) : undefined
}

function toConvention(message: Message) {
  return { role: message.role, parts: partsOf(message).flatMap(toConventionPart) }
}

/** A file's bytes and opaque reasoning are never recorded. */
function toConventionPart(part: Part): object | [] {
  if (part.type === 'text') return { type: 'text', content: part.text }
  if (part.type === 'file') return { type: 'attachment', mime_type: part.mediaType }
  if (part.type === 'tool-call') return toolCall(part, part.input)
  if (part.type === 'reasoning') return []
  return { type: 'tool_call_response', id: part.toolCallId, response: part.output }
}

function toolCall(call: { toolCallId: string; toolName: string }, input: unknown): object {
  return { type: 'tool_call', id: call.toolCallId, name: call.toolName, arguments: input }
}
