import assert from 'node:assert/strict'
import { test } from 'node:test'
import { folderWith, trueshape } from './command.mjs'
import { FILES, ledgerModel, ROWS } from './ledger.mjs'
import { office, textOf } from './office.mjs'

const ONE_FILE = ['extract', 'ledger.txt', '-s', 'rows.json', '--part-size', '600']
const WRONG_KEY = { status: 401, error: { message: 'Incorrect key.', code: 'invalid_api_key' } }

async function secondModel(script, id = 'other') {
  const { calls, flags } = await ledgerModel(script)
  return {
    calls,
    flags: ['--second-model', `openai-compatible/${id}`, '--second-base-url', flags.at(-1)],
  }
}

const without =
  (id) =>
  ({ rows }) => ({ rows: rows.filter((row) => row.id !== id) })

test('a disagreement is listed as a doubt, and the answer is written with the exit code 5', async () => {
  const [first, second] = [await ledgerModel(), await secondModel(without('INV-1030'))]
  const args = [...ONE_FILE, ...first.flags, ...second.flags, '--details']
  const { code, stdout, stderr } = await trueshape(args, { files: FILES })
  const { output, agreement, usage } = JSON.parse(stdout)
  assert.deepEqual([code, output.rows, agreement.disputed], [5, ROWS, 2])
  assert.equal(usage.totalTokens, 100 * (first.calls.length + second.calls.length))
  assert.match(stderr, /The models agree on 118 of 120 values/)
  assert.match(stderr, /disputed rows\[30\] \(line 33\): The second model does not have this item/)
})

test("each model's server gets its own key and headers, and never the other's", async () => {
  const ofFirst = { TRUESHAPE_API_KEY: 'first-key', TRUESHAPE_HEADERS: 'X-Team: first-team' }
  const ofSecond = {
    TRUESHAPE_SECOND_API_KEY: 'second-key',
    TRUESHAPE_SECOND_HEADERS: 'X-Team: second-team',
  }
  const sentWith = async (env) => {
    const models = [await ledgerModel(), await secondModel()]
    await trueshape([...ONE_FILE, ...models.flatMap(({ flags }) => flags)], { files: FILES, env })
    return models.map(({ calls: [{ headers }] }) => [headers.authorization, headers['x-team']])
  }
  const none = [undefined, undefined]
  assert.deepEqual(await sentWith(ofFirst), [['Bearer first-key', 'first-team'], none])
  assert.deepEqual(await sentWith(ofSecond), [none, ['Bearer second-key', 'second-team']])
})

test("a second model's options that cannot be used are refused by their own names", async () => {
  const { calls, flags } = await ledgerModel()
  const cases = [
    [['--second-model', 'openai-compatible/other'], /Give --second-base-url too/],
    [['--second-model', 'other'], /--second-model takes PROVIDER\/ID/],
    [['--second-base-url', flags.at(-1)], /--second-model PROVIDER\/ID/],
  ]
  for (const [more, pattern] of cases) {
    const { code, stderr } = await trueshape([...ONE_FILE, ...flags, ...more], { files: FILES })
    assert.match(stderr, pattern)
    assert.equal(code, 2)
  }
  assert.equal(calls.length, 0)
})

test('both models are under one limit on requests', async () => {
  const open = { now: 0, most: 0 }
  const slowly = async () => {
    open.most = Math.max(open.most, ++open.now)
    await new Promise((resolve) => setTimeout(resolve, 30))
    open.now--
  }
  const second = await secondModel(slowly)
  const files = Object.fromEntries([0, 1, 2, 3].map((at) => [`inbox/${at}.txt`, textOf(at)]))
  const args = ['inbox', '--concurrency', '1', ...second.flags]
  const { code } = await office(files).run(args, { script: slowly })
  assert.deepEqual([code, second.calls.length, open.most], [0, 4, 1])
})

test('a second model that fails stops the command, and the next run pays for no part twice', async () => {
  const cwd = folderWith(FILES)
  const first = await ledgerModel()
  const run = ({ flags }) =>
    trueshape([...ONE_FILE, ...first.flags, ...flags, '--checkpoint', 'c.json'], { cwd })
  const failed = await run(await secondModel(() => WRONG_KEY))
  assert.deepEqual([failed.code, failed.stdout], [3, ''])
  assert.match(failed.stderr, /--second-model was being asked/)
  assert.doesNotMatch(failed.stderr, /TRUESHAPE_API_KEY/)
  const second = await secondModel()
  assert.equal((await run(second)).code, 0)
  assert.equal(first.calls.length, second.calls.length)
})

test('a rerun of a folder asks a new second model only for what it has not read', async () => {
  const { run } = office({ 'inbox/a.txt': textOf(0), 'inbox/b.txt': textOf(1) })
  const rerun = async (second) => {
    const { calls, statuses, csv } = await run(['inbox', ...second.flags])
    return [calls.length, second.calls.length, statuses, csv.length]
  }
  assert.deepEqual((await run()).statuses, ['clean', 'clean'])
  const disputed = [['clean', 'review'], 5]
  assert.deepEqual(await rerun(await secondModel(without('INV-1007'))), [0, 2, ...disputed])
  assert.deepEqual(await rerun(await secondModel()), [0, 0, ...disputed])
  const agreed = [['clean', 'clean'], 10]
  assert.deepEqual(await rerun(await secondModel(undefined, 'third')), [0, 2, ...agreed])
})

test('a document that the second model has not read is never clean, and is tried again', async () => {
  const { run } = office({ 'inbox/a.txt': textOf(0) })
  await run()
  const rerun = async (script) => {
    const { statuses, csv } = await run(['inbox', ...(await secondModel(script)).flags])
    return [...statuses, csv.length]
  }
  assert.deepEqual(await rerun(() => WRONG_KEY), ['waiting', 0])
  assert.deepEqual(await rerun(() => ({ content: 'No idea.' })), ['review', 0])
  assert.deepEqual(await rerun(), ['clean', 5])
})
