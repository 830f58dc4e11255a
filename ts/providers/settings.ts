import type { ProviderCapabilities } from '../data/provider.js'

/** How to reach a model. */
export interface ProviderSettings {
  /** The default is the provider's usual environment variable, used for its own host only. */
  apiKey?: string | undefined
  /** The API's root, such as `https://api.openai.com/v1`. Its query string is kept. */
  baseUrl?: string | URL | undefined
  /** Added to every request, in place of our own of the same name. */
  headers?: Readonly<Record<string, string | undefined>> | Headers | undefined
  /** Used in place of the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined
  /** The most that is read of one response, whole or streamed. The default is 64 MiB. */
  maxResponseBytes?: number | undefined
  /** Corrects what the provider assumes of this model and server. */
  capabilities?: ProviderCapabilities | undefined
}
