import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { after, before, describe, test } from 'node:test'
import { setTimeout as pause } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { Agent, SessionError } from 'trueshape'
import { postgresSession, redisSession, sqliteSession } from 'trueshape/sessions'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { cannotRun } from '../support/cannot-run.mjs'
import { findProgram, findRuntime } from '../support/programs.mjs'
import { buildBetterSqlite3 } from './sessions/build-better-sqlite3.mjs'
import { recordContract, storeContract } from './sessions/contract.mjs'
import { checkRecipe, testCrashes } from './sessions/crashes.mjs'
import { drivers, onUpstash } from './sessions/drivers.mjs'
import { testPostgres } from './sessions/postgres.mjs'
import { findPostgres, startPostgres } from './sessions/postgres-server.mjs'
import { startRedis } from './sessions/redis-server.mjs'
import { bigRun, exchange, toolRun } from './sessions/runs.mjs'

const worker = fileURLToPath(new URL('sessions/worker.mjs', import.meta.url))
const folder = mkdtempSync(join(tmpdir(), 'trueshape-sessions-'))
const newFile = () => join(folder, `${crypto.randomUUID()}.db`)

const [node24, bun] = [await findRuntime('node24'), await findRuntime('bun')]
const noBetterSqlite3 = await buildBetterSqlite3()
const noRedis = !findProgram('redis-server') && 'install redis-server'
const redis = noRedis ? undefined : await startRedis()
const noPostgres = !findPostgres() && 'install PostgreSQL'
const postgres = noPostgres ? undefined : await startPostgres()

after(async () => {
  await redis?.stop()
  await postgres?.stop()
  rmSync(folder, { recursive: true })
})

const onNode24 = { address: newFile, runtime: node24, lacks: !node24 && 'install Node 24' }
const onRedis = { address: () => redis.port, lacks: noRedis }
const onPostgres = { address: () => postgres.url, lacks: noPostgres }

/** `contractOnly` marks a store of one process, or another's client with other settings. */
const targets = [
  { driver: 'memory', address: () => '', contractOnly: true },
  { driver: 'better-sqlite3', address: newFile, lacks: noBetterSqlite3 },
  { driver: 'node:sqlite', ...onNode24 },
  { driver: 'node:sqlite with returnArrays', ...onNode24, contractOnly: true },
  { driver: 'bun:sqlite', address: newFile, runtime: bun, lacks: !bun && 'install Bun' },
  { driver: 'node-redis', ...onRedis },
  { driver: 'ioredis', ...onRedis },
  { driver: '@upstash/redis', ...onRedis },
  { driver: '@upstash/redis with its conveniences off', ...onRedis, contractOnly: true },
  { driver: 'pg.Pool', ...onPostgres },
  { driver: 'pg.Client', ...onPostgres },
  { driver: 'postgres.js', ...onPostgres, contractOnly: true },
  { driver: 'a client that gives bare rows', ...onPostgres, contractOnly: true },
  { driver: 'PGlite', address: () => '', contractOnly: true },
]

function suite(name, lacks, define) {
  if (lacks) cannotRun(name, lacks)
  else describe(name, define)
}

const askedIn = (messages) =>
  messages.filter(({ role }) => role === 'user').map(({ content }) => content)

for (const { driver, address, runtime = process.execPath, lacks, contractOnly } of targets) {
  const start = (...args) =>
    spawn(runtime, [worker, driver, ...args], {
      stdio: ['pipe', 'pipe', 'inherit'],
      env: { ...process.env, NODE_NO_WARNINGS: '1' },
    })
  const resultOf = async (...args) => JSON.parse(await text(start(...args).stdout))

  suite(`the session store on ${driver}`, lacks, () => {
    let outcomes
    before(async () => {
      outcomes = await resultOf(address(), 'contract')
    })
    const checks = { ...storeContract, ...(driver !== 'memory' && recordContract) }
    for (const title of Object.keys(checks)) test(title, () => assert.equal(outcomes[title], 'ok'))
    if (contractOnly) return

    test('two processes appending at once lose nothing', async () => {
      const [place, id] = [address(), crypto.randomUUID()]
      const writers = ['a', 'b'].map((name) => start(place, 'append', id, name))
      const exits = Promise.all(writers.map(async (writer) => (await once(writer, 'exit'))[0]))
      await Promise.race([exits, Promise.all(writers.map(({ stdout }) => once(stdout, 'data')))])
      for (const writer of writers) writer.stdin.end()
      assert.deepEqual(await exits, [0, 0])

      const messages = await resultOf(place, 'load', id)
      const asked = askedIn(messages)
      assert.deepEqual(
        messages,
        asked.flatMap((each) => toolRun(each)),
      )
      for (const name of ['a', 'b']) {
        const expected = Array.from({ length: 100 }, (_, count) => `${name} ${count}`)
        assert.deepEqual(
          asked.filter((each) => each.startsWith(name)),
          expected,
        )
      }
    })

    test('a process killed while saving leaves whole runs only', async () => {
      const [place, id] = [address(), crypto.randomUUID()]
      const confirmed = []
      for (const delay of [0, 1, 2, 3, 5]) {
        const writer = start(place, 'append-until-killed', id, `writer${delay}`)
        const exit = once(writer, 'exit')
        for await (const count of createInterface(writer.stdout)) {
          confirmed.push(`writer${delay} ${count}`)
          if (count === '1') setTimeout(() => writer.kill('SIGKILL'), delay)
        }
        assert.deepEqual(await exit, [null, 'SIGKILL'])
      }
      const messages = await resultOf(place, 'load', id)
      const asked = askedIn(messages)
      assert.deepEqual(messages, asked.flatMap(bigRun))
      assert.deepEqual(
        confirmed.filter((each) => !asked.includes(each)),
        [],
      )
    })
  })
}

for (const { driver, address, lacks } of targets) {
  if (!['better-sqlite3', 'ioredis', 'pg.Pool'].includes(driver)) continue
  suite(`workers on ${driver}`, lacks, () => testCrashes(driver, address(), folder))
}

suite("the manual's approval recipe", noPostgres, () => {
  test('pays once through a reload, a double click and a crash', () =>
    checkRecipe(postgres.url, folder))
})

const unavailable = { name: 'SessionError', code: 'session_unavailable' }

suite('sqliteSession', noBetterSqlite3, () => {
  const open = drivers['better-sqlite3']

  test('waits for a lock, and gives a typed error when it lasts', async () => {
    const file = newFile()
    const [holder, waiter] = [await open(file), await open(file)]
    holder.db.exec('BEGIN EXCLUSIVE')
    await assert.rejects(waiter.session({ timeoutMs: 30 }).append('id', exchange('a')), unavailable)
    const saving = waiter.session().append('id', exchange('b'))
    await pause(30)
    holder.db.exec('COMMIT')
    await saving
    assert.deepEqual(await holder.session().load('id'), exchange('b'))
  })

  test('a closed database is a typed error with its cause', async () => {
    const { session, close } = await open(newFile())
    const store = session()
    await store.load('id')
    close()
    await assert.rejects(store.append('id', exchange('a')), unavailable)
    await assert.rejects(store.clear('id'), unavailable)
    await assert.rejects(store.load('id'), (error) => /not open/.test(error.cause.message))
  })

  test('a file that is no database is corrupt, and is left alone', async () => {
    const file = newFile()
    const contents = 'someone else’s notes\n'.repeat(100)
    writeFileSync(file, contents)
    const store = (await open(file)).session()
    await assert.rejects(store.append('id', exchange('a')), { code: 'session_corrupt' })
    assert.equal(readFileSync(file, 'utf8'), contents)
  })

  test("a save joins the caller's transaction", async () => {
    const { db, session } = await open(newFile())
    const store = session()
    await store.append('id', exchange('kept'))
    db.exec('BEGIN')
    await store.append('id', exchange('undone'))
    db.exec('ROLLBACK')
    assert.deepEqual(await store.load('id'), exchange('kept'))
  })

  test('tables are separate, and their names are checked', async () => {
    const { session } = await open(newFile())
    await session({ table: 'order' }).append('id', exchange('a'))
    assert.deepEqual(await session({ table: 'order' }).load('id'), exchange('a'))
    assert.deepEqual(await session().load('id'), [])
    assert.throws(() => session({ table: 'a" (b); --' }), { code: 'invalid_config' })
  })
})

suite('postgresSession', noPostgres, () => testPostgres(postgres.url))

for (const driver of ['node-redis', 'ioredis', '@upstash/redis']) {
  suite(`redisSession on ${driver}`, noRedis, () => {
    async function connect(t, port = redis.port) {
      const client = await drivers[driver](port)
      t.after(client.close)
      return client
    }

    test('keys take the prefix, and expire only when asked to', async (t) => {
      const { session, send } = await connect(t)
      const prefix = `${driver}:`
      await session({ prefix, ttlSeconds: 86_400 }).append('brief', exchange('a'))
      await session({ prefix }).append('kept', exchange('b'))
      assert.ok((await send(['TTL', `${prefix}brief`])) > 0)
      assert.equal(await send(['TTL', `${prefix}kept`]), -1)
      assert.deepEqual(await session({ prefix }).load('brief'), exchange('a'))
    })

    test('a key of another type is corrupt, and is left alone', async (t) => {
      const { session, send } = await connect(t)
      await send(['SET', 'other:id', 'theirs'])
      const store = session({ prefix: 'other:', ttlSeconds: 60 })
      await assert.rejects(store.load('id'), { code: 'session_corrupt' })
      await assert.rejects(store.append('id', exchange('a')), { code: 'session_corrupt' })
      assert.equal(await send(['GET', 'other:id']), 'theirs')
      assert.equal(await send(['TTL', 'other:id']), -1)
    })

    test('a server that is down is a typed error, not a wait without end', async (t) => {
      const doomed = await startRedis()
      t.after(doomed.stop)
      const { session } = await connect(t, doomed.port)
      await session().append('id', exchange('a'))
      await doomed.stop()
      const store = session({ timeoutMs: 100 })
      await assert.rejects(store.load('id'), unavailable)
      await assert.rejects(store.append('id', exchange('b')), unavailable)
      await assert.rejects(store.clear('id'), unavailable)
    })
  })
}

suite("Upstash's client", noRedis, () => {
  test('a refused save is not called corrupt for the words that it holds', async (t) => {
    const full = await startRedis()
    t.after(full.stop)
    const { session, send, close } = await onUpstash(full.port, { enableAutoPipelining: false })
    t.after(close)
    await send(['CONFIG', 'SET', 'maxmemory', '1'])
    await assert.rejects(session().append('id', exchange('What is WRONGTYPE?')), (error) => {
      assert.match(error.cause.message, /OOM.*WRONGTYPE/)
      return error.code === 'session_unavailable'
    })
  })

  test('a command that its signal aborted does not pass for done', async (t) => {
    const options = { signal: AbortSignal.abort('Shutting down'), enableAutoPipelining: false }
    const { session, close } = await onUpstash(redis.port, options)
    t.after(close)
    await assert.rejects(session().load('id'), unavailable)
    await assert.rejects(session().append('id', exchange('a')), unavailable)
    await assert.rejects(session({ ttlSeconds: 60 }).append('id', exchange('a')), unavailable)
    await assert.rejects(session().clear('id'), unavailable)
  })
})

suite('agents on a shared store', noRedis, () => {
  const agentOn = (session, model, options) =>
    new Agent({
      name: 'chat',
      model,
      session,
      outputSchema: z.object({ n: z.number() }),
      ...options,
    })

  test("one worker continues another's conversation, whatever their clients", async (t) => {
    const [one, other] = [
      await drivers['node-redis'](redis.port),
      await drivers.ioredis(redis.port),
    ]
    t.after(one.close)
    t.after(other.close)
    const sessionId = crypto.randomUUID()
    const first = agentOn(one.session(), mockProvider([{ text: 'no idea' }, { text: '{n: 1}' }]))
    const { messages } = await first.run('One?', { sessionId })
    const model = mockProvider([{ text: '{"n":2}' }])
    await agentOn(other.session(), model).run('Two?', { sessionId })
    assert.equal(messages.length, 2)
    assert.deepEqual(model.calls[0].messages, [...messages, { role: 'user', content: 'Two?' }])
  })

  test('a corrupt record fails the run before the model is called', async (t) => {
    const { session, addRecord, records, close } = await drivers.ioredis(redis.port)
    t.after(close)
    const [sessionId, model] = [crypto.randomUUID(), mockProvider([{ text: '{"n":1}' }])]
    await addRecord(sessionId, '{"version":1,')
    await assert.rejects(agentOn(session(), model).run('Hi', { sessionId }), {
      code: 'session_corrupt',
    })
    assert.deepEqual([model.calls, await records(sessionId)], [[], ['{"version":1,']])
  })

  test('when saving fails after a valid answer, the error carries the result', async (t) => {
    const doomed = await startRedis()
    t.after(doomed.stop)
    const { session, close } = await drivers['node-redis'](doomed.port)
    t.after(close)
    const model = mockProvider([{ text: '{"n":1}' }])
    const agent = agentOn(session({ timeoutMs: 1000 }), model, { onStepFinish: doomed.stop })
    await assert.rejects(agent.run('Hi', { sessionId: 'id' }), (error) => {
      assert.ok(error instanceof SessionError)
      assert.deepEqual([error.code, error.result.output], ['session_unavailable', { n: 1 }])
      return true
    })
  })
})

test('a wrong client or option is refused at once', () => {
  const [db, client] = [{ prepare() {}, query() {} }, { lrange() {} }]
  const mistakes = [
    () => sqliteSession('chat.db'),
    () => sqliteSession(db, { maxMessages: 0 }),
    () => sqliteSession(db, { maxMessage: 10 }),
    () => postgresSession('postgres://127.0.0.1/chat'),
    () => postgresSession(Promise.resolve(db)),
    () => postgresSession(db, { ttlSeconds: 60 }),
    ...['a"; --', "a'", 'a$$', 'a.b.c', 'a.', 'a'.repeat(64)].map(
      (table) => () => postgresSession(db, { table }),
    ),
    () => redisSession(Promise.resolve(client)),
    () => redisSession(undefined),
    () => redisSession(client, { ttlSeconds: 1.5 }),
    () => redisSession(client, { timeoutMs: 2 ** 31 }),
  ]
  for (const mistake of mistakes) assert.throws(mistake, { code: 'invalid_config' })
})
