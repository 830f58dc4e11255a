// From the finished parts to the result: join them, look again at what is doubtful, check, and judge.
import { furtherIssues } from '../agent/answer/read-reply.js'
import type { Issue } from '../data/issue.js'
import { InvalidOutputError } from '../errors.js'
import type { Answer } from '../output/read-answer.js'
import { snapshotOf } from './checkpoint.js'
import { type RawDoubt, withSpans } from './doubts.js'
import { draftOf, type JoinedDraft, withLooks } from './draft.js'
import { type Evidence, evidenceOf } from './find-evidence.js'
import { attempt, type Job, readJoined } from './job.js'
import { askFields } from './parts/ask-fields.js'
import { ungrounded } from './parts/grounded.js'
import { withoutMixUps } from './parts/mix-ups.js'
import { ownRecordsOnly } from './parts/own-records.js'
import { checkLooks, secondLooks } from './parts/second-look.js'
import type { ExtractResult } from './result.js'
import { type CrossCheck, crossCheck } from './second/disputes.js'
import type { SecondReader } from './second/reader.js'
import { startsWith } from './walk.js'

/** Doubts refuse an answer when they touch over this share of its records, and at least this many. */
const MAX_DOUBTFUL_SHARE = 0.1
const MIN_DOUBTFUL_RECORDS = 3

/** A draft, with what the user's checks say of it. */
interface Checked {
  draft: JoinedDraft
  answer: Answer<unknown>
  evidence: Evidence[]
  /** The issues of `grounded`, and those of `validateOutput`. */
  unplaced: Issue[]
  issues: Issue[]
}

export async function finish(job: Job, second: SecondReader | undefined): Promise<ExtractResult> {
  let first = draftOf(job, { parts: snapshotOf(job.saved).parts, looks: [], settled: [] })
  const parts = await ownRecordsOnly(job, first)
  if (parts) first = draftOf(job, { ...first, parts })
  const looks = await secondLooks(job, first)
  const reread = await withoutMixUps(job, looks.length > 0 ? withLooks(job, first, looks) : first)
  let checked = await withFieldsSettled(job, reread)
  if (reread.value !== first.value && failuresOf(checked) > 0) {
    // What a second look found must not spoil an answer that passed.
    const settled = checked.draft.settled.slice(reread.settled.length)
    checked = better(checked, await check(job, draftOf(job, { ...first, settled })))
  }
  // The run of a source of one part has had its repairs.
  if (checked.issues.length > 0 && job.total > 1 && job.options.maxOutputRetries !== 0) {
    checked = better(checked, await repaired(job, checked))
  }
  const { draft, answer } = checked
  if (!second || !answer.success) return judged(job, checked)
  return judged(job, checked, crossCheck(job, draft, await second.joined(draft.value)))
}

async function check(job: Job, draft: JoinedDraft, runsChecks = true): Promise<Checked> {
  const { options, steps, scope } = job
  const answer = await readJoined(job, draft.value)
  const evidence = evidenceOf(draft.placing, job.source)
  const unplaced = ungrounded(draft.value, evidence, {
    grounded: job.grounded,
    source: options.source,
  })
  const checked = { draft, answer, evidence, unplaced, issues: [] }
  if (!answer.success || !runsChecks) return checked
  return {
    ...checked,
    issues: await scope.race(() => furtherIssues(options, answer.data, steps, scope.signal)),
  }
}

function failuresOf({ answer, unplaced, issues }: Checked): number {
  return answer.success ? unplaced.length + issues.length : Infinity
}

function better(checked: Checked, other: Checked): Checked {
  return failuresOf(other) < failuresOf(checked) ? other : checked
}

/** Asks for the fields on which the parts disagree, and for those that are invalid or have no place. */
async function withFieldsSettled(job: Job, draft: JoinedDraft): Promise<Checked> {
  const isDisputed = draft.fields.some(({ values }) => values.length > 1)
  const checked = await check(job, draft, !isDisputed)
  const issues = [...(checked.answer.success ? [] : checked.answer.issues), ...checked.unplaced]
  const open = draft.fields.filter(
    ({ path, values }) => values.length > 1 || issues.some((issue) => startsWith(issue.path, path)),
  )
  if (open.length === 0) return checked
  const answer = await askFields(job, draft.value, open)
  return check(
    job,
    answer ? draftOf(job, { ...draft, settled: [...draft.settled, answer] }) : draft,
  )
}

/** Puts the issues of `validateOutput` to the parts and fields that they are about. */
async function repaired(job: Job, checked: Checked): Promise<Checked> {
  const { draft, issues } = checked
  const { parts, looks } = await checkLooks(job, draft, issues)
  const fields = draft.fields.filter(({ path }) =>
    issues.some((issue) => startsWith(issue.path, path)),
  )
  const ofFields = issues.filter((issue) => fields.some(({ path }) => startsWith(issue.path, path)))
  const answer =
    fields.length > 0 && (await attempt(job, () => askFields(job, draft.value, fields, ofFields)))
  if (looks.length === 0 && !answer) return checked
  const settled = answer ? [...draft.settled, answer] : draft.settled
  return check(job, draftOf(job, { ...draft, parts, looks: [...draft.looks, ...looks], settled }))
}

function judged(
  job: Job,
  { draft, answer, evidence, unplaced, issues }: Checked,
  twice?: CrossCheck,
): ExtractResult {
  if (!answer.success) {
    throw new InvalidOutputError(
      'Every part is finished, but their joined answer does not fit the schema (see `issues` and `rawText`). Put a rule about a whole list, such as its sum, in `validateOutput`: an answer that fails there is repaired, or comes with its doubts.',
      { ...answer, rawText: JSON.stringify(draft.value ?? null), attempts: 0 },
    )
  }
  const failed = [...unplaced, ...issues].map(({ path, message }): RawDoubt => {
    const range = draft.records.find((record) => startsWith(path, record.path))?.range
    return { kind: 'failed-check', message, path, ranges: range ? [range] : [] }
  })
  const { source, options, saved } = job
  const result: ExtractResult = {
    output: answer.data,
    text: answer.text,
    evidence,
    doubts: withSpans([...(twice ?? draft).doubts, ...failed], source, options.source),
    ...(twice && { agreement: twice.agreement }),
    fixes: draft.fixes,
    parts: draft.parts.map(({ start, end, usage }) => ({
      spans: source.spansOf(start, end),
      usage,
    })),
    usage: saved.usage,
  }
  const why = options.onDoubt === 'return' ? undefined : refusalOf(job, draft, result)
  if (!why) return result
  const hasSkipped = draft.doubts.some(({ kind }) => kind === 'skipped')
  const cure = hasSkipped
    ? " If you want only some of the source's records, set `exhaustive: false`."
    : ''
  const error = new InvalidOutputError(
    `${why} The error's \`result\` holds the answer with its \`doubts\`, and \`onDoubt: 'return'\` returns it.${cure}`,
    {
      reason: 'doubtful',
      issues: result.doubts.map(({ path = [], message }) => ({ path, message })),
      rawText: result.text,
      attempts: 0,
    },
  )
  // Not enumerable, so that loggers do not print the document's values.
  throw Object.defineProperty(error, 'result', { value: result })
}

/**
 * Why the doubts refuse an answer, if they do. A skipped line counts as a record. A second model's
 * disputes do not count, since they do not say which model is wrong.
 */
function refusalOf(
  { options }: Job,
  draft: JoinedDraft,
  { doubts }: ExtractResult,
): string | undefined {
  if (doubts.some(({ kind }) => kind === 'failed-check')) return 'The answer still fails a check.'
  const records = new Set<string>()
  let skipped = 0
  for (const { kind, path = [], ranges, lacksRecords, misnamed } of draft.doubts) {
    // The schema may mean the column that the model chose, as `amount` may mean "Total".
    if (misnamed?.isMixedUp === false) continue
    const item = path.map((step) => typeof step).lastIndexOf('number')
    if (lacksRecords) skipped += ranges.length
    else if (kind !== 'skipped' && item >= 0) records.add(JSON.stringify(path.slice(0, item + 1)))
  }
  const doubtful = records.size + skipped
  const all = draft.placing.records.filter(({ isItem }) => isItem).length + skipped
  if (doubtful >= MIN_DOUBTFUL_RECORDS && doubtful > all * MAX_DOUBTFUL_SHARE) {
    return `The answer is doubtful in ${doubtful} of ${all} records.`
  }
  return options.onDoubt === 'throw' && doubts.length > 0 ? 'The answer has doubts.' : undefined
}
