import type { OutputPatch } from '../../data/patch.js'
import type { Draft } from '../../output/draft.js'
import { draftOf, type Written } from '../../output/finished-draft.js'
import { type Kept, meet } from '../../repair/long/join.js'
import { Splice } from './splice.js'

/** Looking for the seam reads all the text again, so each look waits for this much more of it. */
const GROWTH = 1.2

/** Holds a continuation's patches back until its seam is found, and then passes on the new ones. */
export class Continuation {
  readonly #kept: Kept
  readonly #shown: Draft
  readonly #written: Written
  #held: OutputPatch[] = []
  #splice: Splice | undefined
  #lookAt = 0

  constructor(kept: Kept, shown: Draft, reading: Omit<Written, 'text'>) {
    this.#kept = kept
    this.#shown = shown
    this.#written = { ...reading, text: '' }
  }

  /** Takes a chunk with its patches, and gives those that it has applied to `shown`. */
  push(chunk: string, patches: OutputPatch[], isReset: boolean): OutputPatch[] {
    this.#written.text += chunk
    if (isReset) [this.#held, this.#splice] = [[], undefined]
    if (this.#splice) return this.#splice.take(patches)
    for (const patch of patches) this.#held.push(patch)
    return patches.length > 0 && this.#written.text.length >= this.#lookAt ? this.finish() : []
  }

  /** Gives what is still held, if it has a place. */
  finish(): OutputPatch[] {
    if (this.#held.length === 0) return []
    this.#lookAt = this.#written.text.length * GROWTH
    const draft = draftOf(this.#written)
    const joint = draft && meet(this.#kept, draft)
    // Until it has a new item, a reply may yet prove to have started somewhere else.
    if (!joint || 'kind' in joint || !joint.addsItem) return []
    this.#splice = new Splice(this.#shown, (path) => joint.place(path).path)
    return this.#splice.take(this.#held.splice(0))
  }
}
