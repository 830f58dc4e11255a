import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { findProgram, progress, run } from '../lib/commands.mjs'
import { inCache } from '../lib/paths.mjs'
import { inTurns } from '../lib/tasks.mjs'

// micromamba locks its package cache, so installs take turns.
const inTurn = inTurns()

/** A file that stands for as long as an install does, so that an interrupted one is done again. */
const unfinished = (folder) => inCache(`${folder}.unfinished`)

function isInstalled({ folder, programs }) {
  const exists = (name) => existsSync(inCache(folder, 'bin', name))
  return programs.every(exists) && !existsSync(unfinished(folder))
}

async function install({ folder, packages, programs }) {
  if (!findProgram('micromamba')) {
    throw new Error(`Install ${programs.join(', ')}, or micromamba so that set-up can do it.`)
  }
  progress(`Installing ${packages.join(', ')} from conda-forge into ${inCache(folder)} (once)`)
  mkdirSync(inCache(), { recursive: true })
  writeFileSync(unfinished(folder), '')
  rmSync(inCache(folder), { recursive: true, force: true })
  const args = ['create', '-y', '-p', inCache(folder), '--override-channels', '-c', 'conda-forge']
  await run('micromamba', [...args, ...packages], { quiet: true })
  rmSync(unfinished(folder))
}

/** Whether the tools are in the cache, or micromamba is there to install them. */
export const condaCanSupply = (tools) =>
  isInstalled(tools) || findProgram('micromamba') !== undefined

/**
 * Installs conda-forge `packages` in a `folder` of the cache, unless their `programs` are there.
 * Resolves with the folder that holds the programs.
 */
export async function condaTools(tools) {
  if (!isInstalled(tools)) await inTurn(() => isInstalled(tools) || install(tools))
  return inCache(tools.folder, 'bin')
}
