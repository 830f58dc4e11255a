import type { RunOptions } from '../../agent/config/options.js'
import type { Fix } from '../../data/fix.js'
import type { Issue, Path } from '../../data/issue.js'
import { InvalidOutputError, SchemaError } from '../../errors.js'
import { isRecord } from '../../options/check-options.js'
import { valueAt } from '../../output/values.js'
import type { Keywords } from '../../schema/derive/keywords.js'
import type { StandardResult, StandardSchema } from '../../schema/standard.js'
import { validate } from '../../schema/validate.js'
import type { FrameMember, FrameNode } from '../../wasm/evidence-frame.js'
import { documentText, partText } from '../../wasm/evidence-prompts.js'
import type { SavedAnswer } from '../checkpoint.js'
import { findEvidence } from '../find-evidence.js'
import { ask, attempt, followUp, type Job, schemaOf } from '../job.js'
import { isContainer, startsWith, withValueAt } from '../walk.js'
import { isBlank, ungrounded } from './grounded.js'
import { rangesOf, type SourcePart } from './split.js'

/** What is held against an answer. */
interface PartVerdict {
  /** What the run gives if there are no issues. */
  value?: unknown
  issues: readonly Issue[]
  /** Invalid records that stand wholly in the context, whose edge may have cut them. */
  strays?: Path[]
}

/** An answer that fits the schema, as the validator saw it. */
type Fit = { value: unknown; strays: Path[] | undefined }

/** Asks for one part's answer, and has it repaired until its records are valid. */
export function askPart(job: Job, part: SourcePart): Promise<SavedAnswer> {
  if (job.total > 1) return requestFor(job, part, []).run()
  const { source, schema, options } = job
  const { outputSchema, outputJsonSchema, validateOutput } = options
  const judge = async (value: unknown) => ({ issues: [], ...(await validate(outputSchema, value)) })
  return askUntilValid(
    job,
    documentText(source.text),
    [source.text],
    JSON.parse(schema.text),
    judge,
    {
      ...(outputJsonSchema && { outputJsonSchema }),
      ...(validateOutput && { validateOutput }),
    },
  )
}

/** Asks for some lines once more, with the issues of a failed check. Gives nothing if the model fails. */
export function askAgain(job: Job, part: SourcePart, issues: string[] = []) {
  const { message, run } = requestFor(job, part, issues)
  return attempt(job, () => followUp(job, message, run))
}

function requestFor(job: Job, part: SourcePart, issues: string[]) {
  const ranges = rangesOf(part)
  const passages = ranges.map((range) => job.source.text.slice(...range))
  const own = ranges.findIndex(([start]) => start === part.start)
  const message = partText(passages, own, issues)
  const judge = (value: unknown) => judgePart(job, passages, own, value)
  return { message, run: () => askUntilValid(job, message, passages, job.schema.forPart, judge) }
}

/**
 * An answer that fits the schema is kept even if no repair satisfies `grounded` or `validateOutput`:
 * the check of the joined answer then raises their issues as doubts.
 */
async function askUntilValid(
  job: Job,
  message: string,
  passages: string[],
  jsonSchema: Keywords,
  judge: (value: unknown) => Promise<PartVerdict>,
  overrides: RunOptions<StandardSchema> = {},
): Promise<SavedAnswer> {
  const fits = new Map<unknown, Fit>()
  let fullest: Fit | undefined
  const keep = (fit: Fit | undefined) => {
    if (fit && countOfItems(fit.value) >= countOfItems(fullest?.value)) fullest = fit
  }
  const outputSchema = schemaOf(jsonSchema, async (value): Promise<StandardResult> => {
    const { value: output, issues, strays } = await judge(value)
    const evidence = job.grounded.length > 0 ? findEvidence(value, passages) : []
    const grounding = { grounded: job.grounded, source: passages, isWhole: job.total === 1 }
    const unplaced = ungrounded(value, evidence, grounding)
    if (issues.length === 0 && unplaced.length > 0) keep({ value, strays })
    if (issues.length + unplaced.length > 0) return { issues: [...issues, ...unplaced] }
    fits.set(output, { value, strays })
    return { value: output }
  })
  const { validateOutput: check } = overrides
  const validateOutput: typeof check = (output, ...rest) => {
    keep(fits.get(output))
    return check?.(output, ...rest)
  }
  try {
    const settings = { ...overrides, outputSchema, ...(check && { validateOutput }) }
    const { output, ...saved } = await ask(job, message, settings)
    return withoutItems(saved, fits.get(output)?.strays)
  } catch (error) {
    if (!(error instanceof InvalidOutputError) || !fullest) throw error
    return withoutItems(
      { answer: JSON.stringify(fullest.value), usage: error.usage },
      fullest.strays,
    )
  }
}

/** Runs the user's validator, and holds against a part only what it can know. */
async function judgePart(
  { options, schema: { root } }: Job,
  passages: string[],
  own: number,
  value: unknown,
): Promise<PartVerdict> {
  // The request says to give an empty list if the part has no records.
  if (Array.isArray(value) && value.length === 0) return { value, issues: [] }
  let found: Issue[] = []
  try {
    const verdict = await validate(options.outputSchema, lengthened(root, value))
    if (!verdict.issues) return { value: verdict.value, issues: [] }
    found = verdict.issues.filter(({ path }) => valueAt(value, itemOf(path) ?? []) !== undefined)
  } catch (error) {
    // A check of the whole may count on what a part lacks, such as a first row. It runs again later.
    if (!(error instanceof SchemaError && error.code === 'validator_threw')) throw error
  }
  const issues = found.filter(({ path }) => itemOf(path) || lacksList(root, value, path))
  const items = new Map(issues.map(({ path }) => [JSON.stringify(itemOf(path)), itemOf(path)]))
  const strays = [...items.values()].filter(
    (item): item is Path => !!item && standsInContext(valueAt(value, item), passages, own),
  )
  const excused = new Set(strays.map((item) => JSON.stringify(item)))
  const held = issues.filter(({ path }) => !excused.has(JSON.stringify(itemOf(path))))
  return { value: declared(root, value), issues: held, strays }
}

/** An answer without some of its items. The paths of its fixes follow the items that stay. */
export function withoutItems(saved: SavedAnswer, items: Path[] = []): SavedAnswer {
  if (items.length === 0) return saved
  const answer = JSON.parse(saved.answer)
  let fixes = saved.fixes ?? []
  for (const item of [...items].sort((a, b) => Number(b.at(-1)) - Number(a.at(-1)))) {
    const [path, index] = [item.slice(0, -1), Number(item.at(-1))]
    const list = valueAt(answer, path)
    if (Array.isArray(list)) list.splice(index, 1)
    fixes = fixes.flatMap((fix): Fix[] => {
      const at = startsWith(fix.path, path) ? Number(fix.path[path.length]) : -1
      if (at === index) return []
      return at > index
        ? [{ ...fix, path: [...path, at - 1, ...fix.path.slice(item.length)] }]
        : [fix]
    })
  }
  return { ...saved, answer: JSON.stringify(answer), fixes }
}

function countOfItems(value: unknown): number {
  const members = isContainer(value) ? Object.values(value) : []
  const own = Array.isArray(value) ? value.length : 0
  return members.reduce((count, member) => count + countOfItems(member), own)
}

/** Repeats the items of a list that is short of its minimum: ArkType would not look inside it. */
function lengthened({ minItems, members }: FrameNode, value: unknown): unknown {
  if (Array.isArray(value) && value.length > 0 && value.length < minItems) {
    return Array.from({ length: minItems }, (_, index) => value[index % value.length])
  }
  return [...members].reduce((whole, [key, { node }]) => {
    const member = valueAt(value, [key])
    return member === undefined ? whole : withValueAt(whole, [key], lengthened(node, member))
  }, value)
}

/** The path of the outermost item of a list that holds `path`. */
function itemOf(path: Path): Path | undefined {
  const index = path.findIndex((step) => typeof step === 'number')
  return index < 0 ? undefined : path.slice(0, index + 1)
}

/** Whether a list, or an object on the way to one, is missing or of the wrong kind at `path`. */
function lacksList(root: FrameNode, answer: unknown, path: Path): boolean {
  const member = path.reduce<FrameMember | undefined>(
    (outer, key) => outer?.node.members.get(String(key)),
    { node: root, isRequired: true },
  )
  const value = valueAt(answer, path)
  if (!member || (value == null && !(member.isRequired && member.node.needsList))) return false
  const { kind } = member.node
  return kind === 'list' ? !Array.isArray(value) : kind === 'object' && !isRecord(value)
}

function standsInContext(record: unknown, passages: string[], own: number): boolean {
  const inPassages = passages.map((text) => {
    const sought = findEvidence(record, text).filter((entry) => !isBlank(record, entry))
    return sought.length > 0 && sought.every(({ match }) => match !== 'none')
  })
  return !inPassages[own] && inPassages.includes(true)
}

/** An answer without undeclared keys, by which the core sees that it has nothing else. */
function declared({ isMap, members }: FrameNode, value: unknown): unknown {
  if (isMap || !isRecord(value)) return value
  return Object.fromEntries(Object.entries(value).filter(([key]) => members.has(key)))
}
