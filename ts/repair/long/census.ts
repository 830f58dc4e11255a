// Holds a repair to a reply that could not be read, of which the core has counted what it could.

import type { Path } from '../../data/issue.js'
import type { Census, Tally } from '../../wasm/long-answers.js'
import { type Change, pairUp } from './changes.js'
import type { Misfit } from './seam.js'
import { foldKey, isObject } from './values.js'

/** What is kept of a reply's census. */
export type Counted = Omit<Census, 'sure' | 'remarks'>

/** What stands under one key throughout an answer: its plain values, or the items of its lists. */
interface Column {
  /** Where it is first seen. */
  path: Path
  cells: { path: Path; value: unknown }[]
  /** The lists whose records have the key. It may stand at two levels, as `id` often does. */
  levels: Set<Level>
}

/** All the lists under one key. */
interface Level {
  path: Path
  count: number
}

/** The first list that is shorter than it was counted, or else the values that differ. */
export function compareWithCensus(
  replies: Counted[],
  repaired: unknown,
  repairText: string,
  mayShrink: (list: Path) => boolean,
): Misfit | Change[] {
  const columns = columnsOf(repaired)
  const letters = lettersOf(repairText)
  let changes: Change[] = []
  for (const { answers, text } of replies) {
    // Only punctuation has changed. The count may be too high, as `1:06` is two for `106`.
    const isRetyped = letters.includes(lettersOf(text))
    for (const tallies of answers) {
      const found = compareAnswer(mergeTallies(tallies), columns, isRetyped ? 0.5 : 1, mayShrink)
      if ('kind' in found) return found
      if (!isRetyped) changes = changes.concat(found)
    }
  }
  return changes
}

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}.-]/gu, '')
}

/** `share` is how much of each count the repair must reach. */
function compareAnswer(
  counted: Map<string, Tally>,
  columns: Map<string, Column>,
  share: number,
  mayShrink: (list: Path) => boolean,
) {
  // A list may have been under a wrapper or a wrong key.
  const [fresh] = [...columns]
    .flatMap(([name, column]) => (name[0] === '[' && !counted.has(name) ? column : []))
    .sort((a, b) => b.cells.length - a.cells.length)
  const isMap = ![...counted.values()].some(({ key, isDeclared }) => key && isDeclared)
  const hasNewKeys = [...columns.keys()].some((name) => name.length > 1 && !counted.has(name))
  let changes: Change[] = []
  for (const [name, { key, values, isList, isDeclared }] of counted) {
    const column = columns.get(name) ?? (isList && (isDeclared || isMap) ? fresh : undefined)
    const levels = isList ? [] : [...(column?.levels ?? [])]
    const isOwed = isList && key && (isDeclared || (isMap && !hasNewKeys))
    if (column ? !isList && levels.length === 0 : !isOwed) continue
    // A record may lose an optional key, as long as the record stays.
    const records = levels.reduce((sum, level) => sum + level.count, 0)
    const [cells, count] = [column?.cells ?? [], values.length]
    if (Math.max(records, cells.length) < Math.floor(count * share)) {
      const path = (levels.at(-1) ?? column)?.path ?? [key]
      if (!mayShrink(path)) return { kind: 'lost-items', path, count } as Misfit
    }
    if (cells.length >= count) changes = changes.concat(changesIn(values, cells))
  }
  return changes
}

/** A model that wrote the same rows without end is held to each of them once. */
export function withoutRepeats(tallies: Tally[]): Tally[] {
  const merged = [...mergeTallies(tallies).values()]
  return merged.map((tally) => ({ ...tally, values: [...new Set(tally.values)].filter(Boolean) }))
}

function nameOf(key: string, isList: boolean): string {
  return (isList ? '[' : ':') + foldKey(key)
}

function mergeTallies(tallies: Tally[]): Map<string, Tally> {
  const merged = new Map<string, Tally>()
  for (const tally of tallies) {
    const name = nameOf(tally.key, tally.isList)
    const all = merged.get(name) ?? { ...tally, values: [] }
    for (const value of tally.values) all.values.push(value)
    merged.set(name, all)
  }
  return merged
}

function columnsOf(answer: unknown): Map<string, Column> {
  const columns = new Map<string, Column>()
  const levels = new Map<string, Level>()
  const columnAt = (name: string, path: Path) =>
    columns.get(name) ??
    (columns.set(name, { path, cells: [], levels: new Set() }).get(name) as Column)

  const visit = (value: unknown, path: Path, key: string, rows?: Level): void => {
    const isItem = typeof path.at(-1) === 'number'
    if (Array.isArray(value)) {
      columnAt(nameOf(key, true), path)
      const level = levels.get(key) ?? { path, count: 0 }
      levels.set(key, level)
      level.count += value.length
      for (const [at, item] of value.entries()) visit(item, [...path, at], key, level)
      return
    }
    const column = columnAt(nameOf(key, isItem), path)
    column.cells.push({ path, value })
    if (rows) column.levels.add(rows)
    if (!isObject(value)) return
    for (const [inner, member] of Object.entries(value)) {
      visit(member, [...path, inner], inner, rows)
      // A strict dialect writes a map as a list of entries.
      if (!isItem) columnAt(nameOf(key, true), path).cells.push({ path, value: undefined })
    }
  }
  visit(answer, [], '')
  return columns
}

/** An empty text stands for a value that is in doubt, and so does one that mending may drop. */
function changesIn(values: string[], cells: Column['cells']): Change[] {
  const plain = (value: unknown) => `${value}`.toLowerCase().replace(/[\s,_]/g, '')
  const isDoubtful = (json: string) => /^(|null|""|"null")$|\ufffd|\\ud[89a-f]/i.test(json)
  const isSame = (json: string, { value }: Column['cells'][number]) => {
    if (isDoubtful(json) || value === undefined) return true
    const old: unknown = JSON.parse(json)
    return old === value || plain(old) === plain(value) || Number(old) === value
  }
  return pairUp(values, cells, isSame).flatMap((nth, at) => {
    const [json, cell] = [values[at] as string, cells[nth] as Column['cells'][number]]
    const item = cell.path.slice(0, cell.path.findLastIndex((step) => typeof step === 'number') + 1)
    if (item.length === 0 || isSame(json, cell)) return []
    return { was: cell.path, to: cell.path, item, value: JSON.parse(json) }
  })
}
