import { type Offer, screenCalls, type Walk } from '../wasm/calls.js'
import { isForced, type TurnContext } from './context.js'
import type { Turn } from './turn.js'

/** Keeps call markup out of a streamed reply's text. */
export class CallScreen {
  readonly #offer: Offer
  #passedLength = 0
  #held = ''
  /** From the first markup on, only the whole reply can tell what is text. */
  #holdsRest: boolean
  #walk: Walk = [0, 0]

  constructor({ offer, toolChoice }: TurnContext) {
    this.#offer = offer
    // Where a call is demanded, "I have paid." must not be shown unless the call comes with it.
    this.#holdsRest = isForced(toolChoice)
  }

  /** Whether some of the text so far has not been given. */
  get isHolding(): boolean {
    return this.#held !== ''
  }

  /** Takes a chunk, and gives the text that is now sure to be no markup. */
  push(chunk: string): string {
    this.#held += chunk
    if (this.#holdsRest) return ''
    const { length, opensMarkup, walk } = screenCalls(this.#held, this.#offer, this.#walk)
    const text = this.#held.slice(0, length)
    this.#passedLength += length
    this.#held = this.#held.slice(length)
    this.#holdsRest = opensMarkup
    this.#walk = walk
    return text
  }

  /** Gives the rest of the text, once the whole reply has been read. */
  end({ text, missingCall }: Turn): string {
    return this.isHolding && !missingCall ? text.slice(this.#passedLength) : ''
  }
}
