// examples/queue, as its own processes, on a real Redis.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json, text } from 'node:stream/consumers'
import { test } from 'node:test'
import { Redis } from 'ioredis'
import { inProject } from '../../scripts/lib/paths.mjs'
import { cannotRun } from '../support/cannot-run.mjs'
import { findProgram } from '../support/programs.mjs'
import { startRedis } from './sessions/redis-server.mjs'

const ANSWER = { team: 'platform', urgency: 5 }

/**
 * Starts Redis and a model that pages and then answers. `before` sees each request first, and may
 * hold it or give an HTTP status to fail it with.
 */
async function setUp(t, before) {
  const server = createServer(async (request, response) => {
    const { messages } = await json(request)
    const worker = request.headers.authorization.replace('Bearer ', '')
    const hasPaged = messages.at(-1).role === 'tool'
    const status = await before({ worker, ticket: messages[1].content, hasPaged })
    const call = { name: 'page_on_call', arguments: JSON.stringify({ reason: worker }) }
    const message = hasPaged
      ? { content: JSON.stringify(ANSWER) }
      : { tool_calls: [{ id: 'call_1', type: 'function', function: call }] }
    const choices = [{ message, finish_reason: hasPaged ? 'stop' : 'tool_calls' }]
    response.writeHead(status ?? 200, { 'content-type': 'application/json', 'retry-after': '0' })
    response.end(JSON.stringify(status ? { error: { message: 'No.' } } : { choices }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port, stop } = await startRedis()
  const redis = new Redis(Number(port), '127.0.0.1')
  const folder = mkdtempSync(join(tmpdir(), 'trueshape-queue-'))
  const children = []
  t.after(async () => {
    for (const child of children) child.kill('SIGKILL')
    server.close().closeAllConnections()
    redis.disconnect()
    rmSync(folder, { recursive: true })
    await stop()
  })

  function start(script, args, key) {
    const env = {
      REDIS_URL: `redis://127.0.0.1:${port}`,
      TRUESHAPE_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
      TRUESHAPE_API_KEY: key,
      LOCK_MS: '2000',
    }
    const path = inProject('examples/queue', script)
    children.push(
      spawn(process.execPath, [path, ...args], { env, stdio: ['ignore', 'pipe', 'ignore'] }),
    )
    return children.at(-1)
  }

  async function submit(ids) {
    const file = join(folder, 'tickets.json')
    writeFileSync(file, JSON.stringify(ids.map((id) => ({ id, text: id }))))
    const lines = (await text(start('submit.mjs', [file]).stdout)).trim().split('\n')
    return lines.map((line) => JSON.parse(line)).sort((a, b) => a.id.localeCompare(b.id))
  }
  return { redis, submit, startWorker: (name) => start('worker.mjs', [], name) }
}

function latch() {
  let open
  const opened = new Promise((resolve) => {
    open = resolve
  })
  return { open, opened }
}

const queueTest = (name, body) =>
  findProgram('redis-server')
    ? test(name, { timeout: 120_000 }, body)
    : cannotRun(name, 'install redis-server')

queueTest('killing one of two workers loses no job, and repeats no side effect', async (t) => {
  const ids = [...'abcdefghijkl'].map((letter) => `ticket-${letter}`)
  const [doomedIsFull, survivorIsBusy, killed] = [latch(), latch(), latch()]
  const interrupted = []
  const answered = []
  const { redis, submit, startWorker } = await setUp(t, async ({ worker, ticket, hasPaged }) => {
    if (!hasPaged) return
    if (worker === 'survivor') survivorIsBusy.open()
    else if (interrupted.push(ticket) === 4) doomedIsFull.open()
    await killed.opened
    if (worker === 'survivor') answered.push(ticket)
  })
  const [doomed, survivor] = ['doomed', 'survivor'].map(startWorker)
  const results = submit(ids)
  await Promise.all([doomedIsFull.opened, survivorIsBusy.opened])
  doomed.kill('SIGKILL')
  await once(doomed, 'exit')
  killed.open()

  const outputs = (await results).map(({ id, output }) => [id, output])
  assert.deepEqual(
    outputs,
    ids.map((id) => [id, ANSWER]),
  )
  assert.deepEqual([...new Set(answered)].sort(), ids)
  const firstPager = (id) => (interrupted.includes(id) ? 'doomed' : 'survivor')
  const pages = Object.fromEntries(ids.map((id) => [id, firstPager(id)]))
  assert.deepEqual(await redis.hgetall('pages'), pages)

  const paidFor = answered.length
  assert.deepEqual([await submit(ids), answered.length], [await results, paidFor])
  survivor.kill('SIGTERM')
  assert.deepEqual(await once(survivor, 'exit'), [0, null])
})

queueTest('an outage is tried again, and a wrong key is not', async (t) => {
  const requests = { bad: 0, outage: 0 }
  const { redis, submit, startWorker } = await setUp(t, async ({ ticket }) => {
    requests[ticket]++
    if (ticket === 'bad') return 401
    // It outlasts the agent's own retries, and ends once the queue has counted an attempt.
    if (!(await redis.hget('bull:tickets:outage', 'failedReason'))) return 503
  })
  startWorker('only')
  const [bad, outage] = await submit(['bad', 'outage'])
  assert.match(bad.error, /^authentication_failed: /)
  assert.deepEqual([requests.bad, outage.output], [1, ANSWER])
})
