// Joins the parts' lists into one, with the lists inside its records.
import type { Path } from '../../data/issue.js'
import { isRecord } from '../../options/check-options.js'
import { isSameValue, valueAt } from '../../output/values.js'
import type { PartIssue } from '../result.js'
import { withValueAt } from '../walk.js'
import { type Item, itemsOf, locate } from './locate.js'
import { type Match, matchItems } from './match.js'

/** Told of an issue, and of the index of the part that it belongs to. */
export type Report = (part: number, issue: PartIssue) => void

/** A record, with the records of each list inside it, by that list's path as JSON. */
interface JoinedRecord extends Match {
  lists: Map<string, JoinedRecord[]>
}

const MESSAGES: Record<PartIssue['kind'], string> = {
  unplaced: 'This record has no place in its part, so it may be invented, or stand here twice.',
  'context-only': 'Only a part that had this record in its context gave it.',
  differs: 'Another part read this record otherwise: see `value`.',
  repeated: 'The model gave this record more often than the source has it. It is kept once.',
}

/** The one list that these items make, which is at `path` in the whole answer. */
export function joinLists(items: Item[], path: Path, report: Report): unknown[] {
  return listOf(join(items), path, report)
}

function join(items: Item[]): JoinedRecord[] {
  const holdsRecords = ({ value }: Item) => listsIn(value).some(([, list]) => list.some(isRecord))
  // A section's title may well be repeated in the part, as at the top of a page.
  locate(items, (item) => !holdsRecords(item))
  const records = matchItems(items).map((match) => ({ ...match, lists: new Map() }))
  // With nothing to join, the model's order stands: it may have been asked to sort.
  if (items[0]?.answer.view.passages.length === 1) {
    const order = new Map(items.map((item, index) => [item, index]))
    records.sort((a, b) => Number(order.get(a.items[0])) - Number(order.get(b.items[0])))
  }

  // Inner records are joined across all outer ones, since parts may differ on which holds one.
  const inner = new Map<string, Item[]>()
  const holders = new Map<Item, JoinedRecord>()
  for (const record of records) {
    for (const { answer, path, value } of record.items) {
      for (const [at, list] of listsIn(value).filter(([, list]) => list.some(isRecord))) {
        const key = JSON.stringify(at)
        record.lists.set(key, [])
        for (const item of itemsOf(answer, [...path, ...at], list)) {
          holders.set(item, record)
          if (!inner.get(key)?.push(item)) inner.set(key, [item])
        }
      }
    }
  }
  for (const [key, items] of inner) {
    for (const record of join(items)) holders.get(record.items[0])?.lists.get(key)?.push(record)
  }
  return records
}

/** The lists in a record that no other list of it holds. A row of plain cells is no such list. */
function listsIn(value: unknown, path: Path = []): [Path, unknown[]][] {
  if (Array.isArray(value)) return path.length > 0 || value.some(isRecord) ? [[path, value]] : []
  if (!isRecord(value)) return []
  return Object.entries(value as object).flatMap(([key, one]) => listsIn(one, [...path, key]))
}

function listOf(records: JoinedRecord[], listPath: Path, report: Report): unknown[] {
  return records.map(({ items, repeats, lists }, index) => {
    const path = [...listPath, index]
    const note = (kind: PartIssue['kind'], { answer, value }: Item) => {
      const leftOut = kind === 'differs' || kind === 'repeated' ? { value } : {}
      report(answer.index, { kind, path, message: MESSAGES[kind], ...leftOut })
    }
    const [first, ...others] = items
    if (!first.place) note('unplaced', first)
    else if (!items.some(reachesItsPart)) note('context-only', first)
    for (const repeat of repeats) note('repeated', repeat)

    let value = others.reduce(completed, first.value)
    for (const other of others) {
      const differs = other.cells.some((cell) => !isPieceOf(cell.value, valueAt(value, cell.path)))
      if (differs) note('differs', other)
    }
    for (const [at, list] of others.length > 0 ? plainLists(items) : []) {
      value = withValueAt(value, at, list)
    }
    for (const [key, inner] of lists) {
      const at = JSON.parse(key)
      value = withValueAt(value, at, listOf(inner, [...path, ...at], report))
    }
    return value
  })
}

function reachesItsPart({ answer, place }: Item): boolean {
  return place?.marks.some(([, [start]]) => answer.view.isOwn(start)) ?? false
}

function isPieceOf(piece: unknown, whole: unknown): boolean {
  const areTexts = typeof piece === 'string' && typeof whole === 'string'
  return areTexts ? whole.includes(piece) : isSameValue(piece, whole)
}

/** A record with what only `other` saw of it: its lines may run past the end of a context. */
function completed(record: unknown, { cells, place, answer: { view } }: Item): unknown {
  return cells.reduce((record, { field, path, value }) => {
    const span = place?.spans.get(field)
    if (!span || !(view.isOwn(span[0]) || view.isOwn(span[1] - 1))) return record
    const known = valueAt(record, path)
    return known == null || isPieceOf(known, value) ? withValueAt(record, path, value) : record
  }, record)
}

/** The plain lists of a record that several parts gave, each with the values of all their places. */
function plainLists(items: Item[]): [Path, unknown[]][] {
  const lists = new Map<string, { value: unknown; position: number }[]>()
  const grown = new Set<string>()
  for (const [nth, { answer, path, value }] of items.entries()) {
    for (const [at, list] of listsIn(value).filter(([, list]) => !list.some(isRecord))) {
      const key = JSON.stringify(at)
      const known = lists.get(key) ?? []
      const taken = new Set(known.map(({ position }) => position))
      let position = answer.view.start
      for (const [index, value] of list.entries()) {
        const starts = answer.spansAt([...path, ...at, index]).map(([start]) => start)
        const own = starts.find((start) => answer.view.isOwn(start))
        if (starts[0] !== undefined) position = answer.view.inSource(own ?? starts[0])
        if (nth > 0 && (own === undefined || taken.has(position))) continue
        if (nth > 0) grown.add(key)
        known.push({ value, position })
      }
      lists.set(key, known)
    }
  }
  return [...grown].map((key) => {
    const ordered = lists.get(key)?.sort((a, b) => a.position - b.position) ?? []
    return [JSON.parse(key), ordered.map(({ value }) => value)]
  })
}
