import type { ModelDelta, ModelResponse } from '../../data/provider.js'
import type { Memory } from '../../repair/assemble.js'
import type { Undo } from '../../wasm/dialect.js'
import type { ValidAnswer } from '../result.js'

/** Turns a streamed run's replies into events as they are written. */
export interface Relay {
  /** Whether text has gone out that cannot be taken back, so that the call cannot be repeated. */
  readonly committed: boolean
  /** Follows one attempt at a call, whose reply builds on `memory`. A held one is shown by `settle`. */
  open(undo: Undo | undefined, memory: Memory, isHeld: boolean): Tap
  /** What has been shown will not be the answer. `always` says so even if that was nothing. */
  discard(always: boolean): void
  /** Makes what has been shown equal to the validated answer, or shows a text that was held. */
  settle(answer: ValidAnswer): void
}

/** One attempt's end of a relay. */
export interface Tap {
  /** Gives the answer so far if the model has begun to write without end. */
  push(delta: ModelDelta): string | undefined
  /** Called with the whole reply, which a provider may not have streamed. */
  finish(response: ModelResponse): void
  close(): void
}
