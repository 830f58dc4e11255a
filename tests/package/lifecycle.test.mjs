import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { run } from '../../scripts/lib/commands.mjs'
import { inProject } from '../../scripts/lib/paths.mjs'
import { freshProject, gitIn, temporaryFolder } from '../support/tarball.mjs'

const BUILD = `import fs from 'node:fs'
fs.mkdirSync('dist', { recursive: true })
fs.writeFileSync('dist/built.js', '')`

/** An unbuilt package with our scripts, whose build is instant. tests/runtimes runs the real one. */
function smallPackage() {
  const { name, version, files, scripts } = JSON.parse(readFileSync(inProject('package.json')))
  const cwd = temporaryFolder()
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ name, version, files, scripts }))
  mkdirSync(join(cwd, 'scripts'))
  writeFileSync(join(cwd, 'scripts/build.mjs'), BUILD)
  return cwd
}

test('an install from git runs the build', async () => {
  const cwd = smallPackage()
  const git = gitIn(cwd)
  await git('init')
  await git('add', '.')
  await git('commit', '--message', 'Begin')
  const app = await freshProject([], `git+${pathToFileURL(cwd)}`)
  assert.ok(existsSync(join(app, 'node_modules/trueshape/dist/built.js')))
})

test('packing runs the build', async () => {
  const cwd = smallPackage()
  await run('npm', ['pack', '--dry-run', '--ignore-scripts=false'], { cwd, quiet: true })
  assert.ok(existsSync(join(cwd, 'dist/built.js')))
})
