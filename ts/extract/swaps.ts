// Finds two fields, or two lists, that each stand at the other's name.
import type { Range } from '../wasm/evidence-places.js'
import type { RawDoubt } from './doubts.js'
import { labelAt } from './labelled-lines.js'
import { areCrossed, formsOf, isSameName, keyOf, type Name, NameIndex, nameOf } from './names.js'
import type { PlacedRecord, Placing } from './placing.js'
import { borderOf, cellsIn } from './table-cells.js'
import type { HeadedTable } from './tables.js'

/** A value that is printed more often is told by no label. */
const MAX_PLACES = 4
/** How far above a list's first row its title is looked for. */
const MAX_TITLE_LINES = 3
const MAX_TITLE_DISTANCE = 600

/** The values outside any list that are swapped, as `seller` after "Buyer:" and `buyer` after "Seller:". */
export function swappedFields({ records }: Placing, text: string): RawDoubt[] {
  const values = records.flatMap(({ isItem, values }) => (isItem ? [] : values))
  const fields = values.flatMap(({ path, places = [], text: own }) => {
    const labels = (places.length > MAX_PLACES ? [] : places).flatMap(([start, end]) => {
      const label = labelAt(text, start)
      return label ? { label, name: nameOf(label), range: [start, end] as Range } : []
    })
    const [first] = labels
    if (!first || !labels.every(({ name }) => isSameName(name, first.name))) return []
    const [key, longKey] = [nameOf(keyOf(path)), nameOf(path.slice(-2).join(' '))]
    if (isSameName(key, first.name)) return []
    const isAmount = Number.isFinite(Number(own))
    // `buyer.name` is like "Buyer". But a `netAmount` may be the "Total" above a "Net payable".
    const byWord = isAmount ? [] : mixUpsOfOneWord(longKey, first.name)
    return { ...first, path, longKey, byName: mixUpsOf(key, first.name), byWord }
  })
  const finderOf = (way: 'byName' | 'byWord') => {
    const index = new Map(fields.flatMap((it) => it[way].map((mixUp) => [`${mixUp}`, it] as const)))
    return (field: (typeof fields)[number]) =>
      field[way].flatMap(([meant, used]) => index.get(`${[used, meant]}`) ?? [])
  }
  const [mirroredByName, mirroredByWord] = [finderOf('byName'), finderOf('byWord')]
  return fields.flatMap((a): RawDoubt[] => {
    const other =
      mirroredByName(a)[0] ??
      mirroredByWord(a).find((b) => areCrossed([a.longKey, b.longKey], [a.name, b.name]))
    if (!other) return []
    const message = `\`${a.path.join('.')}\` is taken from "${a.label}", and \`${other.path.join('.')}\` from "${other.label}".`
    const misnamed = { used: a.name, isMixedUp: true }
    return [{ kind: 'apart', message, path: a.path, ranges: [a.range], isAside: true, misnamed }]
  })
}

/** A field's own name, and the one that its label suggests. A swapped field has the two the other way round. */
type MixUp = [meant: string, used: string]

function mixUpsOf(key: Name, label: Name): MixUp[] {
  return formsOf(key).flatMap((meant) => formsOf(label).map((used): MixUp => [meant, used]))
}

/** `seller.name` after "Buyer:" suggests `buyer.name`, or `seller.buyer`. */
function mixUpsOfOneWord(key: Name, label: Name): MixUp[] {
  return key.flatMap((own, at) =>
    label
      .filter((word) => word !== own)
      .map((word): MixUp => [key.join(' '), key.with(at, word).join(' ')]),
  )
}

/** The lists that are swapped, as `earnings` under "Deductions" and `deductions` under "Earnings". */
export function swappedLists(
  { records }: Placing,
  tables: HeadedTable[],
  text: string,
): RawDoubt[] {
  const firsts = records.filter(({ isItem, parent, path }) => isItem && parent < 0 && !path.at(-1))
  if (firsts.length < 2) return []
  const rows = new Map(tables.flatMap(({ rows }) => rows.map((row) => [row.record, row] as const)))
  const keys = new NameIndex(firsts.map(({ path }) => nameOf(keyOf(path.slice(0, -1)))))
  const headed = firsts.map((record) => {
    const headings = rows.get(record)?.values.map(({ heading }) => heading) ?? []
    const named = [headings, ...cellsAbove(record, text)].map((cells) =>
      cells.flatMap((heading) => {
        const list = keys.find(nameOf(heading))
        return list === undefined ? [] : { heading, list }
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
