import { closeStream, type InitOutput, openStream, pushInput } from '#wasm/core'
import type { CompiledSchema } from './compiled-schema.js'
import { core } from './core.js'
import { writeInput } from './input.js'
import { Leases, newLease } from './leases.js'
import { type Progress, readProgress } from './progress.js'
import { type CoreSettings, flagsOf } from './settings.js'

const TRIM_AFTER_BYTES = 16 * 1024

const leases = /* @__PURE__ */ new Leases(closeStream)

/** A reply that is still arriving, in the core. It outlives the instance by keeping its text. */
export class CoreStream {
  readonly #schema: CompiledSchema
  readonly #settings: CoreSettings
  readonly #lease = newLease()
  /** What the core has read, as it was split: the same chunks rebuild the same state. */
  #chunks: string[] = []
  /** The first half of a surrogate pair that a chunk ended with. */
  #held = ''
  #isOver = false

  constructor(schema: CompiledSchema, settings: CoreSettings) {
    this.#schema = schema
    this.#settings = settings
  }

  push(chunk: string): Progress {
    let text = this.#held + chunk
    const last = text.charCodeAt(text.length - 1)
    this.#held = last >= 0xd800 && last < 0xdc00 ? text.slice(-1) : ''
    if (this.#held) text = text.slice(0, -1)
    const progress = this.#isOver ? undefined : core.call((exports) => this.#send(exports, text))
    return progress ?? { reset: false, patches: [], runaway: true }
  }

  /** Frees the stream's wasm memory. It can be called again. */
  close(): void {
    const { bytes } = this.#lease
    this.#isOver = true
    this.#chunks = []
    leases.release(this.#lease)
    if (bytes > TRIM_AFTER_BYTES) core.trim()
  }

  #send(exports: InitOutput, text: string): Progress | undefined {
    if (this.#lease.generation !== core.generation) {
      const settings = this.#settings
      leases.grant(this, this.#lease, openStream(flagsOf(settings), settings.maxDepth))
      for (const earlier of this.#chunks.splice(0)) this.#send(exports, earlier)
    }
    const { handle } = this.#schema
    const length = writeInput(exports, text, this.#settings.maxBytes - this.#lease.bytes)
    this.#isOver = length < 0
    if (this.#isOver) return undefined
    const address = pushInput(this.#lease.handle, handle, length)
    this.#chunks.push(text)
    leases.charge(this.#lease, length)
    return readProgress(exports, this.#lease.handle, address, this.#chunks)
  }
}
