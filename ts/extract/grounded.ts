import type { Issue, Path } from '../data/issue.js'
import { valueAt } from '../output/values.js'
import { ungroundedText } from '../wasm/evidence-prompts.js'
import type { Evidence } from './find-evidence.js'
import { textOf } from './walk.js'

/** Whether there is nothing in a value to look for. */
export function isBlank(root: unknown, { path }: Evidence): boolean {
  return !textOf(valueAt(root, path))?.trim()
}

/** An issue for each value, at or under one of the `grounded` paths, that has no place. */
export function ungrounded(
  root: unknown,
  evidence: Evidence[],
  grounded: readonly Readonly<Path>[],
): Issue[] {
  const isGrounded = (path: Path) =>
    grounded.some((steps) => steps.every((step, at) => step === '*' || step === path[at]))
  return evidence
    .filter((entry) => entry.match === 'none' && isGrounded(entry.path) && !isBlank(root, entry))
    .map(({ path }) => ({ path, message: ungroundedText() }))
}
