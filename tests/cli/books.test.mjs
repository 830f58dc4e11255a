import assert from 'node:assert/strict'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { run } from '../../scripts/lib/commands.mjs'
import { inProject } from '../../scripts/lib/paths.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { freshProject } from '../support/tarball.mjs'
import { put, start } from './command.mjs'
import { LINES, ledgerModel, ROWS, SCHEMA } from './ledger.mjs'
import { linesOf } from './office.mjs'
import { pdfOf } from './pdf.mjs'

const LIBRARY = '@llamaindex/liteparse-wasm'
const FILES = ['inbox/april.pdf', 'inbox/june.pdf', 'inbox/may.pdf']
const ofFile = (all, at) => all.slice(at * 20, at * 20 + 20)

describeInChromium('from the tarball to a CSV', (newPage) => {
  test('a folder of PDFs is booked exactly, through kill -9, rate limits and a correction', async () => {
    const cwd = await freshProject([])
    const pdfs = FILES.map((file, at) => {
      const lines = ofFile(LINES, at)
      return [file, pdfOf([lines.slice(0, 10), lines.slice(10)])]
    })
    put(cwd, { 'rows.json': SCHEMA, ...Object.fromEntries(pdfs) })
    const csv = () => readFileSync(join(cwd, 'books.csv'), 'utf8').split('\r\n').slice(0, -1)
    const header = '\ufeff"file","rows.id","rows.amount"'
    const expected = FILES.map((file, at) => linesOf(file, ofFile(ROWS, at)))

    // The model always gives one row the amount of another.
    const misread = (row) => (row.id === 'INV-1021' ? { ...row, amount: 237.25 } : row)
    const answered = []
    let hangs = true
    const hanging = new EventTarget()
    const { flags, calls } = await ledgerModel(({ number, prompt, rows }) => {
      const limit = { status: 429, error: { message: 'Rate limit reached' } }
      if (number === 1) return limit
      if (number === 3) return { ...limit, headers: { 'retry-after': '1' } }
      // The kill comes in the middle of the second document.
      if (hangs && answered.some((each) => each.includes('INV-1020'))) {
        hanging.dispatchEvent(new Event('call'))
        return new Promise(() => {})
      }
      answered.push(prompt)
      const own = prompt.match(/^<part>$(.*)^<\/part>$/ms)?.[1] ?? prompt
      return { rows: rows.filter(({ id }) => own.includes(id)).map(misread) }
    })
    const args = 'extract inbox/*.pdf -s rows.json --out out --csv books.csv --rpm 600'.split(' ')
    const program = join(cwd, 'node_modules/trueshape/dist/cli.js')
    const begin = () =>
      start([...args, '--part-size=200', '--concurrency=1', ...flags], { cwd, program })

    const bare = await begin().ended
    assert.deepEqual([bare.code, calls.length], [6, 0])
    assert.match(bare.stderr, new RegExp(`npm install .*${LIBRARY}`))
    const { version } = JSON.parse(readFileSync(inProject('node_modules', LIBRARY, 'package.json')))
    const install = ['install', `${LIBRARY}@${version}`, '--ignore-scripts', '--prefer-offline']
    await run('npm', [...install, '--no-audit', '--no-fund'], { cwd, quiet: true })

    const killed = begin()
    await Promise.race([once(hanging, 'call'), killed.ended])
    killed.child.kill('SIGKILL')
    const { code, stderr } = await killed.ended
    assert.deepEqual([code, stderr.match(/rate limit/g)?.length], [null, 2], stderr)

    const june = readdirSync(join(cwd, 'out')).filter((name) => name.startsWith('june'))
    assert.deepEqual(june, ['june.checkpoint.json'])

    hangs = false
    const second = await begin().ended
    assert.deepEqual(
      [second.code, csv()],
      [5, [header, ...expected[0], ...expected[2]]],
      second.stderr,
    )
    assert.equal(new Set(answered).size, answered.length, 'A request was paid for twice.')

    const page = await newPage()
    await page.goto(pathToFileURL(join(cwd, 'out/index.html')).href)
    await page.locator('#review').getByRole('link', { name: 'inbox/june.pdf' }).click()
    await page.locator('.value[data-path="rows[1].amount"]').dblclick()
    await page.getByLabel('New value').fill('221.25')
    await page.keyboard.press('Enter')
    await page.locator('#sign-off').click()
    const downloading = page.waitForEvent('download')
    await page.getByRole('button', { name: 'Sign off and save' }).click()
    const download = await downloading
    await download.saveAs(join(cwd, 'out', download.suggestedFilename()))

    const asked = calls.length
    const last = await begin().ended
    assert.deepEqual([last.code, calls.length], [0, asked], last.stderr)
    assert.deepEqual(csv(), [header, ...expected.flat()])
  })
})
