import { closeStream, endsInRunaway, type InitOutput, openStream, pushInput } from '#wasm/core'
import type { PatchSink } from '../data/patch.js'
import { Chunks } from './chunks.js'
import type { CompiledSchema } from './compiled-schema.js'
import { core } from './core.js'
import { writeInput } from './input.js'
import { Leases, newLease } from './leases.js'
import { type Progress, readProgress } from './progress.js'
import { type CoreSettings, MEND_NUMBERS } from './settings.js'

const TRIM_AFTER_BYTES = 16 * 1024

const leases = /* @__PURE__ */ new Leases(core, closeStream)

/** A reply that is still arriving, in the core. It outlives the instance by keeping its text. */
export class CoreStream {
  readonly #schema: CompiledSchema
  readonly #settings: CoreSettings
  readonly #lease = newLease()
  /** Stands in for the stream with the finalizer, which would keep its text until a full collection. */
  readonly #life = {}
  /** What the core has read, as it was split: the same chunks rebuild the same state. */
  readonly #chunks = new Chunks()
  /** What it has not: the first half of a surrogate pair, or all that is past the limit. */
  #held = ''
  #isOver = false

  constructor(schema: CompiledSchema, settings: CoreSettings) {
    this.#schema = schema
    this.#settings = settings
  }

  /** All that was pushed. */
  get text(): string {
    return this.#chunks.list.join('') + this.#held
  }

  /** Reads a chunk, and hands its patches to `sink`, which must not call the user's code. */
  push(chunk: string, sink: PatchSink): Progress {
    const pending = this.#held + chunk
    this.#held = pending
    if (!this.#isOver) {
      const last = pending.charCodeAt(pending.length - 1)
      const isSplit = last >= 0xd800 && last < 0xdc00
      const text = isSplit ? pending.slice(0, -1) : pending
      const progress = core.call((exports) => this.#send(exports, text, sink))
      if (progress) {
        this.#held = isSplit ? pending.slice(-1) : ''
        return progress
      }
    }
    return { reset: false, runaway: true }
  }

  /** Frees the stream's wasm memory. It can be called again, and a later `push` takes it back. */
  close(): void {
    const { bytes } = this.#lease
    leases.release(this.#lease)
    if (bytes > TRIM_AFTER_BYTES) core.trim()
  }

  #send(exports: InitOutput, text: string, sink: PatchSink): Progress | undefined {
    if (this.#lease.generation !== core.generation) {
      const { mend, maxDepth } = this.#settings
      leases.grant(this.#life, this.#lease, openStream(MEND_NUMBERS[mend], maxDepth))
      for (const earlier of this.#chunks.list) this.#feed(exports, earlier)
    }
    leases.touch(this.#lease)
    const address = this.#feed(exports, text)
    if (address === undefined) return undefined
    this.#chunks.list.push(text)
    return readProgress(exports, this.#lease.handle, address, this.#chunks, this.#schema, sink)
  }

  #feed(exports: InitOutput, text: string): number | undefined {
    const { handle } = this.#schema
    const length = writeInput(exports, text, this.#settings.maxBytes - this.#lease.bytes)
    this.#isOver = length < 0
    if (this.#isOver) return undefined
    leases.charge(this.#lease, length)
    return pushInput(this.#lease.handle, handle, length)
  }
}

/** At least the bytes that the core looks at. */
const WATCHED_LENGTH = 32 * 1024
const LOOK_EVERY = 4096

/** Follows a reply that has no schema, and gives all of it once it is stuck on one phrase. */
export function watchForRunaway(): (chunk: string) => string | undefined {
  let text = ''
  let tail = ''
  return (chunk) => {
    text += chunk
    tail += chunk
    if (tail.length < WATCHED_LENGTH + LOOK_EVERY) return
    tail = tail.slice(-WATCHED_LENGTH)
    return core.call(() => endsInRunaway(tail)) ? text : undefined
  }
}
