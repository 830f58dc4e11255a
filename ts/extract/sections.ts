// Finds a record in the wrong one of two lists, by the section of the source that it stands in.
import { groupBy, indexAt } from '../data/lists.js'
import type { Range } from '../wasm/evidence-places.js'
import type { RawDoubt } from './doubts.js'
import { keyOf, NameIndex, nameOf } from './names.js'
import type { PlacedRecord, Placing } from './placing.js'
import { borderOf, cellsIn } from './table-cells.js'
import { type HeadedRow, type HeadedTable, isRule, linesOf, mayBeHeadings } from './tables.js'

/** What gives an amount a direction, as in "-5.00", "(5.00)" and "5.00 CR". */
const SIGN_MARK = /(?<![\p{L}\d])[-−(]\p{Sc}?\d|\d ?(?:-(?!\S)|[CD]R\b)/u
/** A mark may lie this far outside its record's values. */
const MARK_LENGTH = 4

interface SectionRow {
  record: PlacedRecord
  range: Range
  /** Its section's title or, side by side, its heading. */
  title: string
  /** Its sign and the column of its first number, by which a ledger's rows may be sorted. */
  direction: string
}

/** The records in another list's section, as one under "Deductions" that is among the `earnings`. */
export function inOtherSections(placing: Placing, tables: HeadedTable[], text: string): RawDoubt[] {
  const items = placing.records.filter(({ isItem, parent, range }) => isItem && parent < 0 && range)
  const keys = new Map(items.map(({ list, path }) => [list, keyOf(path.slice(0, -1))]))
  if (keys.size < 2) return []
  const lists = [...keys.keys()]
  const names = new NameIndex([...keys.values()].map(nameOf))
  const sections = groupBy(rowsOf(items, names, tables, text), (row) => row.title)

  const owned = [...sections].map(([title, rows]) => {
    const byList = groupBy(rows, (row) => row.record.list)
    const named = lists[names.find(nameOf(title)) ?? -1]
    const [most] = [...byList].find(([, own]) => own.length >= Math.max(2, rows.length - 1)) ?? []
    const owner = title ? (named ?? most) : undefined
    const strays = rows.filter(({ record }) => record.list !== owner)
    const own = byList.get(owner ?? -1) ?? []
    return { title, owner, own, strays, isNamed: named !== undefined }
  })
  // Lists that sort the rows of one table by meaning, as `food` and `drinks` do, have no section of their own.
  const homes = owned.filter((it) => it.own.length > 0 && (it.isNamed || it.strays.length === 0))
  const homeOf = new Map(homes.map((it) => [it.owner, it]))
  // Where no title names a list, two such records show that the sections mean something else.
  const isOnlyStray =
    owned.flatMap(({ strays }) => strays).filter(({ record }) => homeOf.has(record.list)).length ===
    1

  return owned.flatMap(({ title, owner, own, strays, isNamed }) => {
    if (owner === undefined || !(isNamed || isOnlyStray)) return []
    const directions = new Set(own.map(({ direction }) => direction))
    const taken = new Set(own.map(({ record }) => placeOf(record)))
    return strays.flatMap(({ record, range, direction }): RawDoubt[] => {
      const home = homeOf.get(record.list)
      // A row may be in both lists, and a refund among the charges may be a credit.
      if (!home || taken.has(placeOf(record)) || (own.length > 0 && !directions.has(direction)))
        return []
      if (!isNamed && !home.isNamed && home.own.length < 2) return []
      const message = `This record of \`${keys.get(record.list)}\` stands under "${title}", which is the section of \`${keys.get(owner)}\`.`
      const misnamed = { used: nameOf(title), isMixedUp: false }
      return [
        { kind: 'apart', message, path: record.path, ranges: [range], isAside: true, misnamed },
      ]
    })
  })
}

const placeOf = ({ range, values }: PlacedRecord) => `${range} ${values[0]?.text}`

function rowsOf(items: PlacedRecord[], names: NameIndex, tables: HeadedTable[], text: string) {
  const inTables = new Map<PlacedRecord, { row: HeadedRow; sides: string[] }>()
  for (const { headings, rows } of tables) {
    const sides = headings.filter((it) => names.hasPartOf(nameOf(it)))
    for (const row of rows) inTables.set(row.record, { row, sides })
  }
  const lines = linesOf(text)
  const starts = lines.map(({ index }) => index)
  const held = new Set<number>()
  for (const { range: [start, end] = [0, 0] } of items)
    held.add(indexAt(starts, start)).add(indexAt(starts, end - 1))
  const titles = titlesOf(lines, held, names)

  return items.map((record): SectionRow => {
    const range = record.range as Range
    const at = indexAt(starts, range[0])
    const { row, sides = [] } = inTables.get(record) ?? {}
    const own = row?.values.filter(({ heading }) => sides.includes(heading)) ?? []
    const isBeside = sides.length > 1 && own.length === 1
    const title = isBeside ? own[0]?.heading : titles[at]
    const number = row?.values.find(({ value }) => value.isNumber)
    const withMarks = text.slice(Math.max(0, range[0] - MARK_LENGTH), range[1] + MARK_LENGTH)
    const printed = isBeside ? row?.cells[number?.column ?? -1] : withMarks
    const direction = `${SIGN_MARK.test(printed ?? '')} ${number?.heading}`
    return { record, range, title: title ?? '', direction }
  })
}

/** The title that each line stands under. A total ends a section, and a repeated header begins none. */
function titlesOf(lines: RegExpExecArray[], held: Set<number>, names: NameIndex): string[] {
  const seen = new Set<string>()
  let [title, isAfterGap, isNamed] = ['', true, false]
  return lines.map(([line], at) => {
    if (held.has(at)) [isAfterGap, isNamed] = [false, false]
    else if (!line.trim() || isRule(line)) isAfterGap = true
    else if (!mayBeHeadings(line)) [title, isAfterGap, isNamed] = ['', true, false]
    else {
      const [first = '', ...others] = cellsIn(line, borderOf(line)).flatMap(
        ({ text }) => text || [],
      )
      const namesList = (cell: string) => names.find(nameOf(cell)) !== undefined
      const isHeader = others.length > 0
      // Without a gap, the line may be a note on the row above, as "no onions" is.
      const isTitle = namesList(first) || (isAfterGap && !seen.has(first))
      if (isTitle && !(isHeader && isNamed)) {
        title = others.some(namesList) ? '' : first
        isNamed = namesList(title)
      }
      if (isHeader) seen.add(first)
      isAfterGap = false
    }
    return title
  })
}
