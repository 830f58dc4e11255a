import { WasmError } from '../errors.js'

/** The part of wasm-bindgen's glue that starts and replaces an instance. */
interface Glue<Exports> {
  initSync(options: { module: WebAssembly.Module }): Exports
  __wbg_reset_state(): void
}

/** Linear memory never shrinks, so past this size the instance is replaced to give it back. */
const SPARE_MEMORY_BYTES = 32 * 1024 * 1024

/** How much memory a byte of live text (a schema, an open stream) may reasonably take. */
const MEMORY_PER_LIVE_BYTE = 32

/**
 * One wasm binary: started on first use, and replaced after a trap or when it holds far more
 * memory than it needs. Handles into it are valid only while `generation` stays the same.
 */
export class WasmInstance<Exports extends { memory: WebAssembly.Memory }> {
  /** Rises each time the instance is replaced. */
  generation = 0
  /** The size of the text that would have to be read again after a replacement. */
  liveBytes = 0
  /** Work that waits on the instance. It is told of a trap, and keeps `trim` from replacing it. */
  readonly trapListeners = new Set<(error: WasmError) => void>()
  /** Told when the instance is replaced: a view of its memory would keep all of that alive. */
  readonly replacementListeners = new Set<() => void>()
  readonly #glue: Glue<Exports>
  readonly #load: () => WebAssembly.Module
  #module: WebAssembly.Module | undefined
  #exports: Exports | undefined

  constructor(glue: Glue<Exports>, load: () => WebAssembly.Module) {
    this.#glue = glue
    this.#load = load
  }

  /** Runs synchronous calls into the wasm. `work` must not call the user's code, or `call`. */
  call<Result>(work: (exports: Exports) => Result): Result {
    const exports = this.#exports ?? this.#start()
    try {
      return work(exports)
    } catch (cause) {
      // A trap skips Rust's cleanup, and a stack overflow is a RangeError: trust nothing after.
      this.#replace()
      const error = new WasmError(
        'wasm_trap',
        'The WebAssembly core failed during this call and was restarted. If the input was very large or deep, lower `limits`; otherwise please report it.',
        { cause },
      )
      for (const listener of [...this.trapListeners]) listener(error)
      throw error
    }
  }

  /** Gives back the memory that a large input left behind. Call it after such an input. */
  trim(): void {
    const size = this.#exports?.memory.buffer.byteLength ?? 0
    const needed = SPARE_MEMORY_BYTES + this.liveBytes * MEMORY_PER_LIVE_BYTE
    if (this.trapListeners.size === 0 && size > needed) this.#replace()
  }

  #start(): Exports {
    try {
      this.#module ??= this.#load()
      this.#exports = this.#glue.initSync({ module: this.#module })
      return this.#exports
    } catch (cause) {
      throw new WasmError('wasm_unavailable', explainFailedStart(cause), { cause })
    }
  }

  #replace(): void {
    this.generation++
    this.#exports = undefined
    for (const listener of this.replacementListeners) listener()
    this.#glue.__wbg_reset_state()
  }
}

function explainFailedStart(cause: unknown): string {
  const detail = cause instanceof Error ? cause.message : String(cause)
  const cure = /content.security.policy|\bCSP\b|unsafe-eval/i.test(detail)
    ? "Add 'wasm-unsafe-eval' to script-src in the page's Content Security Policy."
    : /disallowed|not allowed/i.test(detail)
      ? 'This runtime cannot compile WebAssembly from bytes: bundle with the "workerd" or "edge-light" export condition.'
      : 'trueshape needs a runtime with WebAssembly and SIMD.'
  return `The WebAssembly core could not start. ${cure} (${detail})`
}
