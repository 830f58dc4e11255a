import { watchForRunaway } from '../../wasm/stream.js'
import type { Emit } from '../events.js'
import type { Relay, Tap } from './relay.js'

/** Passes on the text of a streamed run that has no schema. */
export class TextRelay implements Relay {
  /** How much of the current reply has gone out. */
  #sent = 0
  readonly #emit: Emit

  constructor(emit: Emit) {
    this.#emit = emit
  }

  get committed(): boolean {
    return this.#sent > 0
  }

  open(): Tap {
    this.#sent = 0
    // White space alone may be all of an empty reply, which must stay open to a retry.
    let blank = ''
    const send = (text: string): undefined => {
      this.#sent += text.length
      if (text) this.#emit({ type: 'text.delta', text })
    }
    const watch = watchForRunaway()
    return {
      push: ({ type, text }) => {
        if (type !== 'text') return
        if (this.#sent > 0) send(text)
        else if (text.trim() === '') blank += text
        else send(blank + text)
        return watch(text)
      },
      finish: ({ text }) => (this.#sent === 0 ? send(text) : undefined),
      close() {},
    }
  }

  // Text is never provisional, so there is nothing to take back or to settle.
  discard(): void {}
  settle(): void {}
}
