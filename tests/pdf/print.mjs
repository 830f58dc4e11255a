// Prints documents.mjs into printed/, each with its labels and the boxes that Chromium gave them.
// It also prints the receipt of examples/extract.
// It needs Debian's fonts-noto-core and fonts-noto-cjk. Name some documents to print only those.
import { writeFileSync } from 'node:fs'
import { launchChromium } from '../support/chromium.mjs'
import { DOCUMENTS, STYLE, UNCLEAR_DOCUMENTS } from './documents.mjs'

function labelsOfPage() {
  const rows = [...document.querySelectorAll('tr')]
  // A label has a rectangle for each font and direction on a line.
  const linesOf = (label) => {
    const lines = []
    for (const { left, top, right, bottom } of label.getClientRects()) {
      const last = lines.at(-1)
      if (!last || Math.abs(last.top - top) > 6 || label.closest('[style*=vertical]'))
        lines.push({ left, top, right, bottom })
      else
        Object.assign(last, { left: Math.min(left, last.left), right: Math.max(right, last.right) })
    }
    return lines
  }
  return [...document.querySelectorAll('data')].map((label) => ({
    // biome-ignore lint/performance/useDomNodeTextContent: a line break must part two words.
    text: label.innerText,
    row: label.closest('tr') ? rows.indexOf(label.closest('tr')) : undefined,
    boxes: linesOf(label).map(({ left, top, right, bottom }) =>
      [left, top, right - left, bottom - top].map((pixels) => Math.round(pixels * 7.5) / 10),
    ),
  }))
}

const documents = { ...DOCUMENTS, ...UNCLEAR_DOCUMENTS }
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(documents)
const browser = await launchChromium()
const page = await browser.newPage({ viewport: { width: 800, height: 1120 } })
for (const name of names) {
  const body = documents[name].replaceAll('⟦', '<data>').replaceAll('⟧', '</data>')
  await page.setContent(`<!doctype html><title>${name}</title><style>${STYLE}</style>${body}`)
  const file = (ending) => new URL(`printed/${name}.${ending}`, import.meta.url)
  const labels = (await page.evaluate(labelsOfPage)).map((label) => `${JSON.stringify(label)}\n`)
  if (labels.length > 0) writeFileSync(file('jsonl'), labels.join(''))
  writeFileSync(file('pdf'), await page.pdf({ preferCSSPageSize: true }))
}
if (process.argv.length === 2) {
  const example = (file) => new URL(`../../examples/extract/${file}`, import.meta.url)
  await page.goto(example('receipt.html').href)
  writeFileSync(example('receipt.pdf'), await page.pdf({ preferCSSPageSize: true }))
}
await browser.close()
