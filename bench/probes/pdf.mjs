// `pdf.mjs ours|theirs FILE text|pictures`: the time and peak memory of reading one PDF.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { writeLedger } from '../../tests/pdf/written.mjs'
import { peakBytes } from '../lib/peak-bytes.mjs'

const [side, file, what] = process.argv.slice(2)
const images = what === 'pictures'

async function ours() {
  const { readPdf } = await import('trueshape/pdf')
  return async (bytes) => (await readPdf(bytes, { images })).layouts
}

/** The library is asked for what it takes to place a value: words with boxes, and pictures of our size. */
async function theirs() {
  const { default: start, LiteParse } = await import('@llamaindex/liteparse-wasm')
  const binary = createRequire(import.meta.url).resolve(
    '@llamaindex/liteparse-wasm/liteparse_wasm_bg.wasm',
  )
  await start({ module_or_path: readFileSync(binary) })
  const settings = { ocrEnabled: false, quiet: true, emitWordBoxes: true, maxPages: 5000 }
  const parser = new LiteParse({ ...settings, extractScreenshots: images, dpi: (72 * 1200) / 840 })
  return async (bytes) => (await parser.parse(bytes)).pages
}

const read = await { ours, theirs }[side]()
await read(writeLedger(2))
const bytes = readFileSync(file)
const [before, start] = [peakBytes(), performance.now()]
const pages = await read(bytes)
const [ms, growth] = [performance.now() - start, peakBytes() - before]
const pictures = pages.reduce((sum, { image }) => sum + (image?.data.length ?? 0), 0)
console.log(JSON.stringify({ ms, growth, pictures }))
