import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { run } from '../../scripts/lib/commands.mjs'
import { inProject } from '../../scripts/lib/paths.mjs'

/** A new folder outside the checkout, removed when this process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'trueshape-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** A function that runs git in a folder, whatever this machine's own settings for commits are. */
export function gitIn(cwd) {
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false']
  const flags = settings.flatMap((setting) => ['-c', setting])
  return (...args) => run('git', [...flags, ...args], { cwd, quiet: true })
}

let packing

/** Packs the built package, once per process. Resolves with the tarball's `path` and `files`. */
export function tarball() {
  packing ??= (async () => {
    const folder = temporaryFolder()
    const args = ['pack', '--ignore-scripts', '--json', '--pack-destination', folder]
    const [{ filename, files }] = JSON.parse(await run('npm', args, { quiet: true }))
    return { path: join(folder, filename), files: files.map(({ path }) => path) }
  })()
  return packing
}

/**
 * Makes a project outside the checkout from the contents of the `templates` folders, and installs
 * its locked dependencies and `source`, which is the tarball unless given.
 */
export async function freshProject(templates, source) {
  const cwd = join(temporaryFolder(), 'app')
  mkdirSync(cwd)
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }')
  const filter = (path) => !path.endsWith('node_modules')
  for (const template of templates) cpSync(inProject(template), cwd, { recursive: true, filter })
  const flags = ['--no-audit', '--no-fund', '--prefer-offline']
  // npm may block a dependency's scripts unless told not to, and a git install needs `prepare`.
  const scripts = `--ignore-scripts=${source === undefined}`
  await run('npm', ['install', source ?? (await tarball()).path, scripts, ...flags], {
    cwd,
    quiet: true,
  })
  return cwd
}
