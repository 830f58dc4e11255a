import assert from 'node:assert/strict'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { rowsOf, textOf } from '../cli/office.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { desk, labelled, models } from './desk.mjs'

/** Runs the command, and gives the address of its report. */
async function reportOf(files, script, args) {
  const { run, path } = await desk(files, script)
  const { code, stderr } = await run(['docs', ...args])
  assert.equal(code, 0, stderr)
  return pathToFileURL(path('trueshape-eval/report.html')).href
}

/** `poor` fails on the first document, drops a row of the second, and misreads an amount in each. */
function poorModel({ body, rows }) {
  if (body.model !== 'poor') return undefined
  if (rows[0]?.id === 'INV-1000') return { content: 'No idea' }
  const kept = rows.filter(({ id }) => id !== 'INV-1009')
  return {
    rows: kept.map((row) => (/[05]$/.test(row.id) ? { ...row, amount: row.amount + 100 } : row)),
  }
}

describeInChromium('the report of an evaluation', (newPage) => {
  /** Opens a report, and fails the test for any error of its script or any request. */
  async function open(t, url, options) {
    const page = await newPage(options)
    const problems = []
    page.on('pageerror', (error) => problems.push(error))
    page.on('request', (request) => request.url() !== url && problems.push(request.url()))
    t.after(() => page.close().then(() => assert.deepEqual(problems, [])))
    await page.goto(url)
    return page
  }
  const textsOf = async (page, selector) =>
    (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, ' '))
  const heading = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor()

  let shared
  const twoModels = () => {
    const files = { ...labelled(6), 'docs/new.txt': textOf(7) }
    shared ??= reportOf(files, poorModel, [...models('good', 'poor'), '--repeats', '2'])
    return shared
  }

  test('leads from a score to a field, a document and the differing values, and back', async (t) => {
    const page = await open(t, await twoModels())
    assert.match((await textsOf(page, '.verdict'))[0], /^Worse -27\.0 .* lower on 6, the same on 0/)
    assert.deepEqual(await textsOf(page, '#remark-list li'), [
      'Not scored docs/new.txt It has no label.',
    ])
    await page.locator('.headline a').last().click()
    await page.getByRole('link', { name: 'rows.*.id' }).click()
    await heading(page, '1 difference and 1 failure')
    assert.deepEqual(await textsOf(page, '#document-table tbody th'), [
      'docs/d0.txt',
      'docs/d1.txt',
    ])
    await page.getByRole('link', { name: 'rows.*.amount' }).click()
    await page.getByRole('link', { name: 'docs/d1.txt' }).click()
    await heading(page, '2 differences')
    assert.deepEqual(await textsOf(page, '.entry'), [
      'changed rows[0].amount 2 of 2 runs Label 205.25 Answer 305.25 In { id: "INV-1005", amount: 205.25 }',
      'missing rows[4] 2 of 2 runs Label { id: "INV-1009", amount: 209.25 } Answer nothing',
    ])
    assert.deepEqual(await textsOf(page, 'mark'), ['2', '3'])
    await page.goBack()
    await heading(page, '6 differences and 1 failure')
  })

  test('fits a phone, and is dark in a dark browser', async (t) => {
    const page = await open(t, await twoModels(), {
      viewport: { width: 360, height: 700 },
      colorScheme: 'dark',
    })
    const widths = await page.$$eval('html, .scroller', (all) =>
      all.map((one) => one.scrollWidth - one.clientWidth),
    )
    assert.deepEqual(widths, [0, 0, 0, 0])
    const ground = await page.$eval('body', (body) => getComputedStyle(body).backgroundColor)
    assert.equal(ground, 'rgb(14, 17, 23)')
  })

  test('shows markup in names, keys, values and errors as text', async (t) => {
    const markup = '</script><!--<img src=x onerror=alert(1)>&amp;'
    const name = "<b id='x'>&#a=1"
    const files = {
      [`docs/${name}.txt`]: textOf(0),
      [`docs/${name}.json`]: { rows: rowsOf(0), [markup]: markup },
      'docs/failing.txt': textOf(1),
      'docs/failing.json': { rows: rowsOf(1) },
      'docs/<b>.txt': textOf(2),
      'variants.json': { [markup]: {}, '<b>': {} },
    }
    const script = ({ prompt }) =>
      prompt.includes('INV-1005') && { status: 400, error: { message: markup } }
    const url = await reportOf(files, (call) => script(call) || undefined, [
      ...models('good'),
      '--variants',
      'variants.json',
    ])
    const page = await open(t, url)
    for (const selector of ['.verdict', '#score-table', '#field-table', '.expected']) {
      assert.ok((await textsOf(page, selector)).join().includes(markup), selector)
    }
    // The provider takes whole tags out of a server's message.
    assert.match((await textsOf(page, '.failure'))[0], /<!-- &amp;$/)
    assert.equal(await page.locator('img, b').count(), 0)
    await page.getByRole('link', { name: `docs/${name}.txt` }).click()
    await heading(page, '2 differences')
  })

  test('draws only some of 6,000 differences, and finds any of them', async (t) => {
    const more = Array.from({ length: 6000 }, (_, at) => ({ id: `LOST-${at}`, amount: at }))
    const files = { ...labelled(1), 'docs/d0.json': { rows: [...rowsOf(0), ...more] } }
    const page = await open(t, await reportOf(files, undefined, models('good')))
    await heading(page, '6,000 differences')
    assert.equal(await page.locator('.entry').count(), 50)
    await page.getByRole('button', { name: 'Show more (5,950 left)' }).click()
    assert.equal(await page.locator('.entry').count(), 250)
    await page.getByRole('searchbox').fill('lost-5999')
    assert.match((await textsOf(page, '.entry')).join('|'), /^missing rows\[6004\][^|]*$/)
  })
})
