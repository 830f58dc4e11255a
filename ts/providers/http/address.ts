// Where a provider's calls go: to `baseUrl`, else to the address in the environment, else home.
import { ConfigError } from '../../errors.js'

/** The hosts of an Azure resource. */
export const AZURE = /\.(openai|services\.ai|cognitiveservices)\.azure\.(com|us)$/

/** How the base URL of one API is found. */
export interface Address {
  defaultUrl: string
  /** The path of a `baseUrl` that has none. */
  barePath: string
  /** The same on Azure, which serves several APIs from one host. */
  azurePath?: string
  /** The environment variable that the vendor's own SDK takes its address from. */
  variable: string
  /** Makes a URL of that variable's value, where it is not one already. */
  urlOf?(value: string): string
  /** The version that the vendor's SDK adds to that variable's path. */
  version?: string
}

/** The URL that `baseUrl` stands for. */
export function givenUrl(baseUrl: string | URL | undefined, address: Address): URL {
  const url = parse(baseUrl === undefined ? address.defaultUrl : baseUrl, '`baseUrl`', address)
  if (url.pathname === '/') url.pathname = address.barePath
  return url
}

/** The URL that the value of the address's variable stands for. */
export function variableUrl(value: string, address: Address): URL {
  const url = parse(address.urlOf?.(value) ?? value, address.variable, address)
  // The AI SDK reads ANTHROPIC_BASE_URL with the version in it, so one that is there stays alone.
  if (address.version && !/\/v\d\w*\/*$/.test(url.pathname)) {
    url.pathname = url.pathname.replace(/\/*$/, address.version)
  }
  return url
}

function parse(text: string | URL, source: string, { defaultUrl, azurePath }: Address): URL {
  let url: URL | undefined
  try {
    // A page may reach its own proxy by a path.
    url = new URL(text, String(text).startsWith('/') ? location.href : undefined)
  } catch {
    // Refused below, without the platform's error, which quotes a URL that may hold a secret.
  }
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ConfigError(
      `${source} must be an http(s) URL such as ${defaultUrl}. Credentials go in \`headers\`.`,
    )
  }
  if (azurePath && url.pathname === '/' && AZURE.test(url.hostname)) url.pathname = azurePath
  return url
}

export function joinUrl(base: URL, path: string): string {
  const query = base.search.replace('?', path.includes('?') ? '&' : '?')
  return base.origin + base.pathname.replace(/\/+$/, '') + path + query
}
