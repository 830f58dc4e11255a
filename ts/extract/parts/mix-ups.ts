// Tells the model of the fields that it seems to have mixed up, and lets it read them again.

import { valueAt } from '../../output/values.js'
import type { RawDoubt } from '../doubts.js'
import { draftOf, type JoinedDraft, withLooks } from '../draft.js'
import { attempt, inTurns, type Job } from '../job.js'
import type { Look } from '../join/readings.js'
import { askFields } from './ask-fields.js'
import { askAgain } from './ask-part.js'
import { united } from './split.js'

const mixUpsOf = ({ doubts }: JoinedDraft) => doubts.filter((it) => it.misnamed?.isMixedUp)
const isInList = ({ path = [] }: RawDoubt) => path.some((step) => typeof step === 'number')

/** The draft with what the model then answers, if that has fewer mix-ups and no more doubts in all. */
export async function withoutMixUps(job: Job, first: JoinedDraft): Promise<JoinedDraft> {
  let draft = first
  for (const askAbout of [askAboutColumns, askAboutLabels]) {
    const other = await askAbout(job, draft)
    const isBetter =
      other &&
      mixUpsOf(other).length < mixUpsOf(draft).length &&
      other.doubts.length <= draft.doubts.length
    if (isBetter) draft = other
  }
  return draft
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
  const fields = issues.map(({ path, ranges }) => ({
    path,
    values: [valueAt(draft.value, path)],
    ranges,
  }))
  const answer = await attempt(job, () => askFields(job, draft.value, fields, issues))
  return answer && draftOf(job, { ...draft, settled: [...draft.settled, answer] })
}
