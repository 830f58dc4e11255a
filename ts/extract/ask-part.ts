import type { Issue, Path } from '../data/issue.js'
import { SchemaError } from '../errors.js'
import { isRecord } from '../options/check-options.js'
import { valueAt } from '../output/values.js'
import type { StandardResult } from '../schema/standard.js'
import { validate } from '../schema/validate.js'
import { partText } from '../wasm/evidence-prompts.js'
import type { FinishedPart } from './checkpoint.js'
import { findEvidence } from './find-evidence.js'
import { isBlank, ungrounded } from './grounded.js'
import { ask, type Job, schemaOf } from './job.js'
import { needsList, type Plan } from './plan.js'
import type { SourcePart } from './split.js'
import { View } from './view.js'
import { withValueAt } from './walk.js'

/** Asks for one part's answer, and has it repaired until its records are valid. */
export async function askPart(job: Job, part: SourcePart): Promise<FinishedPart> {
  const view = new View(job.source.text, part)
  const message = partText(view.passages, view.own)
  const { outputJsonSchema, validateOutput } = job.options
  if (part.context.length === 0) {
    const { text, usage } = await ask(job, message, {
      outputSchema: schemaOf(job.schema.whole, (value) => judgeWhole(job, value)),
      ...(outputJsonSchema && { outputJsonSchema }),
      ...(validateOutput && { validateOutput }),
    })
    return { ...part, answer: text, usage }
  }
  const strays = new Map<unknown, Path[]>()
  const outputSchema = schemaOf(job.schema.forPart(), (value) => judge(job, view, value, strays))
  const { output, text, usage } = await ask(job, message, { outputSchema })
  const answer = strays.get(output)?.reduceRight(withoutItem, JSON.parse(text))
  return { ...part, answer: answer ? JSON.stringify(answer) : text, usage }
}

async function judgeWhole({ options, source, grounded }: Job, value: unknown) {
  const evidence = grounded.length > 0 ? findEvidence(value, source.text) : []
  const unplaced = ungrounded(value, evidence, grounded)
  const verdict = await validate(options.outputSchema, value)
  return unplaced.length > 0 ? { issues: [...(verdict.issues ?? []), ...unplaced] } : verdict
}

/**
 * Runs the user's validator, and holds against a part only what it can know. Invalid records that
 * stand wholly in the context, whose edge may have cut them, are noted in `strays`.
 */
async function judge(
  { options, schema: { plan }, grounded }: Job,
  view: View,
  value: unknown,
  strays: Map<unknown, Path[]>,
): Promise<StandardResult> {
  const unplaced =
    grounded.length > 0 ? ungrounded(value, findEvidence(value, view.text), grounded) : []
  let found: Issue[] = []
  try {
    const verdict = await validate(options.outputSchema, lengthened(plan, value))
    if (!verdict.issues && unplaced.length === 0) return verdict
    found = (verdict.issues ?? []).filter(
      ({ path }) => valueAt(value, itemOf(path) ?? []) !== undefined,
    )
  } catch (error) {
    // A check of the whole may count on what a part lacks, such as a first row. It runs again later.
    if (!(error instanceof SchemaError && error.code === 'validator_threw')) throw error
  }
  const issues = found.filter(({ path }) => itemOf(path) || lacksList(plan, value, path))
  const items = new Map(issues.map(({ path }) => [JSON.stringify(itemOf(path)), itemOf(path)]))
  const inContext = [...items.values()].filter(
    (item): item is Path => !!item && standsInContext(valueAt(value, item), view),
  )
  const excused = new Set(inContext.map((item) => JSON.stringify(item)))
  const held = issues.filter(({ path }) => !excused.has(JSON.stringify(itemOf(path))))
  if (held.length + unplaced.length > 0) return { issues: [...held, ...unplaced] }
  const kept = declared(plan, value)
  strays.set(
    kept,
    inContext.sort((a, b) => Number(a.at(-1)) - Number(b.at(-1))),
  )
  return { value: kept }
}

/** Repeats the items of a list that is short of its minimum: ArkType would not look inside it. */
function lengthened({ minItems, members }: Plan, value: unknown): unknown {
  if (Array.isArray(value) && value.length > 0 && value.length < minItems) {
    return Array.from({ length: minItems }, (_, index) => value[index % value.length])
  }
  return [...members].reduce((whole, [key, plan]) => {
    const member = valueAt(value, [key])
    return member === undefined ? whole : withValueAt(whole, [key], lengthened(plan, member))
  }, value)
}

/** The path of the outermost item of a list that holds `path`. */
function itemOf(path: Path): Path | undefined {
  const index = path.findIndex((step) => typeof step === 'number')
  return index < 0 ? undefined : path.slice(0, index + 1)
}

/** Whether a list, or an object on the way to one, is missing or of the wrong kind at `path`. */
function lacksList(root: Plan, answer: unknown, path: Path): boolean {
  const plan = path.reduce<Plan | undefined>((plan, key) => plan?.members.get(String(key)), root)
  const value = valueAt(answer, path)
  if (!plan || (value == null && !needsList(plan))) return false
  return plan.kind === 'list' ? !Array.isArray(value) : plan.kind === 'object' && !isRecord(value)
}

function standsInContext(record: unknown, view: View): boolean {
  const placed = (text: string) =>
    findEvidence(record, text)
      .filter((entry) => !isBlank(record, entry))
      .map(({ match }) => match !== 'none')
  const inPassages = view.passages.map((text) => {
    const found = placed(text)
    return found.length > 0 && !found.includes(false)
  })
  return !inPassages[view.own] && inPassages.includes(true)
}

/** An answer without undeclared keys, by which the core sees that it has nothing else. */
function declared({ isMap, members }: Plan, value: unknown): unknown {
  if (isMap || !isRecord(value)) return value
  return Object.fromEntries(Object.entries(value as object).filter(([key]) => members.has(key)))
}

function withoutItem(answer: unknown, item: Path): unknown {
  const path = item.slice(0, -1)
  const list = valueAt(answer, path)
  if (!Array.isArray(list)) return answer
  return withValueAt(
    answer,
    path,
    list.filter((_, index) => index !== item.at(-1)),
  )
}
