import { isStoredSummary } from '../../agent/history/summary.js'
import { withoutSetAside } from '../../agent/session/notes.js'
import type { EventDetails } from '../../agent/stream/to-wire-event.js'
import type { PendingCall } from '../../data/approval.js'
import { isBytes, toDataUrl } from '../../data/bytes.js'
import { isMessageList } from '../../data/check-message.js'
import { isToolFiles, pairResults, partsOf } from '../../data/history.js'
import type { Message } from '../../data/message.js'
import { ConfigError } from '../../errors.js'
import {
  CHECKED_ELSEWHERE,
  checkOptions,
  isRecord,
  type Rule,
} from '../../options/check-options.js'
import type { StandardSchema } from '../../schema/standard.js'
import { ChunkWriter } from './chunk-writer.js'
import type { UIChunk, UIMessage, UIPart, UIToolPart } from './protocol.js'
import { storedChunks, usersReason } from './stored-reply.js'

/** The options of `toUIMessages`. */
export interface UIMessagesOptions {
  /** What to show beyond text and the names of tools, as in `toEventResponse`. */
  include?: EventDetails
  /** What `agent.pendingApprovals` gave, so that the page can ask for a decision. */
  pending?: readonly PendingCall[]
  /** The agent's schema, if it has one. Its answers are then `data-output` parts, as in a stream. */
  outputSchema?: StandardSchema | undefined
}

/** A user's message, and all that came of it. A history may begin with a reply, such as a greeting. */
export interface Exchange {
  id: string
  question?: Message
  reply: Message[]
}

export const INCLUDE: Rule = [isRecord, 'an object such as { toolInputs: true }']

/**
 * A conversation as the `messages` of `useChat`. System messages and reasoning are left out.
 *
 * @example
 * toUIMessages(await agent.session.load(id), { pending: await agent.pendingApprovals(id) })
 */
export function toUIMessages(
  messages: readonly Message[],
  options: UIMessagesOptions = {},
): UIMessage[] {
  const pendingRule: Rule = [Array.isArray, 'the list that `await agent.pendingApprovals()` gives']
  const rules = { include: INCLUDE, pending: pendingRule, outputSchema: CHECKED_ELSEWHERE }
  checkOptions(options, rules, 'toUIMessages()')
  if (!isMessageList(messages)) {
    throw new ConfigError(
      'toUIMessages() takes a list of messages, such as `await agent.session.load(id)` gives.',
    )
  }
  return shownExchanges(exchangesOf(messages), options)
}

export function exchangesOf(stored: readonly Message[]): Exchange[] {
  const messages = pairResults(withoutSetAside(stored))
  const exchanges: Exchange[] = []
  for (const [index, message] of messages.entries()) {
    const { role, id = `message-${index}` } = message
    if (role === 'user') {
      if (!isToolFiles(messages, index)) exchanges.push({ id, question: message, reply: [] })
    } else if (role !== 'system') {
      if (exchanges.length === 0) exchanges.push({ id, reply: [] })
      exchanges.at(-1)?.reply.push(message)
    }
  }
  return exchanges
}

/** Whether anything of a reply is stored. */
export function isAnswered({ reply }: Exchange): boolean {
  return !reply.every(isStoredSummary)
}

export const REPLY_SUFFIX = '-reply'

/** The id of a reply's UI message. A page replaces the message that has it, if the reply comes again. */
export function replyId({ id }: { id: string }): string {
  return id + REPLY_SUFFIX
}

export function shownExchanges(
  exchanges: readonly Exchange[],
  { include = {}, pending = [], outputSchema }: UIMessagesOptions,
): UIMessage[] {
  return exchanges.flatMap((exchange) => {
    const { id, question, reply } = exchange
    const waiting = exchange === exchanges.at(-1) ? pending : []
    const chunks = storedChunks(new ChunkWriter(include), reply, waiting, outputSchema)
    const both: UIMessage[] = [
      { id, role: 'user', parts: question ? questionParts(question) : [] },
      { id: replyId(exchange), role: 'assistant', parts: replyParts(chunks, reply) },
    ]
    return both.filter(({ parts }) => parts.length > 0)
  })
}

function questionParts(question: Message): UIPart[] {
  return partsOf(question).flatMap((part): UIPart | [] => {
    if (part.type === 'text') return { type: 'text', text: part.text }
    if (part.type !== 'file') return []
    const { type, mediaType, data, filename } = part
    const url = isBytes(data) ? toDataUrl(mediaType, data) : `${data}`
    return { type, mediaType, url, ...(filename && { filename }) }
  })
}

/** What a page makes of a stored reply's chunks, where a text comes whole and a result after its call. */
function replyParts(chunks: Iterable<UIChunk>, reply: readonly Message[]): UIPart[] {
  const parts: UIPart[] = []
  const updateCall = (fields: Partial<UIToolPart>) => Object.assign(parts.at(-1) as UIPart, fields)
  for (const chunk of chunks) {
    switch (chunk.type) {
      case 'start-step':
        parts.push({ type: 'step-start' })
        break
      case 'text-delta':
        parts.push({ type: 'text', text: chunk.delta, state: 'done' })
        break
      case 'data-output':
        parts.push(chunk)
        break
      case 'tool-input-available': {
        const { toolName, toolCallId, input } = chunk
        parts.push({ type: `tool-${toolName}`, toolCallId, state: 'input-available', input })
        break
      }
      case 'tool-approval-request':
        updateCall({ state: 'approval-requested', approval: { id: chunk.approvalId } })
        break
      case 'tool-output-available':
        updateCall({ state: 'output-available', output: chunk.output })
        break
      case 'tool-output-error':
        updateCall({ state: 'output-error', errorText: chunk.errorText })
        break
      case 'tool-output-denied': {
        const id = chunk.toolCallId
        const approval = { id, approved: false as const, ...usersReason(reply, id) }
        updateCall({ state: 'output-denied', approval })
        break
      }
    }
  }
  return parts
}
