// Groups the values of answers into records, and has the core say where each stands.
import type { Path } from '../data/issue.js'
import { ConfigError } from '../errors.js'
import { valueAt } from '../output/values.js'
import {
  type FoundDoubt,
  place,
  type Range,
  type SoughtRecord,
  type SoughtValue,
  type View,
} from '../wasm/evidence-places.js'
import { isContainer, textOf } from './walk.js'

export interface PlacedValue extends SoughtValue {
  path: Path
}

/** An item of a list with the objects and plain lists in it or, outside any list, an object. */
export interface PlacedRecord extends SoughtRecord {
  path: Path
  values: PlacedValue[]
}

export interface Placing {
  records: PlacedRecord[]
  /** In the order of the keys. */
  values: PlacedValue[]
  doubts: FoundDoubt[]
}

interface PlacingSettings {
  /** What the model saw for each answer. Each is taken to have seen all, if there are none. */
  views?: View[]
  /** The lines of the records whose place is known, by their path as JSON. */
  pins?: Map<string, Range> | undefined
  wantsDoubts?: boolean
}

/** One place in the shape of the answers. The items of a list share theirs. */
interface FieldSlot {
  id: number
  members: Map<string | number, FieldSlot>
}

const ANY_ITEM = -1

/** Places answers in a text. With `views`, a record's plain lists are placed item by item. */
export function placeAnswers(
  text: string,
  answers: unknown[],
  settings: PlacingSettings = {},
): Placing {
  const { views, pins, wantsDoubts = false } = settings
  const records: PlacedRecord[] = []
  const values: PlacedValue[] = []
  const path: Path = []
  let slots = 1

  const open = (slot: FieldSlot, parent: number, view: number) => {
    const isItem = typeof path.at(-1) === 'number'
    const pin = pins?.size ? pins.get(JSON.stringify(path)) : undefined
    const index = records.length
    records.push({ index, list: slot.id, isItem, parent, view, pin, path: [...path], values: [] })
    return index
  }
  const visit = (value: unknown, slot: FieldSlot, index: number) => {
    const record = records[index] as PlacedRecord
    if (!isContainer(value)) {
      const text = textOf(value)
      if (text === undefined) return
      const isNumber = typeof value === 'number' || typeof value === 'bigint'
      const sought = { text, isNumber, field: slot.id, path: [...path] }
      record.values.push(sought)
      values.push(sought)
      return
    }
    const isList = Array.isArray(value)
    // An item that is a list itself is a row of cells, and each cell is a field.
    const isRow = record.isItem && record.path.length === path.length
    // A record that has nothing but plain lists is placed by those.
    const splits = views && isList && !isRow && hasText(valueAt(answers[record.view], record.path))
    for (const [key, member] of isList ? value.entries() : Object.entries(value)) {
      const hasMembers = isContainer(member)
      const name = isList && (hasMembers || !isRow) ? ANY_ITEM : key
      const inner = slot.members.get(name) ?? { id: slots++, members: new Map() }
      slot.members.set(name, inner)
      path.push(key)
      const isRecord = record.isItem ? isList && (hasMembers || splits) : isList || hasMembers
      visit(member, inner, isRecord ? open(inner, record.isItem ? index : -1, record.view) : index)
      path.pop()
    }
  }
  const root: FieldSlot = { id: 0, members: new Map() }
  for (const [view, answer] of answers.entries()) visit(answer, root, open(root, -1, view))

  const all: Range = [0, text.length]
  const doubts = place(text, records, views ?? [{ own: all, shown: [all] }], wantsDoubts)
  if (doubts) return { records, values, doubts }
  throw new ConfigError(
    'The values match the source in too many overlapping ways to be placed. This takes a source that repeats a few characters throughout: check that it is the text you meant.',
  )
}

function hasText(record: unknown): boolean {
  return isContainer(record) && Object.values(record).some((member) => textOf(member) !== undefined)
}
