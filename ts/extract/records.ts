import type { Path } from '../data/issue.js'
import type { SoughtRecord, SoughtValue } from '../wasm/evidence-places.js'
import { isContainer, textOf, walk } from './walk.js'

/** One place in the shape of a value. The items of a list share theirs. */
interface FieldSlot {
  id: number
  members: Map<string | number, FieldSlot>
}

interface Position<Value extends SoughtValue> {
  slot: FieldSlot
  /** The record that takes the values here. */
  record: SoughtRecord<Value>
  /** The index of the innermost record that is an item of a list, or -1. */
  item: number
  /** Whether this is that item itself. If it is a list, it is a row of cells. */
  isItem: boolean
}

const ANY_ITEM = -1

/**
 * Groups the strings, numbers and dates of a value into records. An item of a list is a record, with
 * the objects and the plain lists inside it. Outside any list, each object is one.
 */
export function recordsOf<Value extends SoughtValue>(
  root: unknown,
  make: (sought: SoughtValue, path: Path) => Value,
): SoughtRecord<Value>[] {
  let slots = 0
  const newSlot = (): FieldSlot => ({ id: slots++, members: new Map() })
  const record: SoughtRecord<Value> = { list: 0, parent: -1, values: [] }
  const records = [record]
  const first: Position<Value> = { slot: newSlot(), record, item: -1, isItem: false }
  walk(root, first, {
    enter(outer, key, member) {
      const [isInList, hasMembers] = [typeof key === 'number', isContainer(member)]
      const name = isInList && (hasMembers || !outer.isItem) ? ANY_ITEM : key
      const slot = outer.slot.members.get(name) ?? newSlot()
      outer.slot.members.set(name, slot)
      const isRecord = outer.item < 0 ? isInList || hasMembers : isInList && hasMembers
      if (!isRecord) return { slot, record: outer.record, item: outer.item, isItem: false }
      const record = { list: slot.id, parent: outer.item, values: [] }
      const index = records.push(record) - 1
      return { slot, record, item: isInList ? index : -1, isItem: isInList }
    },
    leaf({ slot, record }, path, value) {
      const text = textOf(value)
      if (text === undefined) return
      const isNumber = typeof value === 'number' || typeof value === 'bigint'
      record.values.push(make({ text, isNumber, field: slot.id }, path))
    },
  })
  return records
}
