import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { redisSession, sqliteSession } from 'trueshape/sessions'

/**
 * Each driver opens a client on a file or a port. `session` makes a store on it, and `records` and
 * `addRecord` reach the stored text past the store.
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
}

function onSqlite(db) {
  return {
    db,
    session: (options) => sqliteSession(db, options),
    records: (id) =>
      db
        .prepare('SELECT record FROM trueshape_sessions WHERE session_id = ? ORDER BY position')
        .all(id)
        .map((row) => row.record),
    addRecord: (id, record) =>
      db
        .prepare('INSERT INTO trueshape_sessions (session_id, record) VALUES (?, ?)')
        .run(id, record),
    close: () => db.close(),
  }
}

function onRedis(client, send, close) {
  return {
    send,
    session: (options) => redisSession(client, options),
    records: (id) => send(['LRANGE', `trueshape:session:${id}`, '0', '-1']),
    addRecord: (id, record) => send(['RPUSH', `trueshape:session:${id}`, record]),
    close,
  }
}
