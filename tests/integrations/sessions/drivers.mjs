import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { postgresSession, redisSession, sqliteSession } from 'trueshape/sessions'
import { serveUpstash } from './upstash-server.mjs'

/**
 * Each driver opens a client on a file, a port or a URL. `session` makes a store on it, and
 * `records` and `addRecord` reach the stored text past the store.
 */
export const drivers = {
  async memory() {
    const { memorySession } = await import('trueshape')
    return { session: memorySession, close() {} }
  },
  async 'node:sqlite'(file) {
    const { DatabaseSync } = await import('node:sqlite')
    return onSqlite(new DatabaseSync(file))
  },
  async 'node:sqlite with returnArrays'(file) {
    const { DatabaseSync } = await import('node:sqlite')
    const db = new DatabaseSync(file, { returnArrays: true })
    assert.deepEqual(db.prepare('SELECT 1').all(), [[1]])
    return onSqlite(db)
  },
  async 'better-sqlite3'(file) {
    const { default: Database } = await import('better-sqlite3')
    return onSqlite(new Database(file, { timeout: 0 }))
  },
  async 'bun:sqlite'(file) {
    const { Database } = await import('bun:sqlite')
    // conda-forge builds Bun without SQLite inside, and installs the library beside it.
    const library = join(process.execPath, '../../lib/libsqlite3.so')
    if (existsSync(library)) Database.setCustomSQLite(library)
    return onSqlite(new Database(file))
  },
  async 'node-redis'(port) {
    const { createClient } = await import('redis')
    const client = createClient({ socket: { host: '127.0.0.1', port: Number(port) } })
    await client.on('error', () => {}).connect()
    return onRedis(
      client,
      (words) => client.sendCommand(words),
      () => client.destroy(),
    )
  },
  async ioredis(port) {
    const { Redis } = await import('ioredis')
    const client = new Redis({ host: '127.0.0.1', port: Number(port) }).on('error', () => {})
    return onRedis(
      client,
      (words) => client.call(...words),
      () => client.disconnect(),
    )
  },
  '@upstash/redis': (port) => onUpstash(port),
  '@upstash/redis with its conveniences off': (port) =>
    onUpstash(port, { automaticDeserialization: false, enableAutoPipelining: false }),
  async 'pg.Pool'(connectionString) {
    const { Pool } = await import('pg')
    const pool = new Pool({ connectionString })
    return onPostgres(pool, () => pool.end())
  },
  async 'pg.Client'(connectionString) {
    const { Client } = await import('pg')
    const client = new Client({ connectionString }).on('error', () => {})
    await client.connect()
    return onPostgres(client, () => client.end())
  },
  async 'postgres.js'(url) {
    const { default: postgres } = await import('postgres')
    const sql = postgres(url)
    return onPostgres(
      sql,
      () => sql.end(),
      (text, values) => sql.unsafe(text, values),
    )
  },
  /** Like Neon's `neon()`: a function whose `query` gives the rows themselves. */
  async 'a client that gives bare rows'(url) {
    const { db, close } = await drivers['pg.Pool'](url)
    const query = async (...args) => (await db.query(...args)).rows
    return onPostgres(
      Object.assign(() => {}, { query, unsafe: assert.fail }),
      close,
      query,
    )
  },
  async PGlite() {
    const { PGlite } = await import('@electric-sql/pglite')
    const db = await PGlite.create()
    return onPostgres(db, () => db.close())
  },
}

/** The real client, on a stand-in for Upstash's HTTP front that leads to a real Redis. */
export async function onUpstash(port, options) {
  const { Redis } = await import('@upstash/redis')
  const { send, close } = await drivers.ioredis(port)
  const server = await serveUpstash(send)
  const client = new Redis({ url: server.url, token: 'any', enableTelemetry: false, ...options })
  return onRedis(client, send, () => {
    server.close()
    close()
  })
}

function onPostgres(db, close, query = async (...args) => (await db.query(...args)).rows) {
  const select = 'SELECT record FROM trueshape_sessions WHERE session_id = $1 ORDER BY position'
  const insert = 'INSERT INTO trueshape_sessions (session_id, record) VALUES ($1, $2)'
  return {
    db,
    session: (options) => postgresSession(db, options),
    records: async (id) => Array.from(await query(select, [id]), (row) => row.record),
    addRecord: (id, record) => query(insert, [id, record]),
    close,
  }
}

function onSqlite(db) {
  return {
    db,
    session: (options) => sqliteSession(db, options),
    records: (id) =>
      db
        .prepare('SELECT record FROM trueshape_sessions WHERE session_id = ? ORDER BY position')
        .all(id)
        .map((row) => row.record ?? row[0]),
    addRecord: (id, record) =>
      db
        .prepare('INSERT INTO trueshape_sessions (session_id, record) VALUES (?, ?)')
        .run(id, record),
    close: () => db.close(),
  }
}

function onRedis(client, send, close) {
  return {
    db: client,
    send,
    session: (options) => redisSession(client, options),
    records: (id) => send(['LRANGE', `trueshape:session:${id}`, '0', '-1']),
    addRecord: (id, record) => send(['RPUSH', `trueshape:session:${id}`, record]),
    close,
  }
}
