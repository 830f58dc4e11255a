import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { test } from 'node:test'
import { SCHEMA } from './ledger.mjs'
import { linesOf, office, rowsOf, textOf } from './office.mjs'

const B = linesOf('inbox/b.txt', rowsOf(1))
const withAmount = (amount) => ({ rows: rowsOf(0).with(1, { id: 'INV-1001', amount }) })
const booked = (amount) => [...linesOf('inbox/a.txt', withAmount(amount).rows), ...B]

/** A folder after its first run, and the way to make the file that a document's page would save. */
async function afterARun() {
  const desk = office({ 'inbox/a.txt': textOf(0), 'inbox/b.txt': textOf(1) })
  await desk.run()
  const saved = (amount, more, name = 'a') => ({
    format: 'trueshape-review',
    version: 1,
    source: JSON.parse(desk.read(`out/${name}.checkpoint.json`)).source,
    signedOff: true,
    output: withAmount(amount),
    changes: [{ kind: 'changed', path: ['rows', 1, 'amount'], from: 201.25, to: amount }],
    ...more,
  })
  return { desk, saved }
}

const savedAt = (hour) => ({ savedAt: `2025-03-08T${hour}:00:00.000Z` })

for (const [kind, filesOf] of Object.entries({
  "the page's saved file": (saved) => ({ 'a.corrected.json': saved(7.5) }),
  "Chrome's second download": (saved) => ({
    'a.corrected (1).json': saved(7.5),
    'a.corrected.json': saved(1),
  }),
  "Firefox's tenth download": (saved) => ({
    'a.corrected(10).json': saved(7.5),
    'a.corrected(9).json': saved(1),
  }),
  'the file that was saved last': (saved) => ({
    'a.corrected.json': saved(7.5, savedAt(12)),
    'a.corrected-2.json': saved(1, savedAt(11)),
  }),
  'a saved file that was then edited by hand': (saved) => ({
    'a.corrected.json': saved(1, { output: withAmount(7.5) }),
  }),
  'a plain answer': () => ({ 'A.Corrected.JSON': withAmount(7.5) }),
  "a plain answer under its document's whole name": () => ({
    'a.txt.corrected.json': withAmount(7.5),
  }),
  'a plain answer in UTF-16': () => ({
    'a.corrected.json': Buffer.from(`\ufeff${JSON.stringify(withAmount(7.5))}`, 'utf16le'),
  }),
  'an answer that was edited in its place': () => ({ 'a.json': withAmount(7.5) }),
})) {
  test(`${kind} is used, and stays as it is`, async () => {
    const { desk, saved } = await afterARun()
    const files = Object.entries(filesOf(saved)).map(([name, content]) => [`out/${name}`, content])
    desk.put(Object.fromEntries(files))
    const contents = () => files.map(([name]) => desk.read(name))
    const before = contents()
    const { code, statuses, calls, csv, stderr } = await desk.run()
    assert.deepEqual([code, statuses, calls.length], [0, ['signed-off', 'clean'], 0], stderr)
    assert.deepEqual([csv, contents()], [booked(7.5), before])
    assert.match(desk.read('out/a.html'), /7\.5/)
  })
}

for (const [kind, cause, filesOf] of [
  [
    'is not signed off',
    /a.corrected.json is not signed off/,
    (saved) => saved(7.5, { signedOff: false }),
  ],
  ['does not fit the schema', /a.corrected.json is not valid.*amount/, (saved) => saved('7.5')],
  [
    'is cut short',
    /a.corrected.json is not JSON/,
    (saved) => JSON.stringify(saved(7.5)).slice(0, -9),
  ],
  ['is of a later version', /a.corrected.json.*Upgrade/, (saved) => saved(7.5, { version: 2 })],
  [
    'has a number that would be rounded',
    /a.corrected.json is not valid/,
    () => JSON.stringify(withAmount(7.5)).replace('7.5', '9007199254740993'),
  ],
  [
    'was saved for another document',
    /a.corrected.json is of another document/,
    (saved) => saved(7.5, {}, 'b'),
  ],
  [
    "is another document's plain answer",
    /another document.*inbox\/b.txt/,
    () => ({ rows: rowsOf(1).slice(1) }),
  ],
  [
    'was saved from the page of other instructions',
    /was made before/,
    (saved) => saved(7.5, { basis: 'other' }),
  ],
]) {
  test(`a correction that ${kind} is named, and keeps its document out of the CSV`, async () => {
    const { desk, saved } = await afterARun()
    desk.put({ 'out/a.corrected.json': filesOf(saved) })
    for (const _run of [1, 2]) {
      const { code, statuses, csv, stderr } = await desk.run(['inbox', '-q'])
      assert.deepEqual([code, statuses, csv], [5, ['review', 'clean'], B])
      assert.match(stderr, cause)
    }
  })
}

test('of two corrections with nothing to order them, neither is chosen', async () => {
  const { desk, saved } = await afterARun()
  desk.put({ 'out/a.corrected.json': saved(7.5), 'out/a.json': withAmount(8) })
  const { csv, stderr } = await desk.run()
  assert.deepEqual(csv, B)
  assert.match(stderr, /a.corrected.json and out\/a.json differ/)
})

test('an answer that an editor only laid out anew is not taken as signed off', async () => {
  const { desk } = await afterARun()
  desk.put({ 'out/a.json': `\ufeff${desk.read('out/a.json').replaceAll('\n', '\r\n\t')}` })
  assert.deepEqual((await desk.run()).statuses, ['clean', 'clean'])
})

test('a correction under the name of no document is named', async () => {
  const { desk } = await afterARun()
  desk.put({ 'out/c.corrected.json': withAmount(7.5) })
  const { code, stderr } = await desk.run()
  assert.equal(code, 5)
  assert.match(stderr, /c.corrected.json is not used/)
})

for (const [change, args, files] of [
  ['file', ['inbox'], { 'inbox/a.txt': textOf(2) }],
  ['schema', ['inbox'], { 'rows.json': { ...SCHEMA, description: 'Net amounts' } }],
  ['instructions', ['inbox', '--instructions=Net amounts.'], {}],
]) {
  test(`after a change of the ${change}, an old correction is kept but not used`, async () => {
    const { desk, saved } = await afterARun()
    const edited = JSON.stringify(withAmount(8))
    desk.put({ 'out/a.corrected (1).json': saved(7.5), 'out/a.json': edited, ...files })
    for (const _run of [1, 2]) {
      const { code, csv, stderr } = await desk.run(args)
      assert.deepEqual([code, csv], [5, B])
      assert.match(stderr, /a.corrected \(1\).json was made before.*in-place.json was made before/)
    }
    assert.equal(desk.read('out/a.corrected-in-place.json'), edited)
    desk.put({ 'out/a.corrected.json': saved(9) })
    assert.deepEqual((await desk.run(args)).csv, booked(9))
  })
}

test("once a correction is removed, the model's answer stands again", async () => {
  const { desk, saved } = await afterARun()
  desk.put({ 'out/a.corrected.json': saved(7.5) })
  await desk.run()
  rmSync(desk.path('out/a.corrected.json'))
  const { calls, csv } = await desk.run()
  assert.deepEqual([calls.length, csv], [0, booked(201.25)])
})

test('a person can supply the answer of a document that failed, and a formula in it stays text', async () => {
  const desk = office({ 'inbox/scan.pdf': 'damaged', 'inbox/b.txt': textOf(1) })
  const script = () => ({ content: 'I cannot read this.' })
  assert.deepEqual((await desk.run(['inbox'], { script })).statuses, ['failed', 'failed'])
  desk.put({
    'out/scan.corrected.json': { rows: [{ id: '=1+1', amount: 2 }] },
    'out/b.corrected.json': { rows: rowsOf(1) },
  })
  const { code, calls, csv } = await desk.run()
  assert.deepEqual([code, calls.length, csv], [0, 0, [...B, `"inbox/scan.pdf","'=1+1",2`]])
})
