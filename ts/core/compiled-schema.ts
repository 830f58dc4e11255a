import { compileSchema, propertyName, releaseSchema } from '#wasm/core'
import { core } from './core.js'
import { Leases, newLease } from './leases.js'

const leases = /* @__PURE__ */ new Leases(releaseSchema)

/** A JSON Schema in the core. Its handle is a cache, rebuilt from the text when it is gone. */
export class CompiledSchema {
  readonly #text: string
  readonly #misreadsLists: boolean
  readonly #lease = newLease()
  readonly #names: string[] = []

  /**
   * With no text, every value fits. `misreadsLists` is for a validator that takes a list for an
   * object, or cuts a tuple to length.
   */
  constructor(text = '', misreadsLists = false) {
    this.#misreadsLists = misreadsLists
    this.#text = text
  }

  /** Read it inside a `core.call`. */
  get handle(): number {
    const lease = this.#lease
    if (lease.generation !== core.generation) {
      leases.grant(this, lease, compileSchema(this.#text, this.#misreadsLists))
      leases.charge(lease, this.#text.length)
    }
    return lease.handle
  }

  /** The name of a property, by its number. Call it inside a `core.call`. */
  nameOf(number: number): string {
    this.#names[number] ??= propertyName(this.handle, number)
    return this.#names[number]
  }
}
