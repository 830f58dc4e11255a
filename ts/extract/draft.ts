// The joined answer at one stage of the work, with its places and doubts.

import type { Path } from '../data/issue.js'
import { indexAt } from '../data/lists.js'
import type { Range } from '../wasm/evidence-places.js'
import type { FinishedPart } from './checkpoint.js'
import { doubtsOf, type RawDoubt } from './doubts.js'
import type { Job } from './job.js'
import { type Joined, joinAnswers } from './join/answers.js'
import type { Look } from './join/readings.js'
import { type FieldsAnswer, withFields } from './parts/ask-fields.js'
import { type Placing, placeAnswers } from './placing.js'
import { descriptionAt, forbidsNegative } from './schema-fields.js'

/** The answers that a draft is made of. */
export interface Sources {
  parts: FinishedPart[]
  looks: Look[]
  settled: FieldsAnswer[]
  /** What a later answer that was not kept has otherwise. */
  unproven?: RawDoubt[]
}

export interface JoinedDraft extends Sources, Joined {
  placing: Placing
}

/** A draft with its second looks, which add no record at a total or on lines that were set aside. */
export function withLooks(job: Job, first: JoinedDraft, looks: Look[]): JoinedDraft {
  const draft = draftOf(job, { ...first, looks })
  // A total may show itself only once the skipped rows above it are there.
  const asides = [...first.placing.doubts, ...draft.placing.doubts]
    .filter(({ kind }) => kind === 'sum' || kind === 'aside')
    .flatMap(({ ranges }) => ranges)
  if (asides.length === 0) return draft
  return draftOf(job, { ...first, looks: looks.map((look) => ({ ...look, asides })) })
}

export function draftOf(job: Job, { parts, looks, settled, unproven = [] }: Sources): JoinedDraft {
  const { text } = job.source
  const joined = joinAnswers(text, job.schema.root, parts, looks)
  const value = settled.reduce(
    (whole, { fields, answer }) => withFields(whole, fields, JSON.parse(answer)),
    joined.value,
  )
  // Each record stays on the lines by which it was joined.
  const pinned = parts.length + looks.length > 1 ? joined.records : []
  const pins = new Map(
    pinned.flatMap(({ path, range }) => (range ? [[JSON.stringify(path), range]] : [])),
  )
  const placing = placeAnswers(text, [value], { pins, wantsDoubts: true })

  const mentions = joined.mentions.sort((a, b) => a - b)
  const isUnread = ([start, end]: Range) =>
    (mentions[indexAt(mentions, end - 1)] ?? -1) < start || Number(mentions[0]) >= end
  const { exhaustive } = job.options
  const takesNoSign = (path: Path) => forbidsNegative(JSON.parse(job.schema.text), path)
  const describe = (path: Path) => descriptionAt(JSON.parse(job.schema.text), path)
  const settings = { exhaustive, takesNoSign, describe }
  const found = doubtsOf(placing, value, text, settings).flatMap((doubt) => {
    if (doubt.kind !== 'skipped') return doubt
    const ranges = doubt.ranges.filter(isUnread)
    return ranges.length > 0 ? { ...doubt, ranges } : []
  })
  const isSettled = new Set(
    settled.flatMap(({ fields }) => fields.map(({ path }) => JSON.stringify(path))),
  )
  const disputes = joined.fields
    .filter(({ path, values }) => values.length > 1 && !isSettled.has(JSON.stringify(path)))
    .map(({ path, values, ranges }): RawDoubt => {
      const message = 'The parts disagree on this field: see `value`.'
      return { kind: 'disputed', message, path, ranges, value: values[1] }
    })
  const doubts = [...found, ...joined.doubts, ...disputes, ...unproven]
  const fixes = [...joined.fixes, ...settled.flatMap(({ fixes = [] }) => fixes)]
  return { ...joined, parts, looks, settled, unproven, value, placing, doubts, fixes }
}
