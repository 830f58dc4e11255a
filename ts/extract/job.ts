import type { AbortScope } from '../abort-scope.js'
import { Agent } from '../agent/agent.js'
import type { RunOptions } from '../agent/config/options.js'
import { sumUsage } from '../agent/result.js'
import type { Path } from '../data/issue.js'
import type { Step } from '../data/step.js'
import type { Usage } from '../data/usage.js'
import { AgentError, InvalidOutputError } from '../errors.js'
import { type Answer, readAnswer } from '../output/read-answer.js'
import type { Keywords } from '../schema/derive/keywords.js'
import type { DescribedSchema, StandardResult, StandardSchema } from '../schema/standard.js'
import type { FrameNode } from '../wasm/evidence-frame.js'
import { type Checkpoint, digestOf, type SavedAnswer, snapshotOf } from './checkpoint.js'
import type { ExtractOptions } from './options.js'
import type { Splitter } from './parts/split.js'
import type { JoinedSource } from './source.js'

/** What the steps of one extraction share. */
export interface Job {
  options: ExtractOptions
  source: JoinedSource
  splitter: Splitter
  /** The JSON Schema of the whole answer as text, its frame, and the schema of a part. */
  schema: { text: string; root: FrameNode; forPart: Keywords }
  grounded: readonly Readonly<Path>[]
  scope: AbortScope
  /** How many parts there are. */
  total: number
  /** The model calls so far. */
  steps: Step[]
  /** What is finished and spent so far. */
  saved: Required<Checkpoint>
  /** Sets a second model's answers apart from the first's in `saved.followUps`. */
  keyPrefix: string
  progress: {
    /** Settles when `onProgress` has been told all so far. */
    told: Promise<unknown>
    /** The starts of the saved parts that a second model has yet to read. */
    awaited: Set<number>
  }
  /** Whether a follow-up has failed for a reason that would fail the next one too. */
  isModelDown: boolean
}

export const PART_SIZE = 8000
const CONCURRENCY = 4
const DEFAULTS = { maxContinuations: 8 } as const

/** Options of the extraction as a whole. */
const NOT_FOR_A_RUN = [
  'name',
  'source',
  'secondModel',
  'grounded',
  'onDoubt',
  'exhaustive',
  'partSize',
  'concurrency',
  'onProgress',
  'resumeFrom',
  'timeoutMs',
  'outputJsonSchema',
  'validateOutput',
]

/** A schema that shows a model `jsonSchema`, and judges with `validate`. */
export function schemaOf(
  jsonSchema: Keywords,
  validate: (value: unknown) => Promise<StandardResult>,
): DescribedSchema {
  const describe = () => jsonSchema
  const converter = { input: describe, output: describe }
  return { '~standard': { version: 1, vendor: 'trueshape', validate, jsonSchema: converter } }
}

/** One run of an agent with the user's settings. */
export async function ask(
  { options, scope, steps, saved }: Job,
  message: string,
  overrides: RunOptions<StandardSchema>,
): Promise<Required<SavedAnswer> & { output: unknown }> {
  const { name = 'extract', model } = options
  const isAgents = ([key, value]: [string, unknown]) =>
    value !== undefined && !NOT_FOR_A_RUN.includes(key)
  const settings = Object.fromEntries(Object.entries(options).filter(isAgents))
  const spend = (run: { usage: Usage; steps: Step[] }) => {
    saved.usage = sumUsage([saved.usage, run.usage])
    steps.push(...run.steps)
  }
  try {
    const run = { ...DEFAULTS, ...settings, ...overrides, signal: scope.signal }
    const result = await new Agent({ name, model }).run(message, run)
    spend(result)
    const fixes = result.fixes.map((fix) => ({ ...fix, path: fix.path }))
    return { output: result.output, answer: result.text, usage: result.usage, fixes }
  } catch (error) {
    if (error instanceof AgentError) spend(error)
    throw error
  }
}

/** The answer to a request that follows the parts. One that the checkpoint holds is not asked again. */
export function followUp(job: Job, message: string, run: () => Promise<SavedAnswer>) {
  return remembered(job, digestOf(message), run)
}

/** The answer that the checkpoint holds under a name, or else a new one, which is saved there. */
export async function remembered(
  job: Job,
  name: string,
  run: () => Promise<SavedAnswer>,
): Promise<SavedAnswer> {
  const key = job.keyPrefix + name
  const known = job.saved.followUps[key]
  if (known) return known
  const { answer, usage, fixes = [] } = await run()
  job.saved.followUps[key] = { answer, usage, fixes }
  await tellProgress(job)
  return { answer, usage, fixes }
}

/** Work that may improve an answer. If the model fails at it, the answer stands, with its doubts. */
export async function attempt<Result>(
  job: Job,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return job.isModelDown ? undefined : await work()
  } catch (error) {
    if (job.scope.reason || !(error instanceof AgentError) || error.code === 'hook_failed')
      throw error
    if (!(error instanceof InvalidOutputError)) job.isModelDown = true
    return undefined
  }
}

/** Works on several items at once. After an error none is begun, and those under way are finished. */
export async function inTurns<Item, Result>(
  { options }: { options: { concurrency?: number | undefined } },
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const [results, errors]: [Result[], unknown[]] = [[], []]
  let next = 0
  const worker = async () => {
    while (errors.length === 0 && next < items.length) {
      const at = next++
      try {
        results[at] = await work(items[at] as Item)
      } catch (error) {
        errors.push(error)
      }
    }
  }
  const length = Math.min(options.concurrency ?? CONCURRENCY, items.length)
  await Promise.all(Array.from({ length }, worker))
  if (errors.length > 0) throw errors[0]
  return results
}

/** One call at a time, so that an older checkpoint is never saved over a newer one. */
export async function tellProgress(job: Job): Promise<void> {
  const { onProgress } = job.options
  if (!onProgress) return
  const checkpoint = snapshotOf(job.saved)
  const { parts, usage } = checkpoint
  const done = parts.length - job.progress.awaited.size
  const telling = job.progress.told.then(() =>
    onProgress({ done, total: job.total, usage, checkpoint }),
  )
  job.progress.told = telling.catch(() => {})
  await job.scope
    .race(() => telling)
    .catch((cause) => {
      throw new AgentError('hook_failed', '`onProgress` threw; see `cause`.', { cause })
    })
}

/** Takes a joined answer through the user's validator. Each reply was mended when it was read. */
export function readJoined({ options, scope }: Job, value: unknown): Promise<Answer<unknown>> {
  // `maxBytes` bounds one reply, and this is all of them.
  const settings = { mend: 'none', limits: { ...options.limits, maxBytes: Infinity } } as const
  return scope.race(() => readAnswer(JSON.stringify(value ?? null), options.outputSchema, settings))
}
