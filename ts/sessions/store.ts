import { AbortScope } from '../abort-scope.js'
import type { Message } from '../data/message.js'
import { markKeepingRunsApart, type PauseStore, type SessionStore } from '../data/session.js'
import { ConfigError, SessionError } from '../errors.js'
import { hasMethods, MAX_DELAY_MS, type Rules } from '../options/check-options.js'
import { corruptRecord, decodePause, decodeRecord, encodePause, encodeRecord } from './record.js'
import { entryOf, groupByRun, messagesOfRun, runsPastCap } from './runs.js'

/** The options that every database's store takes. */
export interface SharedSessionOptions {
  /**
   * How many of the newest messages a run is given. History is cut only where a run began.
   * Older records stay in the database.
   */
  maxMessages?: number
  /** How long to wait for a locked database or a silent server. The default is 10 seconds. */
  timeoutMs?: number
}

/** A list of texts for each id: all that a database has to provide. */
export interface RecordLog {
  /** The database's name, for errors. */
  name: string
  /** The last `count` records, or all of them, oldest first. */
  read(id: string, count: number | undefined): Promise<unknown[]>
  add(id: string, record: string): Promise<unknown>
  /** Adds the record only if the list is empty, in one atomic step. */
  addFirst(id: string, record: string): Promise<unknown>
  remove(id: string): Promise<unknown>
  /** Removes the records that `read` gave as this text. */
  removeRecord(id: string, record: string): Promise<unknown>
  /** Whether the database's error is about damaged or foreign data. */
  isCorruption(error: unknown): boolean
  /** The longest id that it can hold, in UTF-8. */
  maxIdBytes?: number
}

export const DEFAULT_TIMEOUT_MS = 10_000

export const COUNT: Rules[string] = [
  (value) => Number.isInteger(value) && (value as number) > 0 && (value as number) <= MAX_DELAY_MS,
  `a whole number from 1 to ${MAX_DELAY_MS}`,
]

export const SHARED_RULES: Rules = { maxMessages: COUNT, timeoutMs: COUNT }

/** Beside each conversation's list stand one of its pauses, and one for the claim of each pause. */
const PAUSES = 'trueshape:pauses:'
const CLAIM = 'trueshape:claim:'

/** Makes a session store of a log. An `append` is one record, so one write saves it whole. */
export function recordStore(
  log: RecordLog,
  { maxMessages }: SharedSessionOptions,
): SessionStore & PauseStore {
  async function attempt<Result>(action: string, work: Promise<Result>): Promise<Result> {
    try {
      return await work
    } catch (cause) {
      if (log.isCorruption(cause)) throw corruptRecord(cause)
      // A database may quote the record in its message, so that stays in `cause`.
      throw new SessionError(
        'session_unavailable',
        `${log.name} could not ${action} the conversation. Check that it is open, reachable and writable; \`cause\` has its own error.`,
        { cause },
      )
    }
  }

  const read = (id: string, count?: number) => attempt('load', log.read(id, count))

  async function storedPauses(id: string) {
    checkId(id, log)
    return (await read(PAUSES + id)).map((text) => ({ text: `${text}`, pause: decodePause(text) }))
  }

  /** A pause holds the whole conversation, so it goes once claimed. If that fails, it goes later. */
  const discardPause = (id: string, text: string) =>
    log.removeRecord(PAUSES + id, text).catch(() => {})

  return markKeepingRunsApart({
    maxMessages,
    async load(id) {
      checkId(id, log)
      if (maxMessages === undefined) return runsIn(await read(id)).flat()
      // A run may be many records, so more are read until they reach past the cap.
      for (let count = maxMessages + 1; ; count *= 4) {
        const records = await read(id, count)
        const runs = runsIn(records)
        const cut = runsPastCap(runs, maxMessages)
        if (cut > 0 || records.length < count) return runs.slice(cut).flat()
      }
    },
    async append(id, messages, piece) {
      checkId(id, log)
      const entry = entryOf(messages, piece)
      const record = encodeRecord(entry)
      if (entry.messages.length > 0) await attempt('save', log.add(id, record))
    },
    async clear(id) {
      checkId(id, log)
      await attempt('clear', log.remove(PAUSES + id))
      await attempt('clear', log.remove(id))
    },
    async savePause(id, pause) {
      checkId(id, log)
      await attempt('save', log.add(PAUSES + id, encodePause(pause)))
    },
    async loadPauses(id) {
      const waiting = []
      for (const { text, pause } of await storedPauses(id)) {
        if ((await read(CLAIM + pause.id)).length === 0) waiting.push(pause)
        else await discardPause(id, text)
      }
      return waiting
    },
    async claimPause(id, pauseId) {
      const stored = (await storedPauses(id)).find(({ pause }) => pause.id === pauseId)
      const claimant = crypto.randomUUID()
      if (stored) {
        await attempt('save', log.addFirst(CLAIM + pauseId, JSON.stringify({ claimant })))
        await discardPause(id, stored.text)
      }
      // The write's own reply would mislead a winner whose client reconnected and sent it twice.
      const [claim] = await read(CLAIM + pauseId)
      if (claim === undefined) return 'unknown'
      return `${claim}`.includes(claimant) ? 'claimed' : 'used'
    },
  })
}

const guardedClients = /* @__PURE__ */ new WeakSet<object>()

/**
 * pg and node-redis emit `error` when a server restarts, which ends the process if nobody listens.
 * The calls that the restart fails reject all the same, so the event needs no handling.
 */
export function surviveErrorEvents(client: object): void {
  if (!hasMethods(client, 'on') || guardedClients.has(client)) return
  guardedClients.add(client)
  ;(client as { on(event: string, listener: () => void): unknown }).on('error', () => {})
}

/** Gives up on a server's answer after `timeoutMs`. The client may still send what it has queued. */
export function answerWithin<Result>(
  server: string,
  timeoutMs: number,
  send: () => Promise<Result>,
): Promise<Result> {
  const scope = new AbortScope()
  scope.abortAfter(timeoutMs, () => new Error(`${server} did not answer within ${timeoutMs} ms.`))
  return scope.race(send).finally(() => scope.close())
}

/** The records of a one-column query, oldest first. A client may give rows as objects or lists. */
export function recordsOf(rowsNewestFirst: unknown[]): unknown[] {
  return rowsNewestFirst.map((row) => Object.values(row as object)[0]).reverse()
}

function runsIn(records: unknown[]): Message[][] {
  // A client that reconnects may send a write again, so a record counts once.
  const byId = new Map(records.map(decodeRecord).map((record) => [record.id, record]))
  return groupByRun([...byId.values()]).map(messagesOfRun)
}

function checkId(id: string, { name, maxIdBytes }: RecordLog): void {
  // UTF-8 turns every lone surrogate into the same character, which would merge two conversations.
  if (typeof id !== 'string' || /\p{Surrogate}/u.test(id)) {
    throw new ConfigError('A conversation id must be a string of whole Unicode characters.')
  }
  if (id.startsWith(PAUSES) || id.startsWith(CLAIM)) {
    throw new ConfigError(`A conversation id must not start with "${PAUSES}" or "${CLAIM}".`)
  }
  if (maxIdBytes && new TextEncoder().encode(id).length > maxIdBytes) {
    throw new ConfigError(`A conversation id in ${name} must be at most ${maxIdBytes} bytes long.`)
  }
}
