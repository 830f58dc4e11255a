import type { Path } from '../data/issue.js'
import type { StandardSchema } from '../schema/standard.js'
import { type ReplyDraft, readDraft } from '../wasm/long-answers.js'
import { compiledOf } from './compiled.js'
import { type ReadOptions, settingsOf } from './options.js'
import { type Container, isContainer, reviveDates } from './values.js'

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
  return draft && reviveDates(finishedPart(draft.value, draft.cut?.path), draft.tables.dates())
}

/** A value that is cut at `open`, without the item that was being written. */
export function finishedPart(value: unknown, [key, ...rest]: Readonly<Path> = []): unknown {
  if (key === undefined) return value
  const member = (value as Container)[key]
  if (!Array.isArray(value)) return { ...(value as object), [key]: finishedPart(member, rest) }
  // An account with finished rows is worth keeping. A row with some of its tags is only half a row.
  const part = finishedPart(member, rest)
  return value.slice(0, -1).concat(holdsRecords(part) ? [part] : [])
}

function holdsRecords(value: unknown): boolean {
  if (Array.isArray(value)) return isContainer(value[0])
  return isContainer(value) && Object.values(value).some(holdsRecords)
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
