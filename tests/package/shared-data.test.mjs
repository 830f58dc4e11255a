import assert from 'node:assert/strict'
import { cpSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { attempt } from '../../scripts/lib/commands.mjs'
import { inProject } from '../../scripts/lib/paths.mjs'
import { temporaryFolder } from '../support/tarball.mjs'

/** What `sharedData` says of a missing file, in a project with or without the folder beside it. */
async function outcome({ CI, hasFolder }) {
  const parent = temporaryFolder()
  const cwd = join(parent, 'project')
  for (const file of ['tests/support/shared.mjs', 'scripts/lib/paths.mjs']) {
    cpSync(inProject(file), join(cwd, file))
  }
  if (hasFolder) mkdirSync(join(parent, 'shared'))
  const script = `import('./tests/support/shared.mjs').then((m) => console.log(m.sharedData('a').skip))`
  return attempt(process.execPath, ['-e', script], { cwd, env: { CI }, quiet: true })
}

test('under CI, data that the shared folder lacks fails its tests', async () => {
  const { code, output } = await outcome({ CI: 'true', hasFolder: true })
  assert.equal(code, 1)
  assert.match(output, /\.\.\/shared exists, but \.\.\/shared\/a does not/)
})

test('outside CI, or with no shared folder, missing data skips its tests', async () => {
  for (const setting of [
    { CI: '', hasFolder: true },
    { CI: 'true', hasFolder: false },
  ]) {
    assert.equal((await outcome(setting)).output, '../shared/a is absent\n')
  }
})
