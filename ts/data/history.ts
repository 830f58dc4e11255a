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

/** A copy that a caller may change without changing the conversation. */
export function copyMessage({ role, content }: Message): Message {
  if (typeof content === 'string') return { role, content }
  const parts = content.map((part) =>
    part.type === 'file' && part.data instanceof URL
      ? { ...part, data: new URL(part.data) }
      : structuredClone(part),
  )
  return { role, content: parts }
}
