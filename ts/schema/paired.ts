import type { StandardSchema } from './standard.js'

/** Where `withJsonSchema` keeps its validator. Registered, since a program may load us twice. */
export const VALIDATOR = /* @__PURE__ */ Symbol.for('trueshape.validator')

/** The library's own object: the one given to `withJsonSchema`, or else `schema` itself. */
export function validatorOf(schema: StandardSchema): StandardSchema {
  return Reflect.get(schema, VALIDATOR) ?? schema
}
