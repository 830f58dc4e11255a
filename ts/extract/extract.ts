import { AbortScope } from '../abort-scope.js'
import { METHOD_RULES } from '../agent/config/option-rules.js'
import type { AnyOptions } from '../agent/config/options.js'
import { checkParts } from '../agent/config/settings.js'
import { AbortError, AgentError, ConfigError, InvalidOutputError } from '../errors.js'
import { CHECKED_ELSEWHERE, checkOptions, count, FUNCTION, NAME } from '../options/check-options.js'
import { deriveJsonSchema } from '../schema/derive.js'
import { assertSchema, type InferOutput, type StandardSchema } from '../schema/standard.js'
import { askPart } from './ask-part.js'
import { type Checkpoint, openCheckpoint } from './checkpoint.js'
import { type Doubt, findDoubts } from './doubts.js'
import type { Job } from './job.js'
import { mergeAnswers } from './merge/answers.js'
import { partAnswer } from './merge/locate.js'
import type { ExtractOptions } from './options.js'
import { AnswerSchema } from './plan.js'
import type { ExtractedPart, ExtractResult } from './result.js'
import { settle } from './settle.js'
import { JoinedSource } from './source.js'
import { type SourcePart, split } from './split.js'
import { View } from './view.js'

const PART_SIZE = 8000
const KINDS = { unplaced: 'unplaced', differs: 'disputed', repeated: 'doubled' } as const
const CONCURRENCY = 4

/**
 * Extracts a validated value from a document of any length, and says where each value stands. A
 * long one is read in parts, and each record is kept once, by its place in the source.
 *
 * @throws {ExtractError} Once it has begun, with a `checkpoint` of the finished parts.
 * @example
 * const { output, evidence } = await extract({ model, source: pages, outputSchema: Invoice })
 */
export async function extract<Schema extends StandardSchema, Context = unknown>(
  options: ExtractOptions<Schema, Context>,
): Promise<ExtractResult<InferOutput<Schema>>>
export async function extract(options: ExtractOptions): Promise<ExtractResult> {
  checkExtractOptions(options)
  const { outputSchema, outputJsonSchema, grounded = [], partSize = PART_SIZE } = options
  const source = new JoinedSource(options.source)
  if (!/\S/.test(source.text)) {
    throw new ConfigError('`source` holds no text. If it is a scan, it needs OCR first.')
  }
  const schemaText = outputJsonSchema
    ? JSON.stringify(outputJsonSchema)
    : deriveJsonSchema(outputSchema)
  const schema = new AnswerSchema(schemaText)
  for (const path of grounded) schema.checkPath(path)
  const saved = openCheckpoint(options.resumeFrom, source.text, schemaText)
  const parts = split(source, partSize, saved.parts)

  const scope = scopeOf(options)
  const job: Job = { options, source, schema, grounded, signal: scope.signal, steps: [], saved }
  try {
    await askParts(job, parts)
    if (scope.reason) throw scope.reason
    return await finish(job)
  } catch (cause) {
    const error = scope.reason ?? cause
    throw withCheckpoint(error instanceof AgentError ? error : unexpected(error), job)
  } finally {
    scope.close()
  }
}

function checkExtractOptions(options: ExtractOptions): void {
  const { session: _, sessionId: __, ...ofARun } = METHOD_RULES.run
  const isStep = (step: unknown) => typeof step === 'string' || Number.isInteger(step)
  const isPath = (path: unknown) => Array.isArray(path) && path.every(isStep)
  const rules = {
    source: CHECKED_ELSEWHERE,
    grounded: [
      (paths: unknown) => Array.isArray(paths) && paths.every(isPath),
      "a list of paths, such as [['rows', '*', 'amount']]",
    ] as const,
    onDoubt: [
      (value: unknown) => value === 'return' || value === 'throw',
      "'return' or 'throw'",
    ] as const,
    exhaustive: [(value: unknown) => typeof value === 'boolean', 'true or false'] as const,
    partSize: count(1),
    concurrency: count(1),
    onProgress: FUNCTION,
    resumeFrom: CHECKED_ELSEWHERE,
    name: NAME,
    ...ofARun,
  }
  checkOptions(options, rules, 'extract()', ['model'])
  assertSchema(options.outputSchema, 'outputSchema')
  checkParts(options as AnyOptions)
}

function scopeOf({ signal, timeoutMs }: ExtractOptions): AbortScope {
  const scope = new AbortScope()
  const aborted = 'The extraction was aborted by its caller.'
  if (signal) scope.abortWith(signal, (cause) => new AbortError('aborted', aborted, { cause }))
  const late = `The extraction took longer than ${timeoutMs} ms. Raise \`timeoutMs\`, or resume it.`
  if (timeoutMs) scope.abortAfter(timeoutMs, () => new AbortError('timeout', late))
  return scope
}

/** After an error no part is begun, and those under way are finished: they are paid for. */
async function askParts(job: Job, parts: SourcePart[]): Promise<void> {
  const { concurrency = CONCURRENCY, onProgress } = job.options
  const total = job.saved.parts.length + parts.length
  const errors: unknown[] = []
  // One call at a time, so that an older checkpoint is never saved over a newer one.
  let told: Promise<unknown> = Promise.resolve()
  const tell = () => {
    if (!onProgress) return
    const checkpoint = checkpointOf(job)
    const progress = { done: checkpoint.parts.length, total, usage: checkpoint.usage, checkpoint }
    told = told
      .then(() => onProgress(progress))
      .catch((cause) => {
        errors.push(new AgentError('hook_failed', '`onProgress` threw; see `cause`.', { cause }))
      })
    return told
  }
  let next = 0
  const work = async () => {
    while (errors.length === 0 && next < parts.length) {
      try {
        job.saved.parts.push(await askPart(job, parts[next++] as SourcePart))
        await tell()
      } catch (error) {
        errors.push(error)
      }
    }
  }
  await tell()
  await Promise.all(Array.from({ length: Math.min(concurrency, parts.length) }, work))
  if (errors.length > 0) throw errors[0]
}

async function finish(job: Job): Promise<ExtractResult> {
  const finished = checkpointOf(job).parts
  const parts = finished.map(({ start, end, usage }): ExtractedPart => {
    return { spans: job.source.spansOf(start, end), usage }
  })
  const answers = finished.map((part, index) =>
    partAnswer(index, new View(job.source.text, part), JSON.parse(part.answer)),
  )
  const doubts: Doubt[] = []
  const merged = mergeAnswers(answers, job.schema.plan, (_, { kind, ...issue }) => {
    if (kind !== 'context-only') doubts.push({ ...issue, kind: KINDS[kind], spans: [] })
  })
  const settled = await settle(job, merged)
  doubts.push(...findDoubts(JSON.parse(settled.text), job.options.source))
  const result = { ...settled, doubts, fixes: [], parts, usage: job.saved.usage }
  if (job.options.onDoubt !== 'throw' || doubts.length === 0) return result
  const issues = doubts.map(({ path = [], message }) => ({ path, message }))
  const details = { reason: 'doubtful', issues, rawText: result.text, attempts: 0 } as const
  const error = new InvalidOutputError('The answer is doubtful: see `result.doubts`.', details)
  throw Object.defineProperty(error, 'result', { value: result })
}

function checkpointOf({ saved }: Job): Checkpoint {
  return { ...saved, parts: [...saved.parts].sort((a, b) => a.start - b.start) }
}

/** Loggers print an error's enumerable fields, which must not come to hold the document's values. */
function withCheckpoint(error: AgentError, job: Job): AgentError {
  error.usage = job.saved.usage
  return Object.defineProperty(error, 'checkpoint', {
    value: checkpointOf(job),
    configurable: true,
  })
}

function unexpected(cause: unknown): AgentError {
  const message =
    'The extraction failed in a way that trueshape did not expect; please report `cause`.'
  return new AgentError('internal_error', message, { cause })
}
