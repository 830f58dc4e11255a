import assert from 'node:assert/strict'
import { cpSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { inProject } from '../../scripts/lib/paths.mjs'
import { SCAN, writePdf } from '../pdf/written.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { sharedData } from '../support/shared.mjs'
import { LEDGER, LINES, ROWS, SCHEMA } from './ledger.mjs'
import { linesOf, office, rowsOf, textOf } from './office.mjs'
import { pdfOf } from './pdf.mjs'

const TWO = { 'inbox/a.txt': textOf(0), 'inbox/b.txt': textOf(1) }
const BOTH = [...linesOf('inbox/a.txt', rowsOf(0)), ...linesOf('inbox/b.txt', rowsOf(1))]
const skips =
  (id) =>
  ({ rows }) => ({ rows: rows.filter((row) => row.id !== id) })

test('each PDF and text gets an answer, a page and a checkpoint, and a rerun touches none', async () => {
  const desk = office({ 'inbox/a.txt': textOf(0), 'inbox/b.pdf': pdfOf([LINES.slice(5, 10)]) })
  const first = await desk.run()
  assert.deepEqual([first.code, first.statuses], [0, ['clean', 'clean']], first.stderr)
  assert.deepEqual(first.csv, [
    ...linesOf('inbox/a.txt', rowsOf(0)),
    ...linesOf('inbox/b.pdf', rowsOf(1)),
  ])
  const own = ['a', 'b'].flatMap((name) =>
    ['.checkpoint.json', '.html', '.json'].map((end) => name + end),
  )
  assert.deepEqual(desk.list(), ['.trueshape', ...own, 'index.html'])
  assert.deepEqual(JSON.parse(desk.read('out/b.json')), { rows: rowsOf(1) })

  const times = () => own.map((name) => statSync(desk.path(`out/${name}`)).mtimeMs)
  const before = times()
  const again = await desk.run()
  assert.deepEqual([again.code, again.calls.length, again.csv, times()], [0, 0, first.csv, before])
})

test('a document with doubts is listed, and stays out of the CSV until its doubts are gone', async () => {
  const desk = office({ 'inbox/long.txt': LEDGER, 'inbox/b.txt': textOf(0) })
  const script = skips('INV-1030')
  const { code, stderr, csv } = await desk.run(['inbox'], { script })
  assert.deepEqual([code, csv], [5, linesOf('inbox/b.txt', rowsOf(0))])
  assert.match(stderr, /long.txt: To review. 1 doubt: 1 skipped.*Not in it:\n {2}inbox\/long.txt/s)
  const again = await desk.run()
  assert.deepEqual([again.code, again.calls.length], [5, 0])
  const some = await desk.run(['inbox', '--no-exhaustive'])
  assert.deepEqual([some.code, some.calls.length, some.csv.length], [0, 0, 64])
})

test('a value with no place raises no doubt by itself, but is counted beside its document', async () => {
  const script = () => ({ rows: [{ ...ROWS[0], amount: 999 }] })
  const { documents } = await office({ 'inbox/a.txt': LINES[0] }).run(['inbox'], { script })
  assert.deepEqual(
    [documents[0].status, documents[0].notes],
    ['clean', ['1 value has no place in it.']],
  )
})

test('a second look that failed is made up for by the next run', async () => {
  const desk = office({ 'inbox/long.txt': LEDGER })
  const down = { status: 500, error: { message: 'Down' } }
  const script = (call) => (call.number === 1 ? skips('INV-1030')(call) : down)
  assert.deepEqual((await desk.run(['inbox', '--retries=0'], { script })).statuses, ['review'])
  const { code, calls, csv } = await desk.run()
  assert.deepEqual([code, calls.length, csv], [0, 1, linesOf('inbox/long.txt', ROWS)])
})

test('a changed file, schema or instructions is read again, and a changed layout of the schema is not', async () => {
  const desk = office(TWO)
  await desk.run()
  desk.put({ 'inbox/b.txt': textOf(2) })
  const changed = await desk.run()
  assert.deepEqual(
    [changed.calls.length, changed.csv.slice(5)],
    [1, linesOf('inbox/b.txt', rowsOf(2))],
  )
  desk.put({ 'rows.json': JSON.stringify(SCHEMA) })
  assert.equal((await desk.run()).calls.length, 0)
  desk.put({ 'rows.json': { ...SCHEMA, description: 'Open invoices' } })
  assert.equal((await desk.run()).calls.length, 2)
  assert.equal((await desk.run(['inbox', '--instructions', 'In euros.'])).calls.length, 2)
})

test('the old answer of a changed file is not used when the new one fails, or is never asked for', async () => {
  const desk = office(TWO)
  await desk.run()
  desk.put({ 'inbox/a.txt': textOf(2), 'inbox/b.txt': textOf(3) })
  const script = () => ({ status: 401, error: { message: 'Wrong key' } })
  const { code, csv } = await desk.run(['inbox', '--concurrency=1'], { script })
  assert.deepEqual([code, csv], [3, []])
})

test("a schema's transforms reach the CSV once, and a new refinement has the document read again", async () => {
  const schema = (amount) =>
    `import { z } from 'zod'\nexport default z.object({ rows: z.array(z.object({ id: z.string(), amount: z.number()${amount} })) })`
  const desk = office({ 'inbox/a.txt': LINES[0], 's.mjs': schema('.transform((n) => n * 100)') })
  const args = ['inbox', '-s', 's.mjs', '--repairs=0']
  await desk.run(args)
  assert.deepEqual((await desk.run(args)).csv, ['"inbox/a.txt","INV-1000",20025'])
  desk.put({ 's.mjs': schema('.refine((n) => n < 100)') })
  const { statuses, calls, csv } = await desk.run(args)
  assert.deepEqual([statuses, calls.length, csv], [['failed'], 1, []])
})

test('files whose names differ only in folder, case, extension or accents never share results', async () => {
  const names = ['x/a.txt', 'y/a.txt', 'x/A.txt', 'x/a.md', 'caf\u00e9.txt', 'cafe\u0301.txt']
  names.push('index.txt', 'a.corrected.txt', `${'長'.repeat(80)}.txt`, '---.txt')
  const files = names.map((name) => `inbox/${name}`)
  const desk = office(Object.fromEntries(files.map((file, at) => [file, textOf(at)])))
  const { code, documents } = await desk.run(files)
  assert.equal(code, 0)
  assert.equal(
    new Set(documents.map(({ name }) => name.normalize().toLowerCase())).size,
    files.length,
  )
  for (const [at, { name }] of documents.entries()) {
    assert.deepEqual(JSON.parse(desk.read(`out/${name}.json`)), { rows: rowsOf(at) })
  }
  const one = await desk.run([files[1]])
  assert.deepEqual([one.calls.length, one.csv], [0, linesOf(files[1], rowsOf(1))])
})

test("the CSV's columns follow the schema, whatever the first answer has and in whatever order", async () => {
  const text = { type: 'string' }
  const list = (items) => ({ type: 'array', items })
  const row = { type: 'object', properties: { id: text, note: text, amount: { type: 'number' } } }
  const fees = list({ type: 'object', properties: { name: text } })
  const properties = { bank: text, fees, rows: list({ $ref: '#/$defs/row' }), end: text }
  const desk = office({
    'rows.json': { type: 'object', properties, $defs: { row } },
    'inbox/a.txt': 'First',
    'inbox/b.txt': 'Second',
  })
  await desk.run(['inbox'], { script: () => ({ content: 'No.' }) })
  desk.put({
    'out/a.corrected.json': { more: 1, end: 'x,"y"\r\nz', rows: [{ amount: 2, id: 'A' }] },
    'out/b.corrected.json': { rows: [{ note: '' }], fees: [{ name: 'F' }], bank: 'B' },
  })
  await desk.run()
  assert.deepEqual(desk.read('books.csv').split(/\r\n(?!z)/), [
    '\ufeff"file","record","bank","fees.name","rows.id","rows.note","rows.amount","end","more"',
    '"inbox/a.txt","rows[0]",,,"A",,2,"x,""y""\r\nz",1',
    '"inbox/b.txt","rows[0]","B",,,"",,,',
    '"inbox/b.txt","fees[0]","B","F",,,,,',
    '',
  ])
})

test('a folder gives its PDFs and texts at any depth, and names what it leaves out', async () => {
  const others = { 'inbox/.hidden.txt': textOf(4), 'inbox/Thumbs.db': 'x', 'inbox/c.docx': 'PK' }
  const desk = office({
    'inbox/10.TXT': textOf(0),
    'inbox/9.md': textOf(1),
    'inbox/old/x.txt': textOf(2),
    ...others,
  })
  symlinkSync(desk.path('inbox'), desk.path('inbox/old/loop'), 'junction')
  const { documents, stderr } = await desk.run(['inbox/', './inbox/9.md', '-q'])
  assert.deepEqual(
    documents.map(({ file }) => file),
    ['inbox/9.md', 'inbox/10.TXT', 'inbox/old/x.txt'],
  )
  assert.match(stderr, /^Left out.*\n {2}inbox\/c.docx\n$/)
})

test('a pattern that no shell has expanded takes the files that fit, in any case', async () => {
  const desk = office({
    'in (1)/a.txt': textOf(0),
    'in (1)/B.TXT': textOf(1),
    'in (1)/c.md': textOf(2),
    'in (1)/old/d.txt': textOf(3),
  })
  const taken = async (pattern) =>
    (await desk.run([pattern])).documents.map(({ file }) => file.at(-5))
  assert.deepEqual(await taken('in (?)/*.txt'), ['a', 'B'])
  assert.deepEqual(await taken(desk.path('**/*.txt')), ['a', 'B', 'd'])
})

test("the folder's own files, the CSV and the schema are never taken as documents", async () => {
  for (const out of ['out', '.']) {
    const desk = office({ 'a.txt': textOf(0), 'rows.txt': textOf(1), 'how.txt': 'Use euros.' })
    const flags = ['--out', out, '--instructions-file', 'how.txt']
    await desk.run(['.', ...flags, '--csv', 'january.csv'])
    desk.put({ [`${out}/a.corrected.json`]: { rows: rowsOf(0) }, [`${out}/a.csv`]: textOf(2) })
    for (const args of [
      ['.'],
      ['*'],
      [...desk.list('.'), ...desk.list(out).map((name) => `${out}/${name}`)],
    ]) {
      const { code, documents, stderr } = await desk.run([...args, ...flags, '-q'])
      assert.deepEqual(
        [code, documents.map(({ file }) => file), stderr],
        [0, ['a.txt', 'rows.txt'], ''],
      )
    }
    assert.deepEqual(JSON.parse(desk.read('rows.json')), SCHEMA)
  }
})

test("somebody else's index.html is not replaced, and neither is one of ours by the CSV", async () => {
  const desk = office({ ...TWO, 'site/index.html': 'Mine' })
  const { code, stderr } = await desk.run(['inbox', '--out=site'])
  assert.deepEqual([code, desk.list('site')], [2, ['index.html']])
  assert.match(stderr, /index.html of its own/)
  assert.match((await desk.run(['inbox', '--csv=out/a.json'])).stderr, /must end in .csv/)
})

test('each bad file is named with its cause, and the others go on', async () => {
  const good = pdfOf([LINES.slice(0, 5)])
  const bad = {
    'scan.pdf': [writePdf([SCAN]), /OCR|ocrmypdf/],
    'empty.pdf': ['', /empty/],
    'cut.pdf': [good.subarray(0, 200), /damaged/],
    'login.pdf': ['<html>Please log in</html>', /not a PDF/],
    'huge.pdf': [writePdf(Array(5001).fill('')), /5,?000/],
    'blank.txt': ['\n', /no text/],
    'letter.txt': ['{\\rtf1 Hello}', /RTF/],
    'declined.txt': [textOf(3), /No luck/],
  }
  const files = Object.entries(bad).map(([name, [content]]) => [name, content])
  const desk = office({ ...Object.fromEntries(files), 'good.pdf': good })
  const script = ({ rows }) =>
    rows[0].id === 'INV-1015' && { status: 400, error: { message: 'No luck' } }
  const { code, stderr, csv, documents } = await desk.run(
    [...Object.keys(bad), 'absent.pdf', 'good.pdf', '-q'],
    { script },
  )
  assert.deepEqual([code, csv], [6, linesOf('good.pdf', rowsOf(0))])
  for (const [name, [, cause]] of Object.entries({ ...bad, 'absent.pdf': ['', /no such file/] })) {
    assert.match(documents.find(({ file }) => file === name).notes[0].replaceAll(name, ''), cause)
    assert.ok(stderr.includes(`${name}: Failed.`), name)
  }
  assert.doesNotMatch(stderr, /`/)
})

const locked = sharedData('field/pdf/pdfplumber/password-example.pdf')

test('a locked PDF names TRUESHAPE_PDF_PASSWORD, and opens with it', {
  skip: locked.skip,
}, async () => {
  const desk = office({
    'inbox/locked.pdf': readFileSync(locked.path),
    'inbox/open.pdf': pdfOf([LINES.slice(0, 5)]),
  })
  const without = await desk.run()
  assert.deepEqual(without.statuses, ['failed', 'clean'])
  assert.match(without.stderr, /locked.*TRUESHAPE_PDF_PASSWORD/)
  const { statuses, calls } = await desk.run(['inbox', '--no-exhaustive'], {
    env: { TRUESHAPE_PDF_PASSWORD: 'test' },
  })
  // Its third page has diagrams with words in them.
  assert.deepEqual([statuses, calls.length > 0], [['review', 'clean'], true])
})

test('a second run in the same folder is refused while the first is at work', async () => {
  const desk = office(TWO)
  const first = await desk.begin(['inbox'], {
    script: ({ rows }) => rows[0].id !== 'INV-1000' && new Promise(() => {}),
  })
  await first.until('stderr', /a.txt: No doubts/)
  const second = await desk.run()
  assert.deepEqual([second.code, second.calls.length], [2, 0])
  assert.match(second.stderr, /Another run, process \d+, is at work/)

  first.child.kill('SIGINT')
  const { code, stderr } = await first.ended
  assert.equal(code, 130)
  assert.match(stderr, /1 document not finished. To carry on, run the same command again/)
  const third = await desk.run()
  assert.deepEqual([third.code, third.calls.length, third.csv], [0, 1, BOTH])
})

test("a rerun makes up for any of a document's files that a crash left out, and removes drafts", async () => {
  const desk = office(TWO)
  await desk.run()
  const whole = desk.list()
  for (const name of ['a.json', 'b.html', 'index.html']) rmSync(desk.path(`out/${name}`))
  desk.put({ 'out/a.json.4711.tmp': '{"rows": [', 'out/.trueshape/documents/b.json.4711.tmp': '{' })
  const { code, calls, csv } = await desk.run()
  assert.deepEqual([code, calls.length, csv, desk.list()], [0, 0, BOTH, whole])

  rmSync(desk.path('out/a.json'))
  desk.put({ 'out/a.checkpoint.json': '{"version": 2, "par' })
  const afresh = await desk.run()
  assert.deepEqual([afresh.code, afresh.calls.length, afresh.csv], [0, 1, BOTH])
})

test('a folder of version 1 opens whole, and one of a later version is refused', async () => {
  const desk = office({})
  cpSync(inProject('tests/cli/fixtures/folder-v1'), desk.cwd, { recursive: true })
  // The folder has booked `d.txt`, which is gone, and `e.txt` as its released copy.
  desk.put({ 'inbox/f.txt': textOf(6) })
  const { statuses, calls, csv } = await desk.run([
    'inbox/a.txt',
    'inbox/b.txt',
    'inbox/c.txt',
    'inbox/f.txt',
  ])
  assert.deepEqual([statuses, calls.length], [['clean', 'signed-off', 'review', 'duplicate'], 0])
  const released = await desk.run(['inbox/e.txt'])
  assert.deepEqual([released.statuses, released.calls.length], [['clean'], 0])
  assert.deepEqual(csv, [...BOTH.slice(0, -1), '"inbox/b.txt","INV-1009",12.5'])

  desk.put({ 'out/.trueshape/folder.json': { format: 'trueshape-folder', version: 2 } })
  const later = await desk.run()
  assert.equal(later.code, 2)
  assert.match(later.stderr, /version 2.*Upgrade trueshape/)
})

describeInChromium('the index page', (newPage) => {
  test('it lists what needs review first, leads to each page, and shows any text as text', async () => {
    const odd = '<img src=x onerror=alert(1)> 100% #1.txt'
    const desk = office({
      'inbox/a.txt': textOf(0),
      [`inbox/${odd}`]: LEDGER,
      'inbox/c.txt': LINES[59],
    })
    const refusal = { status: 400, error: { message: 'No </p><script>alert(1)</script>' } }
    const script = (call) =>
      call.prompt.includes('INV-1059') && call.rows.length === 1 ? refusal : skips('INV-1030')(call)
    await desk.run(['inbox'], { script })
    const page = await newPage({ viewport: { width: 360, height: 700 } })
    await page.goto(pathToFileURL(desk.path('out/index.html')).href)
    assert.deepEqual(await page.locator('h1, h2').allTextContents(), [
      '2 documents need attention',
      'To review',
      'Failed',
      'No doubts',
    ])
    assert.equal(await page.locator('img, script').count(), 0)
    assert.match(await page.locator('#failed').innerText(), /No <\/p><script>/)
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360)
    await page.getByRole('link', { name: odd }).click()
    await page.getByRole('heading', { name: odd }).waitFor()
  })
})
