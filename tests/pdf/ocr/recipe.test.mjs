import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { readPdf } from 'trueshape/pdf'
import { inProject } from '../../../scripts/lib/paths.mjs'
import { describeInChromium } from '../../support/chromium.mjs'
import { labelsOf, printedPdf, scorePrinted } from '../score.mjs'

const require = createRequire(import.meta.url)

/** Runs the manual's recipe as it is written. */
async function runRecipe(bytes) {
  const manual = readFileSync(inProject('docs/recipes.md'), 'utf8')
  const [, imports, body] = /## OCR for a scan.*?```ts\n(.*?)\n\n(.*?)```/s.exec(manual)
  const contents = `${imports}\nexport async function run(bytes, langPath) {\n${body}\nreturn source\n}`
  const { outputFiles } = await build({
    stdin: { contents, loader: 'ts' },
    format: 'cjs',
    write: false,
  })
  const module = {}
  new Function('module', 'require', outputFiles[0].text)(module, require)
  const langPath = new URL('node_modules/@tesseract.js-data/eng/4.0.0_best_int', import.meta.url)
  return module.exports.run(bytes, fileURLToPath(langPath))
}

describeInChromium('the recipe for OCR', (newPage) => {
  test('reads a scan of a statement into rows, with boxes where the original has them', async () => {
    const [{ image }] = (await readPdf(printedPdf('statement'))).layouts
    const page = await newPage()
    const address = `data:image/png;base64,${Buffer.from(image.data).toString('base64')}`
    await page.setContent(`<style>@page { size: 600pt 840pt; margin: 0 }</style>
      <img src="${address}" style="position: fixed; inset: 0; width: 600pt; height: 840pt">`)
    const scan = await page.pdf({ preferCSSPageSize: true })
    await assert.rejects(readPdf(scan), { code: 'pdf_needs_ocr' })

    const { unplaced, torn, misplaced } = scorePrinted(await runRecipe(scan), labelsOf('statement'))
    // OCR may misread a character or two.
    assert.ok(unplaced.length <= 3 && torn.length <= 1, JSON.stringify({ unplaced, torn }))
    assert.deepEqual(misplaced, [])
  })
})
