// A model may give the records of its context too. Where they have no place that would show it, the
// part is read without its context.
import { isSameValue, valueAt } from '../../output/values.js'
import type { FinishedPart } from '../checkpoint.js'
import type { JoinedDraft } from '../draft.js'
import { inTurns, type Job } from '../job.js'
import type { Item } from '../join/readings.js'
import { isContainer } from '../walk.js'
import { askAgain, withoutItems } from './ask-part.js'

/** The parts without the records that they took from their context, or nothing if none seems to. */
export async function ownRecordsOnly(
  job: Job,
  { lists, parts }: JoinedDraft,
): Promise<FinishedPart[] | undefined> {
  const suspects = lists.map((items) => byPart(items, parts)).filter(overlapsAtASeam)
  if (suspects.length === 0) return undefined
  const hasItems = (at: number) =>
    suspects.some((list) => list[at]?.some(({ placed }) => !placed.range))
  const bare = await inTurns(job, [...parts.entries()], async ([at, part]) => {
    const saved = hasItems(at) ? await askAgain(job, { ...part, context: [] }) : undefined
    return saved && JSON.parse(saved.answer)
  })
  const copies = suspects.flatMap((list) => {
    const path = list.flat()[0]?.path.slice(0, -1) ?? []
    const owns = bare.map((answer) => answer && (valueAt(answer, path) ?? []))
    // A model that finds nothing without the context shows nothing by that.
    if (!owns.some((own) => own?.length > 0)) return []
    const givers = new Map<string, Set<unknown>>()
    for (const { value, reading } of list.flat()) {
      givers.set(
        JSON.stringify(value),
        (givers.get(JSON.stringify(value)) ?? new Set()).add(reading),
      )
    }
    const isGivenElsewhere = ({ value }: Item) =>
      Number(givers.get(JSON.stringify(value))?.size) > 1
    return list.flatMap((items, at) =>
      (Array.isArray(owns[at]) ? outside(items, owns[at]) : []).filter(isGivenElsewhere),
    )
  })
  if (copies.length === 0) return undefined
  return byPart(copies, parts).map((items, at) => {
    const part = parts[at] as FinishedPart
    return {
      ...part,
      ...withoutItems(
        part,
        items.map(({ path }) => path),
      ),
    }
  })
}

function byPart(items: Item[], parts: FinishedPart[]): Item[][] {
  const lists = new Map(parts.map((part) => [part, [] as Item[]]))
  for (const item of items) lists.get(item.reading.part)?.push(item)
  return [...lists.values()]
}

/** Whether a record that was kept with no place, from either end of a part, is also in the part beside it. */
function overlapsAtASeam(list: Item[][]): boolean {
  const isIn = (items: Item[] = [], item?: Item) =>
    item?.reading.moves.get(JSON.stringify(item.path)) &&
    !item.placed.range &&
    items.some(({ value }) => isSameValue(value, item.value))
  return list.some((items, at) => isIn(list[at + 1], items.at(-1)) || isIn(list[at - 1], items[0]))
}

/** The items before and after the stretch that is most like `own`, if one is mostly like it. */
function outside(items: Item[], own: unknown[]): Item[] {
  const likeness = (value: unknown, other: unknown) => {
    const members = isContainer(value) ? Object.entries(value) : []
    const same = members.filter(([key, member]) => isSameValue(member, valueAt(other, [key])))
    return members.length > 0 ? same.length / members.length : Number(isSameValue(value, other))
  }
  let best = { start: -1, score: own.length / 2 }
  for (let start = items.length - own.length; start >= 0; start--) {
    const score = own.reduce<number>(
      (sum, value, at) => sum + likeness(items[start + at]?.value, value),
      0,
    )
    if (score >= best.score) best = { start, score }
  }
  return best.start < 0
    ? []
    : items.filter((_, at) => at < best.start || at >= best.start + own.length)
}
