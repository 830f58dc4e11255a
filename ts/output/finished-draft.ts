import type { StandardSchema } from '../schema/standard.js'
import { finishedPart, type ReplyDraft, readDraft } from '../wasm/merge.js'
import { compiledOf } from './compiled.js'
import { type ReadOptions, settingsOf } from './options.js'
import { reviveDates } from './values.js'

/** A text that should hold an answer, with how to read it. */
export interface Written {
  text: string
  schema: StandardSchema
  options?: ReadOptions
}

/** The text's one value as far as it was finished, aligned but not validated. */
export function draftOf({ text, schema, options }: Written): ReplyDraft | undefined {
  return readDraft(text, compiledOf(schema, options?.undo), settingsOf(options))
}

/** The same as users get it: with its dates, and without the item that was being written. */
export function finishedValue(written: Written): unknown {
  const draft = draftOf(written)
  return draft && reviveDates(JSON.parse(finishedPart(draft)), draft.tables.dates())
}

/**
 * Adds `draft`, which is made when it is first read. It is not enumerable, so copying, comparing
 * or logging a failure neither pays for it nor shows it.
 */
export function withDraft<Target extends object>(
  target: Target,
  make: () => unknown,
): Target & { readonly draft?: unknown } {
  let made: { draft: unknown } | undefined
  const get = () => {
    made ??= { draft: make() }
    return made.draft
  }
  return Object.defineProperty(target, 'draft', { get, configurable: true })
}
