import {
  type CandidateRecord,
  describeFlaw,
  type RefusalRecord,
  type ReplyRecord,
  readReply,
} from '#wasm/core'
import type { CompiledSchema } from './compiled-schema.js'
import { core } from './core.js'
import { writeInput } from './input.js'
import { type CoreSettings, flagsOf } from './settings.js'

export type { CandidateRecord, RefusalRecord, ReplyRecord }

/** Below this, a reply cannot have grown the memory enough to be worth checking. */
const TRIM_AFTER_LENGTH = 16 * 1024

/**
 * Finds what a reply holds. A string is its one answer, which needs nothing but `JSON.parse`.
 * `secondReading` asks for the candidates as written, after the validator refused one as aligned.
 */
export function findAnswer(
  text: string,
  schema: CompiledSchema,
  settings: CoreSettings,
  secondReading = false,
): string | ReplyRecord {
  const found = core.call((exports): string | ReplyRecord => {
    const { handle } = schema
    const { maxBytes, maxDepth } = settings
    const length = writeInput(exports, text, maxBytes)
    if (length < 0) return [[], describeFlaw('too-long', maxBytes)]
    const result = readReply(handle, length, flagsOf(settings, secondReading), maxDepth)
    if (typeof result !== 'number') return result
    return result === 0 ? text : text.slice(result >> 15, text.length - (result & 0x7fff))
  })
  if (text.length > TRIM_AFTER_LENGTH) core.trim()
  return found
}

/** The core's words for a flaw that only the shim can see. */
export function refusalFor(flaw: Parameters<typeof describeFlaw>[0]): RefusalRecord {
  return core.call(() => describeFlaw(flaw, 0))
}
