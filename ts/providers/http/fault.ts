import type { ProviderErrorCode } from '../../errors.js'

/** A failed call, before it is given its provider, its status and redaction. */
export class Fault {
  constructor(
    readonly code: ProviderErrorCode,
    readonly retryable: boolean,
    /** What happened and what to do, in our words. */
    readonly summary: string,
    readonly details: { said?: string; cause?: unknown; retryAfterMs?: number } = {},
  ) {}
}

/** An error in the server's words, from a failed response or from inside a successful one. */
export class Reported {
  constructor(readonly body: unknown) {}
}

export function networkFault(cause: unknown, summary: string): Fault {
  return new Fault('network_error', true, summary, { cause })
}
