import { existsSync, readFileSync } from 'node:fs'
import { progress, run } from '../lib/commands.mjs'
import { inProject } from '../lib/paths.mjs'

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined)

/** Runs an npm command that installs. */
export function npm(args, options) {
  // Under `npm pack --dry-run` or `npm install --global`, those flags would reach this install.
  const flags = ['--no-dry-run', '--no-global', '--ignore-scripts', '--no-audit', '--no-fund']
  return run('npm', [...args, ...flags], options)
}

/** Installs the dependencies of a folder's manifest, unless those of its lock file are there. */
export async function installDependencies(folder = '.', command = ['ci']) {
  const locked = readJson(inProject(folder, 'package-lock.json')).packages
  // npm writes this record of the tree last, so an interrupted install has none.
  const installed = readJson(inProject(folder, 'node_modules/.package-lock.json'))?.packages ?? {}
  const isThere = ([path, { version, optional }]) =>
    path === '' || (installed[path] ? installed[path].version === version : optional)
  if (Object.entries(locked).every(isThere)) return
  progress(`Installing the npm dependencies of ${folder === '.' ? 'the project' : folder}`)
  await npm([...command, '--include=dev'], { cwd: inProject(folder) })
}
