// What may go wrong where two parts meet: a record that goes on, is cut, or is numbered anew.
import type { Path } from '../../data/issue.js'
import { isSameValue } from '../../output/values.js'
import type { Range } from '../../wasm/evidence-places.js'
import type { Entry } from './entries.js'
import { type Cell, cellsOf, type Item, itemsOf, listsIn } from './readings.js'

const isEmpty = (cell: Cell | undefined) => cell?.value == null || cell.value === ''
const startOf = (entry: Entry | undefined) => entry?.items[0].placed.range?.[0]
const spansLines = (text: string, from: number, to: number) => /[\n\r]/.test(text.slice(from, to))

/** Whether no reading of a record saw as far as the next record, or the source's end. */
function isOpen(text: string, { items }: Entry, next: Entry | undefined): boolean {
  const seenUntil = items.reduce((most, { reading }) => Math.max(most, reading.seenUntil), 0)
  const end = next ? (startOf(next) ?? next.position) : text.length
  return !!items[0].placed.range && seenUntil < end
}

/** Whether two readings differ only in what one of them leaves empty, and share a value. */
function agree(a: Item, b: Item): boolean {
  const others = cellsOf(b)
  const pairs = [...cellsOf(a)].filter(([key, cell]) => !isEmpty(cell) && !isEmpty(others.get(key)))
  return (
    pairs.length > 0 &&
    pairs.every(([key, { value }]) => isSameValue(value, others.get(key)?.value))
  )
}

/**
 * Gathers the entries that are pieces of one record, since a part goes on with the record before it: a section whose title is
 * repeated on the next page, or a record whose end the earlier part never saw.
 */
export function continued<Piece extends Entry>(
  text: string,
  entries: Piece[],
): [Piece, ...Piece[]][] {
  const isSeam = (a: Entry, b: Entry) =>
    a.items.every((one) =>
      b.items.every((other) => one.reading !== other.reading || one.reading.look),
    )
  const hasItemsBelow = (item: Item) =>
    listsIn(item).some((path) => {
      const [title, last] = [
        item.placed.range,
        itemsOf(item.reading, [...item.path, ...path]).at(-1),
      ]
      if (!title || !last?.placed.range) return typeof last?.value === 'object'
      return spansLines(text, ...([title[0], last.placed.range[0]].sort((a, b) => a - b) as Range))
    })
  const filledCells = ({ items }: Entry) =>
    `${[...cellsOf(items[0]).values()].filter((it) => !isEmpty(it)).map((it) => it.path)}`
  let keepsApart: boolean | undefined
  const goesOn = (a: Entry, b: Entry) => {
    if (!isSeam(a, b) || !agree(a.items[0], b.items[0])) return false
    const isSection = [...a.items, ...b.items].some(hasItemsBelow)
    if (!isSection && !(isOpen(text, a, b) && filledCells(a) !== filledCells(b))) return false
    // A model that gives two such records from one part means them as two.
    keepsApart ??= entries.some(({ items: [item] }, at) => {
      const before = entries[at - 1]?.items[0]
      return (
        before?.reading === item.reading &&
        before.placed.parent === item.placed.parent &&
        agree(before, item)
      )
    })
    return !keepsApart
  }
  const joined: [Piece, ...Piece[]][] = []
  let previous: Entry | undefined
  for (const entry of entries) {
    const open = joined.at(-1)
    if (open && previous && goesOn(previous, entry)) open.push(entry)
    else joined.push([entry])
    previous = entry
  }
  return joined
}

/** A doubt about the entry at an index. */
export interface SeamDoubt {
  kind: 'cut' | 'doubled' | 'disputed'
  message: string
  entry: number
  /** The path of a value in its record. */
  cell: Path
  ranges: Range[]
}

/** The doubts about a list's seams. */
export function seamDoubts(text: string, entries: Entry[], values: unknown[]): SeamDoubt[] {
  if (
    entries.every(
      ({ items }) =>
        items[0].reading === entries[0]?.items[0].reading &&
        items[0].reading.seenUntil === text.length,
    )
  ) {
    return []
  }
  const cells = entries.map(({ items }, at) => cellsOf({ ...items[0], value: values[at] }))
  return [
    ...cut(text, entries, cells),
    ...halves(text, entries, cells),
    ...renumbered(entries, cells),
  ]
}

function cut(text: string, entries: Entry[], cells: Map<string, Cell>[]): SeamDoubt[] {
  const isOpenAt = entries.map((entry, at) => isOpen(text, entry, entries[at + 1]))
  // For each field, how many records that were seen whole have it below their first line.
  const below = new Map<string, number>()
  const closed = entries.flatMap((entry, at) =>
    isOpenAt[at] ? [] : [{ start: startOf(entry), at }],
  )
  for (const { start = 0, at } of closed) {
    for (const [key, { placed }] of cells[at] ?? []) {
      if (placed?.own && spansLines(text, start, placed.own))
        below.set(key, (below.get(key) ?? 0) + 1)
    }
  }
  const usual = [...below].filter(([, count]) => count * 4 >= closed.length * 3).map(([key]) => key)
  return entries.flatMap(({ items }, entry): SeamDoubt[] => {
    const [{ placed, reading }] = items
    const own = cells[entry] as Map<string, Cell>
    if (!isOpenAt[entry] || !placed.range || items.some((item) => listsIn(item).length > 0))
      return []
    const [start, end] = placed.range
    const seenUntil = Math.max(...items.map((item) => item.reading.seenUntil))
    const lacking = (closed.length > 0 ? usual : [...own.keys()]).find((key) =>
      isEmpty(own.get(key)),
    )
    const isLong =
      end > reading.part.end && (start < reading.part.end || spansLines(text, start, end))
    const last = [...own].find(([, cell]) => cell.placed?.places?.some((place) => place[1] === end))
    const key = isLong && !/[\p{L}\p{N}]/u.test(text.slice(end, seenUntil)) ? last?.[0] : lacking
    if (key === undefined) return []
    const message =
      'The text shown to the model ended inside this record, so some of it may be missing.'
    const ranges: Range[] = [[start, startOf(entries[entry + 1]) ?? text.length]]
    return [{ kind: 'cut', message, entry, cell: JSON.parse(key), ranges }]
  })
}

/** "## Ann Lee (continued)" at the top of a part, where no other two records share a name. */
function halves(text: string, entries: Entry[], cells: Map<string, Cell>[]): SeamDoubt[] {
  const names = cells.map((own) => [...own.values()][0])
  const repeats = entries.flatMap((_, at) => {
    const name = names[at]?.value
    return typeof name === 'string' && name === names[at - 1]?.value ? [at] : []
  })
  if (new Set(names.map((name) => name?.value)).size + repeats.length < entries.length) return []
  const readingAt = (at: number) => entries[at]?.items[0].reading
  if (repeats.some((at) => readingAt(at) === readingAt(at - 1))) return []
  return repeats.flatMap((entry): SeamDoubt[] => {
    const range = entries[entry]?.items[0].placed.range
    const isTitled =
      range &&
      (spansLines(text, ...range) || /# $/.test(text.slice(Math.max(0, range[0] - 2), range[0])))
    const message = 'This record may be the rest of the one before it, which another part gave.'
    const isEqual = isSameValue(entries[entry]?.items[0].value, entries[entry - 1]?.items[0].value)
    return isTitled && !isEqual
      ? [{ kind: 'doubled', message, entry, cell: [], ranges: [range] }]
      : []
  })
}

/** Ids that are not in the source, and that each part counts from the start. */
function renumbered(entries: Entry[], cells: Map<string, Cell>[]): SeamDoubt[] {
  return [...(cells[0]?.keys() ?? [])].flatMap((key): SeamDoubt[] => {
    const ids = cells.map((own) => own.get(key))
    const numberAt = (at: number) =>
      Number(/\d{1,15}$/.exec(String(ids[at]?.value).slice(-15))?.[0])
    const steps = entries.flatMap(({ items }, at) =>
      items[0].reading === entries[at - 1]?.items[0].reading
        ? [numberAt(at) - numberAt(at - 1)]
        : [],
    )
    const isCounted = steps.filter((step) => step === 1).length * 4 > steps.length * 3
    const isCopied = ids.filter((id) => id?.placed?.own !== undefined).length * 4 > ids.length * 3
    if (!isCounted || isCopied) return []
    const seen = new Set()
    const entry = ids.findIndex((id) => seen.size === seen.add(id?.value).size)
    const message = 'Each part numbered its records by itself, so from here on this field repeats.'
    return entry < 0
      ? []
      : [{ kind: 'disputed', message, entry, cell: JSON.parse(key), ranges: [] }]
  })
}
