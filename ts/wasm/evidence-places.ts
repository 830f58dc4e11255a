import { placeRecords } from '#wasm/evidence'
import { evidence } from './evidence.js'

/** `[start, end)` in a source's joined text. */
export type Range = [start: number, end: number]

/** A value to look for, as JavaScript prints it. The last two fields are filled in by `place`. */
export interface SoughtValue {
  text: string
  isNumber: boolean
  /** The same number for the same key in each record of a list. */
  field: number
  /** Where it starts on its record's own lines, if it stands there. */
  own?: number | undefined
  places?: [start: number, end: number, isExact: boolean][]
}

/** Values that stand together in a source. The last four fields are filled in by `place`. */
export interface SoughtRecord {
  /** Its place among the records. */
  index: number
  /** The same number for the items of one list. It is above that of the parent's list. */
  list: number
  isItem: boolean
  /** The index of the item that holds this record's list, or -1. */
  parent: number
  /** The index of the view that it was read from. */
  view: number
  /** The lines on which it must stand, if they are known. */
  pin: Range | undefined
  values: SoughtValue[]
  /** From its first value to its last, if it has lines of its own or repeats another's. */
  range?: Range | undefined
  /** How well those lines suit it. Only readings of one record can be compared by this. */
  fit?: number
  /** The index of the record of the same view on whose lines it stands, or -1. */
  repeats?: number
  /** The index of the first record, from any view, that stands at its place. */
  original?: number
}

/** What a model saw: the part that it was asked for, and all that it was shown, in order. */
export interface View {
  own: Range
  shown: Range[]
}

const KINDS = [
  'skipped',
  'apart',
  'doubled',
  'unplaced',
  'unplacedList',
  'skippedTable',
  'misfiled',
  'aside',
  'sum',
  'leftEmpty',
  'wrongSign',
  'oneSide',
  'balance',
  'otherSide',
  'wrongColumn',
  'reversedTotal',
] as const

/** A doubt, with the indexes of its record and of its value in that, or -1. */
export interface FoundDoubt {
  kind: (typeof KINDS)[number]
  record: number
  value: number
  ranges: Range[]
}

/**
 * Fills in where records and their values stand, and gives the doubts if they are wanted. Gives
 * nothing if the values match the source in too many overlapping ways.
 */
export function place(
  source: string,
  records: SoughtRecord[],
  views: View[],
  wantsDoubts: boolean,
): FoundDoubt[] | undefined {
  const [strings, numbers] = [new Map<string, number>(), new Map<string, number>()]
  const texts: string[] = []
  const flags: number[] = []
  const recordCells: number[] = []
  const valueCells: number[] = []
  for (const { list, isItem, parent, view, pin = [0, 0], values } of records) {
    recordCells.push(list, Number(isItem), parent + 1, view, ...pin, values.length)
    for (const { text, isNumber, field } of values) {
      const known = isNumber ? numbers : strings
      if (!known.has(text)) {
        known.set(text, texts.push(text) - 1)
        flags.push(Number(isNumber))
      }
      valueCells.push(known.get(text) as number, field)
    }
  }
  const viewCells = views.flatMap(({ own, shown }) => [shown.length, ...own, ...shown.flat()])
  const cells = evidence.call(() =>
    placeRecords(
      source,
      texts,
      new Uint8Array(flags),
      new Uint32Array(recordCells),
      new Uint32Array(valueCells),
      new Uint32Array(viewCells),
      wantsDoubts,
    ),
  )
  evidence.trim()
  if (!cells) return undefined

  let at = 0
  const next = () => cells[at++] as number
  const several = <Item>(read: () => Item) => {
    const items: Item[] = []
    for (let count = next(); count > 0; count--) items.push(read())
    return items
  }
  for (const record of records) {
    const range: Range = [next(), next()]
    record.range = range[1] > 0 ? range : undefined
    record.fit = next()
    record.repeats = next() - 1
    record.original = next()
    for (const value of record.values) {
      const own = next()
      value.own = own > 0 ? own - 1 : undefined
      value.places = several(() => [next(), next(), next() === 1])
    }
  }
  const doubts: FoundDoubt[] = []
  while (at < cells.length) {
    const [kind, record, value] = [KINDS[next()] as FoundDoubt['kind'], next(), next() - 1]
    doubts.push({ kind, record, value, ranges: several(() => [next(), next()]) })
  }
  return doubts
}
