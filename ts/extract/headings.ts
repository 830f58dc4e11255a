// Holds each field of a table against the headings, as when `net` is read from the column "Gross".
import { addTo, groupBy } from '../data/lists.js'
import type { RawDoubt } from './doubts.js'
import { sizeOf } from './labelled-lines.js'
import {
  areCounterparts,
  areCrossed,
  includesName,
  isSameName,
  keyOf,
  type Name,
  nameOf,
  shapeOf,
} from './names.js'
import type { HeadedRow, HeadedTable, ValueInColumn } from './tables.js'

/** A field of a list, and its values in one table. */
interface TableField {
  name: Name
  cells: ValueInColumn[]
  /** The column that most of them are in. */
  column: number
}

/** The values under a heading that does not name their field, beside a column whose heading does. */
export function underOtherHeadings(table: HeadedTable): RawDoubt[] {
  const names = table.headings.map(nameOf)
  const rowsOfLists = groupBy(table.rows, (row) => row.record.list)
  return [...rowsOfLists.values()].flatMap((rows) => {
    const fields = fieldsOf(rows)
    if (fields.some((field) => isMisaligned(field, names))) return []
    const counts = new Map<unknown, number>()
    for (const { record } of rows) {
      for (const { field, text } of record.values) {
        if (!isBlank(text)) counts.set(field, (counts.get(field) ?? 0) + 1)
      }
    }
    return fields.flatMap((field) => {
      // A field that is worked out, such as a price after discount, equals a printed one now and then.
      if (field.cells.length * 2 <= Number(counts.get(field.cells[0]?.value.field))) return []
      return [...byColumn(field.cells)].flatMap(([column, cells]) =>
        doubtsAbout({ ...field, column, cells }, fields, names, table),
      )
    })
  })
}

/** Where "Balance" has words such as "CR" and `balance` has numbers, the cells are under the wrong headings. */
function isMisaligned({ name, cells }: TableField, names: Name[]): boolean {
  const named = names.findIndex((heading) => isSameName(heading, name))
  const hasWords = (cell = '') => !isBlank(cell) && !/\d/.test(cell)
  const odd = cells.filter(({ value, row }) => value.isNumber && hasWords(row.cells[named]))
  return odd.length * 2 > cells.length
}

const byColumn = (cells: ValueInColumn[]) => groupBy(cells, (cell) => cell.column)

function fieldsOf(rows: HeadedRow[]): TableField[] {
  const fields = new Map<number, ValueInColumn[]>()
  for (const row of rows) {
    for (const it of row.values) if (!isBlank(it.value.text)) addTo(fields, it.value.field, it)
  }
  // The keys of a map are data, and may be many.
  if (fields.size > (rows[0]?.cells.length ?? 0) * 2) return []
  return [...fields.values()].map((cells) => {
    const [[column = 0] = []] = [...byColumn(cells)].sort((a, b) => b[1].length - a[1].length)
    return { name: nameOf(keyOf(cells[0]?.value.path ?? [])), cells, column }
  })
}

/** Judges those values of a field that are in one column. */
function doubtsAbout(
  { name, column, cells }: TableField,
  fields: TableField[],
  names: Name[],
  { headings, rows }: HeadedTable,
): RawDoubt[] {
  const used = names[column] ?? []
  if (used.length === 0 || includesName(used, name)) return []
  const owners = fields.filter((it) => isSameName(it.name, used))
  const crossed = fields.filter((it) => areCrossed([name, it.name], [used, names[it.column] ?? []]))
  const swappedColumns = new Set(crossed.map((it) => it.column))
  // "Tax amount" is not the column of `amount`, but beside "Gross amount", "Net amount" is that of `net`.
  const isNamed = (heading: Name) =>
    isSameName(heading, name) || (includesName(heading, name) && areCounterparts(heading, used))
  const rivals = [...names.keys()].filter(
    (at) => isNamed(names[at] ?? []) || swappedColumns.has(at),
  )
  const rival = rivals.find((at) => isSameName(names[at] ?? [], name)) ?? rivals[0]
  if (rival === undefined) return []

  const isSwapped = swappedColumns.has(rival)
  const isOwned = isSwapped || owners.length > 0
  const rivalShapes = new Set(rows.map((row) => shapeOf(row.cells[rival] ?? '')))
  const isWrong = ({ row, value }: ValueInColumn) => {
    const [own = '', other = ''] = [row.cells[column], row.cells[rival]]
    const shape = shapeOf(own)
    // A text may come from any column of texts, as `description` does from "Item".
    if (!value.isNumber && shape !== 'amount' && !isDateLike(own) && !isSwapped) return false
    if (rivals.some((at) => isSameCell(own, row.cells[at] ?? ''))) return false
    if (!isBlank(other)) return shapeOf(other) === shape || (isSwapped && !value.isNumber)
    // A blank "Unit price" may be filled from "Amount", and a negative credit may be given as a debit.
    const isShared = row.values.some((it) => it.value !== value && it.column === column)
    const isReversal = /[-−(]/.test(own) && !value.text.startsWith('-') && !isSwapped
    return isOwned && !isShared && !isReversal && (rivalShapes.has(shape) || isSwapped)
  }
  const key = keyOf(cells[0]?.value.path ?? [])
  const message = `\`${key}\` is taken from the column "${headings[column]}", though the table has a column "${headings[rival]}".`
  // Two fields that are swapped, or that share the column of one, are not what a schema asks for.
  const isMixedUp = isSwapped || owners.some((it) => it.column === column)
  return cells.filter(isWrong).map(({ value, row }) => ({
    kind: 'apart',
    message,
    path: value.path,
    ranges: [row.range],
    isAside: true,
    misnamed: { used, isMixedUp },
  }))
}

const isDateLike = (text: string) =>
  /^\d+[./-]\d+|^\d\d? ?\p{L}{3}|^\p{L}{3,9}\.? \d\d?\b/u.test(text)

/** Some ledgers print "-" or "0.00" in the column that is not used. */
const isBlank = (cell: string) => !/[\p{L}1-9]/u.test(cell)

function isSameCell(a: string, b: string): boolean {
  return a === b || (shapeOf(a) === 'amount' && shapeOf(b) === 'amount' && sizeOf(a) === sizeOf(b))
}
