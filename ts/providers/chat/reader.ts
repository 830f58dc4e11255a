import type { FinishReason, ModelRequest } from '../../model/provider.js'
import { isObject, type JsonObject, parseKeepingSource } from '../common/json.js'
import { type OpenCall, type Reply, reopen, textOf } from '../common/reply.js'
import type { ReplyReader } from '../http/api.js'
import { Reported } from '../http/fault.js'
import { type CallDelta, callJoiner } from './calls.js'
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
    prompt_tokens_details?: { cached_tokens?: number } | null
    completion_tokens_details?: { reasoning_tokens?: number } | null
  } | null
}

export function chatReader(reply: Reply, request: ModelRequest): ReplyReader<ChatPayload> {
  const join = callJoiner(reply)
  const echo: JsonObject = {}
  const details: JsonObject[] = []
  const callExtras = new Map<OpenCall, JsonObject>()
  const parsedByServer = new Set<OpenCall | undefined>()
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
    if (!Array.isArray(content)) reply.addText(content)
    else for (const part of content) if (part.type === 'text') reply.addText(part.text)
    refusal += textOf(message.refusal)
    for (const field of ['reasoning', 'reasoning_content'] as const) {
      const piece = message[field]
      if (typeof piece === 'string') echo[field] = textOf(echo[field]) + piece
    }
    for (const detail of message.reasoning_details ?? []) addDetail(details, detail, whole)
    if (extra_content) echo.extra_content = extra_content

    const parsed = calls?.some((call) => isObject(call.function?.arguments))
    const exact = parsed ? messageOf(parseKeepingSource(source, 'arguments'))?.tool_calls : calls
    for (const [index, delta] of (exact ?? []).entries()) {
      const call = join(whole ? { ...delta, index } : delta)
      if (parsed) parsedByServer.add(call)
      if (delta.extra_content) callExtras.set(call, { extra_content: delta.extra_content })
    }
  }

  return {
    read(payload, source) {
      reply.modelId = payload.model || reply.modelId
      if (payload.usage) readUsage(payload.usage, reply)
      const choice = choiceOf(payload)
      const message = messageOf(payload)
      if (choice?.error) throw new Reported(choice)
      if (message) readMessage(message, !choice?.delta, source)
      answered ||= message !== undefined
      reason = choice?.finish_reason?.toLowerCase() || reason
      if (reason && /^(error|abort|insufficient_system_resource)$/.test(reason)) {
        throw new Reported(`The reply was stopped with the finish reason '${reason}'.`)
      }
      return false
    },
    finish(closed) {
      if (!reason && !(closed && answered)) return undefined
      if (refusal) reply.text = refusal
      const finishReason = refusal ? 'refusal' : finishReasonOf(reason)
      const cut = finishReason === 'length'
      const last = reply.calls.at(-1)
      if (cut && last && parsedByServer.has(last)) reopen(last)
      if (details.length > 0) echo.reasoning_details = details
      const calls = reply.calls.map((call) => callExtras.get(call) ?? {})
      const needed = callExtras.size > 0 || Object.keys(echo).length > 0
      const turn: ChatEcho | undefined = needed ? { message: echo, calls } : undefined
      return reply.finish(finishReason, turn, cut || !reason)
    },
    recover: (error) => recoverGeneration(error, reply),
  }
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

function readUsage(usage: NonNullable<ChatPayload['usage']>, reply: Reply): void {
  const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = usage
  // Some servers count reasoning in the total alone.
  const unlisted = (total ?? 0) - (input ?? Infinity) - (output ?? 0)
  reply.setUsage(
    input,
    unlisted > 0 ? (output ?? 0) + unlisted : output,
    usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens,
    usage.completion_tokens_details?.reasoning_tokens,
  )
}

function finishReasonOf(reason = ''): FinishReason {
  if (/length|max_tokens/.test(reason)) return 'length'
  if (reason.startsWith('content_filter')) return 'content_filter'
  if (reason === 'refusal') return reason
  return /^(stop|eos|end_turn|tool_calls|function_call)/.test(reason) ? 'stop' : 'other'
}
