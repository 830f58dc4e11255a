import type { WasmInstance } from './instance.js'

/** What leases need of the instance that their handles are in. */
type Lender = Pick<WasmInstance<{ memory: WebAssembly.Memory }>, 'generation' | 'liveBytes'> & {
  call(work: () => void): void
}

/** A handle into a wasm instance, for something that its owner can rebuild. */
export interface Lease {
  handle: number
  /** The instance that the handle belongs to, or below zero if there is none. */
  generation: number
  /** The size of the text that it was built from. */
  bytes: number
}

const UNUSED = -1
const EVICTED = -2

/** A lease that holds no handle yet. */
export function newLease(): Lease {
  return { handle: 0, generation: UNUSED, bytes: 0 }
}

/**
 * The handles of one kind. Users never free anything, and finalizers run late or, on some edge
 * runtimes, not at all. So the handles longest unused are freed when there are too many, and the
 * bound doubles whenever one of those turns out to have been still in use.
 */
export class Leases {
  readonly #instance: Lender
  readonly #free: (handle: number) => void
  readonly #live = new Set<Lease>()
  #collector: FinalizationRegistry<Lease> | undefined
  #newest: Lease | undefined
  #bound = 128

  constructor(instance: Lender, free: (handle: number) => void) {
    this.#instance = instance
    this.#free = free
  }

  /** Gives a lease a new handle, inside a `call`. It lasts no longer than `owner`. */
  grant(owner: object, lease: Lease, handle: number): void {
    if (lease.generation === EVICTED) this.#bound = Math.max(this.#bound, this.#live.size * 2)
    this.#drop(lease)
    for (const oldest of this.#live) {
      if (this.#live.size < this.#bound) break
      this.#drop(oldest)
    }
    lease.handle = handle
    lease.generation = this.#instance.generation
    this.#live.add(lease)
    this.#newest = lease
    if (typeof FinalizationRegistry !== 'function') return
    this.#collector ??= new FinalizationRegistry((lost) => this.release(lost))
    this.#collector.register(owner, lease, lease)
  }

  /** Notes a use, so that one lasting owner among many brief ones does not raise the bound. */
  touch(lease: Lease): void {
    if (lease !== this.#newest && this.#live.delete(lease)) this.#live.add(lease)
    this.#newest = lease
  }

  /** Counts more text against a lease, so that the instance knows how much memory is in use. */
  charge(lease: Lease, bytes: number): void {
    lease.bytes += bytes
    this.#instance.liveBytes += bytes
  }

  /** Frees a lease's handle, outside any `call`. It can be called again. */
  release(lease: Lease): void {
    if (lease.generation === this.#instance.generation) this.#instance.call(() => this.#drop(lease))
    else this.#drop(lease)
  }

  #drop(lease: Lease): void {
    if (!this.#live.delete(lease)) return
    // The collector holds its records until it runs, which it never does in a loop that never yields.
    this.#collector?.unregister(lease)
    if (lease.generation === this.#instance.generation) this.#free(lease.handle)
    this.charge(lease, -lease.bytes)
    lease.generation = EVICTED
  }
}
