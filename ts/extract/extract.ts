import { AbortScope } from '../abort-scope.js'
import { checkParts } from '../agent/config/check-config.js'
import { CHAT_RULES, METHOD_RULES } from '../agent/config/option-rules.js'
import type { AnyOptions } from '../agent/config/options.js'
import { AbortError, AgentError, ConfigError } from '../errors.js'
import {
  BOOLEAN,
  CHECKED_ELSEWHERE,
  checkOptions,
  count,
  FUNCTION,
  NAME,
  oneOf,
  type Rule,
} from '../options/check-options.js'
import { deriveJsonSchema } from '../schema/derive.js'
import { assertSchema, type InferOutput, type StandardSchema } from '../schema/standard.js'
import { frameOf } from '../wasm/evidence-frame.js'
import { openCheckpoint, snapshotOf } from './checkpoint.js'
import { finish } from './finish.js'
import { inTurns, type Job, PART_SIZE, tellProgress } from './job.js'
import type { ExtractOptions } from './options.js'
import { askPart } from './parts/ask-part.js'
import { checkGroundedPath } from './parts/grounded.js'
import { type SourcePart, Splitter } from './parts/split.js'
import type { ExtractResult } from './result.js'
import { SecondReader } from './second/reader.js'
import { JoinedSource } from './source.js'

/**
 * Extracts a validated value from a document of any length, and says where each value stands. A
 * long one is read in parts, and each record is kept once, by its place in the source. Lines
 * that the source speaks against are read again, and what remains of them is in `doubts`.
 *
 * @throws {ExtractError} Once it has begun, with a `checkpoint` of the finished parts. If the answer
 * is too doubtful, it also has the `result`.
 * @example
 * const { output, doubts, evidence } = await extract({ model, source: pages, outputSchema: Invoice })
 */
export async function extract<Schema extends StandardSchema, Context = unknown>(
  options: ExtractOptions<Schema, Context>,
): Promise<ExtractResult<InferOutput<Schema>>>
export async function extract(options: ExtractOptions): Promise<ExtractResult> {
  checkExtractOptions(options)
  const { outputSchema, outputJsonSchema, instructions = '', grounded = [] } = options
  const source = new JoinedSource(options.source)
  if (!/\S/.test(source.text)) {
    throw new ConfigError('`source` holds no text. If it is a scan, it needs OCR first.')
  }
  const text = outputJsonSchema ? JSON.stringify(outputJsonSchema) : deriveJsonSchema(outputSchema)
  const schema = { text, ...frameOf(text) }
  for (const path of grounded) checkGroundedPath(schema.root, path)
  const saved = openCheckpoint(options.resumeFrom, {
    source: source.text,
    schema: text,
    instructions,
  })
  const splitter = new Splitter(source)
  const parts = splitter.split(options.partSize ?? PART_SIZE, saved.parts)

  const scope = scopeOf(options)
  const total = saved.parts.length + parts.length
  const progress = { told: Promise.resolve(), awaited: new Set<number>() }
  const fresh = { steps: [], keyPrefix: '', progress, isModelDown: false }
  const job: Job = { options, source, splitter, schema, grounded, scope, total, saved, ...fresh }
  const second = options.secondModel && new SecondReader(job, options.secondModel)
  const finished = new Set<SourcePart>(saved.parts)
  try {
    await tellProgress(job)
    await inTurns(job, [...finished, ...parts], async (part) => {
      if (!finished.has(part)) {
        const answer = await askPart(job, part).catch((error) => {
          throw withPart(error, job, part, parts)
        })
        saved.parts.push({ ...part, ...answer })
        second?.awaitPart(part)
        await tellProgress(job)
      }
      await second?.read(part).catch((error) => {
        throw withPart(error, job, part, parts, ' `secondModel` was being asked.')
      })
    })
    return await finish(job, second)
  } catch (cause) {
    const error = scope.reason ?? cause
    throw withCheckpoint(error instanceof AgentError ? error : unexpected(error), job)
  } finally {
    scope.close()
  }
}

function checkExtractOptions(options: ExtractOptions): void {
  const { session: _, sessionId: __, ...others } = METHOD_RULES.run
  const ofARun = Object.fromEntries(Object.entries(others).filter(([key]) => !(key in CHAT_RULES)))
  const isStep = (step: unknown) => typeof step === 'string' || Number.isInteger(step)
  const isPath = (path: unknown) => Array.isArray(path) && path.every(isStep)
  const rules = {
    source: CHECKED_ELSEWHERE,
    secondModel: ofARun.model as Rule,
    grounded: [
      (paths: unknown) => Array.isArray(paths) && paths.every(isPath),
      "a list of paths, such as [['rows', '*', 'amount']]",
    ] as const,
    onDoubt: oneOf('return', 'throw'),
    exhaustive: BOOLEAN,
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
  if (options.secondModel) checkParts({ model: options.secondModel })
}

function scopeOf({ signal, timeoutMs }: ExtractOptions): AbortScope {
  const scope = new AbortScope()
  const aborted = 'The extraction was aborted by its caller.'
  if (signal) scope.abortWith(signal, (cause) => new AbortError('aborted', aborted, { cause }))
  const late = `The extraction took longer than ${timeoutMs} ms. Raise \`timeoutMs\`, or resume it.`
  if (timeoutMs) scope.abortAfter(timeoutMs, () => new AbortError('timeout', late))
  return scope
}

/** Says on an error which part it is about. */
function withPart(error: unknown, job: Job, part: SourcePart, asked: SourcePart[], note = '') {
  // A provider may throw one and the same error for several parts.
  if (!(error instanceof AgentError) || Object.hasOwn(error, 'part')) return error
  const starts = new Set([...job.saved.parts, ...asked].map(({ start }) => start))
  const index = [...starts].filter((start) => start < part.start).length
  const spans = job.source.spansOf(part.start, part.end)
  const page = spans[0]?.[2]
  const where = page === undefined ? `at character ${part.start}` : `on page ${page + 1}`
  error.message += note
  if (job.total > 1)
    error.message += ` This was part ${index + 1} of ${job.total}, which begins ${where}.`
  return Object.assign(error, { part: { index, spans } })
}

/** Loggers print an error's enumerable fields, which must not come to hold the document's values. */
function withCheckpoint(error: AgentError, job: Job): AgentError {
  error.usage = job.saved.usage
  return Object.defineProperty(error, 'checkpoint', {
    value: snapshotOf(job.saved),
    configurable: true,
  })
}

function unexpected(cause: unknown): AgentError {
  const message =
    'The extraction failed in a way that trueshape did not expect; please report `cause`.'
  return new AgentError('internal_error', message, { cause })
}
