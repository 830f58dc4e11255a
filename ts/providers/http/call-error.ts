import type { ProviderErrorCode } from '../../errors.js'

/** What is known of a failed call besides its code. */
export interface CallErrorDetails {
  /** The server's own words. */
  said?: string
  cause?: unknown
  retryAfterMs?: number
}

/** What stopped a call, before it is given its provider, its status and redaction. */
export class CallError {
  constructor(
    readonly code: ProviderErrorCode,
    readonly retryable: boolean,
    /** What happened and what to do, in our words. */
    readonly summary: string,
    readonly details: CallErrorDetails = {},
  ) {}
}

/** An error in the server's words, from a failed response or from inside a successful one. */
export class ReportedError {
  constructor(readonly body: unknown) {}
}

/** An error of `fetch`, or of reading its body. */
export function networkError(cause: unknown, summary: string): CallError {
  const code = (cause as { cause?: { code?: unknown } } | undefined)?.cause?.code
  if (code !== 'UND_ERR_HEADERS_TIMEOUT' && code !== 'UND_ERR_BODY_TIMEOUT') {
    return new CallError('network_error', true, summary, { cause })
  }
  // The server may still be at work, so another try would be as slow, and paid for as well.
  const gaveUp = '`fetch` gave up waiting for the reply. Stream it, or pass a `fetch` that waits.'
  return new CallError('call_timeout', false, gaveUp, { cause })
}

/** A stream that stopped without its finish signal. */
export function endedEarly(): CallError {
  return new CallError('bad_response', true, 'The reply ended before it was finished. Try again.')
}
