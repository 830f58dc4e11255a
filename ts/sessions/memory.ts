import { UNRECORDED } from '../data/approval.js'
import { copyMessage } from '../data/history.js'
import {
  markKeepingRunsApart,
  type Pause,
  type PauseStore,
  type SessionStore,
} from '../data/session.js'
import { LruMap } from '../lru-map.js'
import { checkOptions, count, type Rules } from '../options/check-options.js'
import { entryOf, groupByRun, messagesOfRun, runsPastCap, type SavedEntry } from './runs.js'

/** The bounds of a `memorySession`. By default it has none, and forgets nothing. */
export interface MemorySessionOptions {
  /** Past this many conversations, the one unused for longest is forgotten. */
  maxSessions?: number
  /** Past this many messages, a conversation's oldest runs are forgotten. */
  maxMessages?: number
}

interface Conversation {
  entries: SavedEntry[]
  pauses: Pause[]
}

/** By the id of each pause. */
type PauseStates = Map<string, 'waiting' | 'used'>

const RULES: Rules = { maxSessions: count(1), maxMessages: count(1) }

const DEFAULT_PAUSE_STATES: PauseStates = /* @__PURE__ */ new Map()

/** Keeps conversations in this process. Every agent has one of its own unless given a `session`. */
export function memorySession(options: MemorySessionOptions = {}): SessionStore & PauseStore {
  checkOptions(options, RULES, 'memorySession()')
  return memoryStore(options, undefined)
}

/**
 * The store of an agent that was given none. These all know each other's pauses, so a server that
 * makes its agent anew for each request can still resume a suspension, and only once.
 */
export function defaultSession(): SessionStore {
  return memoryStore({}, DEFAULT_PAUSE_STATES)
}

function memoryStore(
  { maxSessions = Infinity, maxMessages = Infinity }: MemorySessionOptions,
  sharedStates: PauseStates | undefined,
): SessionStore & PauseStore {
  const conversations = new LruMap<string, Conversation>(maxSessions)
  const ownStates: PauseStates = new Map()
  const statesFor = (pauseId: string) =>
    sharedStates && !pauseId.startsWith(UNRECORDED) ? sharedStates : ownStates

  function open(id: string): Conversation {
    const conversation = conversations.get(id) ?? { entries: [], pauses: [] }
    conversations.set(id, conversation)
    return conversation
  }

  function waitingPauses(id: string): Pause[] {
    const conversation = conversations.get(id)
    if (!conversation) return []
    conversation.pauses = conversation.pauses.filter(
      ({ id }) => statesFor(id).get(id) === 'waiting',
    )
    return conversation.pauses
  }

  return markKeepingRunsApart({
    ...(maxMessages < Infinity && { maxMessages }),
    async load(id) {
      const runs = groupByRun(conversations.get(id)?.entries ?? [])
      return runs.flatMap(messagesOfRun).map(copyMessage)
    },
    async append(id, messages, piece) {
      const entry = entryOf(messages, piece)
      const conversation = open(id)
      conversation.entries.push({ ...entry, messages: entry.messages.map(copyMessage) })
      if (maxMessages === Infinity) return
      const runs = groupByRun(conversation.entries)
      conversation.entries = runs.slice(runsPastCap(runs.map(messagesOfRun), maxMessages)).flat()
    },
    async clear(id) {
      for (const pause of waitingPauses(id)) statesFor(pause.id).delete(pause.id)
      conversations.delete(id)
    },
    async savePause(id, pause) {
      const states = statesFor(pause.id)
      if (states.has(pause.id)) return
      states.set(pause.id, 'waiting')
      if (pause.suspension) open(id).pauses.push(structuredClone(pause))
    },
    async loadPauses(id) {
      return structuredClone(waitingPauses(id))
    },
    async claimPause(_id, pauseId) {
      const states = statesFor(pauseId)
      const state = states.get(pauseId)
      if (state !== 'waiting') return state ?? 'unknown'
      states.set(pauseId, 'used')
      return 'claimed'
    },
  })
}
