import { canonical } from '../../../data/canonical.js'
import { isSameValue } from '../../../output/values.js'
import { digestOf } from '../../checkpoint.js'
import type { Review } from '../../review.js'
import { nodesByPath } from './answer-node.js'
import { Work, type WorkEdit } from './work.js'

/** The edits that lead from an answer to a review, or `undefined` if it is a review of another. */
export function editsOf(review: Review, output: unknown): WorkEdit[] | undefined {
  const work = new Work(output)
  const givenAt = nodesByPath(work.root)
  for (const { kind, path, to } of review.changes.filter(({ kind }) => kind !== 'added')) {
    const node = givenAt(path)?.id
    if (node === undefined) return undefined
    work.do([
      kind === 'changed' ? { kind: 'set', node, value: to } : { kind: 'delete', node, on: true },
    ])
  }
  // An added value's path counts those that were added before it.
  for (const { path, to: value } of review.changes.filter(({ kind }) => kind === 'added')) {
    const holder = work.root.find(path.slice(0, -1))
    if (!holder?.members) return undefined
    const next = holder.find(path.slice(-1))
    const at = next ? holder.members.indexOf(next) : holder.members.length
    const key = holder.isList ? undefined : String(path.at(-1))
    work.do([{ kind: 'add', node: holder.id, at, key, value }])
  }
  if (!isSameValue(work.root.value, review.output)) return undefined

  const correctedAt = nodesByPath(work.root)
  for (const record of (review.ticked ?? []).map(correctedAt)) {
    if (record) work.do([{ kind: 'tick', node: record.id, on: true }])
  }
  for (const doubt of review.settled ?? []) work.do([{ kind: 'settle', doubt, on: true }])
  if (review.signedOff) work.do([{ kind: 'sign-off' }])
  return work.steps.flat()
}

/** Equal for reviews that say the same, whenever they were saved. */
export function digestOfReview({ output, signedOff, ticked = [], settled = [] }: Review): string {
  return digestOf(canonical([output, signedOff, ticked, settled]))
}
