import { extendDigest } from '../data/digest.js'
import type { Usage } from '../data/usage.js'
import { ConfigError } from '../errors.js'
import { field, isRecord } from '../options/check-options.js'
import type { SourcePart } from './split.js'

const VERSION = 1

/** A finished part. Offsets are in the source's pages, joined by two line feeds. */
export interface FinishedPart extends SourcePart {
  /** The JSON of the model's answer. */
  answer: string
  usage: Usage
}

/** The finished parts of an extraction, as plain JSON. It holds values from the document. */
export interface Checkpoint {
  version: 1
  /** A digest of the source. */
  source: string
  /** A digest of the JSON Schema. */
  schema: string
  /** In the source's order. */
  parts: FinishedPart[]
  /** The tokens spent, with those of parts that failed. */
  usage: Usage
}

const digestOf = (text: string) => `${text.length}-${(extendDigest(0, text) >>> 0).toString(16)}`

/** The checkpoint to start from. Throws a `ConfigError` if `given` is not one of this extraction. */
export function openCheckpoint(given: unknown, text: string, jsonSchemaText: string): Checkpoint {
  const [source, schema] = [digestOf(text), digestOf(jsonSchemaText)]
  if (given === undefined) {
    const usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0 }
    return { version: VERSION, source, schema, parts: [], usage }
  }
  const refuse = (why: string) => new ConfigError(`The checkpoint in \`resumeFrom\` ${why}`)
  const damaged = () => refuse('is damaged, or is no checkpoint. Leave it out to start afresh.')
  const saved = given as Checkpoint
  const version = field(saved, 'version')
  if (typeof version === 'number' && version > VERSION) {
    throw refuse(`has version ${version}, and this release reads ${VERSION}. Upgrade trueshape.`)
  }
  if (version !== VERSION || !Array.isArray(saved.parts) || !isUsage(saved.usage)) throw damaged()
  if (saved.source !== source) {
    throw refuse('is of another source. Give the same text, or leave it out to start afresh.')
  }
  if (saved.schema !== schema) {
    throw refuse('is of another schema. Give the same one, or leave it out to start afresh.')
  }
  let end = 0
  for (const part of saved.parts) {
    if (!isFinishedPart(part, text.length) || part.start < end) throw damaged()
    end = part.end
  }
  return { version: VERSION, source, schema, parts: [...saved.parts], usage: saved.usage }
}

function isFinishedPart(part: FinishedPart, length: number): boolean {
  const isRange = ([start, end]: [number, number]) =>
    Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start < end && end <= length
  try {
    JSON.parse(part.answer)
    return isUsage(part.usage) && isRange([part.start, part.end]) && part.context.every(isRange)
  } catch {
    return false
  }
}

function isUsage(usage: Usage): boolean {
  return isRecord(usage) && Number.isFinite(usage.totalTokens)
}
