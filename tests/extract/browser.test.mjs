import assert from 'node:assert/strict'
import { test } from 'node:test'
import { build } from 'esbuild'
import { describeInChromium } from '../support/chromium.mjs'
import { ROWS } from './invoice.mjs'

const contents = `
  import { extract } from 'trueshape/extract'
  import { Invoice, invoice, readInvoice } from './invoice.mjs'
  import { reader } from './scripted-reader.mjs'
  const model = reader(readInvoice)
  globalThis.result = extract({ model, source: invoice, outputSchema: Invoice, partSize: 900 })`

describeInChromium('extract in a page', (newPage) => {
  test('joins the parts of a document', async (t) => {
    const stdin = { contents, resolveDir: new URL('.', import.meta.url).pathname }
    const { outputFiles } = await build({ stdin, bundle: true, write: false })
    const page = await newPage({ offline: true })
    t.after(() => page.close())
    await page.addScriptTag({ content: outputFiles[0].text })
    assert.deepEqual((await page.evaluate('result')).output.rows, ROWS)
  })
})
