import type { SessionStore } from '../data/session.js'
import { ConfigError } from '../errors.js'
import { checkOptions, type Rules } from '../options/check-options.js'
import {
  answerWithin,
  DEFAULT_TIMEOUT_MS,
  recordStore,
  recordsOf,
  SHARED_RULES,
  type SharedSessionOptions,
} from './store.js'

/** What trueshape uses of a `pg` pool or client, or of a PGlite database. */
export interface PostgresClient {
  query(sql: string, parameters: (string | number | null)[]): Promise<{ rows: unknown[] }>
}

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
): SessionStore {
  checkOptions(options, RULES, 'postgresSession()')
  const { table = 'trueshape_sessions', timeoutMs = DEFAULT_TIMEOUT_MS } = options
  if (typeof client?.query !== 'function') {
    throw new ConfigError(
      'postgresSession needs a pg Pool, a connected pg Client or a PGlite database. If you have a promise of one, await it.',
    )
  }

  const sql = statementsFor(`"${table.replace('.', '"."')}"`)
  let hasTable = false

  async function query(statement: string, id: string, ...values: (string | number | null)[]) {
    try {
      return await answerWithin('PostgreSQL', timeoutMs, async () => {
        if (!hasTable) await send(client, sql.create, [])
        hasTable = true
        return (await send(client, statement, [escapeId(id), ...values])).rows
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
      remove: (id) => query(sql.remove, id),
    },
    options,
  )
}

/** Each is one statement, so a pool may give it any connection. */
function statementsFor(table: string) {
  return {
    // `IF NOT EXISTS` needs the right to create even when the table is there, and still fails for
    // all but one of the workers that start together. `record` is text because jsonb refuses
    // `\u0000` and reorders keys.
    create: `DO $$ BEGIN
  IF to_regclass('${table}') IS NULL THEN
    CREATE TABLE ${table} (
      position bigint GENERATED ALWAYS AS IDENTITY,
      session_id text NOT NULL,
      saved_at timestamptz NOT NULL DEFAULT now(),
      record text NOT NULL,
      PRIMARY KEY (session_id, position)
    );
  END IF;
EXCEPTION WHEN duplicate_table OR duplicate_object OR unique_violation THEN NULL;
END $$`,
    read: `SELECT record FROM ${table} WHERE session_id = $1 ORDER BY position DESC LIMIT $2`,
    add: `INSERT INTO ${table} (session_id, record) VALUES ($1, $2)`,
    remove: `DELETE FROM ${table} WHERE session_id = $1`,
  }
}

/** Text cannot hold NUL. Backslashes are doubled so that no two ids become the same. */
const escapeId = (id: string) => id.replaceAll('\\', '\\\\').replaceAll('\0', '\\0')

const lastQueries = /* @__PURE__ */ new WeakMap<PostgresClient, Promise<unknown>>()

/** pg has deprecated overlapping queries on a `Client`, which alone has `escapeLiteral`. */
function send(client: PostgresClient, ...query: Parameters<PostgresClient['query']>) {
  const start = () => client.query(...query)
  if (!('escapeLiteral' in client)) return start()
  const result = lastQueries.get(client)?.then(start) ?? start()
  const ignore = () => {}
  lastQueries.set(client, result.then(ignore, ignore))
  return result
}
