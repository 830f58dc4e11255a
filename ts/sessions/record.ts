// The stored format, described in docs/sessions.md. Records outlive releases: any change that an
// older reader would misread needs a new version, and version 1 must stay readable.

import type { Message, Part } from '../data/message.js'
import { ConfigError, SessionError } from '../errors.js'
import { decodePart, encodePart } from './binary.js'

const VERSION = 1

const ROLES: unknown[] = ['system', 'user', 'assistant', 'tool']

/** The fields that must be strings, for each type of part. */
const STRING_FIELDS = new Map<unknown, string[]>([
  ['text', ['text']],
  ['file', ['mediaType']],
  ['tool-call', ['toolCallId', 'toolName']],
  ['tool-result', ['toolCallId', 'toolName']],
  ['reasoning', ['provider']],
])

/** One run's messages. `id` tells a record that a client sent twice from a repeated run. */
export interface RunRecord {
  id: string
  messages: Message[]
}

/** Writes a run as one JSON text. It refuses whatever `decodeRecord` could not read back. */
export function encodeRecord(messages: readonly Message[]): string {
  try {
    const stored = mapParts(messages, encodePart)
    return JSON.stringify({ version: VERSION, id: crypto.randomUUID(), messages: stored })
  } catch (cause) {
    throw new ConfigError(
      'These messages cannot be stored. Each must be { role, content }, with JSON values for tool input and output, JSON values or bytes for reasoning data, and bytes or a URL for a file.',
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
      return { id: record.id, messages: mapParts(record.messages, decodePart) as Message[] }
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

/** Checks the shape of messages, and converts each of their parts. */
function mapParts(messages: unknown, convert: (part: never) => unknown): unknown[] {
  if (!Array.isArray(messages)) throw new TypeError('messages is not a list')
  return Array.from(messages, (message: Message | undefined, index) => {
    const malformed = (what: string) => new TypeError(`message ${index} has ${what}`)
    if (!message || !ROLES.includes(message.role)) throw malformed('an unknown role')
    if (typeof message.content === 'string') return message
    if (!Array.isArray(message.content)) throw malformed('no content')
    const content = Array.from(message.content, (part: Part | undefined) => {
      const fields = STRING_FIELDS.get(part?.type)
      if (!part || !fields?.every((field) => typeof Reflect.get(part, field) === 'string')) {
        throw malformed('a malformed part')
      }
      return convert(part as never)
    })
    return { ...message, content }
  })
}
