import { chromium } from 'playwright-core'
import { findChromium } from '../../scripts/setup/chromium.mjs'
import { describeInBrowser } from './browser-suite.mjs'
import { cannotRun } from './cannot-run.mjs'

/** Starts headless Chromium. The caller closes it. */
export function launchChromium() {
  return chromium.launch({ executablePath: findChromium(), args: ['--disable-quic'] })
}

/**
 * A suite that shares one headless Chromium, or says that it cannot run.
 *
 *     describeInChromium('the page', (newPage) => {
 *       test('loads', async () => { const page = await newPage() })
 *     })
 */
export function describeInChromium(suite, define) {
  if (!findChromium()) return cannotRun(suite, 'install Chromium, or set CHROMIUM_PATH')
  describeInBrowser(suite, launchChromium, define)
}
