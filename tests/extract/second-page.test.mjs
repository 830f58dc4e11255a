import assert from 'node:assert/strict'
import { test } from 'node:test'
import { extract } from 'trueshape/extract'
import { z } from 'zod'
import { describeInChromium } from '../support/chromium.mjs'
import { opener, press, saved } from './open-page.mjs'
import { reader } from './scripted-reader.mjs'

const CELLS = [
  ['Al', 'Oslo', 10.5, 1.25],
  ['Bo', 'Lima', 20.75, 2.5],
  ['Cy', 'Bern', 30.25, 3.75],
  ['Di', 'Rome', 47.5, 4.25],
]
const source = `Ledger of Acme\n\n${CELLS.map((cells) => cells.join('   ')).join('\n')}`

async function readTwice(first, second) {
  const [model, secondModel] = [first, second].map((answer) => reader(() => answer))
  const options = { model, secondModel, source, outputSchema: z.unknown(), onDoubt: 'return' }
  const { output, evidence, doubts } = await extract(options)
  return { source, output, evidence, doubts }
}

describeInChromium("a second model's disputes on the evidence page", (newPage) => {
  const open = opener(newPage)

  test('a clerk sees each other value, and takes a wrong one, a left-out field and a missing row', async (t) => {
    const rows = CELLS.map(([name, city, sum]) => ({ name, city, sum }))
    const first = { rows: [rows[0], { name: 'Bo', sum: 2.5 }, rows[3]] }
    const result = await readTwice(first, { owner: 'Acme', rows })
    const doubts = result.doubts.filter(({ kind }) => kind === 'disputed')
    const page = await open(t, { ...result, doubts })
    const shown = []
    while (await page.isVisible('#next-doubt')) {
      const button = page.locator('#take-other, #add-missing')
      shown.push(await button.locator('../..').textContent())
      const isRow = (await button.getAttribute('id')) === 'add-missing'
      await button.click()
      await press(page, ...(isRow ? ['Enter', 'd'] : ['d']))
    }
    assert.deepEqual((await saved(page)).output, { owner: 'Acme', rows })
    for (const other of ['20.75', 'Lima', 'Bern', 'Acme']) {
      assert.equal(shown.filter((text) => text.includes(other)).length, 1, other)
    }
  })

  test('a missing row that is a list of cells is offered as a row, and never in place of the table', async (t) => {
    const page = await open(t, await readTwice(CELLS.toSpliced(2, 1), CELLS))
    assert.ok(await page.isHidden('#take-other'))
    await page.click('#add-missing')
    await page.getByRole('button', { name: /^(Add|Apply)$/ }).click()
    assert.deepEqual((await saved(page)).output, CELLS)
  })
})
