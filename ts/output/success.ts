import type { Tables } from '../wasm/tables.js'
import type { ParseSuccess } from './result.js'

/** A longer list is built when it is read: it can weigh several times what the value does. */
const MAX_EAGER_FIXES = 64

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
