/** How long a server may be silent. Node's own five minutes are too few for a long answer. */
const LONGEST_SILENCE_MS = 3_600_000

interface Dispatcher {
  dispatch(options: object, handler: object): boolean
  /** Tells `fetch` that undici's `MockAgent` wants the body as it was given. */
  isMockActive?: boolean | undefined
}

/** Where every copy of undici, Node's included, keeps the dispatcher of the process. */
function globalDispatcher(version: 1 | 2): Dispatcher | undefined {
  const shared = globalThis as unknown as Record<symbol, Dispatcher | undefined>
  return shared[Symbol.for(`undici.globalDispatcher.${version}`)]
}

/**
 * What makes Node's `fetch` wait longer for one request, and nothing in other runtimes. The request
 * still goes through the process's dispatcher, so a proxy or a mock that is set there holds.
 */
export function longWait(): { dispatcher?: Dispatcher } {
  const first = globalDispatcher(1)
  if (!first) return {}
  const timeouts = { headersTimeout: LONGEST_SILENCE_MS, bodyTimeout: LONGEST_SILENCE_MS }
  const dispatch: Dispatcher['dispatch'] = (options, handler) => {
    // Each version takes its own form of handler.
    const dispatcher = ('onRequestStart' in handler && globalDispatcher(2)) || first
    return dispatcher.dispatch({ ...options, ...timeouts }, handler)
  }
  return { dispatcher: { dispatch, isMockActive: first.isMockActive } }
}
