import { AbortScope } from '../abort-scope.js'
import { capHistory } from '../data/history.js'
import type { Message } from '../data/message.js'
import type { SessionStore } from '../data/session.js'
import { ConfigError, SessionError } from '../errors.js'
import { MAX_DELAY_MS, type Rules } from '../options/check-options.js'
import { corruptRecord, decodeRecord, encodeRecord } from './record.js'

/** The options that every database's store takes. */
export interface SharedSessionOptions {
  /**
   * How many of the newest messages a run is given. History is cut only before a user's message,
   * and never between a tool call and its result. Older records stay in the database.
   */
  maxMessages?: number
  /** How long to wait for a locked database or a silent server. The default is 10 seconds. */
  timeoutMs?: number
}

/** An append-only list of texts for each conversation: all that a database has to provide. */
export interface RecordLog {
  /** The database's name, for errors. */
  name: string
  /** The last `count` records, or all of them, oldest first. */
  read(id: string, count: number | undefined): Promise<unknown[]>
  add(id: string, record: string): Promise<unknown>
  remove(id: string): Promise<unknown>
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

/** Makes a session store of a log. A run is one record, so one write saves it whole. */
export function recordStore(log: RecordLog, { maxMessages }: SharedSessionOptions): SessionStore {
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

  return {
    async load(id) {
      checkId(id, log)
      const read = (count?: number) => attempt('load', log.read(id, count))
      if (maxMessages === undefined) return messagesOf(await read())
      // Every record holds a message, so one record more than the cap is enough to fill it.
      const records = await read(maxMessages + 1)
      const newest = messagesOf(records)
      const capped = capHistory(newest, maxMessages)
      const startsEarlier = records.length > maxMessages && capped.length === newest.length
      return startsEarlier ? capHistory(messagesOf(await read()), maxMessages) : capped
    },
    async append(id, messages) {
      checkId(id, log)
      const record = encodeRecord(messages)
      if (messages.length > 0) await attempt('save', log.add(id, record))
    },
    async clear(id) {
      checkId(id, log)
      await attempt('clear', log.remove(id))
    },
  }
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

function messagesOf(records: unknown[]): Message[] {
  // A client that reconnects may send a write again, so a record counts once.
  const runs = new Map(records.map(decodeRecord).map(({ id, messages }) => [id, messages]))
  return [...runs.values()].flat()
}

function checkId(id: string, { name, maxIdBytes }: RecordLog): void {
  // UTF-8 turns every lone surrogate into the same character, which would merge two conversations.
  if (typeof id !== 'string' || /\p{Surrogate}/u.test(id)) {
    throw new ConfigError('A conversation id must be a string of whole Unicode characters.')
  }
  if (maxIdBytes && new TextEncoder().encode(id).length > maxIdBytes) {
    throw new ConfigError(`A conversation id in ${name} must be at most ${maxIdBytes} bytes long.`)
  }
}
