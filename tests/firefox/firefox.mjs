// This folder has a Playwright of its own, since 1.65 and later send a command that Firefox ESR 153 lacks.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { firefox } from 'playwright-core'
import { findFirefox, OFFLINE_PREFERENCES } from '../../scripts/setup/firefox.mjs'
import { describeInBrowser } from '../support/browser-suite.mjs'
import { cannotRun } from '../support/cannot-run.mjs'
import { temporaryFolder } from '../support/tarball.mjs'

const downloadsPath = temporaryFolder()

/** This channel drives an ordinary Firefox through WebDriver BiDi, in place of Playwright's own build. */
const launchFirefox = () =>
  firefox.launch({
    channel: 'moz-firefox',
    executablePath: findFirefox(),
    downloadsPath,
    firefoxUserPrefs: OFFLINE_PREFERENCES,
  })

/** Waits for a file that a page saves, and gives its text. Playwright misses the event of a blob's download. */
export async function savedFile(name) {
  const path = join(downloadsPath, name)
  for (let waitedMs = 0; waitedMs < 30_000; waitedMs += 100) {
    // Firefox makes an empty file first, and replaces it with the whole one.
    const text = existsSync(path) && readFileSync(path, 'utf8')
    if (text) return text
    await sleep(100)
  }
  throw new Error(`Firefox did not save ${name}.`)
}

/** Like `describeInChromium`. */
export function describeInFirefox(suite, define) {
  if (!findFirefox()) return cannotRun(suite, 'install Firefox, or set FIREFOX_PATH')
  describeInBrowser(suite, launchFirefox, define)
}
