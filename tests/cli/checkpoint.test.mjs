import assert from 'node:assert/strict'
import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { folderWith, start, trueshape } from './command.mjs'
import { FILES, LEDGER, ledgerModel, ROWS, SCHEMA } from './ledger.mjs'

const EXTRACT = 'extract ledger.txt -s rows.json --part-size 400 --concurrency 1'.split(' ')
const KEPT = ['--checkpoint', 'kept.json']
const thirdHangs = ({ number }) => number === 3 && new Promise(() => {})
const thirdFails = ({ number }) => number === 3 && { status: 400, error: { message: 'No luck' } }

async function run(cwd, args, script) {
  const { calls, flags } = await ledgerModel(script)
  return { ...(await trueshape([...EXTRACT, ...flags, ...args], { cwd })), calls }
}

const whole = await run(folderWith(FILES), [])

async function assertCarriesOn(cwd, args, finished = 2) {
  const { code, stdout, stderr, calls } = await run(cwd, args)
  assert.deepEqual([code, JSON.parse(stdout)], [0, { rows: ROWS }], stderr)
  const prompts = (calls) => calls.map(({ prompt }) => prompt)
  assert.deepEqual(prompts(calls), prompts(whole.calls).slice(finished))
  assert.match(stderr, new RegExp(`\\(${finished} from the checkpoint\\)`))
}

async function stopped(cwd, args, signal) {
  const { flags } = await ledgerModel(thirdHangs)
  const { child, ended, until } = start([...EXTRACT, ...flags, ...args], { cwd })
  await until('stderr', /^2 of/m)
  child.kill(signal)
  return ended
}

for (const [signal, expected] of [
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGKILL', null],
]) {
  test(`after ${signal}, the same command asks only for the parts that are left`, async () => {
    const cwd = folderWith(FILES)
    const { code, stdout } = await stopped(cwd, KEPT, signal)
    assert.deepEqual([code, stdout], [expected, ''])
    assert.deepEqual(readdirSync(cwd).sort(), ['kept.json', 'ledger.txt', 'rows.json'])
    await assertCarriesOn(cwd, KEPT)
  })
}

test('without --checkpoint, Ctrl+C still keeps the finished parts', async () => {
  const cwd = folderWith(FILES)
  const { stderr } = await stopped(cwd, [], 'SIGINT')
  await assertCarriesOn(
    cwd,
    stderr.match(/Saved 2 finished parts.* again with (--checkpoint) (.+)/).slice(1),
  )
})

test('a part that fails names the cause, and costs no other part', async () => {
  const cwd = folderWith({ ...FILES, 'kept.json': '' })
  const { code, stdout, stderr } = await run(cwd, KEPT, thirdFails)
  assert.deepEqual([code, stdout], [3, ''])
  assert.match(stderr, /No luck.*\nSaved 2 finished parts in kept.json/)
  await assertCarriesOn(cwd, KEPT)
  await assertCarriesOn(cwd, KEPT, whole.calls.length)
})

test('another run is advised only where it may end otherwise', async () => {
  const busy = ({ number }) => number === 3 && { status: 503, error: { message: 'Busy' } }
  const passing = await run(folderWith(FILES), [...KEPT, '--retries', '0'], busy)
  assert.match(passing.stderr, /run the command again with the same --checkpoint\n$/)

  const lasting = await run(folderWith(FILES), KEPT, thirdFails)
  assert.match(
    lasting.stderr,
    /Once you have removed the cause, carry on with the same --checkpoint\n$/,
  )

  const rows = { ...SCHEMA.properties.rows, minItems: ROWS.length + 1 }
  const files = { ...FILES, 'rows.json': { ...SCHEMA, properties: { rows } } }
  const joined = await run(folderWith(files), KEPT)
  assert.equal(joined.code, 1)
  assert.match(
    joined.stderr,
    /do not join into a valid answer.* start without this checkpoint\.\n$/,
  )
})

test('a checkpoint is replaced whole, and never written in place', async () => {
  const cwd = folderWith(FILES)
  await run(cwd, KEPT, ({ number }) => {
    if (number === 2) linkSync(join(cwd, 'kept.json'), join(cwd, 'first.json'))
  })
  assert.equal(JSON.parse(readFileSync(join(cwd, 'first.json'))).parts.length, 1)
})

test('past 1 MB, kill -9 still loses only the part under way, and a cut line of the journal', async () => {
  const cwd = folderWith(FILES)
  const script = ({ number, rows }) => {
    if (number === 1) return { rows: rows.with(0, { ...rows[0], note: 'x y '.repeat(300_000) }) }
    return number === 4 && new Promise(() => {})
  }
  const { flags } = await ledgerModel(script)
  const { child, ended, until } = start([...EXTRACT, ...flags, ...KEPT], { cwd })
  await until('stderr', /^3 of/m)
  child.kill('SIGKILL')
  await ended
  assert.equal(JSON.parse(readFileSync(join(cwd, 'kept.json'))).parts.length, 1)
  writeFileSync(join(cwd, 'kept.json.journal'), '{"version":2,"sou', { flag: 'a' })
  const { stdout, stderr } = await run(cwd, KEPT)
  assert.match(stderr, /\(3 from the checkpoint\)/)
  assert.deepEqual(JSON.parse(stdout).rows.slice(1), ROWS.slice(1))
  assert.deepEqual(readdirSync(cwd).sort(), ['kept.json', 'ledger.txt', 'rows.json'])
})

test('a checkpoint that can no longer be written is saved elsewhere', async () => {
  const cwd = folderWith(FILES)
  mkdirSync(join(cwd, 'gone'))
  const { code, stderr } = await run(cwd, ['--checkpoint', 'gone/kept.json'], ({ number }) => {
    if (number === 2) rmSync(join(cwd, 'gone'), { recursive: true })
  })
  assert.equal(code, 2, stderr)
  assert.match(stderr, /Cannot write gone\/kept.json: no such/)
  await assertCarriesOn(cwd, stderr.match(/(--checkpoint) (.+)/).slice(1))
})

test('a checkpoint of something else is refused, and left as it is', async () => {
  const first = folderWith(FILES)
  await run(first, KEPT)
  const saved = readFileSync(join(first, 'kept.json'), 'utf8')
  for (const [cause, name, content] of [
    [/another source/, 'ledger.txt', LEDGER.replace('200.25', '200.26')],
    [/another schema/, 'rows.json', JSON.stringify({ ...SCHEMA, required: [] })],
    [/damaged/, 'kept.json', saved.slice(0, 50)],
    [/damaged/, 'kept.json', '{"notes": "mine"}'],
  ]) {
    const cwd = folderWith({ ...FILES, 'kept.json': saved })
    writeFileSync(join(cwd, name), content)
    const { code, stderr, calls } = await run(cwd, KEPT)
    assert.deepEqual([code, calls.length], [2, 0])
    assert.match(stderr, cause)
    const kept = readFileSync(join(cwd, 'kept.json'), 'utf8')
    assert.equal(kept, name === 'kept.json' ? content : saved)
  }
})
