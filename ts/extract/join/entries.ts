// Decides which items of the readings are one record of the source, and in which order the records go.
import { addTo } from '../../data/lists.js'
import { isSameValue } from '../../output/values.js'
import type { Range } from '../../wasm/evidence-places.js'
import { type Item, isOwn, type PartReading, reachesPart } from './readings.js'

/** One record of the joined list. */
export interface Entry {
  /** Its readings. The first is that of the part which holds its lines, if that part gave it. */
  items: [Item, ...Item[]]
  /** Where it lies, or else where the record before it does. */
  position: number
}

/**
 * An item is left out only if another reading has the same lines. A part's items keep their order, and
 * one that only a neighbour or a second look gave goes where it stands.
 */
export function entriesOf(items: Item[]): Entry[] {
  const groups = new Map<unknown, Item[]>()
  const repeats = new Map<PartReading, Map<unknown, number>>()
  const byIndex = new Map(items.map((item) => [item.placed.index, item]))
  const isRepeat = ({ placed }: Item) => !!placed.range && placed.repeats !== -1
  const groupOf = (item: Item) =>
    ((isRepeat(item) && byIndex.get(Number(item.placed.repeats))) || item).placed.original
  for (const item of items) {
    const key = groupOf(item)
    if (isRepeat(item)) {
      const counts = repeats.get(item.reading) ?? new Map()
      repeats.set(item.reading, counts.set(key, (counts.get(key) ?? 0) + 1))
    } else addTo(groups, key, item)
  }
  const rank = (item: Item) =>
    (item.reading.look ? 0 : 4) + 2 * Number(isOwn(item)) + Number(reachesPart(item))
  const startOf = ({ placed }: Item) => placed.range?.[0] ?? 0
  for (const group of groups.values()) {
    if (group.length > 1) group.sort((a, b) => rank(b) - rank(a) || startOf(a) - startOf(b))
  }

  const entries: Entry[] = []
  let last: { reading: PartReading; position: number } | undefined
  for (const item of items) {
    const { reading, placed } = item
    const group = (groups.get(groupOf(item)) ?? [item]) as Entry['items']
    if (last?.reading !== reading) last = { reading, position: reading.part.start }
    if (isRepeat(item)) {
      // A second look that gives the record once shows that the source has it once.
      const isRefuted = group.some(
        (other) =>
          other.reading.look && isOwn(other) && !repeats.get(other.reading)?.has(groupOf(item)),
      )
      const isKept = !reading.look && group[0].reading === reading && !isRefuted
      if (isKept) entries.push({ items: [item], position: last.position })
      continue
    }
    if (group[0] !== item) continue
    if (!reading.look && (!placed.range || reachesPart(item))) {
      last.position = Math.max(last.position, startOf(item))
      entries.push({ items: group, position: last.position })
    } else if (!reading.look || isOwn(item)) entries.push({ items: group, position: startOf(item) })
  }
  return entries.sort((a, b) => a.position - b.position)
}

/** The entries without those that equal an earlier one, for a list whose items must differ. */
export function distinct<Joined extends { value: unknown }>(records: Joined[]): Joined[] {
  const seen = new Map<string, unknown[]>()
  return records.filter(({ value }) => {
    // Equal values have the same characters, whatever the order of their keys.
    const key = [...JSON.stringify(value)].sort().join('')
    const known = seen.get(key) ?? []
    seen.set(key, known)
    return !known.some((other) => isSameValue(value, other)) && known.push(value)
  })
}

/** The range that holds all of these, if there are any. */
export function hullOf(ranges: (Range | undefined)[]): Range | undefined {
  return ranges.reduce((hull, range) => {
    if (!hull || !range) return hull ?? range
    return [Math.min(hull[0], range[0]), Math.max(hull[1], range[1])]
  }, undefined)
}
