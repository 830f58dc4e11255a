import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const TIMEOUT_MS = 120_000

/** Runs a script of `probes/` in a fresh process. Gives the JSON it printed, or nothing if it is too slow. */
export function probe(name, ...args) {
  const script = fileURLToPath(new URL(`../probes/${name}.mjs`, import.meta.url))
  const { status, stdout, stderr, error } = spawnSync(
    process.execPath,
    ['--expose-gc', script, ...args.map(String)],
    { encoding: 'utf8', timeout: TIMEOUT_MS },
  )
  if (error?.code === 'ETIMEDOUT') return undefined
  if (status !== 0) throw new Error(`${name} ${args.join(' ')} failed:\n${stderr}`)
  return JSON.parse(stdout)
}
