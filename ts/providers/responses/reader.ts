import type { FinishReason } from '../../data/provider.js'
import { limitOf } from '../common/endings.js'
import { answerStart, type Layout, type Slot } from '../common/layout.js'
import { type OpenCall, type OpenReply, textOf } from '../common/reply.js'
import type { ReplyReader } from '../http/api.js'
import { CallError, ReportedError } from '../http/call-error.js'

type OutputItem = {
  type: string
  phase?: string | null
  content?: { type: string; text?: string; refusal?: string }[]
  summary?: { text?: string }[]
  call_id?: string
  name?: string
  arguments?: string
  encrypted_content?: string | null
}

interface ResponseObject {
  status?: string
  model?: string
  id?: string
  output?: OutputItem[]
  error?: unknown
  incomplete_details?: { reason?: string } | null
  usage?: {
    input_tokens?: number
    output_tokens?: number
    input_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number }
    output_tokens_details?: { reasoning_tokens?: number }
  } | null
}

/** A stream event, or a whole response, which has no `type`. */
interface ResponsesPayload extends ResponseObject {
  type?: string
  output_index?: number
  summary_index?: number
  item?: OutputItem
  delta?: string
  response?: ResponseObject
}

/** An output item, and how much of it has arrived. */
interface OpenItem {
  item: OutputItem
  done?: boolean
  written: string
  call?: OpenCall
  isDraft?: boolean
  /** Whether its reasoning came in deltas. */
  reasoned?: boolean
}

export function responsesReader(
  reply: OpenReply,
  forSchema: boolean,
): ReplyReader<ResponsesPayload> {
  const entries = new Map<number | undefined, OpenItem>()
  let ended: ResponseObject | undefined

  const open = (index: number | undefined, item: OutputItem) => {
    const entry: OpenItem = { item, written: '' }
    if (item.type === 'function_call') entry.call = reply.addCall(item.call_id, item.name)
    entries.set(index, entry)
    return entry
  }
  const write = (entry: OpenItem, piece: string) => {
    entry.written += piece
    if (entry.call) reply.addArguments(entry.call, piece)
    else if (isAnswer(entry)) reply.addText(piece)
  }
  // A finished item repeats what its deltas held, and has the last word.
  const close = (index: number | undefined, item: OutputItem) => {
    const entry = entries.get(index) ?? open(index, item)
    if (entry.done) return
    const whole = entry.call ? textOf(item.arguments) : partsText(item, 'text')
    if (item.type === 'reasoning' && !entry.reasoned) {
      const parts = [...(item.summary ?? []), ...(item.content ?? [])]
      for (const part of parts) reply.addReasoning(part.text, part)
    }
    entry.item = item
    entry.done = true
    if (whole.startsWith(entry.written)) write(entry, whole.slice(entry.written.length))
    entry.written = whole
    if (entry.call) entry.call.arguments = whole
  }

  return {
    read(payload) {
      const { type = '', output_index: index, item } = payload
      const entry = entries.get(index)
      if (item && type === 'response.output_item.added') open(index, item)
      else if (item && type === 'response.output_item.done') close(index, item)
      else if (entry && /^response\.(output_text|function_call_arguments)\.delta$/.test(type)) {
        write(entry, textOf(payload.delta))
      } else if (entry && /^response\.reasoning(_summary)?_text\.delta$/.test(type)) {
        entry.reasoned = true
        reply.addReasoning(payload.delta, `${index} ${payload.summary_index}`)
      } else if (!type || /^response\.(completed|incomplete|failed)$/.test(type)) {
        const response = payload.response ?? payload
        const status = response.status ?? (type ? type.slice('response.'.length) : 'completed')
        if (response.error || (status !== 'completed' && status !== 'incomplete')) {
          throw new ReportedError(response.error ?? `The response has the status '${status}'.`)
        }
        if (!type && !response.output) return false
        response.output?.forEach((output, at) => void close(at, output))
        ended = { ...response, status }
      }
      return ended !== undefined
    },
    finish() {
      if (!ended) return undefined
      const { usage, model, status } = ended
      const all = [...entries.values()]
      const refusal = all.map(({ item }) => partsText(item, 'refusal')).join('')
      if (forSchema) markDrafts(all)
      reply.text = refusal || all.map((entry) => (isAnswer(entry) ? entry.written : '')).join('')
      reply.modelId = model
      reply.responseId = ended.id
      if (usage) {
        reply.setUsage(
          usage.input_tokens,
          usage.output_tokens,
          usage.input_tokens_details?.cached_tokens,
          usage.output_tokens_details?.reasoning_tokens,
          usage.input_tokens_details?.cache_write_tokens,
        )
      }
      const reason = refusal ? 'refusal' : finishReasonOf(ended)
      const limit = limitOf(ended.incomplete_details?.reason)
      return { ...reply.finish(reason, layoutOf(all), status !== 'completed'), ...limit }
    },
  }
}

function isAnswer({ item, isDraft }: OpenItem): boolean {
  return item.type === 'message' && item.phase !== 'commentary' && !isDraft
}

function markDrafts(entries: OpenItem[]): void {
  const start = answerStart(
    entries,
    (entry) => isAnswer(entry) && entry.written.trim() !== '',
    ({ item, call }) => !call && item.type.endsWith('_call'),
  )
  for (const entry of entries.slice(0, start)) entry.isDraft = true
}

function partsText(item: OutputItem, field: 'text' | 'refusal'): string {
  if (item.type !== 'message') return ''
  return (item.content ?? []).map((part) => textOf(part[field])).join('')
}

function finishReasonOf({ status, incomplete_details }: ResponseObject): FinishReason {
  if (status === 'completed') return 'stop'
  const reason = incomplete_details?.reason
  if (limitOf(reason)) return 'length'
  if (reason === 'content_filter') return reason
  const summary = 'The server stopped the reply before it was finished. Try again.'
  throw new CallError('server_error', true, summary, { said: reason })
}

function layoutOf(entries: OpenItem[]): Layout | undefined {
  // The API refuses reasoning that lacks its successor.
  const kept = entries.slice(0, entries.findLastIndex(({ item }) => item.type !== 'reasoning') + 1)
  // Nothing is stored, so reasoning can go back only as its encrypted content.
  const lost = ({ item, done }: OpenItem) =>
    !done || (item.type === 'reasoning' && !item.encrypted_content)
  const plain = ({ item, call }: OpenItem) => call || (item.type === 'message' && !item.phase)
  if (kept.some(lost) || kept.every(plain)) return undefined
  const slots = kept.map((entry): Slot => {
    const { item, call, written } = entry
    const { content: _content, arguments: _arguments, ...block } = item
    if (call) return { block, call: true }
    return isAnswer(entry) && written ? { block, text: written.length } : { block: item }
  })
  return { slots }
}
