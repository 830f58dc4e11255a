import { tagOf } from './json.js'
import type { Message, Part, ToolCallPart, ToolResultPart } from './message.js'

/** A message's content as parts. A string is one text part. */
export function partsOf({ content }: Message): Part[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content
}

/** Whether a message holds the files of the results before it. Its role is `user`, but no user wrote it. */
export function isToolFiles(messages: readonly Message[], index: number): boolean {
  const message = messages[index] as Message
  const isFiles = partsOf(message).every(({ type }) => type === 'file')
  return isFiles && message.id === undefined && messages[index - 1]?.role === 'tool'
}

/** A call, and the latest result that has been found for it. */
interface CallSlot {
  call: ToolCallPart
  result?: ToolResultPart
}

/**
 * Puts each turn's results in one message right after its calls, as providers demand. Results are
 * saved as they come, so they may be out of order, far from their call, given twice or missing. The
 * last one counts. With `standIn`, which gives a missing result, one that has no call is dropped.
 */
export function pairResults(
  messages: readonly Message[],
  standIn?: (call: ToolCallPart) => ToolResultPart | undefined,
): Message[] {
  // Some servers give the calls of every turn the same ids, so a result is for the newest.
  const unanswered = new Map<string, CallSlot[]>()
  const answered = new Map<string, CallSlot>()

  function slotsOf(message: Message): CallSlot[] {
    const slots = partsOf(message).flatMap((call) => (call.type === 'tool-call' ? { call } : []))
    for (const slot of [...slots].reverse()) {
      const sameId = unanswered.get(slot.call.toolCallId) ?? []
      sameId.push(slot)
      unanswered.set(slot.call.toolCallId, sameId)
    }
    return slots
  }

  function moveToSlot(part: Part): boolean {
    if (part.type !== 'tool-result') return false
    const slot = unanswered.get(part.toolCallId)?.pop() ?? answered.get(part.toolCallId)
    if (!slot) return standIn !== undefined
    slot.result = part
    answered.set(part.toolCallId, slot)
    return true
  }

  const laidOut = messages.flatMap((message): (Message | CallSlot[])[] => {
    if (typeof message.content === 'string') return [message]
    if (message.role === 'assistant') return [message, slotsOf(message)]
    const content = message.content.filter((part) => !moveToSlot(part))
    if (content.length === message.content.length) return [message]
    return content.length > 0 ? [{ ...message, content }] : []
  })
  return laidOut.flatMap((each): Message[] => {
    if (!Array.isArray(each)) return [each]
    const content = each.flatMap(({ call, result }) => result ?? standIn?.(call) ?? [])
    return content.length > 0 ? [{ role: 'tool', content }] : []
  })
}

/** A message with each of its parts converted. */
export function mapParts(message: Message, convert: (part: Part) => unknown): Message {
  const { content } = message
  return typeof content === 'string'
    ? message
    : { ...message, content: content.map(convert) as Part[] }
}

/** A message without the fields that its writer may have added. */
export function ownFields({ role, content, id }: Message): Message {
  return typeof id === 'string' ? { role, content, id } : { role, content }
}

/** A copy that a caller may change without changing the conversation. */
export function copyMessage(message: Message): Message {
  return mapParts(ownFields(message), (part) =>
    part.type === 'file' || part.type === 'tool-result'
      ? copyWithUrls(part)
      : structuredClone(part),
  )
}

/** `structuredClone` cannot copy a `URL`. */
function copyWithUrls(value: unknown): unknown {
  if (value instanceof URL) return new URL(value)
  if (Array.isArray(value)) return value.map(copyWithUrls)
  if (tagOf(value) !== 'Object') return structuredClone(value)
  const fields = Object.entries(value as object)
  return Object.fromEntries(fields.map(([key, field]) => [key, copyWithUrls(field)]))
}

/** The texts of a message, joined. */
export function messageText(message: Message): string {
  return partsOf(message)
    .map((part) => (part.type === 'text' ? part.text : ''))
    .join('')
}
