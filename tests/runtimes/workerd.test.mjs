import assert from 'node:assert/strict'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { test } from 'node:test'
import { run } from '../../scripts/lib/commands.mjs'
import { baseUrl, JOB, JOB_RESULT, TICKET } from '../support/scripted-server.mjs'
import { freshProject } from '../support/tarball.mjs'
import { addPdfs, PDF_JOB, PDF_RESULT } from './pdf-job.mjs'

const cwd = await freshProject([PDF_JOB, JOB, 'tests/runtimes/projects/worker', 'examples/worker'])
const { Miniflare } = createRequire(join(cwd, 'package.json'))('miniflare')

// The banner comes with a check for updates, so both stay off.
const env = { WRANGLER_SEND_METRICS: 'false', WRANGLER_HIDE_BANNER: 'true', XDG_CONFIG_HOME: cwd }

/** Bundles a Worker as a deployment would, and runs the result in workerd. */
async function startWorker(t, script) {
  const outdir = join(cwd, `out-${script}`)
  const args = ['deploy', script, '--dry-run', '--outdir', outdir]
  await run(join(cwd, 'node_modules/.bin/wrangler'), args, { cwd, env, quiet: true })
  const worker = new Miniflare({
    cf: false,
    host: '127.0.0.1',
    compatibilityDate: '2026-01-01',
    modules: true,
    modulesRoot: outdir,
    modulesRules: [{ type: 'CompiledWasm', include: ['**/*.wasm'] }],
    scriptPath: join(outdir, script),
    bindings: { BASE_URL: baseUrl, MODEL: 'scripted' },
  })
  t.after(() => worker.dispose())
  const url = await worker.ready
  return (init) => fetch(url, init)
}

test('workerd, over two requests to one isolate', async (t) => {
  const ask = await startWorker(t, 'job-worker.js')
  assert.deepEqual(await (await ask()).json(), JOB_RESULT)
  assert.deepEqual(await (await ask()).json(), JOB_RESULT)
})

test('the Cloudflare Worker example', async (t) => {
  const ask = await startWorker(t, 'worker.js')
  const response = await ask({ method: 'POST', body: 'I was charged twice.' })
  assert.deepEqual(await response.json(), TICKET)
  assert.equal((await ask()).status, 400)
})

test('workerd reads a PDF, also after one that crashes the library', async (t) => {
  await addPdfs(cwd)
  const ask = await startWorker(t, 'pdf-worker.js')
  assert.deepEqual(await (await ask()).json(), PDF_RESULT)
  assert.deepEqual(await (await ask()).json(), PDF_RESULT)
})
