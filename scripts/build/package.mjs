import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { progress } from '../lib/commands.mjs'
import { inProject } from '../lib/paths.mjs'
import { unlessFresh } from '../lib/stamp.mjs'
import { bundle } from './bundle.mjs'
import { writeDeclarations } from './declarations.mjs'
import { writeNotices } from './notices.mjs'
import { BINARIES, noticesFile, wasmFile } from './wasm.mjs'

const INPUTS = [
  ...['ts', 'pkg-template', 'build/wasm', 'scripts/build'],
  ...['tsconfig.json', 'package.json', 'package-lock.json'],
]

/** Builds `dist/` from `ts/` and the wasm already built, unless it is up to date. */
export async function buildPackage() {
  const missing = Object.keys(BINARIES).filter((name) => !existsSync(wasmFile(name)))
  if (missing.length > 0) {
    const cure = `npm run build:wasm -- ${missing.join(' ')}`
    throw new Error(`build/wasm lacks ${missing.join(', ')}. Run \`${cure}\`.`)
  }
  await unlessFresh({ stamp: inProject('dist/.stamp'), inputs: INPUTS }, async () => {
    progress('Bundling the package')
    rmSync(inProject('dist'), { recursive: true, force: true })
    const [bundledFiles] = await Promise.all([bundle(), writeDeclarations()])
    const files = Object.keys(BINARIES).map(noticesFile)
    const crates = files.flatMap((file) => JSON.parse(readFileSync(file, 'utf8')))
    writeNotices(crates, bundledFiles)
  })
  // Tests and examples that have a manifest of their own import the package by name through this.
  const link = inProject('node_modules/trueshape')
  if (!existsSync(link)) symlinkSync('..', link, 'junction')
}
