import type { Path } from '../data/issue.js'
import { toJsonValue } from '../data/json.js'
import { pathText } from '../data/wording.js'
import { isContainer } from '../output/values.js'
import { bySchemaOrder } from './schema-fields.js'

/** An answer, and the file that it came from if the table is to name it. */
export interface CsvAnswer {
  output: unknown
  file?: string | undefined
}

/** A column is the JSON of the keys that lead to it, so that `a.b` and `"a.b"` stay two. */
type CsvCell = [column: string, value: unknown]

interface CsvRow {
  file: string | undefined
  record: Path
  cells: CsvCell[]
}

/** Without it, Excel reads the file in the computer's own code page. */
const BYTE_ORDER_MARK = '\ufeff'

/** What a spreadsheet would run. Japanese versions take the wide forms too. */
const FORMULA_START = /^[\t\r]|^\s*[=+\-@＝＋－＠]/

/** An amount in a string, such as `"-12.50"`. As text, it would be left out of its column's sum. */
const NEGATIVE_NUMBER = /^-\d[\d.,]*$/

/** One number with at most a short unit beside it: `"12.50"`, `"$1,250"`, `"EUR 5"`, but no date. */
const AMOUNT = /^\p{L}{0,3}[^\p{L}\d]*\d[\d\s.,']*(?:[^\p{L}\d\s.,']+ ?)?\p{L}{0,3}$/u

/**
 * Answers as one table, with a row for each record of each list. Fields outside the lists are
 * repeated in every row. A record's numbers stand in its own row only, so their columns can be summed.
 * With `jsonSchema`, the columns are in its order.
 */
export function toCsv(answers: readonly CsvAnswer[], jsonSchema?: object): string {
  const values = answers.map(({ output, file }) => ({ file, value: toJsonValue(output) }))
  let table = tableOf(values, (list, path) => path.length === 0 || list.some(isContainer))
  // Beside records, a list of tags is one cell. In `{ names: ['Al', 'Bo'] }` it is the records.
  if (table.lists.size === 0) table = tableOf(values, () => true)

  const { rows, lists } = table
  const columns = [...new Set(rows.flatMap(({ cells }) => cells.map(([column]) => column)))]
  const order = bySchemaOrder(jsonSchema)
  if (jsonSchema) columns.sort((a, b) => order(JSON.parse(a), JSON.parse(b)))
  const namesFiles = answers.some(({ file }) => file !== undefined)
  const leading = <T>(file: T, record: T) => [
    ...(namesFiles ? [file] : []),
    ...(lists.size > 1 ? [record] : []),
  ]
  const names = columns.map((column) => (JSON.parse(column) as Path).join('.') || 'value')
  const lines = rows.map(({ file, record, cells }) => {
    const byColumn = new Map(cells)
    const own = columns.map((column) => byColumn.get(column))
    return lineOf([...leading(file, record.length > 0 ? pathText(record) : undefined), ...own])
  })
  const header = distinct([...leading('file', 'record'), ...names])
  return BYTE_ORDER_MARK + (header.length > 0 ? lineOf(header) + lines.join('') : '')
}

function tableOf(
  answers: { file: string | undefined; value: unknown }[],
  holdsRecords: (list: unknown[], path: Path) => boolean,
) {
  const rows: CsvRow[] = []
  const lists = new Set<string>()

  /** The cells of a record or a whole answer, and the records in it. */
  function split(whole: unknown, start: Path, startKeys: Path) {
    const cells: CsvCell[] = []
    const records: [value: unknown, path: Path, keys: Path][] = []
    const visit = (value: unknown, path: Path, keys: Path): void => {
      if (!isContainer(value)) cells.push([JSON.stringify(keys), value])
      else if (!Array.isArray(value)) {
        for (const [key, member] of Object.entries(value)) {
          visit(member, [...path, key], [...keys, key])
        }
      } else if (typeof path.at(-1) === 'number' && !value.some(isContainer)) {
        // A row of a table that is a list of lists.
        for (const [at, item] of value.entries()) cells.push([JSON.stringify([...keys, at]), item])
      } else if (holdsRecords(value, path)) {
        if (value.length > 0) lists.add(JSON.stringify([keys, path.length]))
        for (const [at, item] of value.entries()) records.push([item, [...path, at], keys])
      } else if (value.length > 0) cells.push([JSON.stringify(keys), JSON.stringify(value)])
    }
    visit(whole, start, startKeys)
    return { cells, records }
  }

  for (const { file, value: answer } of answers) {
    const add = (value: unknown, record: Path, keys: Path, outer: CsvCell[]): void => {
      const { cells, records } = split(value, record, keys)
      const isWhole = record.length === 0
      if (!isWhole || records.length === 0) rows.push({ file, record, cells: [...outer, ...cells] })
      const repeated = [...outer, ...cells.filter(([, cell]) => isWhole || !isAmount(cell))]
      for (const inner of records) add(...inner, repeated)
    }
    add(answer, [], [], [])
  }
  return { rows, lists }
}

function isAmount(value: unknown): boolean {
  return typeof value === 'number' || (typeof value === 'string' && AMOUNT.test(value.trim()))
}

/** Names with a number added to each that repeats an earlier one. */
function distinct(names: string[]): string[] {
  const taken = new Set<string>()
  for (const name of names) {
    let free = name
    for (let count = 2; taken.has(free); count++) free = `${name} (${count})`
    taken.add(free)
  }
  return [...taken]
}

function lineOf(cells: unknown[]): string {
  return `${cells.map(cellText).join(',')}\r\n`
}

/** Text is always quoted, which tells `"007"` from a number and `""` from null. */
function cellText(value: unknown): string {
  if (typeof value !== 'string') return String(value ?? '')
  const guard = FORMULA_START.test(value) && !NEGATIVE_NUMBER.test(value) ? "'" : ''
  return `"${guard}${value.replaceAll('"', '""')}"`
}
