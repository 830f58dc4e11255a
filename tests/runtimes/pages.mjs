import { baseUrl } from '../support/scripted-server.mjs'

/** Opens a page that does the job, and resolves with the result that it shows. */
export async function resultOnPage(page, url) {
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  await page.goto(`${url}?${new URLSearchParams({ baseUrl })}`)
  const shown = page.locator('output:not(:empty)').textContent({ timeout: 90_000 })
  return JSON.parse(await shown.catch((cause) => Promise.reject(new Error(errors, { cause }))))
}
