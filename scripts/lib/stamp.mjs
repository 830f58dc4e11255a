import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inProject } from './paths.mjs'

/** The files at or under a path of the project, relative to its root and sorted. */
export function listFiles(path) {
  if (!existsSync(inProject(path))) return []
  if (statSync(inProject(path)).isFile()) return [path]
  return readdirSync(inProject(path))
    .filter((name) => name !== 'node_modules')
    .sort()
    .flatMap((name) => listFiles(join(path, name)))
}

/** Does `work`, unless the `stamp` file shows that it was done for the same inputs and settings. */
export async function unlessFresh({ stamp, inputs, settings = '' }, work) {
  const hash = createHash('sha256').update(settings)
  for (const file of inputs.flatMap(listFiles)) {
    hash.update(`\0${file}\0`).update(readFileSync(inProject(file)))
  }
  const digest = hash.digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
  rmSync(stamp, { force: true })
  await work()
  writeFileSync(stamp, digest)
}
