// Finds the items, from different parts, that are one record of the source.
import { isSameValue, valueAt } from '../../output/values.js'
import { type Cell, type Item, isOwn, type Place } from './locate.js'

/** The items that stand at one place. The first is the one to trust. */
export interface Match {
  items: [Item, ...Item[]]
  /** Equal items that the same part gave for the same place. */
  repeats: Item[]
  /** Where it stands in the source. */
  position: number
}

/** A heading's place is held by many records, and none is found through it. */
const MAX_MATCHES_AT_A_PLACE = 16

/** Groups located items by place, and gives the groups in the source's order. */
export function matchItems(items: Item[]): Match[] {
  const matches = new Map<Item, Match>()
  const byPlace = new Map<string, Match[]>()
  const keysOf = ({ answer }: Item, { marks }: Place) =>
    marks.map(([field, [start]]) => `${answer.view.inSource(start)}${field}`)
  const near = (item: Item, place: Place) =>
    new Set(keysOf(item, place).flatMap((key) => byPlace.get(key) ?? []))

  // Whole records come first, so that a piece of one, cut by the context's edge, finds it.
  const placed = items.filter(({ place }) => place)
  const size = ({ place }: Item) => (place as Place).spans.size
  placed.sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)) || size(b) - size(a))
  for (const item of placed) {
    // A place that no part has given is sooner the one that this part meant.
    item.place = item.otherPlaces.find((place) => near(item, place).size === 0) ?? item.place
    const place = item.place as Place
    const others = [...near(item, place)]
    const twin = others.find((match) => match.items.some((one) => isRepeat(item, one)))
    if (twin) {
      twin.repeats.push(item)
      continue
    }
    const match = bestMatch(item, others) ?? { items: [item], repeats: [], position: 0 }
    if (match.items[0] === item) matches.set(item, match)
    else match.items.push(item)
    for (const key of keysOf(item, place)) {
      const known = byPlace.get(key) ?? []
      if (known.length < MAX_MATCHES_AT_A_PLACE) byPlace.set(key, [...known, match])
    }
  }

  // A record with no place follows the one that its part gave before it.
  let last: { item: Item; position: number } | undefined
  const all = items.flatMap((item): Match[] => {
    const { answer, place } = item
    const before = last?.item.answer === answer && !place ? last.position : -1
    const position = place ? positionOf(item, place) : Math.max(before, answer.view.start)
    last = { item, position: Math.min(position, answer.view.end - 1) }
    const match = place ? matches.get(item) : { items: [item] as [Item], repeats: [] }
    return match ? [{ ...match, position }] : []
  })
  return all.sort((a, b) => a.position - b.position)
}

/** The middle mark, which one value from a wrong row does not move. */
function positionOf({ answer }: Item, { marks }: Place): number {
  const starts = marks.map(([, [start]]) => start).sort((a, b) => a - b)
  return answer.view.inSource(starts[starts.length >> 1] as number)
}

/**
 * How many marks of `item` are where `other` has them, less two for each that is elsewhere. The edge
 * of a context cuts records, whose values are then placed on the next that has them: that is excused.
 */
function agreement(item: Item, other: Item): number {
  const { marks } = item.place as Place
  const isInside = marks.every(([, [start]]) => item.answer.view.isOwn(start))
  let score = 0
  for (const [field, [start, end]] of marks) {
    const span = other.place?.spans.get(field)
    if (!span) continue
    const distance = item.answer.view.inSource(start) - other.answer.view.inSource(span[0])
    const { path, value } = item.cells.find((cell) => cell.field === field) as Cell
    const isEachOwn = item.answer.view.isOwn(start) && other.answer.view.isOwn(span[0])
    if (distance < span[1] - span[0] && -distance < end - start) score++
    else if (isInside || isEachOwn || !isSameValue(value, valueAt(other.value, path))) score -= 2
  }
  return score
}

function isRepeat(item: Item, other: Item): boolean {
  return (
    item.answer === other.answer &&
    agreement(item, other) === item.place?.marks.length &&
    isSameValue(item.value, other.value)
  )
}

/** One line may give a part several records, so a match takes no two that differ from one part. */
function bestMatch(item: Item, matches: Match[]): Match | undefined {
  let [best, most]: [Match | undefined, number] = [undefined, 0]
  for (const match of matches) {
    const isEqual = isSameValue(item.value, match.items[0].value)
    const hasOne = match.items.some(({ answer }) => answer === item.answer)
    if (hasOne && (isOwn(item) || !isEqual)) continue
    const score = Math.max(...match.items.map((other) => agreement(item, other)))
    const tieBreak = score > 0 && isEqual ? 0.5 : 0
    if (score + tieBreak > most) [best, most] = [match, score + tieBreak]
  }
  return best
}
