import type { Issue, Path } from '../../data/issue.js'
import { addTo } from '../../data/lists.js'
import { ConfigError } from '../../errors.js'
import { valueAt } from '../../output/values.js'
import type { FrameNode } from '../../wasm/evidence-frame.js'
import { ungroundedText } from '../../wasm/evidence-prompts.js'
import { type Evidence, findEvidence } from '../find-evidence.js'
import type { Source } from '../source.js'
import { textOf } from '../walk.js'

interface Grounding {
  grounded: readonly Readonly<Path>[]
  source: Source
  isWhole?: boolean
}

/** Whether there is nothing in a value to look for. */
export function isBlank(root: unknown, { path }: Evidence): boolean {
  return !textOf(valueAt(root, path))?.trim()
}

/**
 * An issue for each value, at or under one of the `grounded` paths, that has no place. `isWhole` is
 * false for the answer to one part of several.
 */
export function ungrounded(
  root: unknown,
  evidence: Evidence[],
  { grounded, source, isWhole = true }: Grounding,
): Issue[] {
  const isGrounded = (path: Path) =>
    grounded.some((steps) => steps.every((step, at) => step === '*' || step === path[at]))
  const checked = evidence.filter((entry) => isGrounded(entry.path) && !isBlank(root, entry))
  const fields = new Map<string, Evidence[]>()
  for (const entry of checked) {
    const keys = entry.path.map((step) => (typeof step === 'number' ? 0 : step))
    if (keys.includes(0)) addTo(fields, JSON.stringify(keys), entry)
  }
  // A card's statement prints spending as positive, and a schema may ask for it as negative.
  const reversed = [...fields.values()].filter((entries) => {
    const amounts = entries.map(({ path }) => -Number(textOf(valueAt(root, path))))
    const hasBothSigns = amounts.some((it) => it < 0) && amounts.some((it) => it > 0)
    const mayBe = (hasBothSigns || !isWhole) && amounts.every(Number.isFinite)
    return mayBe && entries.some(hasNoPlace) && !findEvidence(amounts, source).some(hasNoPlace)
  })
  const isReversed = new Set(reversed.flat())
  return checked
    .filter((entry) => hasNoPlace(entry) && !isReversed.has(entry))
    .map(({ path }) => ({ path, message: ungroundedText() }))
}

const hasNoPlace = ({ match }: Evidence) => match === 'none'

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
