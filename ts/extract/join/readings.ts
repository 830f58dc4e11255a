// The answers of the parts and of second looks, with the place of each of their records.
import type { Fix } from '../../data/fix.js'
import type { Path } from '../../data/issue.js'
import { isRecord } from '../../options/check-options.js'
import { valueAt } from '../../output/values.js'
import type { Range, View } from '../../wasm/evidence-places.js'
import type { FinishedPart } from '../checkpoint.js'
import { rangesOf, united } from '../parts/split.js'
import { type PlacedRecord, type PlacedValue, placeAnswers } from '../placing.js'
import { isContainer } from '../walk.js'

/** Some lines that were read once more. */
export interface Look extends FinishedPart {
  /** The records that it replaces if its own reading suits the source better. */
  suspects: Range[]
  /** The records that it replaces in any case. */
  replaces: Range[]
  /** The lines on which a record that it adds is disputed, and left out. */
  asides?: Range[]
}

/** One answer for some lines. */
export interface PartReading {
  part: FinishedPart
  /** The same, if it is a second look. */
  look: Look | undefined
  value: unknown
  /** Where the text that the model could read on from its part ends. */
  seenUntil: number
  /** By their paths as JSON. */
  records: Map<string, PlacedRecord>
  /** For each item that was joined, by its path as JSON, its path in the whole if it was kept. */
  moves: Map<string, Path | undefined>
}

/** An item of a list in one reading. */
export interface Item {
  reading: PartReading
  path: Path
  value: unknown
  placed: PlacedRecord
}

/** A value of a record, outside the record's own lists. */
export interface Cell {
  path: Path
  value: unknown
  placed: PlacedValue | undefined
}

/** Places the answers of parts and looks. */
export function readingsOf(text: string, parts: FinishedPart[], looks: Look[]): PartReading[] {
  const all = [...parts, ...looks]
  const values = all.map(({ answer }) => JSON.parse(answer))
  const views = all.map(
    (part): View => ({ own: [part.start, part.end], shown: united(rangesOf(part)) }),
  )
  const readings = all.map((part, index): PartReading => {
    const seenUntil = views[index]?.shown.find(([, end]) => end >= part.end)?.[1] ?? part.end
    const look = looks[index - parts.length]
    return { part, look, value: values[index], seenUntil, records: new Map(), moves: new Map() }
  })
  const { records } = placeAnswers(text, values, { views })
  for (const record of records)
    readings[record.view]?.records.set(JSON.stringify(record.path), record)
  return readings
}

/** The items of the list at `path` in a reading. */
export function itemsOf(reading: PartReading, path: Path): Item[] {
  const list = valueAt(reading.value, path)
  return (Array.isArray(list) ? list : []).flatMap((value, index) => {
    const placed = reading.records.get(JSON.stringify([...path, index]))
    return placed ? [{ reading, path: placed.path, value, placed }] : []
  })
}

/** Whether a record begins in the part that gave it. */
export function isOwn({ placed: { range }, reading: { part } }: Item): boolean {
  return !!range && range[0] >= part.start && range[0] < part.end
}

/** Whether any of a record, or of the records in it, lies in the part that gave it. */
export function reachesPart(item: Item): boolean {
  const { placed, reading, path } = item
  if (placed.range && placed.range[1] > reading.part.start && placed.range[0] < reading.part.end) {
    return true
  }
  return listsIn(item).some((list) => itemsOf(reading, [...path, ...list]).some(reachesPart))
}

/** The values of a record by their paths as JSON, but for those in lists that are placed by themselves. */
export function cellsOf(item: Item): Map<string, Cell> {
  const places = new Map(
    item.placed.values.map((one) => [JSON.stringify(one.path.slice(item.path.length)), one]),
  )
  const lists = new Set(listsIn(item).map((path) => JSON.stringify(path)))
  const cells = new Map<string, Cell>()
  const visit = (value: unknown, path: Path) => {
    const key = JSON.stringify(path)
    if (!isContainer(value)) cells.set(key, { path, value, placed: places.get(key) })
    else if (!lists.has(key)) {
      for (const [step, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
        visit(member, [...path, step])
      }
    }
  }
  visit(item.value, [])
  return cells
}

/** The paths, in a record, of the lists whose items are placed by themselves. */
export function listsIn({ reading, path: outer, value }: Item): Path[] {
  const visit = (value: unknown, path: Path): Path[] => {
    if (isRecord(value))
      return Object.entries(value).flatMap(([key, one]) => visit(one, [...path, key]))
    const isPlaced = (_: unknown, at: number) =>
      reading.records.has(JSON.stringify([...outer, ...path, at]))
    return Array.isArray(value) && value.length > 0 && value.every(isPlaced) ? [path] : []
  }
  return visit(value, [])
}

/** A reading's fixes, with their paths in the whole. Those in a copy that was left out are left out. */
export function fixesOf({ part, moves, look }: PartReading): Fix[] {
  return (part.fixes ?? []).flatMap((fix) => {
    for (let length = fix.path.length; length > 0; length--) {
      const key = JSON.stringify(fix.path.slice(0, length))
      if (!moves.has(key)) continue
      const moved = moves.get(key)
      return moved ? [{ ...fix, path: [...moved, ...fix.path.slice(length)] }] : []
    }
    return look ? [] : [fix]
  })
}
