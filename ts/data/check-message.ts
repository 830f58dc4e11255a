import { field } from '../options/check-options.js'
import type { Message } from './message.js'

const ROLES: unknown[] = ['system', 'user', 'assistant', 'tool']

/** Whether a value from outside, such as a request body or a store, is a list of messages. */
export function isMessageList(value: unknown): value is Message[] {
  return isListOf(value, isMessage)
}

/** Whether a value has the form of a message, as given or as `encodePart` stores its parts. */
export function isMessage(message: unknown): boolean {
  const content = field(message, 'content')
  return (
    ROLES.includes(field(message, 'role')) &&
    (typeof content === 'string' || isListOf(content, isPart))
  )
}

function isPart(part: unknown): boolean {
  const has = (key: string) => typeof field(part, key) === 'string'
  switch (field(part, 'type')) {
    case 'text':
      return has('text')
    case 'file':
      return has('mediaType') && !!field(part, 'data')
    case 'tool-call':
    case 'tool-result':
      return has('toolCallId') && has('toolName')
    case 'reasoning':
      return has('provider')
    default:
      return false
  }
}

function isListOf(value: unknown, test: (item: unknown) => boolean): boolean {
  // `every` alone would skip the holes of a sparse list.
  return Array.isArray(value) && Array.from(value).every(test)
}
