import { cpSync, rmSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { inProject } from '../lib/paths.mjs'
import { installDependencies } from '../setup/dependencies.mjs'
import { binaryFor, buildWasm } from './wasm.mjs'

/** Never `dist/`, where a part of the package could be taken for the whole. */
const FOLDER = 'build/start'

const PART = {
  entries: ['index', 'providers', 'testing', 'extract', 'pdf'],
  binaries: ['core', 'evidence'],
}

/** Builds what the examples of `npm start` import, and puts copies of those examples beside it. */
export async function buildExamples(names) {
  const binaries = PART.binaries.map((name) => buildWasm(binaryFor(name, 'node'), { fast: true }))
  await Promise.all([installDependencies(), ...binaries])
  // The bundler is there only now.
  const { bundlePart } = await import('./bundle.mjs')
  rmSync(inProject(FOLDER), { recursive: true, force: true })
  await bundlePart(FOLDER, PART)
  for (const name of names) {
    cpSync(inProject('examples', name), inProject(FOLDER, name), { recursive: true })
  }
}

/** Imports an entry, as `providers.js`, or an example, as `triage/triage.mjs`. */
export const importBuilt = (path) => import(pathToFileURL(inProject(FOLDER, path)))
