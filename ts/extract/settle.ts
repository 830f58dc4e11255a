// Takes the merged answer through the user's validator, asking for the fields that are still open.
import { furtherIssues } from '../agent/answer/read-reply.js'
import type { Failure, Issue, Path } from '../data/issue.js'
import { InvalidOutputError } from '../errors.js'
import { isRecord } from '../options/check-options.js'
import { readAnswer } from '../output/read-answer.js'
import { reviveDates, valueAt } from '../output/values.js'
import { validate } from '../schema/validate.js'
import { fieldsText } from '../wasm/evidence-prompts.js'
import { type Evidence, findEvidence } from './find-evidence.js'
import { ungrounded } from './grounded.js'
import { ask, type Job, schemaOf } from './job.js'
import type { Range } from './lines.js'
import type { Field, Merged } from './merge/answers.js'
import { withValueAt } from './walk.js'

/** A valid answer. */
export interface Settled {
  output: unknown
  text: string
  evidence: Evidence[]
}

/** The characters shown of each end of the document, and on each side of a value. */
const ENDS = 1500
const AROUND = 300
const MAX_PASSAGES = 24

const isUnder = (path: Path, outer: Path) => outer.every((step, at) => step === path[at])

/** The valid answer, or an `InvalidOutputError`. */
export async function settle(job: Job, { value, fields }: Merged): Promise<Settled> {
  let whole = value
  let checked = await check(job, whole)
  const issues = 'issues' in checked ? checked.issues : []
  const open = fields.filter(
    ({ path, values }) => values.length > 1 || issues.some((issue) => isUnder(issue.path, path)),
  )
  if (open.length > 0) {
    const paths = open.map(({ path }) => path)
    const filled = (answer: unknown) =>
      paths.reduce((whole, path) => withValueAt(whole, path, valueAt(answer, path)), value)
    const outputSchema = schemaOf(job.schema.forFields(paths), async (answer) => {
      if (paths[0]?.length && !isRecord(answer)) return validate(job.options.outputSchema, answer)
      const checked = await check(job, filled(answer))
      const all = 'issues' in checked ? checked.issues : []
      const issues = all.filter((issue) => paths.some((path) => isUnder(issue.path, path)))
      return issues.length > 0 ? { issues } : { value: answer }
    })
    const message = fieldsText(passagesOf(job.source.text, open), open)
    whole = filled(JSON.parse((await ask(job, message, { outputSchema })).text))
    checked = await check(job, whole)
  }
  if (!('issues' in checked)) return checked
  throw new InvalidOutputError(
    'Every part is finished, but their joined answer is not valid (see `issues` and `rawText`). A rule about a whole list, such as its length or its sum, cannot be put to one part: check it on the result instead.',
    { ...checked, rawText: JSON.stringify(whole ?? null), attempts: 0 },
  )
}

/** The user's validator, then `grounded`, then `validateOutput`. */
async function check(job: Job, value: unknown): Promise<Settled | Failure> {
  const { outputSchema, source, mend, limits } = job.options
  // `maxBytes` bounds one reply, and this is all of them.
  const options = { mend, limits: { ...limits, maxBytes: Infinity } }
  const answer = await readAnswer(JSON.stringify(value ?? null), outputSchema, options)
  if (!answer.success) return { reason: answer.reason, issues: answer.issues }
  const input = reviveDates(JSON.parse(answer.text), answer.dates ?? [])
  const evidence = findEvidence(input, source)
  let issues: Issue[] = ungrounded(input, evidence, job.grounded)
  if (issues.length === 0)
    issues = await furtherIssues(job.options, answer.data, job.steps, job.signal)
  if (issues.length > 0) return { reason: 'invalid', issues }
  return { output: answer.data, text: answer.text, evidence }
}

/** Both ends of the document, where titles and totals are, and the text around each value. */
function passagesOf(text: string, fields: Field[]): string[] {
  const share = Math.ceil(MAX_PASSAGES / fields.length)
  const around = fields.flatMap(({ positions }) => positions.slice(0, share))
  const wanted = around.map((at): Range => [Math.max(0, at - AROUND), at + AROUND])
  wanted.push([0, ENDS], [Math.max(0, text.length - ENDS), text.length])
  const ranges: Range[] = []
  for (const [start, end] of wanted.sort((a, b) => a[0] - b[0])) {
    const open = ranges.at(-1)
    if (open && start <= open[1]) open[1] = Math.max(open[1], end)
    else ranges.push([start, end])
  }
  // A number that the edge has cut would read as another.
  return ranges.map(([start, end]) => {
    const passage = text.slice(start, end)
    const from = start > 0 ? passage.slice(0, 40).search(/\s/) + 1 : 0
    const tail = end < text.length ? /\s\S*$/.exec(passage.slice(-40)) : null
    return passage.slice(from, passage.length - (tail?.[0].length ?? 0))
  })
}
