import type { Path } from '../data/issue.js'
import { arkTypeValidator } from './arktype/validator.js'
import type { Misreading } from './coercion.js'
import type { StandardResult, StandardSchema } from './standard.js'
import { valibotValidator } from './valibot/validator.js'
import { zodValidator } from './zod/validator.js'

/** A user's validator, with what we know of its library. */
export interface Validator {
  /** Validates for a caller that waits. */
  run(value: unknown): StandardResult | Promise<StandardResult>
  /** Validates for a caller that cannot wait. It gives a promise if the schema needs to. */
  runNow(value: unknown): StandardResult | Promise<StandardResult>
  /** Whether it takes a list for an object, as Valibot makes `{}` of `["Ann"]`. */
  misreadsLists: boolean
  /** Whether the part of `value` at `path` may be `null`, where the library's messages do not say. */
  takesNull(value: unknown, path: Path): boolean
  /** The parts of a value that a coercion would misread. */
  misreadings(value: unknown): Misreading[]
}

/** How one library's validators differ from any Standard Schema. */
type Library = (schema: StandardSchema) => Partial<Validator>

const LIBRARIES = {
  zod: zodValidator,
  valibot: valibotValidator,
  arktype: arkTypeValidator,
} satisfies Record<string, Library>

/** The libraries that we know more of than the standard says, by their vendor names. */
export type LibraryName = keyof typeof LIBRARIES

/** Where `withJsonSchema` keeps its validator. Registered, since a program may load us twice. */
export const WRAPPED = /* @__PURE__ */ Symbol.for('trueshape.validator')

const validators = /* @__PURE__ */ new WeakMap<StandardSchema, Validator>()

/** The library that a schema names as its vendor, if we know it. */
export function libraryOf(schema: StandardSchema): LibraryName | undefined {
  const { vendor } = schema['~standard']
  return Object.hasOwn(LIBRARIES, vendor) ? (vendor as LibraryName) : undefined
}

/** The schema that was given to `withJsonSchema`, or else `schema` itself. */
export function unwrapped(schema: StandardSchema): StandardSchema {
  return Reflect.get(schema['~standard'].validate, WRAPPED) ?? schema
}

/** The validator of a schema, which is the same inside `withJsonSchema` as outside it. */
export function validatorOf(schema: StandardSchema): Validator {
  let validator = validators.get(schema)
  if (!validator) {
    const bare = unwrapped(schema)
    const standard = bare['~standard']
    const library = libraryOf(bare)
    const run = (value: unknown) => standard.validate(value)
    validator = {
      run,
      runNow: run,
      misreadsLists: false,
      takesNull: () => false,
      misreadings: () => [],
      ...(library && LIBRARIES[library](bare)),
    }
    validators.set(schema, validator)
  }
  return validator
}
