import assert from 'node:assert/strict'
import { servePlayground } from '../../scripts/lib/playground-server.mjs'

/** Serves and opens the playground. The test fails if it logs an error or asks another origin. */
export async function openPlayground(t, page) {
  const server = await servePlayground(0)
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(server.url).origin) errors.push(request.url())
  })
  t.after(async () => {
    await page.close()
    server.close()
    assert.deepEqual(errors, [])
  })
  await page.goto(server.url)
  return page
}

export const block = (page, name) => page.getByRole('region', { name, exact: true }).locator('pre')
export const json = async (page, name) => JSON.parse(await block(page, name).textContent())
export const pick = (page, name) => page.getByRole('button', { name, exact: true }).click()
export const show = (page, name) => page.getByRole('tab', { name }).click()
export const verdict = (page, hasText) => page.getByRole('status').filter({ hasText }).waitFor()
