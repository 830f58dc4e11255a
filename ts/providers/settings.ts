import type { ProviderCapabilities } from '../data/provider.js'
import { ConfigError } from '../errors.js'

/** HTTP headers by name. One whose value is `undefined` is left out. */
export type HeaderValues = Readonly<Record<string, string | undefined>> | Headers

/** How to reach a model. */
export interface ProviderSettings {
  /**
   * The key, or a function that is asked for it before each request. The default is the provider's
   * usual environment variable, which is never sent to a `baseUrl` on another host.
   */
  apiKey?: string | (() => string | PromiseLike<string>) | undefined
  /**
   * The API's root, such as `https://api.openai.com/v1`. Its query string is kept. The default is
   * the provider's usual environment variable, such as `OPENAI_BASE_URL`, or else its own host.
   */
  baseUrl?: string | URL | undefined
  /** Added to every request, in place of our own of the same name. A function is asked each time. */
  headers?: HeaderValues | (() => HeaderValues | PromiseLike<HeaderValues>) | undefined
  /** Used in place of the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined
  /** The most that is read of one response, whole or streamed. The default is 64 MiB. */
  maxResponseBytes?: number | undefined
  /** Corrects what the provider assumes of this model and server. */
  capabilities?: ProviderCapabilities | undefined
}

const SETTINGS = [
  'apiKey',
  'baseUrl',
  'headers',
  'fetch',
  'maxResponseBytes',
  'capabilities',
  'name',
]

/** Checks a factory's arguments. `ownSettings` are those that only this factory takes. */
export function checkSettings(
  modelId: string,
  settings: ProviderSettings,
  ownSettings: string[] = [],
): void {
  const need = (met: boolean, message: string) => {
    if (!met) throw new ConfigError(message)
  }
  need(typeof modelId === 'string' && modelId.trim() !== '', 'Give a model id as first argument.')
  need(typeof settings === 'object' && settings !== null, "A provider's settings are an object.")
  const known = [...SETTINGS, ...ownSettings]
  // Ignoring another library's `baseURL` or `host` would send the call to the default host.
  for (const key of Object.keys(settings)) {
    const cure = `The settings are: ${known.join(', ')}.`
    need(known.includes(key), `There is no setting \`${key}\`. ${cure}`)
  }
  const { apiKey = '', headers = {}, fetch, maxResponseBytes = 1 } = settings
  need(
    ['object', 'function'].includes(typeof headers) && !(headers instanceof Promise),
    '`headers` must be an object, or a function that gives one.',
  )
  need(
    ['string', 'function'].includes(typeof apiKey),
    '`apiKey` must be a string, or a function that gives one.',
  )
  need(fetch === undefined || typeof fetch === 'function', '`fetch` must be a function.')
  need(maxResponseBytes > 0, '`maxResponseBytes` must be a positive number.')
}
