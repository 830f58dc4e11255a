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

const hashOf = (content) => createHash('sha256').update(content).digest('hex')

/**
 * Does `work`, unless the `stamp` file shows that it was done for the same inputs and settings.
 * Settings in `alsoGood` do as well. `work` is given the files of `inputs`. If it resolves with some of them, only those count.
 */
export async function unlessFresh({ stamp, inputs, settings = '', alsoGood = [] }, work) {
  const files = inputs.flatMap(listFiles)
  // Taken before the work, so that an edit made during it is seen next time.
  const hashes = new Map(files.map((file) => [file, hashOf(readFileSync(inProject(file)))]))
  const digestOf = (used, how = settings) =>
    hashOf(JSON.stringify([how, used.map((file) => [file, hashes.get(file)])]))
  const [digest, ...lastUsed] = existsSync(stamp) ? readFileSync(stamp, 'utf8').split('\n') : []
  const counted = lastUsed.length > 0 ? lastUsed : files
  if ([settings, ...alsoGood].some((how) => digest === digestOf(counted, how))) return
  rmSync(stamp, { force: true })
  const used = await work(files)
  writeFileSync(stamp, [digestOf(used ?? files), ...(used ?? [])].join('\n'))
}
