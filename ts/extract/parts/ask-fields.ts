// Asks for the fields outside the lists that the parts left open.
import type { Issue } from '../../data/issue.js'
import { InvalidOutputError } from '../../errors.js'
import { isRecord } from '../../options/check-options.js'
import { valueAt } from '../../output/values.js'
import { validate } from '../../schema/validate.js'
import { schemaOfFields } from '../../wasm/evidence-frame.js'
import type { Range } from '../../wasm/evidence-places.js'
import { fieldsText } from '../../wasm/evidence-prompts.js'
import type { SavedAnswer } from '../checkpoint.js'
import { findEvidence } from '../find-evidence.js'
import { ask, followUp, type Job, readJoined, schemaOf } from '../job.js'
import type { Field } from '../join/answers.js'
import { startsWith, withValueAt } from '../walk.js'
import { ungrounded } from './grounded.js'
import { united } from './split.js'

/** The characters shown of each end of the document, and on each side of a value. */
const ENDS = 1500
const AROUND = 300
const MAX_PASSAGES = 24
/** The most characters of whole parts that are shown, though each field gets its first two. */
const MAX_OF_PARTS = 32_000

/** The model's answer for some fields. */
export interface FieldsAnswer extends SavedAnswer {
  fields: Field[]
}

/** Asks for fields of `whole`. Gives nothing if no answer fits the schema. */
export async function askFields(
  job: Job,
  whole: unknown,
  fields: Field[],
  issues: Issue[] = [],
): Promise<FieldsAnswer | undefined> {
  const paths = fields.map(({ path }) => path)
  let fitting: string | undefined
  const outputSchema = schemaOf(schemaOfFields(job.schema.text, paths), async (answer) => {
    if (paths[0]?.length && !isRecord(answer)) return validate(job.options.outputSchema, answer)
    const read = await readJoined(job, withFields(whole, fields, answer))
    const isOfAField = (issue: Issue) => paths.some((path) => startsWith(issue.path, path))
    const invalid = read.success ? [] : read.issues.filter(isOfAField)
    if (invalid.length === 0) fitting = JSON.stringify(answer)
    const evidence = job.grounded.length > 0 ? findEvidence(answer, job.options.source) : []
    const grounding = { grounded: job.grounded, source: job.options.source }
    const issues = [...invalid, ...ungrounded(answer, evidence, grounding)]
    return issues.length > 0 ? { issues } : { value: answer }
  })
  const texts = issues.map(({ path, message }) => `${path.join('.')}: ${message}`)
  const message = fieldsText(passagesOf(job.source.text, fields), fields, texts)
  try {
    return { ...(await followUp(job, message, () => ask(job, message, { outputSchema }))), fields }
  } catch (error) {
    if (!(error instanceof InvalidOutputError)) throw error
    return fitting === undefined ? undefined : { answer: fitting, usage: error.usage, fields }
  }
}

/** `whole` with these fields as `answer` has them. */
export function withFields(whole: unknown, fields: Field[], answer: unknown): unknown {
  return fields.reduce((whole, { path }) => withValueAt(whole, path, valueAt(answer, path)), whole)
}

/** Both ends of the document, where titles and totals are, and the text that each value came from. */
function passagesOf(text: string, fields: Field[]): string[] {
  const share = Math.max(2, Math.ceil(MAX_PASSAGES / fields.length))
  let room = MAX_OF_PARTS
  const wanted = fields.flatMap(({ ranges }) =>
    ranges.slice(0, share).flatMap(([start, end], at): Range[] => {
      room -= end - start
      return at < 2 || room > 0 ? [[Math.max(0, start - AROUND), end + AROUND]] : []
    }),
  )
  wanted.push([0, ENDS], [Math.max(0, text.length - ENDS), text.length])
  // A number that the edge has cut would read as another.
  return united(wanted).map(([start, end]) => {
    const passage = text.slice(start, end)
    const from = start > 0 ? passage.slice(0, 40).search(/\s/) + 1 : 0
    const tail = end < text.length ? /\s\S*$/.exec(passage.slice(-40)) : null
    return passage.slice(from, passage.length - (tail?.[0].length ?? 0))
  })
}
