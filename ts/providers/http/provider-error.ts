import { requestIdIn } from '../../data/request-id.js'
import { ProviderError, type ProviderErrorDetails } from '../../errors.js'
import type { CallError } from './call-error.js'

const MAX_QUOTE = 2000

/** Makes text from outside fit to quote. */
type Redact = (text: string) => string

/** Removes these secrets, in each spelling, and keeps the text to one short line. */
export function redactor(secrets: string[]): Redact {
  // Anything shorter is a placeholder, and hiding it would garble the message.
  const spellings = secrets
    .filter((secret) => secret.length > 3)
    .flatMap((secret) => {
      const inJson = JSON.stringify(secret).slice(1, -1)
      return [secret, encodeURIComponent(secret), inJson, inJson.replaceAll('/', '\\/')]
    })
    .sort((a, b) => b.length - a.length)
  return (text) =>
    spellings
      .reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text)
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, MAX_QUOTE)
}

/**
 * The error that users see. Every string in it that came from outside has its secrets removed.
 * `hideUnknown` removes those that the caller can tell only by their looks.
 */
export function toProviderError(
  error: CallError,
  provider: string,
  response: Response | undefined,
  secrets: string[],
  hideUnknown: Redact = (text) => text,
): ProviderError {
  const hideKnown = redactor(secrets)
  const clean: Redact = (text) => hideKnown(hideUnknown(text))
  const { said = '', cause } = error.details
  const status = response?.status || undefined
  const providerMessage = clean(said) || undefined
  const advice = response?.ok ? undefined : response?.headers.get('x-should-retry')
  const known = { provider, status, providerMessage }
  return new ProviderError(error.code, errorMessage(error.summary, known), {
    ...known,
    retryable: advice === 'true' || (advice !== 'false' && error.retryable),
    retryAfterMs: (response && retryAfterMs(response.headers)) ?? error.details.retryAfterMs,
    requestId: hideKnown((response && requestIdIn(response.headers)) ?? '') || undefined,
    cause: copyCause(cause, clean, 4),
  })
}

/** Who failed, what to do about it, and what the server said. */
export function errorMessage(
  summary: string,
  { provider, status, providerMessage }: Omit<ProviderErrorDetails, 'retryable'>,
): string {
  const source = status ? `${provider} (HTTP ${status})` : provider
  const quote = providerMessage ? ` The server said: ${providerMessage}` : ''
  return `${source}: ${summary}${quote}`
}

/** A cause is copied, since an HTTP client's error may hold the whole request, key included. */
function copyCause(cause: unknown, clean: Redact, depth: number): unknown {
  if (cause === undefined || depth === 0) return undefined
  if (!(cause instanceof Error)) return clean(describe(cause))
  const copy = new Error(clean(cause.message), { cause: copyCause(cause.cause, clean, depth - 1) })
  const { name, code } = cause as { name: string; code?: unknown }
  return Object.assign(copy, { name }, typeof code === 'string' && { code: clean(code) })
}

function describe(value: unknown): string {
  try {
    return typeof value === 'object' ? JSON.stringify(value) : String(value)
  } catch {
    return 'an object that cannot be printed'
  }
}

function retryAfterMs(headers: Headers): number | undefined {
  const after = headers.get('retry-after') || 'none'
  const waits = [
    Number(headers.get('retry-after-ms') || 'none'),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ]
  const wait = waits.find(Number.isFinite)
  return wait === undefined ? undefined : Math.max(0, Math.round(wait))
}
