import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { evidencePage, findEvidence } from 'trueshape/extract'

export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true }
export const DEVICES = Object.entries({ 'a desktop': {}, 'a phone': PHONE })

/** Writes an evidence page to a file that lasts as long as the test, and gives its address. */
export function pageFile(t, { source, output, ...rest }) {
  const folder = mkdtempSync(join(tmpdir(), 'trueshape-page-'))
  t.after(() => rmSync(folder, { recursive: true }))
  const evidence = rest.evidence ?? findEvidence(output, source)
  writeFileSync(join(folder, 'page.html'), evidencePage({ source, output, evidence, ...rest }))
  return pathToFileURL(join(folder, 'page.html')).href
}

/** Gives a function that opens an evidence page offline. Any error, log or request fails the test. */
export function opener(newPage) {
  return async (t, options, device, beforeLoad) => {
    const page = await newPage({ offline: true, ...device })
    const surprises = []
    page.on('pageerror', (error) => surprises.push(error))
    page.on('request', (request) => request.isNavigationRequest() || surprises.push(request.url()))
    page.on('console', (message) => surprises.push(message.text()))
    t.after(async () => {
      await page.close()
      assert.deepEqual(surprises, [])
    })
    if (beforeLoad) await page.addInitScript(beforeLoad)
    await page.goto(pageFile(t, options))
    return page
  }
}

export const valueAt = (page, path) => page.locator(`.value[data-path="${path}"]`)

export const chosenLine = (page) => page.locator('[aria-selected=true]')

/** Whether an element is what a person sees at its own middle. */
export const isSeen = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect()
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
  })

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key)
}

/** The name and text of the file that a click saves. */
export async function download(page, selector) {
  const [file] = await Promise.all([page.waitForEvent('download'), page.click(selector)])
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') }
}

export const saved = async (page) => JSON.parse((await download(page, '#save-json')).text)
