import { compileSchema, propertyName, releaseSchema, usesNullable } from '#wasm/core'
import { core } from './core.js'
import type { Undo } from './dialect.js'
import { Leases, newLease } from './leases.js'

const leases = /* @__PURE__ */ new Leases(core, releaseSchema)

/** What a schema is compiled from. */
export interface SchemaSource {
  /** A JSON Schema. With no text, every value fits. */
  text: string
  /** Whether the validator takes a list for an object, or cuts a tuple to length. */
  misreadsLists: boolean
  /** The rewrite that answers may follow. */
  undo: Undo | undefined
}

/** A JSON Schema in the core. Its handle is a cache, rebuilt from the text when it is gone. */
export class CompiledSchema {
  readonly source: SchemaSource
  readonly #lease = newLease()
  readonly #names: string[] = []
  #usesNullable: boolean | undefined

  constructor(source: SchemaSource) {
    this.source = source
  }

  /** Read it inside a `core.call`. */
  get handle(): number {
    const lease = this.#lease
    if (lease.generation !== core.generation) {
      const { text, misreadsLists, undo = '' } = this.source
      leases.grant(this, lease, compileSchema(text, misreadsLists, undo))
      leases.charge(lease, text.length)
    }
    leases.touch(lease)
    return lease.handle
  }

  /** Whether a `null` fits it only on the word of OpenAPI's `nullable`. */
  get usesNullable(): boolean {
    this.#usesNullable ??= core.call(() => usesNullable(this.handle))
    return this.#usesNullable
  }

  /** The name of a property, by its number. Call it inside a `core.call`. */
  nameOf(number: number): string {
    this.#names[number] ??= propertyName(this.handle, number)
    return this.#names[number]
  }
}
