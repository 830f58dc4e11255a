import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { run } from '../../scripts/lib/commands.mjs'
import { startServer } from '../../scripts/lib/server.mjs'
import { describeInChromium } from '../support/chromium.mjs'
import { baseUrl, JOB, JOB_RESULT } from '../support/scripted-server.mjs'
import { freshProject } from '../support/tarball.mjs'
import { resultOnPage } from './pages.mjs'

const NEXT = 'node_modules/next/dist/bin/next'
const env = { NEXT_TELEMETRY_DISABLED: '1' }
const cwd = await freshProject([JOB, 'tests/runtimes/projects/next'])

for (const bundler of ['turbopack', 'webpack']) {
  describe(`Next.js with ${bundler}`, () => {
    let server
    before(async () => {
      await run(process.execPath, [NEXT, 'build', `--${bundler}`], { cwd, env, quiet: true })
      const args = [NEXT, 'start', '--hostname', '127.0.0.1', '--port']
      const launch = (port) => ({ command: process.execPath, args: [...args, `${port}`], cwd, env })
      server = await startServer(launch, { ready: '/client' })
    })
    after(() => server?.stop())

    for (const route of ['server', 'edge']) {
      test(`${route} route`, async () => {
        const response = await fetch(`${server.url}/${route}`, { headers: { 'base-url': baseUrl } })
        assert.equal(response.status, 200)
        assert.deepEqual(await response.json(), JOB_RESULT)
      })
    }

    describeInChromium('client component', (newPage) => {
      test('runs in the page', async () => {
        assert.deepEqual(await resultOnPage(await newPage(), `${server.url}/client`), JOB_RESULT)
      })
    })
  })
}
