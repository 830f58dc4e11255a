import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { folderWith, jsonLines, put, start } from './command.mjs'
import { LINES, ledgerModel, ROWS, SCHEMA } from './ledger.mjs'

/** The text and the rows of the document with this number. Each has five rows of its own. */
export const textOf = (number) => LINES.slice(number * 5, number * 5 + 5).join('')
export const rowsOf = (number) => ROWS.slice(number * 5, number * 5 + 5)

/** The CSV's lines for a file with these rows. */
export const linesOf = (file, rows) => rows.map(({ id, amount }) => `"${file}","${id}",${amount}`)

/** A folder with a schema and these files, in which `trueshape extract --out out` is run. */
export function office(files) {
  const cwd = folderWith({ 'rows.json': SCHEMA, ...files })
  const path = (name) => join(cwd, name)
  const read = (name) => readFileSync(path(name), 'utf8')
  async function begin(args = ['inbox'], { script, env } = {}) {
    const { calls, flags } = await ledgerModel(script)
    const outputs = ['--out', 'out', '--csv', 'books.csv', '--details']
    const all = ['extract', '-s', 'rows.json', ...outputs, ...flags, ...args]
    return { ...start(all, { cwd, env }), calls }
  }
  async function run(args, options) {
    const { ended, calls } = await begin(args, options)
    const { code, stdout, stderr } = await ended
    const documents = stdout ? jsonLines(stdout) : []
    const statuses = documents.map(({ status }) => status)
    const csv = existsSync(path('books.csv')) && read('books.csv').split('\r\n').slice(1, -1)
    return { code, stderr, calls, documents, statuses, csv }
  }
  return {
    cwd,
    path,
    read,
    begin,
    run,
    put: (more) => put(cwd, more),
    list: (name = 'out') => readdirSync(path(name)).sort(),
  }
}
