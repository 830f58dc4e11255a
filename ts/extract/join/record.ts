// Makes one record of its readings.
import { isSameValue, valueAt } from '../../output/values.js'
import type { Range } from '../../wasm/evidence-places.js'
import { withValueAt } from '../walk.js'
import type { Entry } from './entries.js'
import { type Cell, cellsOf, type Item, isOwn } from './readings.js'

/** A record but for its lists. */
export interface Merged {
  /** The reading that it follows. */
  kept: Item
  value: unknown
  /** A reading that says otherwise, and that the source does not refute. */
  rival: Item | undefined
}

export function merge(items: Entry['items']): Merged {
  let [kept] = items
  let { value } = kept
  if (items.length === 1) return { kept, value, rival: undefined }
  const replaced = new Set<Item>()
  for (const item of items.slice(1).filter(isOwn)) {
    const { suspects = [], replaces = [] } = item.reading.look ?? {}
    if (isIn(kept, replaces)) value = item.value
    else if (isIn(kept, suspects) && isBetter(item, kept)) value = corrected(kept, item)
    else continue
    for (const earlier of items.slice(0, items.indexOf(item))) replaced.add(earlier)
    kept = item
  }
  const others = items.filter((item) => item !== kept && !replaced.has(item))
  for (const other of others) value = completed(value, kept, other)

  const cells = cellsOf(kept)
  const disputes = (other: Item) => {
    if (other.reading.look && Number(other.placed.fit) < Number(kept.placed.fit)) return false
    return [...cellsOf(other)].some(([key, cell]) => {
      // A summary is worded anew each time, and the context may not show a heading or a carried date.
      const isWritten = cells.get(key)?.placed && cells.get(key)?.placed?.own === undefined
      return !isWritten && !isPieceOf(cell.value, valueAt(value, cell.path))
    })
  }
  return { kept, value, rival: others.find(disputes) }
}

/** Whether a value says nothing that another does not: a context's edge cuts records and texts. */
function isPieceOf(piece: unknown, whole: unknown): boolean {
  const areTexts = typeof piece === 'string' && typeof whole === 'string'
  return (
    piece == null || piece === '' || (areTexts ? whole.includes(piece) : isSameValue(piece, whole))
  )
}

/** Whether a record stands in any of some ranges. */
export function isIn({ placed: { range } }: Item, ranges: Range[]): boolean {
  return !!range && ranges.some(([start, end]) => range[0] < end && range[1] > start)
}

/** Whether more of a reading stands on the record's lines, or less of it elsewhere. */
function isBetter({ placed }: Item, { placed: other }: Item): boolean {
  const [absent, otherAbsent] = [placed, other].map(
    ({ values }) => values.filter(({ own, text }) => own === undefined && text.trim()).length,
  ) as [number, number]
  return Number(placed.fit) > Number(other.fit) || absent < otherAbsent
}

/** The better reading, with the first one's wording of what neither copied, such as an id. */
function corrected(first: Item, better: Item): unknown {
  const isWorded = (cell?: Cell) =>
    typeof cell?.value === 'string' && cell.placed?.places?.length === 0
  const cells = cellsOf(better)
  return [...cellsOf(first)].reduce((record, [key, cell]) => {
    const stays = isWorded(cell) && isWorded(cells.get(key)) && cells.get(key)?.value !== ''
    return stays ? withValueAt(record, cell.path, cell.value) : record
  }, better.value)
}

/** A record with what `other` read of it outside the part of `kept`, in a part of its own. */
function completed(record: unknown, kept: Item, other: Item): unknown {
  const isInPart = (at: number, { reading: { part } }: Item) => at >= part.start && at < part.end
  return [...cellsOf(other).values()].reduce((record, { path, value, placed }) => {
    const ends = (placed?.places ?? []).flatMap(([start, end]) => [start, end - 1])
    const isNew = ends.some((at) => isInPart(at, other) && !isInPart(at, kept))
    const adds = placed?.own !== undefined && isNew && isPieceOf(valueAt(record, path), value)
    return adds ? withValueAt(record, path, value) : record
  }, record)
}
