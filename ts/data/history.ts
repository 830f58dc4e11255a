import { tagOf } from './json.js'
import type { Message, Part } from './message.js'

/** A message's content as parts. A string is one text part. */
export function partsOf({ content }: Message): Part[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content
}

/**
 * The newest `maxMessages` or fewer, starting at a user's message and holding the call of every
 * tool result, as providers demand. A last exchange that is longer than that is kept whole.
 */
export function capHistory(messages: readonly Message[], maxMessages: number): Message[] {
  if (messages.length <= maxMessages) return [...messages]
  const resultsWithoutCall = new Set<string>()
  let start = 0
  for (let index = messages.length - 1; index > 0; index--) {
    if (start > 0 && messages.length - index > maxMessages) break
    const { role, content } = messages[index] as Message
    for (const part of typeof content === 'string' ? [] : content) {
      if (part.type === 'tool-result') resultsWithoutCall.add(part.toolCallId)
      if (part.type === 'tool-call') resultsWithoutCall.delete(part.toolCallId)
    }
    if (role === 'user' && resultsWithoutCall.size === 0) start = index
  }
  return messages.slice(start)
}

/** A message with each of its parts converted. */
export function mapParts(message: Message, convert: (part: Part) => unknown): Message {
  const { content } = message
  return typeof content === 'string'
    ? message
    : { ...message, content: content.map(convert) as Part[] }
}

/** A copy that a caller may change without changing the conversation. */
export function copyMessage({ role, content }: Message): Message {
  return mapParts({ role, content }, (part) =>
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
