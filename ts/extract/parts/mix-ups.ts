// Tells the model of the fields that it seems to have mixed up, and lets it read them again.

import type { Path } from '../../data/issue.js'
import { valueAt } from '../../output/values.js'
import type { Range } from '../../wasm/evidence-places.js'
import type { RawDoubt } from '../doubts.js'
import { draftOf, type JoinedDraft, withLooks } from '../draft.js'
import { attempt, inTurns, type Job } from '../job.js'
import type { Look } from '../join/readings.js'
import type { PlacedRecord, PlacedValue } from '../placing.js'
import { askFields } from './ask-fields.js'
import { askAgain } from './ask-part.js'
import { united } from './split.js'

const mixUpsOf = ({ doubts }: JoinedDraft) => doubts.filter((it) => it.misnamed?.isMixedUp)
const isInList = ({ path = [] }: RawDoubt) => path.some((step) => typeof step === 'number')
const rangesOf = (places: PlacedValue['places'] = []) =>
  places.map(([start, end]): Range => [start, end])
const parentOf = (path: Path) => JSON.stringify(path.slice(0, -1))

/**
 * The draft with what the model then answers, if that has fewer mix-ups, no more doubts in all, and
 * no change without proof. An answer is taken whole or not at all, since a blend may fit neither.
 */
export async function withoutMixUps(job: Job, first: JoinedDraft): Promise<JoinedDraft> {
  let draft = first
  for (const askAbout of [askAboutColumns, askAboutLabels]) {
    const other = await askAbout(job, draft)
    if (!other) continue
    const isBetter =
      mixUpsOf(other).length < mixUpsOf(draft).length &&
      other.doubts.length <= draft.doubts.length &&
      // A row that is read too differently to replace the first is added beside it.
      other.records.length === draft.records.length
    const disputes = unprovenChanges(draft, other)
    if (disputes.length > 0) {
      const unproven = [...(draft.unproven ?? []), ...disputes]
      draft = { ...draft, unproven, doubts: [...draft.doubts, ...disputes] }
    } else if (isBetter) draft = other
  }
  return draft
}

/** A doubt for each printed value that `other` changes, though the source does not speak for that. */
function unprovenChanges(draft: JoinedDraft, other: JoinedDraft): RawDoubt[] {
  const doubted = new Set(draft.doubts.map(({ path }) => JSON.stringify(path)))
  const isDoubted = ({ path }: PlacedValue) => doubted.has(JSON.stringify(path))
  const placed = other.placing.values.filter(({ places }) => places?.length)
  const printed = new Set(placed.map(({ path }) => JSON.stringify(path)))
  const rowOf = ({ path, range }: PlacedRecord) => `${path.at(-2)} ${range?.[0]}`
  const rows = new Map(other.placing.records.map((record) => [rowOf(record), record.path]))
  const isShifted = other.records.length !== draft.records.length

  return draft.placing.records.flatMap((record) => {
    const twin = record.isItem && isShifted ? rows.get(rowOf(record)) : record.path
    if (!twin) return []
    const laterOf = ({ path }: PlacedValue) =>
      valueAt(other.value, [...twin, ...path.slice(record.path.length)])
    const moved = new Set(record.values.filter(isDoubted).map(laterOf))
    return record.values.flatMap((first): RawDoubt[] => {
      const { path, places } = first
      const [kept, value] = [valueAt(draft.value, path), laterOf(first)]
      // In a row, a field may become empty, and of two swapped values only one may have had a doubt.
      const isProven = record.isItem
        ? isDoubted(first) || moved.has(kept)
        : isDoubted(first) && printed.has(JSON.stringify(path))
      if (kept === value || !places?.length || isProven) return []
      const message =
        'Asked again, the model gave another value, and nothing shows it to be right: see `value`.'
      return [{ kind: 'disputed', message, path, ranges: rangesOf(places), value }]
    })
  })
}

async function askAboutColumns(job: Job, draft: JoinedDraft): Promise<JoinedDraft | undefined> {
  const doubts = mixUpsOf(draft).filter(isInList)
  if (doubts.length === 0) return undefined
  const looks = await inTurns(job, draft.parts, async (part): Promise<Look[]> => {
    const own = doubts.filter(({ ranges }) =>
      ranges.some(([at]) => at >= part.start && at < part.end),
    )
    const issues = [...new Set(own.map(({ message }) => message))]
    const saved = own.length > 0 ? await askAgain(job, part, issues) : undefined
    const replaces = united(
      own.flatMap(({ ranges }) => ranges),
      1,
    )
    return saved ? [{ ...part, ...saved, suspects: [], replaces }] : []
  })
  return withLooks(job, draft, [...draft.looks, ...looks.flat()])
}

async function askAboutLabels(job: Job, draft: JoinedDraft): Promise<JoinedDraft | undefined> {
  const issues = mixUpsOf(draft)
    .filter((doubt) => !isInList(doubt))
    .map(({ path = [], message, ranges }) => ({ path, message, ranges }))
  if (issues.length === 0) return undefined
  const labels = new Map(issues.map(({ path, ranges }) => [path, ranges]))
  const parents = new Set(issues.map(({ path }) => parentOf(path)))
  // Amounts depend on each other, so those beside a doubtful one are asked for with it.
  const fields = draft.placing.values.flatMap(({ path, isNumber, places = [] }) => {
    const isBeside = isNumber && places.length > 0 && parents.has(parentOf(path))
    if (!isBeside && !labels.has(path)) return []
    const ranges = [...(labels.get(path) ?? []), ...rangesOf(places)]
    return { path, values: [valueAt(draft.value, path)], ranges }
  })
  const answer = await attempt(job, () => askFields(job, draft.value, fields, issues))
  return answer && draftOf(job, { ...draft, settled: [...draft.settled, answer] })
}
