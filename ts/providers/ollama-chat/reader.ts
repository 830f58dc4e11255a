import { isObject, type JsonObject, parseKeepingSource } from '../common/json.js'
import type { OpenReply } from '../common/reply.js'
import type { ReplyReader } from '../http/api.js'
import { endedEarly } from '../http/call-error.js'
import type { OllamaEcho } from './request.js'

/** A line of a stream, or a whole reply. */
interface OllamaPayload {
  model?: string
  message?: {
    content?: string
    thinking?: string
    tool_calls?: { id?: string; function?: { name?: string; arguments?: unknown } }[]
  }
  done?: boolean
  done_reason?: string
  prompt_eval_count?: number
  eval_count?: number
}

/** Ollama stops a model at about 30 equal tokens in a row. Its parsers may hold a few of them back. */
const MIN_REPEATS = 20

/** Reads the reply to the request `body`. */
export function ollamaReader(reply: OpenReply, body: JsonObject): ReplyReader<OllamaPayload> {
  let messages = 0
  let lastPiece: string | undefined
  let repeats = 0
  let last: OllamaPayload | undefined
  const runaway = () => ({ ...reply.finish('length'), toolCalls: [], runaway: true })

  return {
    streamsLines: true,
    read(payload, source) {
      const { message } = payload
      reply.modelId = payload.model || reply.modelId
      reply.addReasoning(message?.thinking)
      reply.addText(message?.content)
      const exact = message?.tool_calls && parseKeepingSource<OllamaPayload>(source, 'arguments')
      for (const { id, function: called } of exact?.message?.tool_calls ?? []) {
        reply.addArguments(reply.addCall(id, called?.name), called?.arguments)
      }
      if (message) {
        const piece = (message.content || message.thinking)?.trim()
        repeats = piece === lastPiece ? repeats + 1 : 1
        lastPiece = piece
        messages++
      }
      if (payload.done) last = payload
      return last !== undefined
    },
    finish() {
      // Older servers then just end the reply. A stream that ends so with no repeats was cut on its way.
      const isWhole = !body.stream && messages === 1
      if (!last && (isWhole || repeats >= MIN_REPEATS)) return runaway()
      if (!last && messages > 0) throw endedEarly()
      if (!last) return undefined
      const { done_reason: reason = 'stop', prompt_eval_count: input, eval_count: output } = last
      reply.setUsage(input, output, undefined, undefined)
      const { reasoningText: reasoning } = reply
      const echo: OllamaEcho | undefined = reasoning ? { message: { reasoning } } : undefined
      if (reason !== 'length') return reply.finish(reason === 'stop' ? reason : 'other', echo)
      const limit = Number(isObject(body.options) && body.options.num_predict)
      const reachedLimit = limit > 0 && Number(output) >= limit
      return { ...reply.finish(reason, echo), ...(!reachedLimit && { contextFull: true }) }
    },
    recover: ({ message }) => (/token repeat limit/.test(String(message)) ? runaway() : undefined),
  }
}
