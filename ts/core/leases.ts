import { core } from './core.js'

/** A handle into the core, for something that its owner can rebuild. */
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
 * runtimes, not at all. So the oldest handles are freed when there are too many, and the bound
 * doubles whenever one of those turns out to have been still in use.
 */
export class Leases {
  readonly #free: (handle: number) => void
  readonly #live = new Set<Lease>()
  #collector: FinalizationRegistry<Lease> | undefined
  #bound = 128

  constructor(free: (handle: number) => void) {
    this.#free = free
  }

  /** Gives a lease a new handle, inside a `core.call`. It lasts no longer than `owner`. */
  grant(owner: object, lease: Lease, handle: number): void {
    if (lease.generation === EVICTED) {
      this.#bound = Math.max(this.#bound, this.#live.size * 2)
    } else if (lease.generation === UNUSED && typeof FinalizationRegistry === 'function') {
      this.#collector ??= new FinalizationRegistry((lost) => this.release(lost))
      this.#collector.register(owner, lease)
    }
    this.#drop(lease)
    for (const oldest of this.#live) {
      if (this.#live.size < this.#bound) break
      this.#drop(oldest)
    }
    lease.handle = handle
    lease.generation = core.generation
    this.#live.add(lease)
  }

  /** Counts more text against a lease, so that the core knows how much memory is in use. */
  charge(lease: Lease, bytes: number): void {
    lease.bytes += bytes
    core.liveBytes += bytes
  }

  /** Frees a lease's handle, outside any `core.call`. It can be called again. */
  release(lease: Lease): void {
    if (lease.generation === core.generation) core.call(() => this.#drop(lease))
    else this.#drop(lease)
  }

  #drop(lease: Lease): void {
    if (!this.#live.delete(lease)) return
    if (lease.generation === core.generation) this.#free(lease.handle)
    this.charge(lease, -lease.bytes)
    lease.generation = EVICTED
  }
}
