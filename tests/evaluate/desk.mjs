import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { folderWith, put, start } from '../cli/command.mjs'
import { ledgerModel, SCHEMA } from '../cli/ledger.mjs'
import { rowsOf, textOf } from '../cli/office.mjs'

/** That many documents of five rows in `docs`, each with its label beside it. */
export function labelled(count) {
  const files = Array.from({ length: count }, (_, at) => [
    [`docs/d${at}.txt`, textOf(at)],
    [`docs/d${at}.json`, { rows: rowsOf(at) }],
  ])
  return Object.fromEntries(files.flat())
}

/** The flags for models of the desk's server, by their ids. */
export const models = (...ids) => ids.flatMap((id) => ['-m', `openai-compatible/${id}`])

/** A folder with a schema and these files, and one server for all that is run there. */
export async function desk(files, script) {
  const cwd = folderWith({ 'rows.json': SCHEMA, ...files })
  const { calls, flags } = await ledgerModel(script)
  const begin = (args, command = 'eval') =>
    start([command, '-s', 'rows.json', ...flags.slice(2), ...args], { cwd })
  /** Resolves with how the command ended, and the number of calls that it made. */
  async function run(args, command) {
    const before = calls.length
    const ended = await begin(args, command).ended
    const result = ended.stdout.startsWith('{') ? JSON.parse(ended.stdout) : undefined
    return { ...ended, ...result, calls: calls.length - before }
  }
  const path = (name) => join(cwd, name)
  const read = (name) => readFileSync(path(name), 'utf8')
  return { calls, url: flags.at(-1), begin, run, path, read, put: (more) => put(cwd, more) }
}
