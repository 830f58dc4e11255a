import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { test } from 'node:test'
import { run } from '../../scripts/lib/commands.mjs'
import { startServer } from '../../scripts/lib/server.mjs'
import { once } from '../../scripts/lib/tasks.mjs'
import { describeInFirefox } from '../firefox/firefox.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { baseUrl, JOB, JOB_RESULT, serve, TICKET } from '../support/scripted-server.mjs'
import { freshProject } from '../support/tarball.mjs'
import { resultOnPage } from './pages.mjs'
import { addPdfs, PDF_JOB, PDF_RESULT } from './pdf-job.mjs'

const VITE = 'node_modules/vite/bin/vite.js'

function serveFiles(folder, headers, isOnline = () => true) {
  return serve(async (request, response) => {
    if (!isOnline()) return response.destroy()
    const { pathname } = new URL(request.url, 'http://127.0.0.1')
    const file = pathname === '/' ? 'index.html' : pathname
    const body = await readFile(join(folder, file)).catch(() => undefined)
    const type = file.endsWith('.html') ? 'text/html' : 'text/javascript'
    response.writeHead(body ? 200 : 404, { 'content-type': type, ...headers }).end(body)
  })
}

async function startVite(t, cwd) {
  const args = [VITE, '--host', '127.0.0.1', '--strictPort', '--port']
  const launch = (port) => ({ command: process.execPath, args: [...args, String(port)], cwd })
  const { url, stop } = await startServer(launch, { ready: '/' })
  t.after(stop)
  return url
}

const viteProject = (files) => freshProject(['tests/runtimes/projects/vite', files])

async function builtByVite(cwd) {
  await run(process.execPath, [VITE, 'build'], { cwd, quiet: true })
  return cwd
}

const plainProject = once(() => freshProject([JOB, 'tests/runtimes/projects/plain']))
const jobProject = once(async () => builtByVite(await viteProject(JOB)))
const pdfProject = once(async () => {
  const cwd = await viteProject(PDF_JOB)
  await addPdfs(cwd)
  return builtByVite(cwd)
})

/** The tests of what a visitor's browser is sent. */
function testDeployedPages(newPage, { remembersFailedImports = false } = {}) {
  async function resultWithNoBundler(scriptSources) {
    const policy = `script-src 'self' 'unsafe-inline' ${scriptSources}`
    const url = await serveFiles(await plainProject(), { 'content-security-policy': policy })
    return resultOnPage(await newPage(), url)
  }

  test("a page with no bundler, whose CSP allows 'wasm-unsafe-eval' but not eval", async () => {
    assert.deepEqual(await resultWithNoBundler("'wasm-unsafe-eval'"), JOB_RESULT)
  })

  test('a CSP that forbids wasm gets an error that names the cure', async () => {
    const { name, code, message } = await resultWithNoBundler('')
    assert.deepEqual({ name, code }, { name: 'WasmError', code: 'wasm_unavailable' })
    assert.match(message, /Add 'wasm-unsafe-eval' to script-src/)
  })

  test('a run whose chunk cannot be fetched fails clearly, and the next one works', async () => {
    const page = await newPage()
    let isOnline = true
    const url = await serveFiles(await plainProject(), {}, () => isOnline)
    await page.goto(`${url}/waiting.html`)
    const run = () => page.evaluate(() => globalThis.run())
    isOnline = false
    assert.equal(await run(), 'wasm_unavailable')
    isOnline = true
    if (remembersFailedImports) await page.reload()
    assert.equal(await run(), 'Hello')
  })

  test('Vite, build', async () => {
    const url = await serveFiles(join(await jobProject(), 'dist'))
    assert.deepEqual(await resultOnPage(await newPage(), url), JOB_RESULT)
  })

  test("a PDF is read with no bundler, and in Vite's build", async () => {
    const cwd = await pdfProject()
    for (const url of [`${await serveFiles(cwd)}/pdf.html`, await serveFiles(join(cwd, 'dist'))]) {
      assert.deepEqual(await resultOnPage(await newPage(), url), PDF_RESULT)
    }
  })
}

describeInFirefox('Firefox', (newPage) =>
  testDeployedPages(newPage, { remembersFailedImports: true }),
)

describeInChromium('Chromium', (newPage) => {
  testDeployedPages(newPage)

  test('Vite, dev server', async (t) => {
    const url = await startVite(t, await jobProject())
    assert.deepEqual(await resultOnPage(await newPage(), url), JOB_RESULT)
  })

  test("a PDF is read with Vite's dev server", async (t) => {
    const url = await startVite(t, await pdfProject())
    assert.deepEqual(await resultOnPage(await newPage(), url), PDF_RESULT)
  })

  test('the browser example', async (t) => {
    const page = await newPage()
    await page.goto(await startVite(t, await viteProject('examples/browser')))
    await page.getByLabel('Server').fill(baseUrl)
    await page.getByRole('button', { name: 'Make a ticket' }).click()
    await page.getByText('Valid after 2 model calls.').waitFor()
    assert.deepEqual(JSON.parse(await page.locator('pre').textContent()), TICKET)
  })
})
