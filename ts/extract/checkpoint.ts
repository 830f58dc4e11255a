import { extendDigest } from '../data/digest.js'
import type { Fix } from '../data/fix.js'
import type { Usage } from '../data/usage.js'
import { ConfigError } from '../errors.js'
import { field, isRecord } from '../options/check-options.js'
import type { SourcePart } from './parts/split.js'

const VERSION = 2

/** What one run of the model gave. */
export interface SavedAnswer {
  /** The JSON of the model's answer. */
  answer: string
  usage: Usage
  /** What was mended in it. Version 1 has none. */
  fixes?: Fix[]
}

/** A finished part. Offsets are in the source's pages, joined by two line feeds. */
export interface FinishedPart extends SourcePart, SavedAnswer {}

/** The finished parts of an extraction, as plain JSON. It holds values from the document. */
export interface Checkpoint {
  version: 1 | 2
  /** A digest of the source. */
  source: string
  /** A digest of the JSON Schema. */
  schema: string
  /** A digest of the instructions. Version 1 has none. */
  instructions?: string
  /** In the source's order. */
  parts: FinishedPart[]
  /** The answers to later requests, such as second looks and a second model's readings. Version 1 has none. */
  followUps?: Record<string, SavedAnswer>
  /** The tokens spent, with those of parts that failed. */
  usage: Usage
}

/** A text's length and hash. */
export function digestOf(text: string): string {
  return `${text.length}-${(extendDigest(0, text) >>> 0).toString(16)}`
}

/** The checkpoint to start from. Throws a `ConfigError` if `given` is not one of this extraction. */
export function openCheckpoint(
  given: unknown,
  texts: Record<'source' | 'schema' | 'instructions', string>,
): Required<Checkpoint> {
  const fresh: Required<Checkpoint> = {
    version: VERSION,
    source: digestOf(texts.source),
    schema: digestOf(texts.schema),
    instructions: digestOf(texts.instructions),
    parts: [],
    followUps: {},
    usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 },
  }
  if (given === undefined) return fresh
  const refuse = (why: string) => new ConfigError(`The checkpoint in \`resumeFrom\` ${why}`)
  const damaged = () => refuse('is damaged, or is no checkpoint. Leave it out to start afresh.')
  const version = field(given, 'version')
  if (typeof version === 'number' && version > VERSION) {
    throw refuse(`has version ${version}, and this release reads ${VERSION}. Upgrade trueshape.`)
  }
  if (version !== 1 && version !== VERSION) throw damaged()
  const added = version === 1 && { instructions: fresh.instructions, followUps: {} }
  const saved = { ...(given as Required<Checkpoint>), ...added }
  const { parts, followUps, usage } = saved
  if (!Array.isArray(parts) || !followUps || !isUsage(usage)) throw damaged()
  if (saved.source !== fresh.source) {
    throw refuse('is of another source. Give the same text, or leave it out to start afresh.')
  }
  if (saved.schema !== fresh.schema) {
    throw refuse('is of another schema. Give the same one, or leave it out to start afresh.')
  }
  if (saved.instructions !== fresh.instructions) {
    throw refuse(
      'was made with other instructions. Give the same, or leave it out to start afresh.',
    )
  }
  let end = 0
  for (const part of parts) {
    if (!isAnswer(part) || !liesIn(part, texts.source.length) || part.start < end) throw damaged()
    end = part.end
  }
  if (!Object.values<SavedAnswer>(followUps).every(isAnswer)) throw damaged()
  return { ...fresh, parts: [...parts], followUps: { ...followUps }, usage }
}

/** A copy that later work does not change. */
export function snapshotOf(saved: Required<Checkpoint>): Checkpoint {
  const parts = [...saved.parts].sort((a, b) => a.start - b.start)
  return { ...saved, parts, followUps: { ...saved.followUps } }
}

function isAnswer(saved: SavedAnswer): boolean {
  try {
    JSON.parse(saved.answer)
    return isUsage(saved.usage) && (saved.fixes ?? []).every(({ path }) => Array.isArray(path))
  } catch {
    return false
  }
}

function liesIn({ start, end, context }: SourcePart, length: number): boolean {
  const isRange = (range: unknown) =>
    Array.isArray(range) &&
    range.length === 2 &&
    range.every(Number.isInteger) &&
    range[0] >= 0 &&
    range[0] < range[1] &&
    range[1] <= length
  return isRange([start, end]) && Array.isArray(context) && context.every(isRange)
}

function isUsage(usage: Usage): boolean {
  return isRecord(usage) && Number.isFinite(usage.totalTokens)
}
