import type { PauseStore, SessionStore } from '../data/session.js'
import { ConfigError } from '../errors.js'
import { checkOptions, hasMethods, type Rules } from '../options/check-options.js'
import {
  answerWithin,
  DEFAULT_TIMEOUT_MS,
  recordStore,
  recordsOf,
  SHARED_RULES,
  type SharedSessionOptions,
  surviveErrorEvents,
} from './store.js'

/** What trueshape uses of a `pg` pool or client, PGlite, Neon's `neon()` or postgres.js. */
export type PostgresClient =
  | { query(sql: string, parameters: QueryValue[]): PromiseLike<{ rows: unknown[] } | unknown[]> }
  | { unsafe(sql: string, parameters: QueryValue[]): PromiseLike<unknown[]> }

type QueryValue = string | number | null

/** The options of `postgresSession`. */
export interface PostgresSessionOptions extends SharedSessionOptions {
  /**
   * The table, as `name` or `schema.name`. It is created on first use unless it exists. The default
   * is `trueshape_sessions`.
   */
  table?: string
}

const RULES: Rules = {
  ...SHARED_RULES,
  // A name cannot be bound as a parameter, and PostgreSQL would cut a longer one without an error.
  table: [
    (value) => typeof value === 'string' && /^[a-z_]\w{0,62}(\.[a-z_]\w{0,62})?$/i.test(value),
    'a name of up to 63 letters, digits and underscores, or two such with a dot between',
  ],
}

/** An index entry holds about 2,700 bytes, and escaping can double an id. */
const MAX_ID_BYTES = 1000

/** The SQLSTATEs `data_corrupted` and `index_corrupted`. Messages are in the server's language. */
const CORRUPTION_CODES: unknown[] = ['XX001', 'XX002']

/** `duplicate_table`, `duplicate_object` and `unique_violation`: another worker made the table first. */
const ALREADY_CREATED_CODES: unknown[] = ['42P07', '42710', '23505']

/**
 * Keeps conversations in a PostgreSQL table, which many workers can share. Connecting and closing
 * the client is left to you.
 *
 * @example
 * const session = postgresSession(new Pool(), { maxMessages: 100 })
 */
export function postgresSession(
  client: PostgresClient,
  options: PostgresSessionOptions = {},
): SessionStore & PauseStore {
  checkOptions(options, RULES, 'postgresSession()')
  const { table = 'trueshape_sessions', timeoutMs = DEFAULT_TIMEOUT_MS } = options
  if (!hasMethods(client, 'query') && !hasMethods(client, 'unsafe')) {
    throw new ConfigError(
      'postgresSession needs a pg Pool, a connected pg Client, or a client of PGlite, Neon or postgres.js. If you have a promise of one, await it.',
    )
  }

  const sql = statementsFor(`"${table.replace('.', '"."')}"`)
  let hasTable = false
  surviveErrorEvents(client)

  // `IF NOT EXISTS` needs the right to create even when the table is there, and still fails for all
  // but one of the workers that start together.
  async function createTable(): Promise<void> {
    if ((await send(client, sql.find, [])).length > 0) return
    await send(client, sql.create, []).catch((error) => {
      if (!ALREADY_CREATED_CODES.includes(Object(error).code)) throw error
    })
  }

  async function query(statement: string, id: string, ...values: QueryValue[]) {
    try {
      return await answerWithin('PostgreSQL', timeoutMs, async () => {
        if (!hasTable) await createTable()
        hasTable = true
        return send(client, statement, [escapeId(id), ...values])
      })
    } catch (error) {
      // The table may have been dropped or rolled back, so the next call sets it up again.
      hasTable = false
      throw error
    }
  }

  return recordStore(
    {
      name: 'PostgreSQL',
      maxIdBytes: MAX_ID_BYTES,
      isCorruption: (error) => CORRUPTION_CODES.includes(Object(error).code),
      read: async (id, count) => recordsOf(await query(sql.read, id, count ?? null)),
      add: (id, record) => query(sql.add, id, record),
      addFirst: (id, record) => query(sql.addFirst, id, record),
      remove: (id) => query(sql.remove, id),
      removeRecord: (id, record) => query(sql.removeRecord, id, record),
    },
    options,
  )
}

/** Each is one statement, so a pool may give it any connection. */
function statementsFor(table: string) {
  // The record as text, also from a jsonb column, in which postgres.js stores it as a JSON string.
  const text = "to_jsonb(record) #>> '{}'"
  return {
    find: `SELECT 1 WHERE to_regclass('${table}') IS NOT NULL`,
    // `record` is text because jsonb refuses `\u0000` and reorders keys.
    create: `CREATE TABLE ${table} (
  position bigint GENERATED ALWAYS AS IDENTITY,
  session_id text NOT NULL,
  saved_at timestamptz NOT NULL DEFAULT now(),
  record text NOT NULL,
  PRIMARY KEY (session_id, position)
)`,
    read: `SELECT ${text} AS record FROM ${table} WHERE session_id = $1 ORDER BY position DESC LIMIT $2`,
    add: `INSERT INTO ${table} (session_id, record) VALUES ($1, $2)`,
    // Only a unique key decides between two inserts at once, so each of them takes position 0.
    addFirst: `INSERT INTO ${table} (position, session_id, record) OVERRIDING SYSTEM VALUE
VALUES (0, $1, $2) ON CONFLICT (session_id, position) DO NOTHING`,
    remove: `DELETE FROM ${table} WHERE session_id = $1`,
    removeRecord: `DELETE FROM ${table} WHERE session_id = $1 AND ${text} = $2`,
  }
}

/** Text cannot hold NUL. Backslashes are doubled so that no two ids become the same. */
const escapeId = (id: string) => id.replaceAll('\\', '\\\\').replaceAll('\0', '\\0')

const lastQueries = /* @__PURE__ */ new WeakMap<PostgresClient, Promise<unknown>>()

/** pg has deprecated overlapping queries on a `Client`, which alone has `escapeLiteral`. */
function send(client: PostgresClient, sql: string, values: QueryValue[]): Promise<unknown[]> {
  async function start() {
    const result = await ('query' in client
      ? client.query(sql, values)
      : client.unsafe(sql, values))
    return Array.isArray(result) ? result : result.rows
  }
  if (!('escapeLiteral' in client)) return start()
  const result = lastQueries.get(client)?.then(start) ?? start()
  const ignore = () => {}
  lastQueries.set(client, result.then(ignore, ignore))
  return result
}
