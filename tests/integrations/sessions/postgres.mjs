// What is particular to `postgresSession`, beyond the contract of every store.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { drivers } from './drivers.mjs'
import { startPostgres } from './postgres-server.mjs'
import { exchange } from './runs.mjs'

const unavailable = { name: 'SessionError', code: 'session_unavailable' }
const newName = () => `t${crypto.randomUUID().replaceAll('-', '')}`

/** Defines the tests, for the server at `serverUrl`. */
export function testPostgres(serverUrl) {
  async function connect(t, driver = 'pg.Client', url = serverUrl) {
    const opened = await drivers[driver](url)
    t.after(opened.close)
    return opened
  }

  test('workers that start together all find or make the table', async (t) => {
    const workers = await Promise.all(Array.from({ length: 6 }, () => connect(t)))
    for (let round = 0; round < 5; round++) {
      const table = newName()
      await Promise.all(
        workers.map(({ session }) => session({ table }).append('id', exchange('a'))),
      )
      assert.equal((await workers[0].session({ table }).load('id')).length, 12)
    }
  })

  test('a role that may not create tables uses one that is there', async (t) => {
    const { db, session } = await connect(t)
    const [schema, role] = [newName(), newName()]
    const table = `${schema}.Order`
    await db.query(`CREATE SCHEMA ${schema}; CREATE ROLE ${role}`)
    await session({ table }).append('id', exchange('a'))
    await db.query(`GRANT USAGE ON SCHEMA ${schema} TO ${role};
      GRANT SELECT, INSERT, DELETE ON ${schema}."Order" TO ${role}; SET ROLE ${role}`)
    await session({ table }).append('id', exchange('b'))
    assert.deepEqual(await session({ table }).load('id'), [...exchange('a'), ...exchange('b')])
    await session({ table }).savePause('id', { id: 'a' })
    assert.equal(await session({ table }).claimPause('id', 'a'), 'claimed')
    await session({ table }).clear('id')
    await assert.rejects(session({ table: `${schema}.other` }).load('id'), (error) =>
      /permission denied/.test(error.cause.message),
    )
  })

  test('a role without plpgsql creates the table, and claims a pause', async (t) => {
    const { db, session } = await connect(t)
    const name = newName()
    await db.query(`BEGIN; CREATE ROLE ${name}; CREATE SCHEMA ${name} AUTHORIZATION ${name};
      REVOKE USAGE ON LANGUAGE plpgsql FROM PUBLIC; SET ROLE ${name}`)
    const store = session({ table: `${name}.chats` })
    await store.savePause('id', { id: 'a' })
    assert.equal(await store.claimPause('id', 'a'), 'claimed')
    await db.query('ROLLBACK')
  })

  for (const driver of ['pg.Pool', 'postgres.js']) {
    test(`a jsonb column works with ${driver}`, async (t) => {
      const { db, session } = await connect(t)
      const table = newName()
      await session({ table }).load('id')
      await db.query(`ALTER TABLE ${table} ALTER record TYPE jsonb USING record::jsonb`)
      const store = (await connect(t, driver)).session({ table })
      await store.append('id', exchange('a'))
      await store.savePause('id', { id: 'a' })
      assert.equal(await store.claimPause('id', 'a'), 'claimed')
      assert.deepEqual(await store.load('id'), exchange('a'))
      const { rowCount } = await db.query(`SELECT FROM ${table} WHERE session_id LIKE '%pauses%'`)
      assert.equal(rowCount, 0)
    })
  }

  test('a pool with no error listener of its own outlives its connections', async (t) => {
    const [{ db: pool, session }, other] = [await connect(t, 'pg.Pool'), await connect(t)]
    const store = session({ table: newName() })
    await store.append('id', exchange('a'))
    const [{ pid }] = (await pool.query('SELECT pg_backend_pid() AS pid')).rows
    // `once` would listen for errors too.
    const removed = new Promise((resolve) => pool.on('remove', resolve))
    await other.db.query('SELECT pg_terminate_backend($1)', [pid])
    await removed
    assert.deepEqual(await store.load('id'), exchange('a'))
  })

  test("on a client, a save joins the caller's transaction", async (t) => {
    const { db, session } = await connect(t)
    const store = session({ table: newName() })
    await store.append('id', exchange('kept'))
    await db.query('BEGIN')
    await store.append('id', exchange('undone'))
    await db.query('ROLLBACK')
    assert.deepEqual(await store.load('id'), exchange('kept'))
  })

  test('on a client, queries take turns, also after one has failed', async (t) => {
    const { db, session } = await connect(t)
    const query = db.query.bind(db)
    const running = { now: 0, most: 0 }
    db.query = (...args) => {
      running.most = Math.max(running.most, ++running.now)
      return query(...args).finally(() => running.now--)
    }
    const loads = ['absent.schema', newName(), newName()].map((table) =>
      session({ table }).load('a'),
    )
    const outcomes = (await Promise.allSettled(loads)).map(({ status }) => status)
    assert.deepEqual([outcomes, running.most], [['rejected', 'fulfilled', 'fulfilled'], 1])
  })

  test('a table that was dropped is made again after one error', async (t) => {
    const { db, session } = await connect(t)
    const table = newName()
    const store = session({ table })
    await store.append('id', exchange('a'))
    await db.query(`DROP TABLE ${table}`)
    await assert.rejects(store.load('id'), unavailable)
    assert.deepEqual(await store.load('id'), [])
  })

  test('an id is stored as it is, but for NUL and backslashes, up to 1,000 bytes', async (t) => {
    const { db, session } = await connect(t)
    const table = newName()
    const store = session({ table })
    for (const id of ['Ann’s 🧾', 'a\0', 'a\\0']) await store.append(id, exchange('a'))
    const { rows } = await db.query(`SELECT session_id FROM ${table} ORDER BY position`)
    assert.deepEqual(rows.flatMap(Object.values), ['Ann’s 🧾', 'a\\0', 'a\\\\0'])
    await store.append('é'.repeat(500), exchange('a'))
    await assert.rejects(store.load('é'.repeat(501)), { code: 'invalid_config', message: /1000/ })
  })

  test("only the server's word for damage is called corrupt", async (t) => {
    const { db, session } = await connect(t)
    const [foreign, damaged] = [newName(), newName()]
    await db.query(`CREATE TABLE ${foreign} (name text);
      CREATE FUNCTION ${damaged}() RETURNS text LANGUAGE plpgsql AS 'BEGIN RAISE data_corrupted; END';
      CREATE VIEW ${damaged} AS SELECT 1 AS position, 'id' AS session_id, ${damaged}() AS record`)
    await assert.rejects(session({ table: foreign }).load('id'), unavailable)
    await assert.rejects(session({ table: damaged }).load('id'), { code: 'session_corrupt' })
  })

  test('a lock that lasts is a typed error, and the store works once it is gone', async (t) => {
    const [holder, waiter] = [await connect(t), await connect(t, 'pg.Pool')]
    const table = newName()
    await holder.session({ table }).append('id', exchange('a'))
    await holder.db.query(`BEGIN; LOCK TABLE ${table}`)
    await assert.rejects(waiter.session({ table, timeoutMs: 50 }).load('id'), unavailable)
    await holder.db.query('COMMIT')
    assert.deepEqual(await waiter.session({ table }).load('id'), exchange('a'))
  })

  test('a server that is down is a typed error', async (t) => {
    const doomed = await startPostgres()
    t.after(doomed.stop)
    const stores = []
    for (const driver of ['pg.Pool', 'pg.Client']) {
      stores.push((await connect(t, driver, doomed.url)).session())
      await stores.at(-1).append('id', exchange('a'))
    }
    await doomed.stop()
    for (const store of stores) {
      await assert.rejects(store.load('id'), unavailable)
      await assert.rejects(store.append('id', exchange('b')), unavailable)
      await assert.rejects(store.clear('id'), unavailable)
    }
  })
}
