// examples/browser, against a Chat Completions server on another origin.
import assert from 'node:assert/strict'
import { EventEmitter, once } from 'node:events'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { buildSync } from 'esbuild'
import { inProject } from '../../scripts/lib/paths.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { baseUrl, serve, TICKET } from '../support/scripted-server.mjs'

const entryPoints = [inProject('examples/browser/main.js')]
const [script] = buildSync({ entryPoints, bundle: true, format: 'esm', write: false }).outputFiles
const html = readFileSync(inProject('examples/browser/index.html'))
const pageUrl = await serve((request, response) => {
  const [type, body] = request.url === '/' ? ['text/html', html] : ['text/javascript', script.text]
  response.writeHead(200, { 'content-type': type }).end(body)
})

describeInChromium('the browser example', (newPage) => {
  async function open(t) {
    const page = await newPage()
    const pageErrors = []
    page.on('pageerror', (error) => pageErrors.push(error))
    t.after(async () => {
      await page.close()
      assert.deepEqual(pageErrors, [])
    })
    await page.goto(pageUrl)
    async function ask(server) {
      await page.getByLabel('Server').fill(server)
      await page.getByRole('button', { name: 'Make a ticket' }).click()
    }
    const says = (hasText) => page.getByRole('status').filter({ hasText }).waitFor()
    return { page, ask, says }
  }

  test('the last ticket goes when the next is asked for, and Stop ends the call', async (t) => {
    const calls = new EventEmitter()
    const silent = await serve((request, response) => {
      response.setHeader('access-control-allow-origin', '*')
      response.setHeader('access-control-allow-headers', '*')
      if (request.method === 'POST') calls.emit('call', once(response, 'close'))
      else response.end()
    })
    const { page, ask, says } = await open(t)
    const stop = page.getByRole('button', { name: 'Stop' })
    await ask(baseUrl)
    await says('Valid after')
    assert.deepEqual(JSON.parse(await page.locator('pre').textContent()), TICKET)

    const [[closed]] = await Promise.all([once(calls, 'call'), ask(silent)])
    assert.equal(await page.locator('pre').textContent(), '')
    await stop.click()
    await closed
    await says('Stopped.')
    assert.ok(await stop.isDisabled())
    await ask(baseUrl)
    await says('Valid after')
  })

  test('a missing CORS header is told from a server that does not answer', async (t) => {
    const { ask, says } = await open(t)
    await ask(await serve((_, response) => response.end('{}')))
    await says(`CORS headers do not let this page call it. Allow the origin ${pageUrl}`)
    await ask(await serve((request) => request.socket.destroy()))
    await says('cannot be reached')
  })

  test("an error names the page's fields, and no option of the library", async (t) => {
    let answer
    const server = await serve((request, response) => {
      response.setHeader('access-control-allow-origin', '*')
      response.setHeader('access-control-allow-headers', '*')
      if (request.method !== 'POST') return response.end()
      const [status, type, body] = answer
      response.writeHead(status, { 'content-type': type }).end(body)
    })
    const failing = (status, error) => [status, 'application/json', JSON.stringify({ error })]
    const prose = { choices: [{ message: { content: 'No.' }, finish_reason: 'stop' }] }
    const { page, ask, says } = await open(t)
    for (const [reply, words] of [
      [failing(404, { code: 'model_not_found', message: 'No llama' }), /Model field.*No llama/],
      [failing(401, { message: 'Who?' }), /wants a key/],
      [[404, 'text/plain', '404 page not found'], /refused the request.*Server field/],
      [[200, 'text/html', '<!doctype html>'], /no Chat Completions answer/],
      [[200, 'application/json', JSON.stringify(prose)], /no valid ticket/],
    ]) {
      answer = reply
      await ask(server)
      await says(words)
      assert.doesNotMatch(await page.getByRole('status').textContent(), /`|baseUrl|apiKey/)
    }
  })
})
