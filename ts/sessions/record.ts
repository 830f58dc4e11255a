// The stored format, described in docs/sessions.md. Records outlive releases: any change that an
// older reader would misread needs a new version, and every version must stay readable.

import { isMessageList } from '../data/check-message.js'
import { decodePart, encodePart } from '../data/codec.js'
import { mapParts } from '../data/history.js'
import type { Message, Part } from '../data/message.js'
import type { Pause } from '../data/session.js'
import { ConfigError, SessionError } from '../errors.js'
import type { SavedEntry } from './runs.js'

/** Version 1 is a whole run. Version 2 adds the pieces of a run, and pauses. */
const VERSION = 2

/** An entry as it is stored. A record that a client sent twice has the same `id` both times. */
export interface RunRecord extends SavedEntry {
  id: string
}

/** Writes an entry as one JSON text. It refuses whatever `decodeRecord` could not read back. */
export function encodeRecord({ messages, ...piece }: SavedEntry): string {
  try {
    const stored = convertMessages(messages, encodePart)
    const version = piece.runId === undefined ? 1 : VERSION
    return JSON.stringify({ version, id: crypto.randomUUID(), ...piece, messages: stored })
  } catch (cause) {
    throw new ConfigError(
      'These messages cannot be stored. Each must be { role, content }, with JSON values for tool input, JSON values or bytes for tool output and reasoning data, and bytes or a URL for a file.',
      { cause },
    )
  }
}

/** Reads a stored record, or throws a `SessionError`. */
export function decodeRecord(text: unknown): RunRecord {
  return decode(text, ({ version, id, runId, isFirst, messages }) => {
    const whole = { id, messages: convertMessages(messages, decodePart) }
    if (version === 1) return whole
    if (typeof runId !== 'string') throw new TypeError('the record has no runId')
    return { ...whole, runId, isFirst: isFirst === true }
  })
}

/** Writes a pause as one JSON text. */
export function encodePause({ id, suspension }: Pause): string {
  return JSON.stringify({ version: VERSION, id, suspension })
}

/** Reads a stored pause, or throws a `SessionError`. Its suspension is checked when it is opened. */
export function decodePause(text: unknown): Pause {
  return decode(text, ({ id, suspension }) => (suspension ? { id, suspension } : { id }) as Pause)
}

function decode<Decoded>(
  text: unknown,
  read: (record: { id: string } & Record<string, unknown>) => Decoded,
): Decoded {
  let version: unknown
  try {
    const record = Object(JSON.parse(String(text)))
    version = record.version
    if ((version === 1 || version === VERSION) && typeof record.id === 'string') return read(record)
  } catch (cause) {
    throw corruptRecord(cause)
  }
  if (!Number.isInteger(version) || (version as number) <= VERSION) {
    throw corruptRecord(new TypeError('the record has no version or no id'))
  }
  throw new SessionError(
    'session_too_new',
    `This conversation holds a record of version ${version}, and this release of trueshape reads up to version ${VERSION}. Upgrade trueshape. Nothing was changed.`,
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
