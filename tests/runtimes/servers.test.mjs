import { copyFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { build } from 'esbuild'
import { run } from '../../scripts/lib/commands.mjs'
import { cannotRun } from '../support/cannot-run.mjs'
import { findRuntime } from '../support/programs.mjs'
import { assertJobRuns, baseUrl, JOB, JOB_RESULT } from '../support/scripted-server.mjs'
import { freshProject, temporaryFolder } from '../support/tarball.mjs'

const cwd = await freshProject([JOB])
const env = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' }

const RUNTIMES = [
  [`Node ${process.versions.node}`, process.execPath, []],
  ['Node 24', findRuntime('node24'), []],
  ['Bun', findRuntime('bun'), ['--no-install']],
  // No permission to read files or the environment: the package must need neither.
  ['Deno', findRuntime('deno'), ['run', '--no-prompt', '--allow-net=127.0.0.1']],
]

for (const [name, program, args] of RUNTIMES) {
  if (!program) {
    cannotRun(name, 'install it, or micromamba so that set-up can')
    continue
  }
  test(`${name}, import`, () => assertJobRuns(program, [...args, 'import.mjs'], { cwd, env }))
  if (name === 'Deno') continue
  test(`${name}, require`, () => assertJobRuns(program, [...args, 'require.cjs'], { cwd, env }))
}

for (const [format, file] of Object.entries({ esm: 'app.mjs', cjs: 'app.cjs' })) {
  test(`a minified single-file esbuild bundle (${format}), moved elsewhere`, async () => {
    const project = await freshProject([JOB])
    const outfile = join(project, file)
    const entryPoints = [join(project, 'import.mjs')]
    await build({ entryPoints, outfile, format, bundle: true, minify: true, platform: 'node' })
    const elsewhere = temporaryFolder()
    copyFileSync(outfile, join(elsewhere, file))
    rmSync(project, { recursive: true })
    await assertJobRuns(process.execPath, [file], { cwd: elsewhere })
  })
}

test('Jest, whose CommonJS cannot run import()', async () => {
  const project = await freshProject([JOB, 'tests/runtimes/projects/jest'])
  const outfile = join(project, 'job.cjs')
  await build({ entryPoints: [join(project, 'job.mjs')], outfile, format: 'cjs' })
  const env = { BASE_URL: baseUrl, JOB_RESULT: JSON.stringify(JOB_RESULT) }
  await run(process.execPath, ['node_modules/jest/bin/jest.js'], { cwd: project, env, quiet: true })
})
