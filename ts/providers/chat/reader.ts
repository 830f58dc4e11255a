import type { FinishReason, ModelRequest } from '../../data/provider.js'
import { limitOf, unlessUnenforced, unusableError } from '../common/endings.js'
import { isObject, type JsonObject, parseKeepingSource } from '../common/json.js'
import { type OpenReply, textOf } from '../common/reply.js'
import type { ReplyReader } from '../http/api.js'
import { CallError, ReportedError } from '../http/call-error.js'
import { type CallDelta, CallJoiner } from './calls.js'
import { recoverGeneration } from './failed-generation.js'
import type { ChatEcho } from './request.js'

interface ChatMessage {
  content?: string | { type: string; text?: string }[] | null
  refusal?: string | null
  tool_calls?: CallDelta[] | null
  reasoning?: unknown
  reasoning_content?: unknown
  reasoning_details?: JsonObject[] | null
  extra_content?: JsonObject
}

interface ChatPayload {
  model?: string
  id?: string
  x_groq?: { error?: unknown } | null
  choices?: {
    index?: number
    message?: ChatMessage
    delta?: ChatMessage
    finish_reason?: string | null
    error?: unknown
  }[]
  usage?: {
    prompt_tokens?: number
    completion_tokens?: number
    total_tokens?: number
    prompt_cache_hit_tokens?: number
    prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null
    completion_tokens_details?: { reasoning_tokens?: number } | null
  } | null
}

export function chatReader(reply: OpenReply, request: ModelRequest): ReplyReader<ChatPayload> {
  const joiner = new CallJoiner(reply)
  const echo: JsonObject = {}
  const details: JsonObject[] = []
  let streamed = false
  let completionTokens: number | undefined
  let answered = false
  let refusal = ''
  let reason: string | undefined

  // Some gateways misnumber their only choice, so the index counts only when several were asked for.
  const several = Number(request.providerOptions?.n) > 1
  const choiceOf = ({ choices }: ChatPayload) => choices?.find(({ index }) => !(several && index))
  const messageOf = (payload: ChatPayload) => {
    const choice = choiceOf(payload)
    return choice?.delta ?? choice?.message ?? undefined
  }

  const readMessage = (message: ChatMessage, whole: boolean, source: string) => {
    const { content, tool_calls: calls, extra_content } = message
    // A stream may end with its whole message once more.
    const isRecap = whole && streamed
    if (!Array.isArray(content)) reply.addText(isRecap && content === reply.text ? '' : content)
    else for (const part of content) if (part.type === 'text') reply.addText(part.text)
    refusal += textOf(message.refusal)
    for (const field of ['reasoning', 'reasoning_content'] as const) {
      const piece = message[field]
      if (typeof piece === 'string') echo[field] = textOf(echo[field]) + piece
    }
    for (const detail of message.reasoning_details ?? []) addDetail(details, detail, whole)
    if (!isRecap || !reply.reasoningText) reply.addReasoning(reasoningIn(message))
    if (extra_content) echo.extra_content = extra_content

    const parsed = calls?.some((call) => isObject(call.function?.arguments)) ?? false
    const exact = parsed ? messageOf(parseKeepingSource(source, 'arguments'))?.tool_calls : calls
    for (const [index, delta] of (exact ?? []).entries()) {
      joiner.add(whole ? { ...delta, index: isRecap && delta.id ? null : index } : delta)
    }
  }

  return {
    read(payload, source) {
      reply.modelId = payload.model || reply.modelId
      reply.responseId = payload.id || reply.responseId
      if (payload.usage) readUsage(payload.usage, reply)
      completionTokens = payload.usage?.completion_tokens ?? completionTokens
      if (payload.x_groq?.error) throw new ReportedError(payload.x_groq)
      const choice = choiceOf(payload)
      const message = messageOf(payload)
      if (choice?.error) throw new ReportedError(choice)
      if (message) readMessage(message, !choice?.delta, source)
      streamed ||= Boolean(choice?.delta)
      answered ||= message !== undefined
      reason = choice?.finish_reason?.toLowerCase() || reason
      if (reason && /^(error|abort|insufficient_system_resource)$/.test(reason)) {
        throw new ReportedError(`The reply was stopped with the finish reason '${reason}'.`)
      }
      return false
    },
    finish(closed) {
      if (!reason && !(closed && answered)) return undefined
      const unusable = unusableError(reason ?? '')
      if (unusable) throw unusable
      if (refusal) reply.text = refusal
      const joined = joiner.finish()
      const last = joined.at(-1)
      // vLLM says `tool_calls` of a call that the limit cut, and may close its arguments.
      const hidesCut =
        last !== undefined &&
        finishReasonOf(reason) === 'stop' &&
        spentLimit(request, completionTokens)
      const finishReason = refusal ? 'refusal' : finishReasonOf(hidesCut ? 'length' : reason)
      const cut = finishReason === 'length'
      if (request.responseFormat && finishReason === 'stop' && !last && !reply.text.trim()) {
        refuseAnswerInReasoning(echo)
      }
      if (details.length > 0) echo.reasoning_details = details
      const calls = joined.map(({ extra }) => (extra ? { extra_content: extra } : {}))
      const needed = joined.some(({ extra }) => extra) || Object.keys(echo).length > 0
      const turn: ChatEcho | undefined = needed ? { message: echo, calls } : undefined
      const response = { ...reply.finish(finishReason, turn, cut || !reason), ...limitOf(reason) }
      return unlessUnenforced(response, reason, request.responseFormat !== undefined)
    },
    recover: (error) => recoverGeneration(error, reply),
  }
}

/** A server may send the same reasoning in several of these fields. */
function reasoningIn({ reasoning_content, reasoning, reasoning_details }: ChatMessage): unknown {
  const details = reasoning_details?.map(({ text, summary }) => text ?? summary)
  return reasoning_content || reasoning || details?.join('')
}

function spentLimit(request: ModelRequest, completionTokens: number | undefined): boolean {
  const { max_completion_tokens, max_tokens } = request.providerOptions ?? {}
  const limit = max_completion_tokens ?? max_tokens ?? request.maxOutputTokens
  return limit !== undefined && completionTokens === limit
}

/** LM Studio holds a model's reasoning to the schema and stops there, however often it is asked. */
function refuseAnswerInReasoning(echo: JsonObject): void {
  if (!/^\s*[{[]/.test(textOf(echo.reasoning_content ?? echo.reasoning))) return
  const summary =
    "The server applied the native output format to the model's reasoning. Use `outputMode` 'tool' or 'prompt'."
  throw new CallError('format_rejected', false, summary)
}

/** OpenRouter streams a reasoning block in pieces, and wants it back whole with its signature. */
function addDetail(details: JsonObject[], detail: JsonObject, whole: boolean): void {
  const last = details.at(-1)
  const continues = last?.type === detail.type && last?.index === detail.index
  if (whole || !last || !continues || 'data' in detail) {
    details.push({ ...detail })
    return
  }
  for (const [key, value] of Object.entries(detail)) {
    if (key === 'text' || key === 'summary') last[key] = textOf(last[key]) + textOf(value)
    else if (value) last[key] = value
  }
}

function readUsage(usage: NonNullable<ChatPayload['usage']>, reply: OpenReply): void {
  const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = usage
  // Some servers count reasoning in the total alone.
  const unlisted = (total ?? 0) - (input ?? Infinity) - (output ?? 0)
  reply.setUsage(
    input,
    unlisted > 0 ? (output ?? 0) + unlisted : output,
    usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens,
    usage.completion_tokens_details?.reasoning_tokens,
    usage.prompt_tokens_details?.cache_write_tokens,
  )
}

function finishReasonOf(reason = ''): FinishReason {
  if (/length|max_tokens/.test(reason) || limitOf(reason)) return 'length'
  if (reason.startsWith('content_filter')) return 'content_filter'
  if (reason === 'refusal') return reason
  return /^(stop|eos|end_turn|tool_calls|function_call)/.test(reason) ? 'stop' : 'other'
}
