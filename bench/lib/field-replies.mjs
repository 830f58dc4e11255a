import { readFileSync } from 'node:fs'
import { sharedData } from '../../tests/support/shared.mjs'

/** The replies of WildEval/ZeroEval, or in `skip` why they are absent. */
export function fieldReplies() {
  const { path, skip } = sharedData('field/replies.jsonl')
  if (skip) return { skip }
  const lines = readFileSync(path, 'utf8').trim().split('\n')
  return { replies: lines.map((line) => JSON.parse(line)) }
}
