import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { inProject } from '../../scripts/lib/paths.mjs'
import { assertJobRuns, JOB } from '../support/scripted-server.mjs'
import { freshProject } from '../support/tarball.mjs'

test('the last commit, installed from git, builds itself and runs the job', async () => {
  // Sharing the compiled dependencies saves minutes. The crate itself is built from the clone.
  process.env.CARGO_TARGET_DIR ??= inProject('target')
  const cwd = await freshProject([JOB], `git+${pathToFileURL(inProject('.'))}`)
  await assertJobRuns(process.execPath, ['import.mjs'], { cwd })
})
