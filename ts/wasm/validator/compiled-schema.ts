import { compileSchema, judgeValue, releaseSchema } from '#wasm/validator'
import type { Issue } from '../../data/issue.js'
import { SchemaError } from '../../errors.js'
import { Leases, newLease } from '../leases.js'
import { validator } from '../validator.js'
import { restoreSurrogates, writeTape } from './tape.js'

/** After a value whose tape is longer than this, the memory that it took is given back. */
const LARGE_TAPE = 1 << 19

const leases = /* @__PURE__ */ new Leases(validator, releaseSchema)

/** How a schema is read. `draft` is for one that names none. */
interface SchemaReading {
  draft: string
  checkFormats: boolean
  checkSpelling: boolean
}

/** A JSON Schema in the validator's wasm, compiled again whenever its handle is gone. */
export class CompiledValidator {
  /** The `$schema` of the draft that it was read by. */
  readonly draftUri: string
  readonly #lease = newLease()
  readonly #text: string
  readonly #reading: SchemaReading

  /** Throws `invalid_schema` if `text` is no JSON Schema. */
  constructor(text: string, reading: SchemaReading) {
    this.#text = text
    this.#reading = reading
    validator.trim()
    this.draftUri = this.#compile()
  }

  /** What is wrong with `value`, or `undefined` if it fits. */
  judge(value: unknown): Issue[] | undefined {
    // Compiling writes a tape too, so it must not come between this tape's writing and its use.
    if (this.#lease.generation !== validator.generation) this.#compile()
    leases.touch(this.#lease)
    const tape = writeTape(value)
    if ('message' in tape) return [tape]
    // A getter in `value` may have caused another replacement.
    if (this.#lease.generation !== validator.generation) return this.judge(structuredClone(value))
    const verdict = validator.call(() => judgeValue(this.#lease.handle, tape.cells, tape.text))
    if (tape.cells.byteLength + tape.text.length > LARGE_TAPE) validator.trim()
    return verdict?.issues.map(({ path, message }) => ({
      path: path.map((step) => (typeof step === 'string' ? restoreSurrogates(step) : step)),
      message: restoreSurrogates(message),
    }))
  }

  #compile(): string {
    const tape = writeTape(JSON.parse(this.#text))
    if ('message' in tape) {
      throw new SchemaError(
        'invalid_schema',
        'The schema is nested too deeply. Move parts to $defs.',
      )
    }
    const { draft, checkFormats, checkSpelling } = this.#reading
    const result = validator.call(() =>
      compileSchema(tape.cells, tape.text, draft, checkFormats, checkSpelling),
    )
    if ('error' in result) throw new SchemaError('invalid_schema', restoreSurrogates(result.error))
    validator.call(() => leases.grant(this, this.#lease, result.handle))
    leases.charge(this.#lease, this.#text.length)
    return result.draftUri
  }
}
