import type { FinishReason } from '../../data/provider.js'
import { afterFallback, type BlockRole } from '../common/declined.js'
import { limitOf, unlessUnenforced } from '../common/endings.js'
import { isObject, type JsonObject, parseKeepingSource, tryParse } from '../common/json.js'
import { type Slot, setDraftsAside } from '../common/layout.js'
import { type OpenCall, type OpenReply, sum, textOf } from '../common/reply.js'
import type { ReplyReader } from '../http/api.js'
import { type ClaudeEcho, textBlock } from './request.js'

interface Ending {
  stop_reason?: string | null
  stop_details?: { explanation?: string | null } | null
}

interface ClaudeMessage extends Ending {
  model?: string
  id?: string
  content?: JsonObject[]
  usage?: JsonObject
}

/** A stream event, or a whole message. */
interface MessagesPayload extends ClaudeMessage {
  type?: string
  index?: number
  message?: ClaudeMessage
  content_block?: JsonObject
  delta?: Ending & JsonObject
}

/** A content block, with the pieces of its text or input so far. */
interface OpenBlock {
  block: JsonObject
  written: string
  call?: OpenCall
}

/** What the reader needs to know of the request. */
export interface Asked {
  digest: number | undefined
  forSchema: boolean
}

export function messagesReader(reply: OpenReply, asked: Asked): ReplyReader<MessagesPayload> {
  const entries = new Map<number | undefined, OpenBlock>()
  const usage: JsonObject = {}
  let ending: Ending = {}
  let over = false

  const write = (entry: OpenBlock, piece: unknown) => {
    entry.written += textOf(piece)
    if (entry.call) reply.addArguments(entry.call, piece)
    else if (entry.block.type === 'text') reply.addText(piece)
  }
  const open = (index: number | undefined, block: JsonObject) => {
    const entry: OpenBlock = { block, written: '' }
    if (block.type === 'tool_use') entry.call = reply.addCall(block.id, block.name)
    if (block.type === 'text') write(entry, block.text)
    if (block.type === 'fallback' && isObject(block.to)) reply.modelId = textOf(block.to.model)
    reply.addReasoning(block.thinking, entry)
    entries.set(index, entry)
    return entry
  }
  const extend = (entry: OpenBlock, delta: JsonObject) => {
    write(entry, delta.text ?? delta.partial_json)
    reply.addReasoning(delta.thinking, entry)
    // It carries the block's final fields.
    if (delta.type === 'compaction_delta') Object.assign(entry.block, delta, { type: 'compaction' })
    for (const field of ['thinking', 'signature']) {
      if (delta[field]) entry.block[field] = textOf(entry.block[field]) + textOf(delta[field])
    }
  }
  // Calls whose input came as an object, which is closed even when the model was stopped in it.
  const takeInput = ({ call }: OpenBlock, exact: JsonObject | undefined) => {
    if (call) reply.addArguments(call, exact?.input)
  }

  return {
    read(payload, source) {
      const { type, index, content, content_block: started, delta } = payload
      const message = payload.message ?? payload
      reply.modelId = message.model ?? reply.modelId
      reply.responseId = message.id ?? reply.responseId
      for (const [key, count] of Object.entries(message.usage ?? {}))
        usage[key] = count ?? usage[key]
      if (content) {
        const hasCalls = content.some((block) => block.type === 'tool_use')
        const exact = hasCalls ? parseKeepingSource<ClaudeMessage>(source, 'input') : undefined
        content.forEach((block, at) => void takeInput(open(at, block), exact?.content?.[at]))
        ending = payload
      } else if (type === 'content_block_start' && started) {
        const entry = open(index, started)
        // The input starts empty, but a gateway may send it whole here.
        if (Object.keys(started.input ?? {}).length > 0) {
          takeInput(entry, parseKeepingSource<MessagesPayload>(source, 'input').content_block)
        }
      } else if (type === 'content_block_delta' && delta) {
        const entry = entries.get(index)
        if (!entry) throw new TypeError('A delta came for a block that was never started')
        extend(entry, delta)
      } else if (type === 'message_delta' && delta?.stop_reason) ending = delta
      over = content !== undefined || type === 'message_stop'
      return over
    },
    finish() {
      if (!over) return undefined
      readUsage(usage, reply)
      const all = afterFallback([...entries.values()], roleOf)
      reply.calls = all.flatMap(({ call }) => call ?? [])
      const reason = finishReasonOf(ending.stop_reason)
      const last = all.at(-1)?.call
      const cut = reason !== 'stop' && last !== undefined
      const paused = ending.stop_reason === 'pause_turn'
      let turn = { slots: slotsOf(all), text: reply.text }
      if (asked.forSchema) turn = setDraftsAside(turn, isServerTool, textBlock)
      reply.text = (reason === 'refusal' && ending.stop_details?.explanation) || turn.text
      const echo: ClaudeEcho = { slots: turn.slots }
      if (asked.digest !== undefined) echo.after = asked.digest
      if (paused) echo.paused = true
      const plain = all.every(({ block, call }) => call || block.type === 'text')
      const response = reply.finish(reason, plain ? undefined : echo, cut)
      if (paused) response.paused = true
      const word = ending.stop_reason
      return unlessUnenforced({ ...response, ...limitOf(word) }, word, asked.forSchema)
    },
  }
}

function roleOf({ block }: OpenBlock): BlockRole {
  const type = String(block.type)
  if (type === 'fallback') return { is: 'marker' }
  if (/^(tool_use|thinking|redacted_thinking|connector_text)$/.test(type)) return { is: 'private' }
  if (type.endsWith('_tool_use')) return { is: 'server-call', id: block.id }
  return { is: isServerTool(block) ? 'server-result' : 'other', id: block.tool_use_id }
}

function readUsage(usage: JsonObject, reply: OpenReply): void {
  // The counts at the top leave out what compacting the conversation took.
  const iterations = Array.isArray(usage.iterations) ? usage.iterations.filter(isObject) : []
  const parts = [usage, ...iterations.filter(({ type }) => type === 'compaction')]
  const total = (field: string) => sum(...parts.map((part) => part[field]))
  const cached = total('cache_read_input_tokens')
  const written = total('cache_creation_input_tokens')
  reply.setUsage(
    sum(total('input_tokens'), cached, written),
    total('output_tokens'),
    cached,
    (usage.output_tokens_details as JsonObject | undefined)?.thinking_tokens,
    written,
  )
}

function finishReasonOf(reason: string | null | undefined): FinishReason {
  if (reason === 'end_turn' || reason === 'stop_sequence' || reason === 'tool_use') return 'stop'
  if (limitOf(reason)) return 'length'
  return reason === 'refusal' ? reason : 'other'
}

function isServerTool({ type }: JsonObject): boolean {
  return String(type).endsWith('_tool_result')
}

function slotsOf(entries: OpenBlock[]): Slot[] {
  return entries.flatMap(({ block, written, call }): Slot[] => {
    if (call) return [{ block: {}, call: true }]
    if (block.type === 'text') return written ? [{ block: {}, text: written.length }] : []
    // The input of a tool that the server runs is streamed too.
    return [{ block: written ? { ...block, input: tryParse(written) } : block }]
  })
}
