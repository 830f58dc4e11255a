import { existsSync } from 'node:fs'
import { findProgram } from '../lib/commands.mjs'
import { inCache } from '../lib/paths.mjs'
import { condaTools } from './conda.mjs'

const RUNTIMES = {
  folder: 'runtimes',
  packages: ['nodejs=24', 'deno', 'bun'],
  programs: ['node', 'deno', 'bun'],
}

/** Installs Node 24, Deno and Bun in the cache. They never go on PATH. */
export const installRuntimes = () => condaTools(RUNTIMES)

/** The path of `'node24'`, `'deno'` or `'bun'`: the cache's, else the user's own, else undefined. */
export function findRuntime(name) {
  const cached = inCache(RUNTIMES.folder, 'bin', name === 'node24' ? 'node' : name)
  if (existsSync(cached)) return cached
  if (name !== 'node24') return findProgram(name)
  return process.versions.node.startsWith('24.') ? process.execPath : undefined
}
