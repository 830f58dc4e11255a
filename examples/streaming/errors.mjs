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
  stream_failed: "The connection to this page's server was lost. Check that it is running.",
}

/** The route refused the request, and said why. */
class RouteError extends Error {}

/**
 * `useOutput` reports only the status of a refused request, so this reads the route's words.
 * @type {typeof fetch}
 */
export async function fetchOrExplain(url, init) {
  const response = await fetch(url, init)
  if (response.status === 400) throw new RouteError(await response.text())
  return response
}

/** @param {Error & { code?: import('trueshape').ErrorCode }} error */
export function explain({ code, cause }) {
  if (cause instanceof RouteError) return cause.message
  return (code && EXPLANATIONS[code]) ?? "The invoice failed. The server's log says why."
}
