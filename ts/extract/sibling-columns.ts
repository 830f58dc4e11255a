// Finds a field outside any list that takes another column than its siblings do.
import { groupBy, indexAt } from '../data/lists.js'
import type { Range } from '../wasm/evidence-places.js'
import type { RawDoubt } from './doubts.js'
import { sizeOf } from './labelled-lines.js'
import { keyOf, type Name, nameOf, shapeOf } from './names.js'
import type { PlacedValue, Placing } from './placing.js'
import { borderOf, cellsIn, underHeadings } from './table-cells.js'
import { isRule, linesOf, mayBeHeadings } from './tables.js'

/** A column that is a steady multiple of another, and at most this one, is that with a tax. */
const MAX_TAX_FACTOR = 1.3
/** Accounts head their columns with years, as "2025  2024". */
const YEAR = /(?<![\d.,])20\d\d(?![\d.,])/g

/** A field's number on a line that has a label, and then amounts. */
interface FieldInColumn {
  value: PlacedValue
  key: Name
  label: Name
  line: number
  /** The same for the lines under one header or, with none, for a run of lines with as many cells. */
  table: string
  range: Range
  column: number
  heading: string
  amounts: (number | undefined)[]
  hasDecimals: boolean
}

/** The lone fields, as `netPay` from "YTD" where `grossPay` and `tax` are from "Current". */
export function inOtherColumns({ records }: Placing, text: string): RawDoubt[] {
  const objects = records
    .map(({ isItem, values }) =>
      isItem ? [] : values.filter(({ isNumber, text }) => isNumber || /^-?\d+\.\d+$/.test(text)),
    )
    .filter(({ length }) => length > 2)
  if (objects.length === 0) return []
  const inColumn = columnReader(text)
  return objects.flatMap((values) => groupsOf(values.flatMap(inColumn), 'table').flatMap(loneField))
}

function groupsOf(fields: FieldInColumn[], by: 'table' | 'line' | 'column'): FieldInColumn[][] {
  return [...groupBy(fields, (field) => field[by]).values()]
}

function loneField(all: FieldInColumn[]): RawDoubt[] {
  // `netPayYtd` names its column, and fields that share a line are meant to take several.
  const unnamed = all.filter(
    ({ key, heading }) => !nameOf(heading).some((word) => key.includes(word)),
  )
  const fields = groupsOf(unnamed, 'line')
    .filter((onLine) => groupsOf(onLine, 'column').length === 1)
    .flat()
  const [lone] = groupsOf(fields, 'column').find(({ length }) => length === 1) ?? []
  const siblings = fields.filter((it) => it !== lone)
  const [first] = siblings
  if (!lone || !first || siblings.length < 2 || siblings.some((it) => it.column !== first.column))
    return []
  // A word that no label has may ask for a column, as in `cumulativeTax`, if only one side has it.
  const labelled = new Set(fields.flatMap(({ label }) => label))
  const isSetApart = (word: string) =>
    !labelled.has(word) &&
    lone.key.includes(word) !== siblings.every(({ key }) => key.includes(word))
  if ([...lone.key, ...first.key].some(isSetApart)) return []
  // Beside sums of money, `overtime` may be a count of hours.
  if (lone.hasDecimals !== first.hasDecimals) return []
  const [own = 0, other] = [lone.amounts[lone.column], lone.amounts[first.column]]
  if (!other || own === other || isWithTax(lone, first)) return []
  const { path } = lone.value
  const message = `\`${keyOf(path)}\` is taken from the column ${titleOf(lone)}, though \`${keyOf(first.value.path)}\` and its other siblings are from the column ${titleOf(first)}.`
  const misnamed = { used: nameOf(titleOf(lone)), isMixedUp: false }
  return [{ kind: 'apart', message, path, ranges: [lone.range], isAside: true, misnamed }]
}

const titleOf = ({ heading, column }: FieldInColumn) => (heading ? `"${heading}"` : `${column + 1}`)

/** An invoice's `total` is rightly from "Gross", though its `subtotal` and `shipping` are from "Net". */
function isWithTax(lone: FieldInColumn, sibling: FieldInColumn): boolean {
  const factorOf = ({ amounts }: FieldInColumn) =>
    Number(amounts[lone.column]) / Number(amounts[sibling.column])
  const [factor, own] = [factorOf(lone), Number(lone.amounts[lone.column])]
  const rest = lone.amounts.reduce((sum: number, amount = 0) => sum + amount, -own)
  const isDerived = Math.abs(rest - own) < 0.005 || Math.abs(factor - factorOf(sibling)) < 0.002
  return factor > 1 && factor <= MAX_TAX_FACTOR && isDerived
}

/** Gives the column of a value that is printed once, or once at a label with a word of its key. */
function columnReader(text: string): (value: PlacedValue) => FieldInColumn[] {
  const lines = linesOf(text)
  const starts = lines.map(({ index }) => index)
  let [header, gap] = [-1, -1]
  const above = lines.map(([line], at) => {
    const isHeader = !isRule(line) && mayBeHeadings(line.replace(YEAR, 'year'))
    if (isHeader && cellsIn(line, borderOf(line)).length > 1) header = at
    if (!/\d/.test(line)) gap = at
    return { header, gap }
  })
  const rows = new Map<number, ReturnType<typeof labelledRow>>()
  return (value) => {
    const key = nameOf(keyOf(value.path))
    const printed = (value.places ?? []).map(([start]): FieldInColumn => {
      const line = indexAt(starts, start)
      const { 0: row, index } = lines[line] as RegExpExecArray
      const { header = -1, gap } = above[line] ?? {}
      const labelled = rows.get(line) ?? labelledRow(row, lines[header]?.[0] ?? '')
      rows.set(line, labelled)
      const { label, cells, headings } = labelled
      const table = headings ? `${header}` : `${gap} ${cells.length}`
      const column = cells.findIndex(
        (it) => it && it.start <= start - index && start - index < it.end,
      )
      const amounts = Array.from(cells, (it) =>
        it && shapeOf(it.text) === 'amount' && !it.text.includes('%') ? sizeOf(it.text) : undefined,
      )
      const range: Range = [index, index + row.length]
      const heading = headings?.[column]?.text ?? ''
      const hasDecimals = /[.,]\d\d?\D*$/.test(cells[column]?.text ?? '')
      return { value, key, label, line, table, range, column, heading, amounts, hasDecimals }
    })
    const own =
      printed.length > 1
        ? printed.filter(({ label }) => label.some((word) => key.includes(word)))
        : printed
    return own.length === 1 ? own.filter(({ amounts, column }) => amounts[column]) : []
  }
}

/** A line's label, and its cells: under their headings, if it fits the header. */
function labelledRow(row: string, header: string) {
  const border = borderOf(header || row)
  const [cells, headings] = [cellsIn(row, border), cellsIn(header, border)]
  const [first, ...rest] = cells.filter(({ text }) => text)
  const label = nameOf(first?.text ?? '')
  if (!first || rest.some(({ text }) => /\p{L}{4}/u.test(text))) return { label, cells: [] }
  // The labels may have no heading.
  if (cells.length === headings.length + 1) headings.unshift({ ...first, text: '' })
  const under = header ? underHeadings([cells], headings, border)[0] : undefined
  return under ? { label, cells: under, headings } : { label, cells }
}
