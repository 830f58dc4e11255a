// The stored format, described in docs/sessions.md. Records outlive releases: any change that an
// older reader would misread needs a new version, and version 1 must stay readable.

import { isMessageList } from '../data/check-message.js'
import { decodePart, encodePart } from '../data/codec.js'
import { mapParts } from '../data/history.js'
import type { Message, Part } from '../data/message.js'
import { ConfigError, SessionError } from '../errors.js'

const VERSION = 1

/** One run's messages. A record that a client sent twice has the same `id` both times. */
export interface RunRecord {
  id: string
  messages: Message[]
}

/** Writes a run as one JSON text. It refuses whatever `decodeRecord` could not read back. */
export function encodeRecord(messages: readonly Message[]): string {
  try {
    const stored = convertMessages(messages, encodePart)
    return JSON.stringify({ version: VERSION, id: crypto.randomUUID(), messages: stored })
  } catch (cause) {
    throw new ConfigError(
      'These messages cannot be stored. Each must be { role, content }, with JSON values for tool input, JSON values or bytes for tool output and reasoning data, and bytes or a URL for a file.',
      { cause },
    )
  }
}

/** Reads a stored record, or throws a `SessionError`. */
export function decodeRecord(text: unknown): RunRecord {
  let record: { version?: unknown; id?: unknown; messages?: unknown }
  try {
    record = Object(JSON.parse(String(text)))
    if (record.version === VERSION && typeof record.id === 'string') {
      return { id: record.id, messages: convertMessages(record.messages, decodePart) }
    }
  } catch (cause) {
    throw corruptRecord(cause)
  }
  if (!Number.isInteger(record.version) || (record.version as number) <= VERSION) {
    throw corruptRecord(new TypeError('the record has no version or no id'))
  }
  throw new SessionError(
    'session_too_new',
    `This conversation holds a record of version ${record.version}, and this release of trueshape reads up to version ${VERSION}. Upgrade trueshape. Nothing was changed.`,
  )
}

/** The error for stored data that is not what trueshape wrote. */
export function corruptRecord(cause: unknown): SessionError {
  return new SessionError(
    'session_corrupt',
    'This conversation holds data that trueshape cannot read. Nothing was changed: restore or remove the record, or start afresh with `clear(id)`.',
    { cause },
  )
}

function convertMessages(messages: unknown, convert: (part: never) => unknown): Message[] {
  if (!isMessageList(messages)) throw new TypeError('this is not a list of messages')
  return messages.map((message) => mapParts(message, convert as (part: Part) => unknown))
}
