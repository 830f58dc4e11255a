import type { Message } from './message.js'

/**
 * Where conversations are kept. A run loads once, and appends once after its answer is valid. A
 * throw that is not a `SessionError` reaches the caller as one, with the code `session_unavailable`.
 */
export interface SessionStore {
  /** The conversation's messages, oldest first. An unknown id has none. */
  load(id: string): readonly Message[] | Promise<readonly Message[]>
  /** Adds one run's messages, all of them or none. A promise is awaited. */
  append(id: string, messages: readonly Message[]): unknown
  /** Forgets the conversation. */
  clear(id: string): unknown
}
