import { placeValues } from '#wasm/evidence'
import { evidence } from './evidence.js'

/** A value to look for, as JavaScript prints it. */
export interface SoughtValue {
  text: string
  isNumber: boolean
  /** The same number for the same key in each record of a list. */
  field: number
}

/** Values that stand together in a source. */
export interface SoughtRecord<Value extends SoughtValue> {
  /** The same number for the items of one list. It is above that of the parent's list. */
  list: number
  /** The index of the list item that holds this record's list, or -1. */
  parent: number
  values: Value[]
}

/**
 * Tells `found` each place of each value, in the source's order. Returns false, having told nothing,
 * if the values match the source in too many overlapping ways.
 */
export function findPlaces<Value extends SoughtValue>(
  source: string,
  records: SoughtRecord<Value>[],
  found: (value: Value, start: number, end: number, isExact: boolean) => void,
): boolean {
  const values = records.flatMap((record) => record.values)
  const [strings, numbers] = [new Map<string, number>(), new Map<string, number>()]
  const texts: string[] = []
  const flags: number[] = []
  const valueCells = new Uint32Array(values.length * 2)
  values.forEach(({ text, isNumber, field }, at) => {
    const known = isNumber ? numbers : strings
    let index = known.get(text)
    if (index === undefined) {
      index = texts.push(text) - 1
      flags.push(Number(isNumber))
      known.set(text, index)
    }
    valueCells[at * 2] = index
    valueCells[at * 2 + 1] = field
  })
  const recordCells = new Uint32Array(
    records.flatMap((record) => [record.list, record.parent + 1, record.values.length]),
  )

  const cells = evidence.call(() =>
    placeValues(source, texts, new Uint8Array(flags), recordCells, valueCells),
  )
  evidence.trim()
  if (!cells) return false
  let at = 0
  const next = () => cells[at++] as number
  for (const value of values) {
    for (let count = next(); count > 0; count--) found(value, next(), next(), next() === 1)
  }
  return true
}
