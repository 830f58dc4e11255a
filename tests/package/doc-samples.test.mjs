import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { inProject } from '../../scripts/lib/paths.mjs'
import { listFiles } from '../../scripts/lib/stamp.mjs'
import { manifestFolders } from '../../scripts/test/suites.mjs'
import { assertCompiles } from '../support/tsc.mjs'

// A comment right above a block declares its free names.
const SAMPLE =
  /(?:<!--\s*((?:declare|import|type)\b(?:(?!-->)[\s\S])*)-->\s*)?^ *```(ts|tsx|typescript)\r?\n([\s\S]*?)^ *```/dgm

const folder = inProject('build/doc-samples')

/** Writes a page's samples as modules whose line numbers are the page's. */
function writeSamples(page) {
  const text = readFileSync(inProject(page), 'utf8')
  return [...text.matchAll(SAMPLE)].map((match) => {
    const [, declarations = '', language, code] = match
    const line = text.slice(0, match.indices[3][0]).split('\n').length
    const file = `${page.replaceAll('/', '-')}.${line}.${language === 'tsx' ? 'tsx' : 'ts'}`
    const padding = '\n'.repeat(line - declarations.split('\n').length)
    writeFileSync(join(folder, file), declarations + padding + code)
    return file
  })
}

/** Samples may import whatever the tests and examples have installed. */
function linkDependencies() {
  for (const owner of manifestFolders()) {
    const manifest = JSON.parse(readFileSync(inProject(owner, 'package.json'), 'utf8'))
    for (const name of Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })) {
      const link = join(folder, 'node_modules', name)
      if (existsSync(link) || existsSync(inProject('node_modules', name))) continue
      mkdirSync(dirname(link), { recursive: true })
      symlinkSync(inProject(owner, 'node_modules', name), link, 'junction')
    }
  }
}

test('the TypeScript samples of the README and the docs compile', async (t) => {
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })
  linkDependencies()
  const pages = ['README.md', 'docs'].flatMap(listFiles).filter((file) => file.endsWith('.md'))
  const files = pages.flatMap(writeSamples)
  assert.ok(files.length > 0)
  t.diagnostic(`${files.length} samples`)
  const compilerOptions = {
    ...{ module: 'NodeNext', moduleDetection: 'force', target: 'ESNext', jsx: 'react-jsx' },
    ...{ strict: true, skipLibCheck: true, noEmit: true, types: ['node'] },
    // The project's own types are Node 20's, which lack `node:sqlite`.
    typeRoots: [inProject('tests/integrations/node_modules/@types')],
  }
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }))
  await assertCompiles(join(folder, 'tsconfig.json'))
})
