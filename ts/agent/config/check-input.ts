import { isMessage } from '../../data/check-message.js'
import { mapParts } from '../../data/history.js'
import type { Message, Part } from '../../data/message.js'
import { withPlainOutput } from '../../data/tool-result.js'
import { ConfigError } from '../../errors.js'

/** A run's input as messages. A result that could not be stored is refused before any model call. */
export function checkInput(input: unknown, allowSystemMessages = false): readonly Message[] {
  if (typeof input === 'string') return [{ role: 'user', content: input }]
  if (!Array.isArray(input) || input.length === 0) {
    throw new ConfigError(
      'A run needs an input: a string, or a list of at least one message. generate() takes it as either `prompt` or `messages`.',
    )
  }
  const wrong = input.findIndex((message) => !isMessage(message))
  if (wrong >= 0) {
    throw new ConfigError(
      `Message ${wrong} of the input must be { role, content }, with the role 'system', 'user', 'assistant' or 'tool', and a string or a list of parts such as { type: 'text', text } and { type: 'file', mediaType, data }.`,
    )
  }
  // Messages often come from a browser, which must not be able to write the system prompt.
  if (!allowSystemMessages && input.some(({ role }) => role === 'system')) {
    throw new ConfigError(
      "The input has a message with the role 'system'. Put its text in `instructions`, or set `allowSystemMessages: true` if you trust whoever wrote the input.",
    )
  }
  return input.map((message) => mapParts(message, plainPart))
}

function plainPart(part: Part): Part {
  return part.type === 'tool-result' ? withPlainOutput(part) : part
}
