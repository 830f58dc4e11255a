import { capHistory, copyMessage } from '../data/history.js'
import type { Message } from '../data/message.js'
import type { SessionStore } from '../data/session.js'
import { LruMap } from '../lru-map.js'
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
  const conversations = new LruMap<string, Message[]>(maxSessions)

  return {
    async load(id) {
      return (conversations.get(id) ?? []).map(copyMessage)
    },
    async append(id, messages) {
      conversations.set(
        id,
        capHistory([...(conversations.get(id) ?? []), ...messages.map(copyMessage)], maxMessages),
      )
    },
    async clear(id) {
      conversations.delete(id)
    },
  }
}
