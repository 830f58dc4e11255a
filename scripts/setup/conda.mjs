import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { findProgram, progress, run } from '../lib/commands.mjs'
import { inCache } from '../lib/paths.mjs'

// micromamba locks its package cache, so installs take turns.
let queue = Promise.resolve()

/**
 * Installs conda-forge packages in a folder of the cache, unless all `programs` are there already.
 * Resolves with the folder that holds the programs.
 */
export async function condaTools({ folder, packages, programs }) {
  const bin = inCache(folder, 'bin')
  const install = async () => {
    if (programs.every((name) => existsSync(join(bin, name)))) return
    if (!findProgram('micromamba')) {
      throw new Error(`Install ${programs.join(', ')}, or micromamba so that set-up can do it.`)
    }
    progress(`Installing ${packages.join(', ')} from conda-forge into ${inCache(folder)}`)
    const args = ['create', '-y', '-p', inCache(folder), '--override-channels', '-c', 'conda-forge']
    try {
      rmSync(inCache(folder), { recursive: true, force: true })
      await run('micromamba', [...args, ...packages], { quiet: true })
    } catch (error) {
      rmSync(inCache(folder), { recursive: true, force: true })
      throw error
    }
  }
  queue = queue.then(install, install)
  await queue
  return bin
}
