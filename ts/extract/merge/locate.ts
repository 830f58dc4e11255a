// Decides where in the source each record of one list stands.
import type { Path } from '../../data/issue.js'
import { isRecord } from '../../options/check-options.js'
import { findEvidence } from '../find-evidence.js'
import type { SourceSpan } from '../source.js'
import type { View } from '../view.js'
import { isContainer, textOf } from '../walk.js'

/** One part's answer. */
export interface PartAnswer {
  index: number
  view: View
  value: unknown
  /** The places in `view` of the value at a path. */
  spansAt(path: Path): SourceSpan[]
}

/** A value of a record, outside the record's own lists. */
export interface Cell {
  field: string
  path: Path
  value: unknown
}

/** Where a record stands: a span in its part's view for each field that has a place. */
export interface Place {
  spans: Map<string, SourceSpan>
  /** Those of them that tell it from other records, as a heading's do not. */
  marks: [field: string, span: SourceSpan][]
  /** Where it begins in the view. */
  start: number
  /** How many lines its marks run over. */
  height: number
}

/** An item of a list in one part's answer. */
export interface Item {
  answer: PartAnswer
  path: Path
  value: unknown
  cells: Cell[]
  place?: Place | undefined
  /** Further places that suit it as well, where the source has equal records. */
  otherPlaces: Place[]
}

/** A field marks its record if it has nearly as many places as the field with the most. */
const MARKING_SHARE = 0.75
const MAX_ROUNDS = 512

/** Places a part's answer in its view. */
export function partAnswer(index: number, view: View, value: unknown): PartAnswer {
  return { index, view, value, spansAt: spanFinder(value, view.text) }
}

function spanFinder(value: unknown, text: string): PartAnswer['spansAt'] {
  const spans = new Map(findEvidence(value, text).map((at) => [JSON.stringify(at.path), at.spans]))
  return (path) => spans.get(JSON.stringify(path)) ?? []
}

/** The items of the list at `path` in a part's answer. */
export function itemsOf(answer: PartAnswer, path: Path, list: unknown[]): Item[] {
  return list.map((value, index) => {
    const outsideLists = cellsOf(value, [], false)
    const cells = outsideLists.length > 0 ? outsideLists : cellsOf(value, [], true)
    return { answer, path: [...path, index], value, cells, otherPlaces: [] }
  })
}

function cellsOf(value: unknown, path: Path, entersLists: boolean): Cell[] {
  if (!isContainer(value)) {
    return textOf(value)?.trim() ? [{ field: JSON.stringify(path), path, value }] : []
  }
  if (!Array.isArray(value)) {
    const members = Object.entries(value)
    return members.flatMap(([key, member]) => cellsOf(member, [...path, key], entersLists))
  }
  const isCells = entersLists && !value.some(isRecord)
  return isCells ? value.flatMap((member, at) => cellsOf(member, [...path, at], true)) : []
}

/** Whether a record begins in the part that gave it. */
export const isOwn = ({ answer, place }: Item) => !!place && answer.view.isOwn(place.start)

/** Gives each item its place. `isMovable` says which may stand at another place of the same values. */
export function locate(items: Item[], isMovable: (item: Item) => boolean): void {
  const spansOf = ({ answer, path }: Item, cell: Cell) => answer.spansAt([...path, ...cell.path])
  const starts = new Map<string, Set<number>>()
  const byPart = new Map<PartAnswer, Item[]>()
  for (const item of items) {
    if (!byPart.get(item.answer)?.push(item)) byPart.set(item.answer, [item])
    for (const cell of item.cells) {
      const span = spansOf(item, cell).at(-1)
      const known = starts.get(cell.field) ?? new Set()
      if (span) starts.set(cell.field, known.add(item.answer.view.inSource(span[0])))
    }
  }
  const placesOf = (field: string) => starts.get(field)?.size ?? 0
  for (const item of items) item.place = placeOf(item, (cell) => spansOf(item, cell), placesOf)
  for (const [answer, items] of byPart) {
    const movable = items.filter((item) => item.place && isMovable(item))
    placeFromOwnStart(answer, movable, placesOf)
    findOtherPlaces(answer, items, isMovable, placesOf)
  }
}

/** The end of one record and the start of the next may hold the same values, but in another order. */
function isAsGood(place: Place | undefined, first: Place): place is Place {
  if (!place || place.height > first.height) return false
  const inKeyOrder = first.marks.map(([field]) => field)
  const orderIn = ({ spans }: Place) =>
    `${[...inKeyOrder].sort((a, b) => Number(spans.get(a)?.[0]) - Number(spans.get(b)?.[0]))}`
  return (
    inKeyOrder.every((field) => place.spans.has(field)) &&
    [`${inKeyOrder}`, orderIn(first)].includes(orderIn(place))
  )
}

/**
 * Equal records take successive places, so a part's first row may have been placed on its twin in
 * the context. If all records stand as well without the text before the part, the model left it alone.
 */
function placeFromOwnStart(
  { view }: PartAnswer,
  items: Item[],
  placesOf: (field: string) => number,
): void {
  if (items.every(({ place }) => (place as Place).start >= view.ownStart)) return
  const text = ' '.repeat(view.ownStart) + view.text.slice(view.ownStart)
  const spansAt = spanFinder(
    items.map(({ value }) => value),
    text,
  )
  const places = items.map((item, index) =>
    placeOf(item, (cell) => spansAt([index, ...cell.path]), placesOf),
  )
  const countOf = (places: (Place | undefined)[]) =>
    new Set(places.map((place) => `${place?.marks}`)).size
  const isBetter =
    items.every((item, index) => isAsGood(places[index], item.place as Place)) &&
    countOf(places) >= countOf(items.map(({ place }) => place))
  if (isBetter) for (const [index, item] of items.entries()) item.place = places[index]
}

/** Chooses one span for each value, so that they lie closest together. */
function placeOf(
  { cells, answer: { view } }: Item,
  spansOf: (cell: Cell) => SourceSpan[],
  placesOf: (field: string) => number,
): Place | undefined {
  const placed = cells
    .map((cell) => ({ field: cell.field, spans: spansOf(cell) }))
    .filter(({ spans }) => spans.length > 0)
  if (placed.length === 0) return undefined
  const most = placed.reduce((most, { field }) => Math.max(most, placesOf(field)), 0)
  const marking = placed.filter(({ field }) => placesOf(field) >= most * MARKING_SHARE)
  const pivot = marking.reduce((a, b) => (b.spans.length < a.spans.length ? b : a))
  const pivotIndex = placed.indexOf(pivot)

  const around = ([at]: SourceSpan): Place => {
    const nearest = ({ field, spans }: typeof pivot, index: number): [string, SourceSpan] => {
      const cost = ([start]: SourceSpan) => {
        const lines = Math.abs(view.lineAt(start) - view.lineAt(at))
        // The line above a record's first is nearer than its own last, and is another record's.
        const disorder = start < at === index < pivotIndex ? 0 : lines > 0 ? placed.length : 0.5
        return lines + disorder + Math.abs(start - at) / view.text.length / 2
      }
      return [field, spans.reduce((a, b) => (cost(b) < cost(a) ? b : a))]
    }
    const spans = new Map(placed.map(nearest))
    const marks = marking.map(({ field }): Place['marks'][0] => [
      field,
      spans.get(field) as SourceSpan,
    ])
    const starts = marks.map(([, [start]]) => start).sort((a, b) => a - b)
    const [start, last] = [starts[0] as number, starts.at(-1) as number]
    return { spans, marks, start, height: view.lineAt(last) - view.lineAt(start) }
  }
  const rank = ({ height, start }: Place) => height * 2 + Number(!view.isOwn(start))
  return pivot.spans.map(around).reduce((a, b) => (rank(b) < rank(a) ? b : a))
}

/**
 * A model may give only some of the context's records. Those that stand there are placed again, with
 * the taken places blanked out, until each stands in the part or has no further place.
 */
function findOtherPlaces(
  { view }: PartAnswer,
  items: Item[],
  isMovable: (item: Item) => boolean,
  placesOf: (field: string) => number,
): void {
  let open = items.filter((item) => item.place && !isOwn(item) && isMovable(item))
  if (open.length === 0) return
  const units = view.text.split('')
  const take = (place?: Place) => {
    for (const [, [start, end]] of place?.marks ?? []) units.fill('|', start, end)
  }
  for (const { place } of items) take(place)
  for (let round = 0; open.length > 0 && round < MAX_ROUNDS; round++) {
    const values = open.map(({ value }) => value)
    const spansAt = spanFinder(values, units.join(''))
    open = open.filter((item, index) => {
      const first = item.place as Place
      const place = placeOf(item, (cell) => spansAt([index, ...cell.path]), placesOf)
      if (!isAsGood(place, first)) return false
      if (place.marks.some(([, [start]]) => units[start] === '|')) return true
      take(place)
      if (view.isOwn(place.start)) item.place = place
      else item.otherPlaces.push(place)
      return !isOwn(item)
    })
  }
}
