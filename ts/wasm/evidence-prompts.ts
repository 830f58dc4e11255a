import { fieldsRequest, partRequest, ungroundedMessage } from '#wasm/evidence'
import type { Path } from '../data/issue.js'
import { evidence } from './evidence.js'

/** The message for one part of a document. All passages but `own` are its context. */
export function partText(passages: string[], own: number): string {
  return evidence.call(() => partRequest(passages, own))
}

/** The message for the fields that the parts left open, each with the values that they gave. */
export function fieldsText(
  passages: string[],
  fields: { path: Path; values: unknown[] }[],
): string {
  const paths = fields.map(({ path }) => path.join('.'))
  const values = fields.map(({ values }) => JSON.stringify(values))
  return evidence.call(() => fieldsRequest(passages, paths, values))
}

/** The issue with a value that must stand in the source, and does not. */
export function ungroundedText(): string {
  return evidence.call(ungroundedMessage)
}
