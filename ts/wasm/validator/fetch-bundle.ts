import { type LoadPlan, loadSchema } from '#wasm/validator'
import { validator } from '../validator.js'

/**
 * Has the wasm fetch a schema's documents, and gives the bundle's JSON text. Rejects with the
 * wasm's sentence, with a `WasmError` after a trap, or with the reason of `signal`.
 */
export async function fetchBundle(
  plan: LoadPlan,
  headers: Headers,
  signal: AbortSignal,
): Promise<string> {
  signal.throwIfAborted()
  const requests = new AbortController()
  let fail: (cause: unknown) => void = () => {}
  const onAbort = () => fail(signal.reason)
  validator.holds++
  try {
    return await new Promise<string>((resolve, reject) => {
      fail = reject
      validator.trapListeners.add(fail)
      signal.addEventListener('abort', onAbort)
      validator.call(() => loadSchema(plan, headers, requests.signal)).then(resolve, reject)
    })
  } finally {
    validator.holds--
    validator.trapListeners.delete(fail)
    signal.removeEventListener('abort', onAbort)
    // Also drops the bodies that were left unread, such as those of redirects.
    requests.abort()
  }
}
