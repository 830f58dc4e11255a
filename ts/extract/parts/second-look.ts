// Asks once more for the lines that something speaks against.

import type { Issue } from '../../data/issue.js'
import { indexAt } from '../../data/lists.js'
import { isSameValue, valueAt } from '../../output/values.js'
import type { Range } from '../../wasm/evidence-places.js'
import type { FinishedPart } from '../checkpoint.js'
import type { RawDoubt } from '../doubts.js'
import type { JoinedDraft } from '../draft.js'
import { inTurns, type Job, PART_SIZE } from '../job.js'
import type { Look } from '../join/readings.js'
import { startsWith, withValueAt } from '../walk.js'
import { askAgain } from './ask-part.js'
import { SEAM } from './context.js'
import { type SourcePart, united } from './split.js'

const overlaps =
  ({ start, end }: SourcePart) =>
  (range: Range) =>
    range[0] < end && range[1] > start

/** Reads the doubtful lines of a draft again. Lines that lie close together share one request. */
export async function secondLooks(
  job: Job,
  { doubts, placing, parts }: JoinedDraft,
): Promise<Look[]> {
  const rangesOf = (...kinds: RawDoubt['kind'][]) =>
    doubts
      .filter(({ kind, isAside }) => kinds.includes(kind) && !isAside)
      .flatMap(({ ranges }) => ranges)
  const records = placing.records.flatMap(({ range, isItem }) => (range && isItem ? [range] : []))
  const starts = records.map(([start]) => start).sort((a, b) => a - b)
  const ends = records.map(([, end]) => end).sort((a, b) => a - b)
  // A doubt may name only one line of a record, so all between the neighbouring records is read.
  const widened = ([start, end]: Range): Range => {
    const [before = 0, at] = [ends[indexAt(ends, start)], indexAt(starts, end - 1)]
    const after = starts.slice(at, at + 2).find((next) => next >= end) ?? Infinity
    const from = before <= start ? job.splitter.around([before - 1, before]).end : 0
    const to = after < Infinity ? job.splitter.around([after, after + 1]).start : Infinity
    return [Math.min(start, Math.max(from, start - SEAM)), Math.max(end, Math.min(to, end + SEAM))]
  }
  const doubtful = united(rangesOf('skipped', 'apart', 'doubled').map(widened), SEAM)
  const inParts = parts.flatMap((part) =>
    doubtful
      .filter(overlaps(part))
      .map(([start, end]): Range => [Math.max(start, part.start), Math.min(end, part.end)]),
  )
  const room = Math.max(job.options.partSize ?? 0, PART_SIZE)
  const cut = rangesOf('cut').map(([start, end]): Range => [start, Math.min(end, start + room)])
  const suspects = rangesOf('apart')
  const looks = await inTurns(job, [...inParts, ...cut], async (range): Promise<Look[]> => {
    const part = job.splitter.around(range)
    const saved = await askAgain(job, part)
    const replaces: Range[] = cut.includes(range) ? [[range[0], range[0] + 1]] : []
    return saved ? [{ ...part, ...saved, suspects: suspects.filter(overlaps(part)), replaces }] : []
  })
  return looks.flat()
}

/**
 * Reads parts again for the issues of a failed check. An issue goes to the part that holds its record,
 * and any other to the parts that have doubts. Gives the parts, and the looks at them.
 */
export async function checkLooks(job: Job, draft: JoinedDraft, issues: Issue[]) {
  const recordOf = ({ path }: Issue) =>
    draft.records.find((record) => startsWith(path, record.path))
  const named = issues.map((issue) => ({ issue, record: recordOf(issue) }))
  const doubtful = draft.doubts.flatMap(({ ranges }) => ranges)
  const looks: Look[] = []
  const parts = await inTurns(job, draft.parts, async (part): Promise<FinishedPart> => {
    const holds = (at: number) => at >= part.start && at < part.end
    const own = named.filter(({ record }) =>
      record
        ? holds(record.range?.[0] ?? record.item.reading.part.start)
        : doubtful.some(overlaps(part)),
    )
    const texts = own.map(({ issue: { path, message }, record }) => {
      if (!record) return `${[...path, ''].join('.').replace(/\.$/, ': ')}${message}`
      const field = path.slice(record.path.length).join('.')
      return `${field && `${field}: `}${message} It was read as ${JSON.stringify(valueAt(draft.value, record.path))}`
    })
    const saved = own.length > 0 ? await askAgain(job, part, texts) : undefined
    if (!saved) return part
    const replaces = own.flatMap(({ record }): Range[] => {
      if (!record) return [[part.start, part.end]]
      return record.range ? [record.range] : []
    })
    looks.push({ ...part, ...saved, suspects: [], replaces })

    // A record that has no place is known by its index, if the new list is as long as the old.
    const [first, second] = [JSON.parse(part.answer), JSON.parse(saved.answer)]
    const lengthIn = (answer: unknown, item: Issue['path']) =>
      valueAt(answer, [...item.slice(0, -1), 'length'])
    const answer = own.reduce((answer, { record }) => {
      if (!record || record.range) return answer
      const { path } = record.item
      const isSame = isSameValue(lengthIn(first, path), lengthIn(second, path))
      return isSame ? withValueAt(answer, path, valueAt(second, path)) : answer
    }, first)
    return { ...part, answer: JSON.stringify(answer) }
  })
  return { parts, looks: looks.sort((a, b) => a.start - b.start) }
}
