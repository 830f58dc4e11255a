import assert from 'node:assert/strict'
import { renameSync, rmSync } from 'node:fs'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { SCAN, writePdf } from '../pdf/written.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { LINES } from './ledger.mjs'
import { linesOf, office, rowsOf, textOf } from './office.mjs'
import { pdfOf } from './pdf.mjs'

const [MARCH, APRIL] = [textOf(0), textOf(1)]
const REPRINT = `${MARCH}\nPrinted 2 April\n`
const march = (name) => linesOf(`inbox/${name}`, rowsOf(0))

/** The file that a run's message asks for. */
const releaseIn = ({ stderr }) => stderr.match(/make an empty file (\S+) and run/)[1]

test('a copy is listed and neither read nor booked, even if it was saved anew', async () => {
  const lines = [LINES.slice(0, 5)]
  const desk = office({ 'inbox/m.pdf': pdfOf(lines) })
  await desk.run()
  desk.put({ 'inbox/a.pdf': pdfOf(lines), 'inbox/z.pdf': pdfOf(lines, { catalog: '/Lang (en)' }) })
  const { code, statuses, calls, csv, stderr } = await desk.run(['inbox', '-q'])
  assert.deepEqual([code, statuses, calls.length], [5, ['duplicate', 'clean', 'duplicate'], 0])
  assert.deepEqual(csv, march('m.pdf'))
  assert.match(stderr, /z.pdf: Duplicate. It has the same text as inbox\/m.pdf/)

  rmSync(desk.path('inbox/m.pdf'))
  const archived = await desk.run()
  assert.deepEqual(
    [archived.code, archived.csv],
    [5, []],
    'A copy was booked once its original had gone.',
  )
})

for (const [how, isArchived, name, text] of [
  ['archived, and resent under a new name', true, 'resent.txt', MARCH],
  ['archived, and resent under its own name', true, 'statement.txt', MARCH],
  ['archived, and reprinted', true, 'reprint.txt', REPRINT],
  ['overwritten, and resent under a new name', false, 'resent.txt', MARCH],
  ['overwritten, and resent under its own name', false, 'statement.txt', MARCH],
]) {
  test(`a booked document that is ${how} is held back until a person releases it`, async () => {
    const desk = office({ 'inbox/statement.txt': MARCH })
    await desk.run()
    if (isArchived) rmSync(desk.path('inbox/statement.txt'))
    desk.put({ [isArchived ? 'inbox/april.txt' : 'inbox/statement.txt']: APRIL })
    assert.equal((await desk.run()).code, 0)
    desk.put({ [`inbox/${name}`]: text })
    const ofMarch = ({ code, csv }) => [code, csv.filter((line) => /INV-100[0-4]/.test(line))]
    await desk.run()
    const held = await desk.run()
    assert.deepEqual(ofMarch(held), [5, []])
    assert.match(held.stderr, /same \w+ as inbox\/statement.txt, which was booked on \d{4}-/)
    desk.put({ [releaseIn(held)]: '' })
    for (const _run of [1, 2]) assert.deepEqual(ofMarch(await desk.run()), [0, march(name)])
  })
}

test('a renamed file keeps its correction, and a release does not hold for its next name or arrival', async () => {
  const desk = office({ 'inbox/a.txt': MARCH, 'inbox/z.txt': APRIL })
  await desk.run()
  desk.put({ 'out/a.corrected.json': { rows: rowsOf(0).slice(1) } })
  const move = (from, to) => renameSync(desk.path(from), desk.path(to))
  move('inbox/a.txt', 'inbox/b.txt')
  desk.put({ [releaseIn(await desk.run())]: '' })
  const { statuses, calls, csv } = await desk.run()
  assert.deepEqual([statuses[0], calls.length, csv[0]], ['signed-off', 0, march('b.txt')[1]])
  move('inbox/b.txt', 'inbox/c.txt')
  assert.equal((await desk.run()).statuses[0], 'duplicate')
  move('inbox/c.txt', 'inbox/b.txt')
  assert.equal((await desk.run()).statuses[0], 'duplicate')
})

test('a document that was never booked may be renamed freely', async () => {
  const desk = office({ 'inbox/a.txt': MARCH })
  await desk.run(['inbox'], { script: () => ({ content: 'I cannot read this.' }) })
  renameSync(desk.path('inbox/a.txt'), desk.path('inbox/b.txt'))
  assert.deepEqual((await desk.run()).csv, march('b.txt'))
})

test('of scans with equal bytes or equal answers by hand, only the first is booked', async () => {
  const other = writePdf([SCAN], { catalog: '/Lang (en)' })
  const desk = office({
    'inbox/a.pdf': writePdf([SCAN]),
    'inbox/b.pdf': writePdf([SCAN]),
    'inbox/c.pdf': other,
  })
  assert.deepEqual((await desk.run()).statuses, ['failed', 'duplicate', 'failed'])
  desk.put({
    'out/a.corrected.json': { rows: rowsOf(0) },
    'out/b.corrected.json': { rows: rowsOf(1) },
    'out/c.corrected.json': { rows: rowsOf(0).map(({ id, amount }) => ({ amount, id })) },
  })
  const { statuses, csv } = await desk.run()
  assert.deepEqual([statuses, csv], [['signed-off', 'duplicate', 'duplicate'], march('a.pdf')])
})

test('a reprint is held back, also if it is read sooner than its original', async () => {
  const desk = office({ 'inbox/a.txt': MARCH, 'inbox/b.txt': REPRINT })
  const script = ({ prompt }) => (prompt.includes('Printed') ? undefined : sleep(300))
  const { code, csv, stderr } = await desk.run(['inbox'], { script })
  assert.deepEqual([code, csv], [5, march('a.txt')])
  assert.match(stderr, /b.txt: Duplicate. It has the same answer as inbox\/a.txt\./)
  assert.doesNotMatch(stderr, /b.txt: No doubts/)
})

test("a reprint is held back though its original's answer was corrected", async () => {
  const desk = office({ 'inbox/a.txt': MARCH, 'out/a.corrected.json': '{' })
  await desk.run()
  desk.put({ 'out/a.corrected.json': { rows: rowsOf(0).slice(1) }, 'inbox/b.txt': REPRINT })
  assert.deepEqual((await desk.run()).statuses, ['signed-off', 'duplicate'])
})

test('documents whose equal answers hold nothing, or only a label, are no duplicates', async () => {
  const desk = office({ 'inbox/a.txt': 'A letter', 'inbox/b.txt': 'Another letter' })
  const script = () => ({ content: '{"rows": [], "kind": "letter"}' })
  assert.deepEqual((await desk.run(['inbox'], { script })).statuses, ['clean', 'clean'])
})

test('a false duplicate that is released does not keep its original out, and can be taken back', async () => {
  const desk = office({
    'inbox/a.txt': MARCH,
    'inbox/b.txt': `${MARCH}\n`,
    'out/a.corrected.json': '{',
  })
  const release = releaseIn(await desk.run())
  desk.put({ [release]: '', 'out/b.corrected.json': { rows: rowsOf(0).slice(1) } })
  assert.deepEqual((await desk.run()).statuses, ['review', 'signed-off'])
  rmSync(desk.path('out/a.corrected.json'))
  const both = await desk.run()
  assert.deepEqual([both.code, both.statuses], [0, ['clean', 'signed-off']], both.stderr)
  rmSync(desk.path(release))
  // Of the two, `b.txt` was booked first.
  assert.deepEqual((await desk.run()).statuses, ['duplicate', 'signed-off'])
})

test("the original is the file whose name the others' names extend", async () => {
  const names = ['m copy.txt', 'm (1).txt', 'Copy of m.txt', 'm.txt']
  const desk = office(Object.fromEntries(names.map((name) => [`inbox/${name}`, MARCH])))
  assert.deepEqual((await desk.run()).csv, march('m.txt'))
})

test('a damaged record of what was booked stops the run', async () => {
  const desk = office({ 'inbox/a.txt': MARCH })
  await desk.run()
  desk.put({ 'out/.trueshape/booked.json': '[{}]' })
  const { code, stderr } = await desk.run()
  assert.deepEqual([code, /booked.json is damaged/.test(stderr)], [2, true])
})

describeInChromium('a duplicate on the index page', (newPage) => {
  test('its link saves the file that has it booked', async () => {
    const desk = office({ 'inbox/a.txt': MARCH, 'inbox/b.txt': MARCH })
    await desk.run()
    const page = await newPage()
    await page.goto(pathToFileURL(desk.path('out/index.html')).href)
    const downloading = page.waitForEvent('download')
    await page.getByRole('link', { name: 'Book this one' }).click()
    const download = await downloading
    await download.saveAs(desk.path(`out/${download.suggestedFilename()}`))
    assert.deepEqual((await desk.run()).csv, [...march('a.txt'), ...march('b.txt')])
  })
})
