import type { Tables } from '../wasm/tables.js'
import type { ParseSuccess } from './result.js'

/**
 * A longer list is built when it is read: it can weigh several times what the value does. A shorter
 * one is quicker to build than a getter is to define and collect.
 */
const MAX_EAGER_FIXES = 256

/** A valid value with its fixes. */
export function successOf<T>(data: T, tables: Tables | undefined): ParseSuccess<T> {
  if (!tables || tables.fixCount <= MAX_EAGER_FIXES) {
    return { success: true, data, fixes: tables?.fixes() ?? [] }
  }
  let fixes: ParseSuccess<T>['fixes'] | undefined
  return {
    success: true,
    data,
    get fixes() {
      return fixes ?? tables.fixes()
    },
    set fixes(list) {
      fixes = list
    },
  }
}
