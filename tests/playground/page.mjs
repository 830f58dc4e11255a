import assert from 'node:assert/strict'
import { after } from 'node:test'
import { servePlayground } from '../../scripts/lib/playground-server.mjs'

const DESKTOP = { width: 1280, height: 720 }

/**
 * Gives a suite `open(t, viewport)`, which shows the playground as on a first visit. Its tests share
 * one tab. Each fails if the page logs an error or asks another origin.
 */
export function playgroundOpener(newPage) {
  const errors = []
  let server
  let page
  after(() => server?.close())

  async function start() {
    server = await servePlayground(0)
    page = await newPage({ permissions: ['clipboard-read', 'clipboard-write'] })
    page.on('pageerror', (error) => errors.push(error.message))
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
    page.on('request', (request) => {
      if (new URL(request.url()).origin !== new URL(server.url).origin) errors.push(request.url())
    })
  }

  return async (t, viewport = DESKTOP) => {
    t.after(() => assert.deepEqual(errors.splice(0), []))
    // The page saves its state as it is left, and this listener comes after its own.
    if (page) await page.evaluate(() => addEventListener('pagehide', () => sessionStorage.clear()))
    else await start()
    await page.setViewportSize(viewport)
    await page.goto(server.url)
    return page
  }
}

export const block = (page, name) => page.getByRole('region', { name, exact: true }).locator('pre')
export const json = async (page, name) => JSON.parse(await block(page, name).textContent())
export const pick = (page, name) => page.getByRole('button', { name, exact: true }).click()
export const show = (page, name) => page.getByRole('tab', { name }).click()
export const verdict = (page, hasText) => page.getByRole('status').filter({ hasText }).waitFor()
