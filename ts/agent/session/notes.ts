// What trueshape keeps in a conversation for itself. A note is a reasoning part that no provider takes for
// its own, so it works with any store. The manual describes each kind, and their form outlives releases.
import { partsOf } from '../../data/history.js'
import type { Message, Part } from '../../data/message.js'

type NoteKind = 'summary' | 'set-aside' | 'checked'

export const NOTE_VERSION = 1

export function note(kind: NoteKind, fields: object): Part {
  const data = { version: NOTE_VERSION, ...fields }
  return { type: 'reasoning', provider: `trueshape.${kind}`, data }
}

/** The fields of the note of this kind that a message ends with, if it does. */
export function noteIn(message: Message, kind: NoteKind): Record<string, unknown> | undefined {
  const part = partsOf(message).at(-1)
  const isNote = part?.type === 'reasoning' && part.provider === `trueshape.${kind}`
  return isNote ? Object(part.data) : undefined
}

/**
 * What a store gave, without the messages that a note has set aside, and without those notes. A chat does
 * that to a stored message which a provider refuses, since every later run would fail too.
 */
export function withoutSetAside(messages: readonly Message[]): Message[] {
  const ids = new Set(messages.flatMap((message) => noteIn(message, 'set-aside')?.ids ?? []))
  return messages.filter((message) => !noteIn(message, 'set-aside') && !ids.has(message.id ?? ''))
}
