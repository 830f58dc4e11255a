import assert from 'node:assert/strict'
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { test } from 'node:test'
import { LEDGER, ROWS, SCHEMA } from '../cli/ledger.mjs'
import { rowsOf, textOf } from '../cli/office.mjs'
import { pdfOf } from '../cli/pdf.mjs'
import { serve } from '../support/scripted-server.mjs'
import { desk, labelled, models } from './desk.mjs'

const ONE = ['docs', ...models('good'), '--details']

/** The model `poor` gets the first amount of each document wrong. */
const poorModel = ({ body, rows: [first, ...rest] }) =>
  body.model === 'poor' ? { rows: [{ ...first, amount: 1 }, ...rest] } : undefined

const remarksOf = ({ remarks }) => remarks.map(({ file, message }) => `${file}: ${message}`)
const namesOf = ({ variants }) => variants[0].cases.map(({ name }) => name)

/** What the review page saves for a document, once `trueshape extract --out out` has read it. */
function reviewFor({ read }, name, more) {
  const { fingerprint, basis, output } = JSON.parse(
    read(`out/${name}.html`).match(/id="data">(.*?)<\/script>/s)[1],
  )
  return {
    format: 'trueshape-review',
    version: 1,
    source: fingerprint,
    basis,
    signedOff: true,
    output,
    changes: [],
    ...more,
  }
}

test('two models are scored on texts and a PDF, with a table, a verdict and a report', async () => {
  const files = {
    ...labelled(5),
    'docs/Scan 5.pdf': Buffer.from(pdfOf([textOf(5).trim().split('\n')])),
    'docs/Scan 5.json': { rows: rowsOf(5) },
    'prices.json': { 'openai-compatible/good': { input: 1000, output: 2000 } },
  }
  const { run, path } = await desk(files, poorModel)
  const { code, stdout, stderr } = await run([
    'docs',
    ...models('good', 'poor'),
    '--prices',
    'prices.json',
  ])
  assert.equal(code, 0, stderr)
  assert.match(
    stdout,
    /^ +openai-compatible\/good +openai-compatible\/poor\nScore +100\.0 +90\.0\n/,
  )
  assert.match(stdout, /\nWholly right +6 of 6 +0 of 6\n/)
  assert.match(stdout, /\nCost +0\.66 +unknown\n/)
  assert.match(stdout, /\nrows\.\*\.amount +100\.0 \/ 100\.0 +80\.0 \/ +80\.0\n/)
  assert.match(stdout, /poor scores 10\.0 points lower than .*good, which is more than noise/)
  assert.match(stderr, /cost of .*poor is unknown: --prices has none for poor/)
  assert.ok(existsSync(path('trueshape-eval/report.html')))
})

test('variants come from several files of instructions, or from a file of variants', async () => {
  const variants = {
    plain: {},
    cold: { temperature: 0, model: 'openai-compatible/poor', 'instructions-file': 'b.md' },
  }
  const files = {
    ...labelled(1),
    'docs/a.md': 'Rule A',
    'docs/b.md': 'Rule B',
    'docs/v.json': variants,
  }
  const { run, calls, put } = await desk(files)
  const sent = () =>
    calls
      .splice(0)
      .map(({ body }) => [body.model, body.temperature, JSON.stringify(body).match(/Rule ./)?.[0]])
  const inTurn = [...ONE, '--concurrency', '1']
  const ofFiles = await run([
    ...inTurn,
    '--instructions-file',
    'docs/a.md',
    '--instructions-file',
    'docs/b.md',
  ])
  assert.deepEqual(
    [ofFiles.variants.map(({ name }) => name), ofFiles.remarks],
    [['a.md', 'b.md'], []],
  )
  assert.deepEqual(sent(), [
    ['good', undefined, 'Rule A'],
    ['good', undefined, 'Rule B'],
  ])
  await run([...inTurn, '--variants', 'docs/v.json'])
  assert.deepEqual(sent(), [
    ['good', undefined, undefined],
    ['poor', 0, 'Rule B'],
  ])
  put({ 'docs/v.json': { plain: { temprature: 0 } } })
  const wrong = await run([...ONE, '--variants', 'docs/v.json'])
  assert.deepEqual([wrong.code, wrong.calls], [2, 0])
  assert.match(wrong.stderr, /"plain" in docs\/v\.json has no option "temprature"/)
})

test("the corrections in a folder of extract are labels, and the model's own answers are not", async () => {
  const texts = Object.entries(labelled(6)).filter(([name]) => name.endsWith('.txt'))
  const office = await desk(Object.fromEntries(texts))
  await office.run(['docs', ...models('good'), '--out', 'out'], 'extract')
  office.put({
    'out/d0.corrected.json': reviewFor(office, 'd0', { savedAt: '2026-01-01' }),
    'out/d0.corrected (1).json': reviewFor(office, 'd0', {
      savedAt: '2026-01-02',
      output: { rows: rowsOf(0).slice(1) },
    }),
    'out/d1.json': { rows: rowsOf(1).slice(2) },
    'out/d2.corrected.json': reviewFor(office, 'd2', { signedOff: false }),
    'out/d3.corrected.json': reviewFor(office, 'd4'),
    'out/d5.corrected.json': { rows: rowsOf(5) },
    'docs/d5.txt': textOf(6),
  })
  const result = await office.run([
    ...ONE,
    '--labels',
    'out',
    '--instructions',
    'Other instructions',
  ])
  assert.deepEqual([result.code, result.calls, result.variants[0].rows.extra], [5, 2, 3])
  assert.deepEqual(namesOf(result), ['docs/d0.txt', 'docs/d1.txt'])
  const reasons = [
    /d2.*not signed off/,
    /d3.*of another document/,
    /d4.*has no label/,
    /d5.*made before the file/,
  ]
  for (const [at, reason] of reasons.entries()) {
    assert.match(remarksOf(result)[at], reason)
    assert.match(result.stderr, reason)
  }

  office.put({
    'labels/d4.corrected.json': reviewFor(office, 'd4'),
    'labels/gone.corrected.json': {},
  })
  const copied = await office.run(['docs/d4.txt', ...ONE.slice(1), '--labels', 'labels'])
  assert.deepEqual([copied.code, copied.variants[0].score], [0, 1])
  assert.deepEqual(remarksOf(copied), [
    'labels/gone.corrected.json: It is the label of none of the documents.',
  ])
})

test("a model's answer is no label in a copy of its folder that lacks the hidden files", async () => {
  const { run, path } = await desk({ 'docs/d0.txt': textOf(0) })
  await run(['docs', ...models('good'), '--out', 'out'], 'extract')
  rmSync(path('out/.trueshape'), { recursive: true })
  const { code, stderr } = await run([...ONE, '--labels', 'out'])
  assert.equal(code, 2)
  assert.match(stderr, /d0\.txt: It has no label/)
})

test('a plain label that is swapped, invalid, shared or of a copy is named, and not scored', async () => {
  const { run } = await desk({
    ...labelled(6),
    'docs/d1.json': { rows: rowsOf(2) },
    'docs/d2.json': '{"rows": [',
    'docs/d3.json': { rows: [{ id: 'INV-1015' }] },
    'docs/d4.md': textOf(9),
    'docs/d5.json': { rows: rowsOf(11) },
    'docs/e.txt': textOf(0),
    'docs/e.json': { rows: rowsOf(0) },
    'docs/f.txt': ' ',
  })
  const result = await run(ONE)
  assert.deepEqual([result.code, namesOf(result)], [5, ['docs/d0.txt', 'docs/d5.txt']])
  const reasons = [
    /f\.txt: It holds no text/,
    /d1.*has the values of docs\/d2\.txt/,
    /d2.*not JSON/,
    /d3.*not valid.*amount/,
    /d4\.md.*may as well/,
    /d4\.txt.*may as well/,
    /d5.*stand nowhere/,
    /e\.txt.*same document/,
  ]
  for (const [at, reason] of reasons.entries()) assert.match(remarksOf(result)[at], reason)
})

test('a folder of labels may repeat the folders of the documents', async () => {
  const files = [0, 1].flatMap((at) => [
    [`docs/${at}/a.txt`, textOf(at)],
    [`gold/${at}/a.json`, { rows: rowsOf(at) }],
  ])
  const { run } = await desk(Object.fromEntries(files))
  assert.equal((await run([...ONE, '--labels', 'gold'])).variants[0].whollyRight, 2)
  const unlabelled = await run(ONE)
  assert.deepEqual([unlabelled.code, unlabelled.calls], [2, 0])
})

test('a changed label costs no call, and another model, prompt, schema, document or repeat is asked anew', async () => {
  const { run, put } = await desk(labelled(2))
  const first = await run(ONE)
  assert.deepEqual(
    (await run([...ONE, '--retries', '5', '--concurrency', '1'])).stdout,
    first.stdout,
  )
  put({ 'docs/d0.json': { rows: rowsOf(0).slice(1) } })
  const rescored = await run(ONE)
  assert.deepEqual([first.calls, rescored.calls, rescored.variants[0].rows.extra], [2, 0, 1])
  assert.deepEqual(rescored.variants[0].usage, first.variants[0].usage)
  for (const more of [
    models('other'),
    models('good'),
    ['--instructions', 'Be exact.'],
    ['--repeats', '2'],
  ]) {
    assert.equal((await run([...ONE, ...more])).calls, 2, more.join(' '))
  }
  put({ 'docs/d1.txt': `Ledger\n\n${textOf(1)}` })
  assert.equal((await run(ONE)).calls, 1)
  put({ 'rows.json': { ...SCHEMA, description: 'Open invoices' } })
  assert.equal((await run(ONE)).calls, 2)
})

test('the replies of a second model are stored and priced apart from those of the first', async () => {
  const prices = {
    good: { input: 1000, output: 0 },
    'openai-compatible/poor': { input: 0, output: 1000 },
  }
  const { run, url } = await desk({ ...labelled(1), 'prices.json': prices })
  const second = ['--second-model', 'openai-compatible/poor', '--second-base-url', url]
  const first = await run([...ONE, ...second, '--prices', 'prices.json'])
  const again = await run([...ONE, ...second, '--prices', 'prices.json'])
  assert.deepEqual([first.calls, first.variants[0].cost, again.calls], [2, 0.1, 0])
})

for (const signal of ['SIGINT', 'SIGKILL']) {
  test(`after ${signal} in the middle of a document, no finished call is made again`, async () => {
    let running
    const files = { 'docs/long.txt': LEDGER, 'docs/long.json': { rows: ROWS } }
    const { begin, run, calls, path } = await desk(files, ({ number }) => {
      if (number !== 3) return
      running.child.kill(signal)
      return running.ended
    })
    const args = [...ONE, '--part-size', '400', '--concurrency', '1']
    running = begin(args)
    assert.equal((await running.ended).code, signal === 'SIGINT' ? 130 : null)
    appendFileSync(path('trueshape-eval/replies.jsonl'), '\n{"key":"a line that was cu')
    const { code, variants } = await run(args)
    assert.deepEqual([code, variants[0].score], [0, 1])
    assert.equal(new Set(calls.map(({ prompt }) => prompt)).size, calls.length - 1)
    assert.equal(variants[0].usage.totalTokens, 100 * (calls.length - 1))
    assert.equal((await run(args)).calls, 0)
  })
}

test('a bad answer stays a failure in the next run, and an outage is tried again', async () => {
  let isDown = true
  const { run } = await desk(labelled(3), ({ prompt }) => {
    if (prompt.includes('INV-1000')) return { content: 'No idea' }
    if (isDown && prompt.includes('INV-1005')) return { status: 500, error: { message: 'Down' } }
  })
  const first = await run([...ONE, '--retries', '0'])
  assert.match(first.stderr, /2 runs failed, and scored 0:\n {2}docs\/d0\.txt/)
  isDown = false
  const { calls, variants } = await run(ONE)
  assert.deepEqual([calls, variants[0].failed, variants[0].usage.totalTokens], [1, 1, 400])
})

test('a variant below a threshold, or really worse than the first, exits with 7', async () => {
  const { run } = await desk(labelled(6), poorModel)
  const codeWith = async (...flags) =>
    (await run(['docs', ...models('good', 'poor'), ...flags])).code
  assert.equal(await codeWith('--min-score', '90', '--min-recall', '0.9'), 0)
  assert.equal(await codeWith('--min-precision', '90.1%'), 7)
  assert.equal(await codeWith('--fail-if-worse'), 7)
  assert.equal(await codeWith('--min-score', 'high'), 2)
  assert.equal((await run(['docs/d0.txt', ...models('good', 'poor'), '--fail-if-worse'])).code, 0)
})

test('a wrong key, a server that refuses all, or one that hangs up stops the command with no score', async () => {
  const silent = await serve((request) => request.socket.destroy())
  const causes = [[401], [400], [200, '--base-url', `${silent}/v1`]]
  for (const [status, ...flags] of causes) {
    const { run, path } = await desk(labelled(3), ({ body }) =>
      body.model === 'poor' ? { status, error: { message: 'Refused' } } : undefined,
    )
    const args = [
      'docs',
      ...models('good', 'poor'),
      '--min-score',
      '50',
      '--retries',
      '0',
      ...flags,
    ]
    const { code, stdout, stderr } = await run(args)
    assert.deepEqual(
      [code, stdout, existsSync(path('trueshape-eval/report.html'))],
      [3, '', false],
      stderr,
    )
  }
})

test('replies that were stored in version 1 are used, and a later version is refused', async () => {
  const { run, read, put } = await desk(labelled(1))
  await run(ONE)
  // A key holds the server's port, which is new in each test.
  const { key } = JSON.parse(read('trueshape-eval/replies.jsonl').split('\n')[1])
  const fixture = readFileSync(new URL('fixtures/replies-v1.jsonl', import.meta.url), 'utf8')
  put({ 'trueshape-eval/replies.jsonl': fixture.replace(/[\da-f]{64}/, key.slice(0, 64)) })
  const { calls, variants } = await run(ONE)
  assert.deepEqual([calls, variants[0].score, variants[0].usage.totalTokens], [0, 1, 777])
  put({ 'trueshape-eval/replies.jsonl': fixture.replace('"version":1', '"version":2') })
  assert.match((await run(ONE)).stderr, /has version 2, and this release reads 1/)
})

test("a report.html that is somebody else's is never replaced", async () => {
  const { run, read } = await desk({ ...labelled(1), 'site/report.html': 'Mine' })
  assert.deepEqual(
    [(await run([...ONE, '--out', 'site'])).code, read('site/report.html')],
    [2, 'Mine'],
  )
})
