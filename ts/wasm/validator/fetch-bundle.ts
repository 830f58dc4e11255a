import { type LoadPlan, loadSchema } from '#wasm/validator'
import type { AbortScope } from '../../abort-scope.js'
import { validator } from '../validator.js'

/**
 * Has the wasm fetch a schema's documents, and gives the bundle's JSON text. Rejects with the
 * wasm's sentence, with a `WasmError` after a trap, or with the reason of `scope`.
 */
export async function fetchBundle(
  plan: LoadPlan,
  headers: Headers,
  scope: AbortScope,
): Promise<string> {
  const requests = new AbortController()
  const fail = (cause: unknown) => scope.abort(cause as Error)
  validator.trapListeners.add(fail)
  try {
    return await scope.race(() => validator.call(() => loadSchema(plan, headers, requests.signal)))
  } finally {
    validator.trapListeners.delete(fail)
    // Also drops the bodies that were left unread, such as those of redirects.
    requests.abort()
  }
}
