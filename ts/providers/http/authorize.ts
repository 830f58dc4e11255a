import { ConfigError, ProviderError } from '../../errors.js'
import type { ProviderSettings } from '../settings.js'
import type { Endpoint } from './api.js'
import { readVariable } from './environment.js'

const SECRET_NAME = /auth|key|token|secret|cookie|sig|pass|credential/i
const MIN_KEY_LENGTH = 12

/** The headers of one request, and the values in them that no error may show. */
export async function authorize(
  endpoint: Endpoint,
  settings: ProviderSettings,
): Promise<{ headers: Headers; secrets: string[] }> {
  const { api, baseUrl, variable } = endpoint
  const given = await givenKey(settings, api.name)
  const custom = await givenHeaders(settings, api.name)
  const credentials = custom.filter(([name]) => SECRET_NAME.test(name))

  const atHome = baseUrl.origin === api.home?.origin
  const wantsNoKey = !atHome && settings.apiKey === ''
  // A key in the environment belongs to its vendor, or to the address that stands beside it there.
  const variables = [
    ...((atHome && api.home?.variables) || []),
    ...((variable && !wantsNoKey && api.keysBesideAddress) || []),
  ]
  const keyVariable = given ? undefined : variables.find(readVariable)
  const key = given || (keyVariable && readVariable(keyVariable)) || ''
  if (!key && api.needsKey && !wantsNoKey && credentials.length === 0) {
    const cure = variables[0]
      ? `Pass \`apiKey\` or set ${variables[0]}.`
      : `${api.home?.variables[0]} is not sent to another \`baseUrl\`, so pass \`apiKey\` ('' if this server needs none).`
    throw missingKey(api.name, cure)
  }

  const headers = new Headers({ 'content-type': 'application/json', ...api.headers })
  const set = (name: string, value: string, what: string) => {
    // The platform's own complaint would quote the value.
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\xa0-\xff]/.test(value)) {
      throw new ConfigError(`${what} holds a character that cannot be sent in an HTTP header.`)
    }
    headers.set(name, value)
  }
  const keyHeader = keyVariable && keyVariable === api.tokenVariable ? undefined : api.keyHeader
  if (key) set(keyHeader ?? 'authorization', keyHeader ? key : `Bearer ${key}`, 'The API key')
  for (const [name, value] of custom) set(name, value, 'An entry of `headers`')

  // Headers that are made anew for each call are likely to be credentials, whatever their names.
  // So may any long value be: gateways take keys under names such as `x-bf-vk`.
  const inHeaders =
    typeof settings.headers === 'function'
      ? custom
      : [...credentials, ...custom.filter(([, value]) => value.length >= MIN_KEY_LENGTH)]
  const inQuery = [...baseUrl.searchParams].filter(([name]) => SECRET_NAME.test(name))
  const others = [...inHeaders, ...inQuery].map(([, value]) => value.trim().replace(/^\w+ +/, ''))
  return { headers, secrets: [key, ...others] }
}

async function givenKey({ apiKey }: ProviderSettings, provider: string): Promise<string> {
  if (typeof apiKey !== 'function') return apiKey?.trim() ?? ''
  const key: unknown = await ask(apiKey, 'apiKey', provider)
  if (typeof key === 'string' && key.trim()) return key.trim()
  // The environment's key would make the call as someone else.
  throw missingKey(provider, 'The `apiKey` function must give a string that is not empty.')
}

async function givenHeaders(
  { headers }: ProviderSettings,
  provider: string,
): Promise<[name: string, value: string][]> {
  const given =
    typeof headers === 'function' ? await ask(headers, 'headers', provider) : (headers ?? {})
  if (typeof given !== 'object' || given === null) {
    throw new ConfigError('The `headers` function must give an object.')
  }
  const entries = Symbol.iterator in given ? [...given] : Object.entries(given)
  return entries.flatMap(([name, value]: [string, unknown]): [string, string][] => {
    if (typeof value === 'function' || value instanceof Promise) {
      throw new ConfigError(
        'A value of `headers` must be text. `headers` itself may be a function.',
      )
    }
    return value === undefined ? [] : [[name, String(value).trim()]]
  })
}

/**
 * Calls the user's function. Of its error only the class and code are kept: the rest may hold a
 * client secret or a refresh token, which we have never seen and so could not redact.
 */
async function ask<Value>(
  give: () => Value | PromiseLike<Value>,
  setting: string,
  provider: string,
): Promise<Value> {
  try {
    return await give()
  } catch (thrown) {
    const { name, code } = Object(thrown)
    const kind = [/^[a-z]*Error$/i.exec(name), /^[A-Z_]{1,32}$/.exec(code)].filter(Boolean)
    throw new ProviderError(
      'authentication_failed',
      `${provider}: The \`${setting}\` function threw ${kind.join(' ') || 'an error'}. Its message may hold a secret, so catch it in the function to read it.`,
      { provider, retryable: false },
    )
  }
}

function missingKey(provider: string, cure: string): ProviderError {
  const details = { provider, retryable: false }
  return new ProviderError('missing_api_key', `${provider}: There is no API key. ${cure}`, details)
}
