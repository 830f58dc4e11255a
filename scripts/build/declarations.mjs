import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { posix } from 'node:path'
import { run } from '../lib/commands.mjs'
import { inProject } from '../lib/paths.mjs'
import { ENTRIES } from './entries.mjs'
import { patched } from './patch.mjs'

const SPECIFIER = /(?<=from ['"]|import\(['"])(?:\.[^'"]+\.js|#wasm\/\w+)(?=['"])/g

/** The glue's types end with how it is started, which no user meets and which needs the DOM's. */
const GLUE_START = /^export type InitInput\b.*/gms

/** Copies one declaration file into both formats, then those that it imports. */
function publish(path, published) {
  const glue = path.match(/^glue\/(\w+)\.d\.ts$/)
  const source = inProject(glue ? `build/wasm/${glue[1]}/trueshape.d.ts` : `build/types/${path}`)
  if (published.has(path)) return
  published.add(path)
  const folder = posix.dirname(path)
  const whole = readFileSync(source, 'utf8')
  const kept = glue ? patched(whole, GLUE_START, '', source) : whole
  const text = kept.replace(SPECIFIER, (specifier) => {
    const target =
      specifier[0] === '#'
        ? `${specifier.replace('#wasm', 'glue')}.js`
        : posix.join(folder, specifier)
    publish(target.replace(/\.js$/, '.d.ts'), published)
    return posix.relative(folder, target).replace(/^(?!\.)/, './')
  })
  for (const format of ['esm', 'cjs']) {
    mkdirSync(inProject('dist', format, 'types', folder), { recursive: true })
    writeFileSync(inProject('dist', format, 'types', path), text)
  }
}

/** Writes the declarations that the entries reach, for ES modules and for CommonJS. */
export async function writeDeclarations() {
  rmSync(inProject('build/types'), { recursive: true, force: true })
  await run(process.execPath, [
    inProject('node_modules/typescript/bin/tsc'),
    ...['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--outDir', 'build/types'],
  ])
  const published = new Set()
  for (const { source } of ENTRIES) publish(source.replace(/^ts\/(.+)ts$/, '$1d.ts'), published)
}
