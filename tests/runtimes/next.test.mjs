import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { run } from '../../scripts/lib/commands.mjs'
import { startServer } from '../../scripts/lib/server.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { baseUrl, JOB, JOB_RESULT } from '../support/scripted-server.mjs'
import { freshProject } from '../support/tarball.mjs'
import { resultOnPage } from './pages.mjs'
import { addPdfs, PDF_JOB, PDF_RESULT } from './pdf-job.mjs'

const NEXT = 'node_modules/next/dist/bin/next'
const env = { NEXT_TELEMETRY_DISABLED: '1' }
const cwd = await freshProject([PDF_JOB, JOB, 'tests/runtimes/projects/next'])
await addPdfs(cwd)

// Middleware runs at the edge too. With webpack, this Next.js fails to build even an empty edge route.
const ROUTES = { turbopack: ['server', 'edge', 'middleware'], webpack: ['server', 'middleware'] }

for (const [bundler, routes] of Object.entries(ROUTES)) {
  describe(`Next.js with ${bundler}`, () => {
    let server
    before(async () => {
      if (!routes.includes('edge')) rmSync(join(cwd, 'app/edge'), { recursive: true })
      await run(process.execPath, [NEXT, 'build', `--${bundler}`], { cwd, env, quiet: true })
      const args = [NEXT, 'start', '--hostname', '127.0.0.1', '--port']
      const launch = (port) => ({ command: process.execPath, args: [...args, `${port}`], cwd, env })
      server = await startServer(launch, { ready: '/client' })
    })
    after(() => server?.stop())

    for (const route of routes) {
      test(`${route} route`, async () => {
        const response = await fetch(`${server.url}/${route}`, { headers: { 'base-url': baseUrl } })
        assert.equal(response.status, 200)
        assert.deepEqual(await response.json(), JOB_RESULT)
      })
    }

    for (const route of routes.filter((name) => name !== 'middleware')) {
      test(`${route} route reads a PDF`, async () => {
        assert.deepEqual(await (await fetch(`${server.url}/${route}/pdf`)).json(), PDF_RESULT)
      })
    }

    describeInChromium('client component', (newPage) => {
      test('runs in the page', async () => {
        assert.deepEqual(await resultOnPage(await newPage(), `${server.url}/client`), JOB_RESULT)
      })
    })
  })
}
