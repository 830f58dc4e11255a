import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { run } from '../../scripts/lib/commands.mjs'
import { inProject } from '../../scripts/lib/paths.mjs'
import { assertJobRuns, JOB } from '../support/scripted-server.mjs'
import { freshProject, tarball } from '../support/tarball.mjs'
import { assertCompiles } from '../support/tsc.mjs'

const { path, files } = await tarball()
const cwd = await freshProject([JOB, 'tests/package/consumer'])
const installed = (file) => readFileSync(join(cwd, 'node_modules/trueshape', file), 'utf8')
const check = (tool, ...args) =>
  run(inProject('tests/package/node_modules/.bin', tool), args, { quiet: true })

test('installed in an empty folder, it runs an agent with no init call', async () => {
  await assertJobRuns(process.execPath, ['import.mjs'], { cwd })
  await assertJobRuns(process.execPath, ['require.cjs'], { cwd })
})

test('it brings no other package with it', () => {
  const lock = JSON.parse(readFileSync(join(cwd, 'package-lock.json'), 'utf8'))
  assert.deepEqual(Object.keys(lock.packages), ['', 'node_modules/trueshape'])
})

test('it holds the build, the manifest, the README and the licence, and nothing else', () => {
  const outsideBuild = files.filter((file) => !/^dist\/[^.]/.test(file))
  assert.deepEqual(outsideBuild.sort(), ['LICENSE', 'README.md', 'package.json'])
})

test('no file gives away the folders of the machine that built it', () => {
  const folders = [inProject('src'), inProject('ts'), join(process.env.HOME, '.cargo')]
  for (const file of files) {
    for (const folder of folders) assert.ok(!installed(file).includes(folder), `${file}: ${folder}`)
  }
})

test('the notices cover the bundled libraries and the crates of both binaries', () => {
  const notices = installed('dist/THIRD-PARTY-NOTICES.md')
  const titles = notices.match(/^## .*/gm).join('\n')
  for (const name of ['eventsource-parser', 'serde', 'jsonschema']) {
    assert.ok(titles.includes(` ${name} `), `${name} has no notice`)
  }
  const permissive = /^(MIT(-0)?|Apache-2\.0|BSD-[23]-Clause|ISC|Zlib|Unicode-3\.0)$/
  for (const [, expression] of titles.matchAll(/ \((.+?)\)(?:, |$)/gm)) {
    const allowed = (choice) => choice.split(/ OR |\/|[()]/).some((id) => permissive.test(id))
    assert.ok(expression.split(' AND ').every(allowed), `${expression} needs a closer look`)
  }
})

test('its declarations compile by themselves, for import and for require', () =>
  assertCompiles(join(cwd, 'tsconfig.json')))

test("its declarations compile with Node's types in place of the DOM's", () => {
  const typeRoots = [inProject('tests/package/node_modules/@types')]
  const compilerOptions = { lib: ['es2023'], types: ['node'], typeRoots }
  // The React hook is for pages, which have the DOM.
  const imports = readFileSync(join(cwd, 'imports.mts'), 'utf8').replace(/.*\/react'/, '')
  writeFileSync(join(cwd, 'server.mts'), imports)
  const tsconfig = join(cwd, 'tsconfig.node.json')
  writeFileSync(
    tsconfig,
    JSON.stringify({ extends: './tsconfig.json', compilerOptions, files: ['server.mts'] }),
  )
  return assertCompiles(tsconfig)
})

test('it has no script that npm would run, or warn of, on installing it', () => {
  const { scripts } = JSON.parse(installed('package.json'))
  const onInstall = ['preinstall', 'install', 'postinstall', 'prepare']
  assert.deepEqual(
    onInstall.filter((name) => name in scripts),
    [],
  )
})

test('publint finds nothing', () => check('publint', path, '--strict'))

test('arethetypeswrong finds nothing', () => check('attw', path, '--no-definitely-typed'))
