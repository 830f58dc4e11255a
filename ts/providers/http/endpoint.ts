import { ConfigError, ProviderError } from '../../errors.js'
import type { ProviderSettings } from '../settings.js'
import type { Api } from './api.js'

const SETTINGS = [
  'apiKey',
  'baseUrl',
  'headers',
  'fetch',
  'maxResponseBytes',
  'capabilities',
  'name',
]
const SECRET_NAME = /auth|key|token|secret|cookie|sig|pass|credential/i

/** Where one factory departs from the others. */
export interface FactoryRules {
  /** The path of a base URL that has none. The default is that of the default URL. */
  defaultPath?: string
  ownSettings?: string[]
}

/** Checks a factory's arguments, and gives the base URL. */
export function checkedBaseUrl(
  modelId: string,
  settings: ProviderSettings,
  defaultUrl: string,
  { defaultPath = new URL(defaultUrl).pathname, ownSettings = [] }: FactoryRules = {},
): URL {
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
  const { apiKey = '', baseUrl = defaultUrl, headers, fetch, maxResponseBytes = 1 } = settings
  need(headers === undefined || typeof headers === 'object', '`headers` must be an object.')
  need(typeof apiKey === 'string', '`apiKey` must be a string.')
  need(fetch === undefined || typeof fetch === 'function', '`fetch` must be a function.')
  need(maxResponseBytes > 0, '`maxResponseBytes` must be a positive number.')
  let url: URL | undefined
  try {
    // A page may reach its own proxy by a path.
    url = new URL(baseUrl, String(baseUrl).startsWith('/') ? location.href : undefined)
  } catch {
    // Refused below, without the platform's error, which quotes a URL that may hold a secret.
  }
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ConfigError(
      `\`baseUrl\` must be an http(s) URL such as ${defaultUrl}. Credentials go in \`headers\`.`,
    )
  }
  if (url.pathname === '/') url.pathname = defaultPath
  return url
}

export function joinUrl(base: URL, path: string): string {
  const query = base.search.replace('?', path.includes('?') ? '&' : '?')
  return base.origin + base.pathname.replace(/\/+$/, '') + path + query
}

/** The headers of one call, and the values in them that no error may show. */
export function authorize(
  api: Api,
  settings: ProviderSettings,
): { headers: Headers; secrets: string[] } {
  const given = settings.headers ?? {}
  const custom = (Symbol.iterator in given ? [...given] : Object.entries(given)).filter(
    (header): header is [string, string] => header[1] !== undefined,
  )
  const customSecrets = custom.filter(([name]) => SECRET_NAME.test(name))
  const atHome = api.baseUrl.origin === api.home?.origin
  const key = settings.apiKey?.trim() || (atHome && keyFromEnvironment(api)) || ''
  const waived = customSecrets.length > 0 || (!atHome && settings.apiKey === '')
  if (!key && api.needsKey && !waived) throw missingKey(api, atHome)

  const headers = new Headers({ 'content-type': 'application/json', ...api.headers })
  const set = (name: string, value: string, what: string) => {
    // The platform's own complaint would quote the value.
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\xa0-\xff]/.test(value)) {
      throw new ConfigError(`${what} holds a character that cannot be sent in an HTTP header.`)
    }
    headers.set(name, value)
  }
  if (key)
    set(api.keyHeader ?? 'authorization', api.keyHeader ? key : `Bearer ${key}`, 'The API key')
  for (const [name, value] of custom) set(name, String(value).trim(), 'An entry of `headers`')

  const inQuery = [...api.baseUrl.searchParams].filter(([name]) => SECRET_NAME.test(name))
  const others = [...customSecrets, ...inQuery].map(([, value]) => String(value).trim())
  return { headers, secrets: [key, ...others.map((value) => value.replace(/^\w+ +/, ''))] }
}

function keyFromEnvironment(api: Api): string | undefined {
  const { process } = globalThis as { process?: { env?: Record<string, string | undefined> } }
  return api.home?.variables.map((name) => process?.env?.[name]?.trim()).find(Boolean)
}

function missingKey({ name, home }: Api, atHome: boolean): ProviderError {
  const variable = home?.variables[0]
  const cure = atHome
    ? `Pass \`apiKey\` or set ${variable}.`
    : `${variable} is sent only to ${home?.origin}, so pass \`apiKey\` ('' if this server needs none).`
  const details = { provider: name, retryable: false }
  return new ProviderError('missing_api_key', `${name}: There is no API key. ${cure}`, details)
}
