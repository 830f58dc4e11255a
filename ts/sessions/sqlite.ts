import type { PauseStore, SessionStore } from '../data/session.js'
import { ConfigError } from '../errors.js'
import { checkOptions, type Rules } from '../options/check-options.js'
import {
  DEFAULT_TIMEOUT_MS,
  recordStore,
  recordsOf,
  SHARED_RULES,
  type SharedSessionOptions,
} from './store.js'

/** What trueshape uses of a `node:sqlite`, better-sqlite3 or `bun:sqlite` database. */
export interface SqliteDatabase {
  prepare(sql: string): {
    run(...parameters: (string | number)[]): unknown
    all(...parameters: (string | number)[]): unknown[]
  }
}

/** The options of `sqliteSession`. */
export interface SqliteSessionOptions extends SharedSessionOptions {
  /** The table, which is created on first use. The default is `trueshape_sessions`. */
  table?: string
}

type Statements = Record<
  'read' | 'add' | 'addFirst' | 'remove' | 'removeRecord',
  ReturnType<SqliteDatabase['prepare']>
>

const RULES: Rules = {
  ...SHARED_RULES,
  // A name cannot be bound as a parameter, so it is held to what is safe in a query's text.
  table: [
    (value) => typeof value === 'string' && /^[A-Za-z_]\w*$/.test(value),
    'a name of letters, digits and underscores',
  ],
}

const MAX_LOCK_PAUSE_MS = 20

/**
 * Keeps conversations in a SQLite database, which several processes may share. The connection and
 * its settings stay yours.
 *
 * @example
 * const session = sqliteSession(new DatabaseSync('chat.db'), { maxMessages: 100 })
 */
export function sqliteSession(
  db: SqliteDatabase,
  options: SqliteSessionOptions = {},
): SessionStore & PauseStore {
  checkOptions(options, RULES, 'sqliteSession()')
  const { table = 'trueshape_sessions', timeoutMs = DEFAULT_TIMEOUT_MS } = options
  if (typeof db?.prepare !== 'function') {
    throw new ConfigError(
      'sqliteSession needs an open database from node:sqlite, better-sqlite3 or bun:sqlite.',
    )
  }

  let statements: Statements | undefined

  // Only better-sqlite3 waits for a lock by default, and setting `busy_timeout` would change the
  // user's connection. A statement that met a lock did nothing, so it is safe to run again.
  async function whenUnlocked<Result>(work: (statements: Statements) => Result): Promise<Result> {
    const deadline = performance.now() + timeoutMs
    for (;;) {
      try {
        statements ??= prepare(db, table)
        return work(statements)
      } catch (error) {
        const locked = /database (\w+ )?is (locked|busy)/.test(String(error))
        // The table may have been dropped or rolled back, so the next call sets it up again.
        if (!locked) statements = undefined
        if (!locked || performance.now() >= deadline) throw error
      }
      await new Promise((resume) => setTimeout(resume, Math.random() * MAX_LOCK_PAUSE_MS))
    }
  }

  return recordStore(
    {
      name: 'SQLite',
      isCorruption: (error) => /disk image is malformed|not a database/.test(String(error)),
      read: (id, count) => whenUnlocked(({ read }) => recordsOf(read.all(id, count ?? -1))),
      add: (id, record) => whenUnlocked(({ add }) => add.run(id, record)),
      addFirst: (id, record) => whenUnlocked(({ addFirst }) => addFirst.run(id, record, id)),
      remove: (id) => whenUnlocked(({ remove }) => remove.run(id)),
      removeRecord: (id, record) =>
        whenUnlocked(({ removeRecord }) => removeRecord.run(id, record)),
    },
    options,
  )
}

function prepare(db: SqliteDatabase, table: string): Statements {
  db.prepare(
    `CREATE TABLE IF NOT EXISTS "${table}" (
  position INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  saved_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
  record TEXT NOT NULL
)`,
  ).run()
  db.prepare(`CREATE INDEX IF NOT EXISTS "${table}_by_session" ON "${table}" (session_id)`).run()
  return {
    read: db.prepare(
      `SELECT record FROM "${table}" WHERE session_id = ? ORDER BY position DESC LIMIT ?`,
    ),
    add: db.prepare(`INSERT INTO "${table}" (session_id, record) VALUES (?, ?)`),
    // SQLite has one writer at a time, so nothing comes between the test and the insert.
    addFirst: db.prepare(
      `INSERT INTO "${table}" (session_id, record) SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM "${table}" WHERE session_id = ?)`,
    ),
    remove: db.prepare(`DELETE FROM "${table}" WHERE session_id = ?`),
    removeRecord: db.prepare(`DELETE FROM "${table}" WHERE session_id = ? AND record = ?`),
  }
}
