import type { Issue, Path } from '../../data/issue.js'
import { ConfigError } from '../../errors.js'
import { valueAt } from '../../output/values.js'
import type { FrameNode } from '../../wasm/evidence-frame.js'
import { ungroundedText } from '../../wasm/evidence-prompts.js'
import type { Evidence } from '../find-evidence.js'
import { textOf } from '../walk.js'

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

/** Refuses a `grounded` path that leads nowhere, since it would check nothing. */
export function checkGroundedPath(root: FrameNode, path: Readonly<Path>): void {
  let node = root
  for (const step of path) {
    const { kind, members, isMap, items } = node
    const isAny = step === '*'
    const isTuple = kind === 'field' && items
    if (kind === 'open' || isTuple || (kind === 'object' && (isMap || isAny))) return
    const isItem = kind === 'list' && (isAny || typeof step === 'number')
    const next = isItem ? items : members.get(String(step))?.node
    if (!next) {
      const cure = kind === 'list' ? " Write '*' for the items of a list." : ''
      throw new ConfigError(
        `The path ${JSON.stringify(path)} in \`grounded\` is not in the schema: there is no ${JSON.stringify(step)}.${cure}`,
      )
    }
    node = next
  }
}
