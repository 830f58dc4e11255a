import type { Validator } from '../library.js'
import type { StandardSchema } from '../standard.js'
import { type ArkType, misreadingsIn } from './coercions.js'

/** What is particular to a type of ArkType. */
export function arkTypeValidator(schema: StandardSchema): Partial<Validator> {
  if (!isArkType(schema)) return { misreadsLists: true }
  return { misreadsLists: true, misreadings: misreadingsIn(schema) }
}

/** Whether a schema whose vendor is ArkType is its own object, rather than a wrapper around one. */
function isArkType(schema: StandardSchema): schema is StandardSchema & ArkType {
  return 'json' in schema
}
