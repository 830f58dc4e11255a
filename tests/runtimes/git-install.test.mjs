import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { inProject } from '../../scripts/lib/paths.mjs'
import { assertJobRuns, JOB } from '../support/scripted-server.mjs'
import { freshProject, gitIn, temporaryFolder } from '../support/tarball.mjs'

/**
 * All binaries are built by the same steps, so the install is left to build only the core that Node runs.
 * It builds one of these again too, if its stamp shows other sources than the commit has.
 */
const ALREADY_BUILT = ['core', 'validator', 'evidence'].map((name) => `build/wasm/${name}`)

/** A repository of the last commit and those binaries. */
async function repository() {
  const cwd = temporaryFolder()
  const git = gitIn(cwd)
  await git('clone', inProject(), '.')
  await git('switch', '--force-create', 'with-binaries')
  for (const path of ALREADY_BUILT) cpSync(inProject(path), join(cwd, path), { recursive: true })
  await git('add', '--force', ...ALREADY_BUILT)
  await git('commit', '--message', 'Add the binaries')
  return cwd
}

test('the last commit, installed from git, builds itself and runs the job', async () => {
  // Sharing the compiled dependencies saves minutes. The crate itself is built from the clone.
  process.env.CARGO_TARGET_DIR ??= inProject('target')
  const cwd = await freshProject([JOB], `git+${pathToFileURL(await repository())}`)
  await assertJobRuns(process.execPath, ['import.mjs'], { cwd })
})
