import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { serve } from '../support/scripted-server.mjs'
import { trueshape } from './command.mjs'
import { FILES, ledgerModel, ROWS } from './ledger.mjs'
import { office, textOf } from './office.mjs'

const inbox = (length) =>
  office(Object.fromEntries(Array.from({ length }, (_, at) => [`inbox/${at}.txt`, textOf(at)])))
const limited = (headers) => ({ status: 429, headers, error: { message: 'Rate limit reached' } })

test('--concurrency bounds the requests of all files together', async () => {
  const counts = { open: 0, most: 0 }
  const script = async () => {
    counts.most = Math.max(counts.most, ++counts.open)
    await sleep(150)
    counts.open--
  }
  const { code, calls } = await inbox(4).run(['inbox', '--concurrency=3', '--part-size=60'], {
    script,
  })
  assert.deepEqual([code, calls.length > 8, counts.most], [0, true, 3])
})

test('--rpm spreads the requests of all files, and their wait does not count as --timeout', async () => {
  const { code, calls } = await inbox(5).run(['inbox', '--rpm=60', '--timeout=2', '--retries=0'])
  assert.deepEqual([code, calls.length], [0, 5])
  // They are sent three seconds apart, and a busy machine may deliver the first of them late.
  assert.ok(calls[4].at - calls[1].at > 2000)
})

test('after a Retry-After, no file sends a request until it has passed', async () => {
  const script = ({ number }) =>
    number === 1 ? limited({ 'retry-after': '2' }) : number === 2 && sleep(500)
  const { code, calls, stderr } = await inbox(4).run(['inbox', '--concurrency=2', '--retries=0'], {
    script,
  })
  assert.deepEqual([code, calls.length], [0, 5])
  assert.ok(calls[2].at - calls[0].at >= 1990)
  assert.match(stderr, /rate limit is reached. Waiting 0:02/)
})

test('a rate limit with no Retry-After is waited out for a single document too, with growing pauses', async () => {
  const { calls, flags } = await ledgerModel(({ number }) => number <= 3 && limited())
  const args = ['extract', 'ledger.txt', '-s', 'rows.json', ...flags]
  const { code, stdout, stderr } = await trueshape(args, { files: FILES })
  assert.deepEqual([code, JSON.parse(stdout)], [0, { rows: ROWS }])
  assert.deepEqual(stderr.match(/(?<=Waiting )[\d:]+/g), ['0:01', '0:02', '0:04'])
  assert.ok(calls[3].at - calls[0].at >= 6990)
})

for (const [kind, cause, refusal] of [
  ['a wrong key', /Access was refused/, { status: 401, error: { message: 'Wrong key' } }],
  ['a spent quota', /quota/, { status: 429, error: { code: 'insufficient_quota', message: 'No' } }],
  [
    'a rate limit of a day',
    /longer than the 3600 s of --max-wait/,
    limited({ 'retry-after': '86400' }),
  ],
]) {
  test(`${kind} stops the job at once, and what was finished stays in the CSV`, async () => {
    const desk = inbox(6)
    await desk.run(['inbox/5.txt'])
    const script = ({ number }) => number > 1 && refusal
    const { code, calls, statuses, csv, stderr } = await desk.run(['inbox', '--concurrency=1'], {
      script,
    })
    assert.deepEqual([code, calls.length, csv.length], [3, 2, 10])
    assert.deepEqual(statuses, ['clean', 'waiting', 'waiting', 'waiting', 'waiting', 'clean'])
    assert.match(stderr, cause)
    assert.match(stderr, /4 documents not finished/)
  })
}

test('a server that never answers is not tried for every file', async () => {
  let requests = 0
  const origin = await serve((request) => {
    requests++
    request.socket.destroy()
  })
  const { code } = await inbox(6).run([
    'inbox',
    `--base-url=${origin}/v1`,
    '--concurrency=1',
    '--retries=0',
  ])
  assert.deepEqual([code, requests], [3, 1])
})

test('Ctrl+C ends the wait for a rate limit', async () => {
  const script = () => limited({ 'retry-after': '3000' })
  const { child, ended, until } = await inbox(2).begin(['inbox'], { script })
  await until('stderr', /Waiting 50:00/)
  child.kill('SIGINT')
  assert.equal((await ended).code, 130)
})
