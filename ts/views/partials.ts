import type { OutputPatch } from '../data/patch.js'
import { Draft } from '../output/draft.js'

/** What the views of an answer read. Both a run's events and those from a server fit. */
export type OutputEvents = AsyncIterable<
  readonly { type: string; patches?: OutputPatch[]; attempt?: number; isOutput?: true }[]
>

/** A snapshot that copies no more entries than this is never put off. */
const FREE_COST = 1024

/** A dearer one waits until there is a patch for each so many entries, which keeps time linear. */
const COST_PER_PATCH = 16

/** Snapshots of the answer so far. Each is built when it is asked for, from all that has come. */
export async function* partials(events: OutputEvents): AsyncGenerator<unknown, void, undefined> {
  const draft = new Draft()
  let unseen = 0
  let blank = false
  for await (const batch of events) {
    let wasReset = false
    for (const { type, patches } of batch) {
      if (type === 'output.reset') {
        draft.reset()
        unseen = 0
        wasReset = true
      } else if (patches) {
        draft.apply(patches)
        unseen += patches.length
      }
    }
    if (wasReset && !blank) {
      blank = true
      yield undefined
    }
    if (unseen > 0 && draft.cost <= FREE_COST + unseen * COST_PER_PATCH) {
      unseen = 0
      blank = false
      yield draft.snapshot()
    }
  }
  if (unseen > 0) yield draft.snapshot()
}
