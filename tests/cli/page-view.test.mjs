import assert from 'node:assert/strict'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { text, writePdf } from '../pdf/written.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { ROWS } from './ledger.mjs'
import { office } from './office.mjs'

const rows = ROWS.slice(0, 20)
const printed = ({ id, amount }, at) =>
  text(`Invoice ${id} for`, 60, 60 + at * 16) + text(String(amount), 440, 60 + at * 16)
const WIDE = {
  'a.pdf': writePdf([rows.map(printed).join('')]),
  'a.txt': rows
    .map(({ id, amount }) => `Invoice   ${id}   for${' '.repeat(40)}${amount}\n`)
    .join(''),
}

describeInChromium('the page of a document with a skipped row', (newPage) => {
  async function opened(file, width) {
    const desk = office({ [file]: WIDE[file] })
    const script = (call) => ({ rows: call.rows.filter(({ id }) => id !== 'INV-1010') })
    assert.deepEqual((await desk.run([file], { script })).statuses, ['review'])
    const page = await newPage({ viewport: { width, height: 700 } })
    await page.goto(pathToFileURL(desk.path('out/a.html')).href)
    return page
  }
  const cutOff = (page, selector) =>
    page.locator(selector).evaluateAll((all) =>
      all.map((each) => {
        const { left, right } = each.getBoundingClientRect()
        return left < 0 || right > innerWidth
      }),
    )

  for (const file of Object.keys(WIDE)) {
    test(`on a phone, ${file} opens with the whole row in view`, async () => {
      const page = await opened(file, 375)
      assert.deepEqual(new Set(await cutOff(page, '#source .current')), new Set([false]))
    })
  }

  test('no key hint is cut off at any width that shows them', async () => {
    const page = await opened('a.txt', 1200)
    for (const width of [1001, 1200, 1600]) {
      await page.setViewportSize({ width, height: 700 })
      assert.deepEqual(await cutOff(page, '.keys'), [false, false], `at ${width} px`)
    }
  })
})
