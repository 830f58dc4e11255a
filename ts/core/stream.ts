import { closeStream, type InitOutput, openStream, pushInput } from '#wasm/core'
import type { OutputPatch } from '../model/patch.js'
import type { CompiledSchema } from './compiled-schema.js'
import { core } from './core.js'
import { writeInput } from './input.js'
import { Leases, newLease } from './leases.js'
import { type CoreSettings, flagsOf } from './settings.js'

/** What one chunk brought. */
export interface Progress {
  /** Whether all earlier patches are void. The new ones apply after that. */
  reset: boolean
  patches: OutputPatch[]
  /** Whether the model should be stopped. */
  runaway: boolean
}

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
    const news = this.#isOver ? undefined : core.call((exports) => this.#send(exports, text))
    if (news === undefined) return { reset: false, patches: [], runaway: this.#isOver }
    const progress: OutputPatch[] | Progress = JSON.parse(news)
    return Array.isArray(progress) ? { reset: false, patches: progress, runaway: false } : progress
  }

  /** Frees the stream's wasm memory. It can be called again. */
  close(): void {
    const { bytes } = this.#lease
    this.#isOver = true
    this.#chunks = []
    leases.release(this.#lease)
    if (bytes > TRIM_AFTER_BYTES) core.trim()
  }

  #send(exports: InitOutput, text: string): string | undefined {
    if (this.#lease.generation !== core.generation) {
      const settings = this.#settings
      leases.grant(this, this.#lease, openStream(flagsOf(settings), settings.maxDepth))
      for (const earlier of this.#chunks.splice(0)) this.#send(exports, earlier)
    }
    const { handle } = this.#schema
    const length = writeInput(exports, text, this.#settings.maxBytes - this.#lease.bytes)
    this.#isOver = length < 0
    if (this.#isOver) return undefined
    const news = pushInput(this.#lease.handle, handle, length)
    this.#chunks.push(text)
    leases.charge(this.#lease, length)
    return news
  }
}
