import { existsSync, rmSync, symlinkSync } from 'node:fs'
import { progress } from '../lib/commands.mjs'
import { inProject } from '../lib/paths.mjs'
import { bundle } from './bundle.mjs'
import { writeDeclarations } from './declarations.mjs'

/** Builds `dist/` from `ts/` and the wasm already built. */
export async function buildPackage() {
  progress('Bundling the package')
  rmSync(inProject('dist'), { recursive: true, force: true })
  await Promise.all([bundle(), writeDeclarations()])
  // Tests and examples that have a manifest of their own import the package by name through this.
  const link = inProject('node_modules/trueshape')
  if (!existsSync(link)) symlinkSync('..', link, 'junction')
}
