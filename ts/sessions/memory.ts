import { capHistory, copyMessage } from '../data/history.js'
import type { Message } from '../data/message.js'
import type { SessionStore } from '../data/session.js'
import { checkOptions, count, type Rules } from '../options/check-options.js'

/** The bounds of a `memorySession`. */
export interface MemorySessionOptions {
  /** Past this many conversations, the one unused for longest is forgotten. The default is 1,000. */
  maxSessions?: number
  /** Past this many messages, a conversation's oldest exchanges go. The default is 200. */
  maxMessages?: number
}

const RULES: Rules = { maxSessions: count(1), maxMessages: count(1) }

/** Keeps conversations in this process. Every agent has one of its own unless given a `session`. */
export function memorySession(options: MemorySessionOptions = {}): SessionStore {
  checkOptions(options, RULES, 'memorySession()')
  const { maxSessions = 1000, maxMessages = 200 } = options
  // A Map keeps insertion order, so its first key is the one unused for longest.
  const conversations = new Map<string, Message[]>()

  function keep(id: string, messages: Message[]): void {
    conversations.delete(id)
    conversations.set(id, messages)
    if (conversations.size > maxSessions) {
      conversations.delete(conversations.keys().next().value as string)
    }
  }

  return {
    async load(id) {
      const messages = conversations.get(id)
      if (messages) keep(id, messages)
      return (messages ?? []).map(copyMessage)
    },
    async append(id, messages) {
      keep(
        id,
        capHistory([...(conversations.get(id) ?? []), ...messages.map(copyMessage)], maxMessages),
      )
    },
    async clear(id) {
      conversations.delete(id)
    },
  }
}
