// Joins the readings' lists into one, with the lists inside its records.

import type { Path } from '../../data/issue.js'
import { addTo, indexAt } from '../../data/lists.js'
import { isSameValue, valueAt } from '../../output/values.js'
import type { FrameNode } from '../../wasm/evidence-frame.js'
import type { Range } from '../../wasm/evidence-places.js'
import type { RawDoubt } from '../doubts.js'
import { isContainer, withValueAt } from '../walk.js'
import { distinct, type Entry, entriesOf, hullOf } from './entries.js'
import { type Item, isOwn, itemsOf, listsIn } from './readings.js'
import { isIn, type Merged, merge } from './record.js'
import { continued, type SeamDoubt, seamDoubts } from './seams.js'

/** What joining has found out about the records of the whole answer. */
export interface Findings {
  doubts: RawDoubt[]
  /** Where an item stands once more, in a list whose items must differ. */
  mentions: number[]
  /** Each record, with its lines if it has any, and the reading that it follows. */
  records: { path: Path; range: Range | undefined; item: Item }[]
}

interface Holder extends Entry {
  /** The records of each list inside it, by that list's path as JSON. */
  lists: Map<string, JoinedRecord[]>
}

interface JoinedRecord extends Holder, Merged {
  doubts: SeamDoubt[]
}

/** The one list that these items make, which is at `path` in the whole answer. */
export function joinList(
  text: string,
  items: Item[],
  path: Path,
  node: FrameNode | undefined,
  findings: Findings,
): unknown[] {
  return listOf(join(text, items), path, node, findings)
}

function join(text: string, items: Item[]): JoinedRecord[] {
  for (const { reading, path } of items) reading.moves.set(JSON.stringify(path), undefined)
  const holders = withLists(text, items, entriesOf(items))
  // A section from the context is nothing but its rows, and another part has given those.
  const isEmptied = ({ items: [first], lists }: Holder) =>
    !isOwn(first) && lists.size > 0 && [...lists.values()].every((list) => list.length === 0)
  const records = continued(
    text,
    holders.filter((holder) => !isEmptied(holder)),
  ).map((pieces) => {
    const [{ position, items, lists }] = pieces
    for (const piece of pieces.slice(1)) {
      items.push(...piece.items)
      for (const [key, more] of piece.lists) {
        lists.set(
          key,
          (lists.get(key) ?? []).concat(more).sort((a, b) => a.position - b.position),
        )
      }
    }
    return { position, items, lists, ...merge(items), doubts: [] as SeamDoubt[] }
  })
  const values = records.map(({ value }) => value)
  for (const doubt of seamDoubts(text, records, values)) records[doubt.entry]?.doubts.push(doubt)
  return records
}

/** Inner records are joined across all outer ones, since parts may differ on which holds one. */
function withLists(text: string, items: Item[], entries: Entry[]): Holder[] {
  const holders = entries.map((entry): Holder => ({ ...entry, lists: new Map() }))
  const holderOf = new Map(holders.flatMap((one) => one.items.map((item) => [item, one])))
  const innerLists = new Map<string, Map<Item, Holder | undefined>>()
  for (const [at, item] of items.entries()) {
    const holder = holderOf.get(item)
    if (!holder && !item.reading.look) continue
    for (const path of listsIn(item)) {
      const key = JSON.stringify(path)
      const inner = innerLists.get(key) ?? new Map()
      innerLists.set(key, inner)
      holder?.lists.set(key, [])
      const isCopy = !!holder && isMereCopy(item, items[at + 1], holder, path)
      for (const one of itemsOf(item.reading, [...item.path, ...path])) {
        if (!isCopy || (one.placed.range && isContainer(one.value))) inner.set(one, holder)
      }
    }
  }
  const positions = holders.map(({ position }) => position)
  for (const [key, inner] of innerLists) {
    for (const record of join(text, [...inner.keys()])) {
      const holder = inner.get(record.items[0]) ?? holders[indexAt(positions, record.position)]
      if (holder) addTo(holder.lists, key, record)
    }
  }
  return holders
}

/** Whether a reading of a record can have nothing new in a list, as the record ends before its part. */
function isMereCopy(
  item: Item,
  next: Item | undefined,
  { items: [first] }: Entry,
  list: Path,
): boolean {
  if (item === first) return false
  if (isOwn(item) && !item.reading.look) return false
  const { start, end } = item.reading.part
  const nextStart = next?.reading === item.reading ? next.placed.range?.[0] : undefined
  return (
    (item.placed.range?.[0] ?? 0) >= end ||
    (nextStart !== undefined && nextStart <= start) ||
    (isSameValue(valueAt(item.value, list), valueAt(first.value, list)) &&
      !itemsOf(item.reading, [...item.path, ...list]).some(isOwn))
  )
}

function listOf(
  found: JoinedRecord[],
  listPath: Path,
  node: FrameNode | undefined,
  findings: Findings,
): unknown[] {
  const records = found.filter(({ items: [first], value }) => {
    if (!isIn(first, first.reading.look?.asides ?? [])) return true
    findings.doubts.push({
      kind: 'disputed',
      message:
        'A second reading has a record for these lines, which seem to be a total, a note or a copy. It was left out: see `value`.',
      path: listPath,
      ranges: [first.placed.range as Range],
      value,
      lacksRecords: true,
    })
    return false
  })
  const listed = new Set(node?.isUnique ? distinct(records) : records)
  for (const record of records) if (!listed.has(record)) findings.mentions.push(record.position)
  return [...listed].map((record, index) => {
    const { items, kept, rival, lists } = record
    const path = [...listPath, index]
    kept.reading.moves.set(JSON.stringify(kept.path), path)
    let { value } = record
    let range = hullOf(
      items
        .filter(
          (item) =>
            item === kept ||
            item.placed.original !== kept.placed.original ||
            (!item.reading.look && isOwn(item)),
        )
        .map(({ placed }) => placed.range),
    )
    for (const [key, inner] of lists) {
      const at: Path = JSON.parse(key)
      const innerNode = at.reduce((outer, step) => outer?.members.get(`${step}`)?.node, node?.items)
      value = withValueAt(value, at, listOf(inner, [...path, ...at], innerNode, findings))
      const plain = inner.filter(({ value }) => !isContainer(value))
      range &&= hullOf([range, ...plain.map(({ kept }) => kept.placed.range)])
    }
    findings.records.push({ path, range, item: kept })
    for (const { kind, message, cell, ranges } of record.doubts) {
      findings.doubts.push({ kind, message, path: [...path, ...cell], ranges })
    }
    if (rival) {
      const message = 'Another reading of these lines differs: see `value`.'
      findings.doubts.push({
        kind: 'disputed',
        message,
        path,
        ranges: range ? [range] : [],
        value: rival.value,
      })
    }
    return value
  })
}
