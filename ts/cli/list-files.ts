import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs'
import { join, parse, resolve, sep } from 'node:path'
import { InputError } from './exit.js'
import { causeOf } from './input.js'
import { placeOf } from './output-files.js'

/** What is taken from a folder. A file of any other name is read only if an argument names it. */
const DOCUMENT = /\.(pdf|txt|text|md|csv|tsv)$/i

/** Hidden files, Office's lock files, and what Windows keeps in a folder. */
const HIDDEN = /^(\.|~\$|(thumbs\.db|desktop\.ini)$)/i

const WILDCARD = /[*?]/

const byName = new Intl.Collator('en', { numeric: true }).compare

/** The files that some arguments stand for. */
export interface Listing {
  /** In the arguments' order, each once. One that is absent stays, and fails when it is read. */
  files: string[]
  /** The files of a folder that are not named as PDFs or text. */
  leftOut: string[]
}

/**
 * Expands folders, with those inside them, and the patterns that Windows' shells pass on as they
 * are. `isSkipped` sees the real place of each file, and of each folder inside another.
 */
export function listFiles(args: string[], isSkipped: (place: string) => boolean): Listing {
  const listing: Listing = { files: [], leftOut: [] }
  const seen = new Set<string>()
  const isNew = (place: string) => !seen.has(place) && seen.add(place)
  const placeOrPath = (path: string) => (statsOf(path) ? placeOf(path) : resolve(path))
  const take = (file: string) => {
    const place = placeOrPath(file)
    if (!isSkipped(place) && isNew(place)) listing.files.push(file)
  }
  const walk = (folder: string) => {
    // A link may lead back to a folder above it.
    if (!isNew(placeOf(folder))) return
    for (const { name } of entriesOf(folder)) {
      const path = join(folder, name)
      const stats = statsOf(path)
      if (isSkipped(placeOrPath(path))) continue
      if (stats?.isDirectory()) walk(path)
      else if (DOCUMENT.test(name) && stats?.isFile() !== false) take(path)
      else listing.leftOut.push(path)
    }
  }
  for (const path of args.flatMap(expanded)) {
    if (statsOf(path)?.isDirectory()) walk(path)
    else take(path)
  }
  const taken = new Set(listing.files.map((file) => resolve(file)))
  return {
    ...listing,
    leftOut: listing.leftOut.filter((file) => !taken.has(resolve(file))),
  }
}

/** Whether an argument stands for any number of files. */
export function isFolderOrPattern(arg: string): boolean {
  return statsOf(arg)?.isDirectory() ?? WILDCARD.test(arg)
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path)
  } catch {
    return undefined
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    const entries = readdirSync(folder || '.', { withFileTypes: true })
    return entries.filter(({ name }) => !HIDDEN.test(name)).sort((a, b) => byName(a.name, b.name))
  } catch (error) {
    throw new InputError(`Cannot read the folder ${folder || '.'}: ${causeOf(error)}.`)
  }
}

function expanded(arg: string): string[] {
  if (statsOf(arg) || !WILDCARD.test(arg)) return [arg]
  const { root } = parse(arg)
  const paths = matches(root, arg.slice(root.length).replaceAll(sep, '/').split('/'))
  if (paths.length > 0) return paths
  throw new InputError(`No file matches ${arg}.`)
}

/** The paths below `path` that fit the rest of a pattern. As on Windows, `*.pdf` takes `A.PDF`. */
function matches(path: string, [step, ...rest]: string[]): string[] {
  const stats = statsOf(path || '.')
  if (step === undefined) return stats ? [path || '.'] : []
  if (!stats?.isDirectory()) return []
  if (!WILDCARD.test(step)) return matches(join(path, step), rest)
  const entries = entriesOf(path)
  if (step === '**') {
    const inner = entries.filter((entry) => entry.isDirectory())
    const deeper = inner.flatMap(({ name }) => matches(join(path, name), [step, ...rest]))
    return [...matches(path, rest), ...deeper]
  }
  const literal = step.normalize().replace(/[$()+.[\\\]^{|}]/g, '\\$&')
  const pattern = new RegExp(`^${literal.replace(/\*+/g, '.*').replaceAll('?', '.')}$`, 'isu')
  const fitting = entries.filter(({ name }) => pattern.test(name.normalize()))
  return fitting.flatMap(({ name }) => matches(join(path, name), rest))
}
