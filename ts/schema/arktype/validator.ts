import type { Validator } from '../library.js'

/** What is particular to a type of ArkType. */
export function arkTypeValidator(): Partial<Validator> {
  return { misreadsLists: true }
}
