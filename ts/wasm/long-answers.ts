import * as wasm from '#wasm/core'
import type { Failure, Issue, Path } from '../data/issue.js'
import type { CompiledSchema } from './compiled-schema.js'
import { core } from './core.js'
import { writeInput } from './input.js'
import { cellsOf } from './memory.js'
import { failureRecord } from './prompts.js'
import { type CoreSettings, MEND_NUMBERS } from './settings.js'
import { Tables } from './tables.js'

export type { BegunValue, Census, Mismatch, ReplyCut, Tally } from '#wasm/core'

/** A reply's one value, as far as it was finished. */
export interface ReplyDraft {
  /** Aligned, with its open brackets closed. */
  value: unknown
  cut?: wasm.ReplyCut
  /** Where its finished text lies in the reply. */
  span: [start: number, end: number]
  tables: Tables
}

/** Reads a reply as far as it goes. There is no draft of one that holds no value, or several. */
export function readDraft(
  text: string,
  schema: CompiledSchema,
  { mend, hitTokenLimit, maxBytes, maxDepth }: CoreSettings,
): ReplyDraft | undefined {
  const record = withInput(text, schema, maxBytes, (handle, length, exports) => {
    const draft = wasm.readDraft(handle, length, MEND_NUMBERS[mend], maxDepth, hitTokenLimit)
    return draft && { ...draft, tables: new Tables(cellsOf(exports), draft.candidate) }
  })
  if (!record) return undefined
  const { start, end, json } = record.candidate
  const value: unknown = JSON.parse(json ?? text.slice(start, end))
  return { value, cut: record.cut, span: [start, end], tables: record.tables }
}

/** The keys and values of each answer in a reply that cannot be read. */
export function takeCensus(
  text: string,
  schema: CompiledSchema,
  { maxBytes, maxDepth }: CoreSettings,
): wasm.Census | undefined {
  const count = (handle: number, length: number) => wasm.takeCensus(handle, length, maxDepth)
  return withInput(text, schema, maxBytes, count)
}

/** Whether a schema has this key, however spelt, at any depth. */
export function declaresKey(schema: CompiledSchema, key: string): boolean {
  return core.call(() => wasm.declaresKey(schema.handle, key))
}

/** Whether a refused text may only say that there is no value, as `N/A` does. */
export function maySayNone(text: string): boolean {
  return core.call(() => wasm.maySayNone(text))
}

/** The issue that tells the model of a mismatch. `count` is how many items there should be. */
export function mismatchIssue(kind: wasm.Mismatch, path: Path, count = 0): Issue {
  return { path, message: core.call(() => wasm.mismatchMessage(kind, count)) }
}

/** The message that asks for the rest of an answer. `issues` are those of a refused try. */
export function continuationText(opening: string, issues: Issue[], answerTool?: string): string {
  const record = failureRecord({ reason: 'invalid', issues })
  return core.call(() => wasm.continuationRequest(...record, opening, answerTool))
}

/** The message that asks for the items in `excerpt`, corrected. */
export function itemsText(
  failure: Failure,
  excerpt: string,
  answerTool?: string,
  fitsSchema = false,
): string {
  const record = failureRecord(failure)
  return core.call(() => wasm.itemsRequest(...record, excerpt, answerTool, fitsSchema))
}

/** What is added to the request for a whole answer whose lists must stay whole. */
export function keepItemsText(mayRemove: boolean): string {
  return core.call(() => wasm.keepItemsNote(mayRemove))
}

function withInput<Result>(
  text: string,
  schema: CompiledSchema,
  maxBytes: number,
  work: (handle: number, length: number, exports: wasm.InitOutput) => Result,
): Result | undefined {
  const result = core.call((exports) => {
    // Asking for the handle may compile the schema, which uses the same input buffer.
    const { handle } = schema
    const length = writeInput(exports, text, maxBytes)
    return length < 0 ? undefined : work(handle, length, exports)
  })
  core.trim()
  return result
}
