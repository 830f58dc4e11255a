// The page's words for a failure. Of a failed run, the server sends only the code.

/** @type {Partial<Record<import('trueshape').ErrorCode, string>>} */
const EXPLANATIONS = {
  invalid_output: 'The model could not turn this into an invoice. Give each quantity and price.',
  refusal: 'The model declined to write this invoice.',
  context_overflow: 'The order is too long for the model. Shorten it.',
  timeout: 'The model took too long. Try again.',
  rate_limited: 'The model is busy. Try again in a moment.',
  quota_exceeded: "The model's account is out of credit.",
  authentication_failed: "The model's server refused the key. Check TRUESHAPE_API_KEY.",
  model_not_found: "The model's server has no such model. Check TRUESHAPE_MODEL.",
  network_error: "The model's server cannot be reached. Start it, or check TRUESHAPE_BASE_URL.",
  stream_failed: 'The answer broke off before it was complete. Try again.',
}

/** The request got no stream. Its message says why, in the page's words. */
class RouteError extends Error {}

/**
 * `useOutput` reports each of these as `stream_failed`, as it does a stream that breaks off.
 * @type {typeof fetch}
 */
export async function fetchOrExplain(url, init) {
  const response = await fetch(url, init).catch(() => {
    throw new RouteError("This page's server cannot be reached. Check that it is running.")
  })
  if (response.ok) return response
  if (response.status === 400) throw new RouteError(await response.text())
  throw new RouteError(`This page's server answered with status ${response.status}. See its log.`)
}

/** @param {Error & { code?: import('trueshape').ErrorCode }} error */
export function explain({ code, cause }) {
  if (cause instanceof RouteError) return cause.message
  return (code && EXPLANATIONS[code]) ?? "The invoice failed. The server's log says why."
}
