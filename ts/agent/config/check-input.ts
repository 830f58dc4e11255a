import type { Message } from '../../data/message.js'
import { ConfigError } from '../../errors.js'
import { field } from '../../options/check-options.js'

/** A run's input as messages. */
export function checkInput(input: unknown): readonly Message[] {
  if (typeof input === 'string') return [{ role: 'user', content: input }]
  if (!Array.isArray(input) || input.length === 0) {
    throw new ConfigError(
      'A run needs an input: a string, or a list of at least one message. generate() takes it as either `prompt` or `messages`.',
    )
  }
  const wrong = input.findIndex((message) => !isMessage(message))
  // A caller may go on adding to its list while the run is starting.
  if (wrong < 0) return [...input]
  throw new ConfigError(
    `Message ${wrong} of the input must be { role, content }, with the role 'system', 'user', 'assistant' or 'tool', and a string or a list of parts such as { type: 'text', text } and { type: 'file', mediaType, data }.`,
  )
}

/** Whether a value from outside, such as a request body or a store, has the form of a message. */
export function isMessage(message: unknown): boolean {
  const content = field(message, 'content')
  return (
    ['system', 'user', 'assistant', 'tool'].includes(field(message, 'role') as string) &&
    (typeof content === 'string' || (Array.isArray(content) && content.every(isPart)))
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
