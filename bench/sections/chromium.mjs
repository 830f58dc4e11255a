import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { chromium } from 'playwright-core'
import { findChromium } from '../../scripts/setup/chromium.mjs'
import { STYLES } from '../lib/records.mjs'
import { printCleanReplies } from './clean.mjs'

export async function run() {
  const executablePath = findChromium()
  if (!executablePath)
    return console.log('Chromium was skipped: install it, or set CHROMIUM_PATH.\n')
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('../lib/clean-replies.mjs', import.meta.url))],
    bundle: true,
    globalName: 'bench',
    write: false,
    logLevel: 'error',
  })
  const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] })
  try {
    const page = await browser.newPage()
    await page.addScriptTag({ content: outputFiles[0].text })
    const cases = [
      ...[200, 1e4, 1e5, 1e6].map((bytes) => ({ bytes, style: STYLES[0] })),
      ...STYLES.slice(1).map((style) => ({ bytes: 1e4, style })),
    ]
    await printCleanReplies(`Clean replies in Chromium ${browser.version()}`, cases, (each) =>
      page.evaluate((each) => globalThis.bench.timeCleanReply(each), each),
    )
  } finally {
    await browser.close()
  }
}
