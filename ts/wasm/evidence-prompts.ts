import { documentRequest, fieldsRequest, partRequest, ungroundedMessage } from '#wasm/evidence'
import type { Path } from '../data/issue.js'
import { evidence } from './evidence.js'

/** The message for a document of one part. */
export function documentText(document: string): string {
  return evidence.call(() => documentRequest(document))
}

/** The message for one part. All passages but `own` are its context. `issues` are a failed check's. */
export function partText(passages: string[], own: number, issues: string[]): string {
  return evidence.call(() => partRequest(passages, own, issues))
}

/** The message for the fields that the parts left open, each with the values that they gave. */
export function fieldsText(
  passages: string[],
  fields: { path: Path; values: unknown[] }[],
  issues: string[],
): string {
  const paths = fields.map(({ path }) => path.join('.'))
  const values = fields.map(({ values }) => JSON.stringify(values))
  return evidence.call(() => fieldsRequest(passages, paths, values, issues))
}

/** The issue with a value that must stand in the source, and does not. */
export function ungroundedText(): string {
  return evidence.call(ungroundedMessage)
}
