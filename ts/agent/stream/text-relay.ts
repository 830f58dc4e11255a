import { watchForRunaway } from '../../wasm/stream.js'
import type { Emit } from '../events.js'
import type { Relay, Tap } from './relay.js'
import { wholeCharacters } from './whole-characters.js'

/** Passes on the text of a streamed run that has no schema. */
export class TextRelay implements Relay {
  /** Whether some of the current reply has gone out. */
  committed = false
  #hasSpoken = false
  #isHeld = false
  readonly #emit: Emit

  constructor(emit: Emit) {
    this.#emit = emit
  }

  open(_undo: unknown, _memory: unknown, isHeld: boolean): Tap {
    this.committed = false
    this.#isHeld = isHeld
    // White space alone may be all of an empty reply, which must stay open to a retry.
    let blank = ''
    const pieces = wholeCharacters((text) => this.#send(text))
    const watch = watchForRunaway()
    return {
      push: ({ type, text }) => {
        if (type !== 'text') return
        if (!this.committed && text.trim() === '') blank += text
        else if (!isHeld) {
          pieces.push(blank + text)
          blank = ''
        }
        return watch(text)
      },
      finish: ({ text }) => {
        if (this.committed) pieces.end()
        else if (!isHeld) this.#send(text)
      },
      close() {},
    }
  }

  // Text that has gone out is never provisional, so there is nothing to take back.
  discard(): void {}

  settle({ text }: { text: string }): void {
    if (this.#isHeld) this.#send(text)
    this.#isHeld = false
  }

  #send(text: string): void {
    if (!text) return
    // Or else "shelf 4" and "2 boxes" of two turns would read as one number.
    if (!this.committed && this.#hasSpoken && text.trim()) {
      this.#emit({ type: 'text.delta', text: '\n\n', betweenTurns: true })
    }
    this.committed = true
    this.#hasSpoken ||= text.trim() !== ''
    this.#emit({ type: 'text.delta', text })
  }
}
