// Finds two fields, or two lists, that each stand at the other's name.
import type { Range } from '../wasm/evidence-places.js'
import type { RawDoubt } from './doubts.js'
import { labelAt } from './labelled-lines.js'
import { areCounterparts, areCrossed, isSameName, keyOf, nameOf } from './names.js'
import type { PlacedRecord, Placing } from './placing.js'
import { borderOf, cellsIn } from './table-cells.js'
import type { HeadedTable } from './tables.js'

/** More fields or lists are not looked at, since each is held against each. */
const MAX_COMPARED = 128
/** A value that is printed more often is told by no label. */
const MAX_PLACES = 4
/** How far above a list's first row its title is looked for. */
const MAX_TITLE_LINES = 3
const MAX_TITLE_DISTANCE = 600

/** The values outside any list that are swapped, as `seller` after "Buyer:" and `buyer` after "Seller:". */
export function swappedFields({ records }: Placing, text: string): RawDoubt[] {
  const values = records.flatMap(({ isItem, values }) => (isItem ? [] : values))
  const fields = values.slice(0, MAX_COMPARED).flatMap(({ path, places = [], text: own }) => {
    const labels = (places.length > MAX_PLACES ? [] : places).flatMap(([start, end]) => {
      const label = labelAt(text, start)
      return label ? { label, name: nameOf(label), range: [start, end] as Range } : []
    })
    const [first] = labels
    if (!first || !labels.every(({ name }) => isSameName(name, first.name))) return []
    const [key, longKey] = [nameOf(keyOf(path)), nameOf(path.slice(-2).join(' '))]
    if (isSameName(key, first.name)) return []
    return { ...first, path, key, longKey, isAmount: Number.isFinite(Number(own)) }
  })
  return fields.flatMap((a): RawDoubt[] => {
    const other = fields.find((b) => {
      if (isSameName(a.key, b.name) && isSameName(b.key, a.name)) return true
      // `buyer.name` is like "Buyer". But a `netAmount` may be the "Total" above a "Net payable".
      const arePair = !a.isAmount && !b.isAmount && areCounterparts(a.longKey, b.longKey)
      return arePair && areCrossed([a.longKey, b.longKey], [a.name, b.name])
    })
    if (!other) return []
    const message = `\`${a.path.join('.')}\` is taken from "${a.label}", and \`${other.path.join('.')}\` from "${other.label}".`
    const misnamed = { used: a.name, isMixedUp: true }
    return [{ kind: 'apart', message, path: a.path, ranges: [a.range], isAside: true, misnamed }]
  })
}

/** The lists that are swapped, as `earnings` under "Deductions" and `deductions` under "Earnings". */
export function swappedLists(
  { records }: Placing,
  tables: HeadedTable[],
  text: string,
): RawDoubt[] {
  const firsts = records.filter(({ isItem, parent, path }) => isItem && parent < 0 && !path.at(-1))
  if (firsts.length < 2 || firsts.length > MAX_COMPARED) return []
  const rows = new Map(tables.flatMap(({ rows }) => rows.map((row) => [row.record, row] as const)))
  const keys = firsts.map(({ path }) => nameOf(keyOf(path.slice(0, -1))))
  const headed = firsts.map((record) => {
    const headings = rows.get(record)?.values.map(({ heading }) => heading) ?? []
    const named = [headings, ...cellsAbove(record, text)].map((cells) =>
      cells.flatMap((heading) => {
        const name = nameOf(heading)
        const list = keys.findIndex((key) => isSameName(key, name))
        return list < 0 ? [] : { heading, list }
      }),
    )
    // A line that names two lists says nothing of either.
    const nearest = named.find((all) => all.length > 0)
    return nearest?.every(({ list }) => list === nearest[0]?.list) ? nearest[0] : undefined
  })
  return firsts.flatMap(({ path: ofItem, range }, at): RawDoubt[] => {
    const own = headed[at]
    if (!own || own.list === at || headed[own.list]?.list !== at) return []
    const path = ofItem.slice(0, -1)
    const message = `\`${keyOf(path)}\` is taken from under "${own.heading}", and another list from under "${headed[own.list]?.heading}".`
    return [{ kind: 'apart', message, path, ranges: range ? [range] : [], isAside: true }]
  })
}

/** The cells of the lines above a record, the nearest first. */
function cellsAbove({ range }: PlacedRecord, text: string): string[][] {
  const [start = 0] = range ?? []
  const lines = text.slice(Math.max(0, start - MAX_TITLE_DISTANCE), start).split('\n')
  return lines
    .slice(0, -1)
    .filter((line) => /\p{L}/u.test(line))
    .slice(-MAX_TITLE_LINES)
    .reverse()
    .map((line) => cellsIn(line, borderOf(line)).map(({ text }) => text))
}
