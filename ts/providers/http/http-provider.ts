import { AbortScope } from '../../abort-scope.js'
import type { ModelRequest, ModelResponse, Provider } from '../../data/provider.js'
import { requestIdIn } from '../../data/request-id.js'
import { ConfigError } from '../../errors.js'
import type { JsonObject } from '../common/json.js'
import { Recoveries } from '../common/recoveries.js'
import { OpenReply } from '../common/reply.js'
import { withinCapabilities } from '../common/request.js'
import type { ProviderSettings } from '../settings.js'
import { type Address, givenUrl, joinUrl, variableUrl } from './address.js'
import type { Api, Endpoint } from './api.js'
import { authorize } from './authorize.js'
import { CallError, networkError, ReportedError } from './call-error.js'
import { classify, errorOf, filterMessage } from './classify.js'
import { readVariable } from './environment.js'
import { longWait } from './long-wait.js'
import { redactor, toProviderError } from './provider-error.js'
import { receive } from './receive.js'

const DEFAULT_MAX_BYTES = 64 * 1024 * 1024

/**
 * A provider over HTTP. `apiAt` describes the API at a base URL. The settings stay in a closure, so
 * logging the provider shows no key.
 */
export function httpProvider(
  settings: ProviderSettings,
  address: Address,
  apiAt: (baseUrl: URL) => Api,
): Provider {
  // A `.env` file may be loaded after the provider is made. Its key is found then, so its address
  // must be too, or the key of a gateway would go to the vendor.
  let last: { value: string | undefined; endpoint: Endpoint } | undefined
  const current = (): Endpoint => {
    const value = settings.baseUrl === undefined ? readVariable(address.variable) : undefined
    if (last && last.value === value) return last.endpoint
    const baseUrl = value ? variableUrl(value, address) : givenUrl(settings.baseUrl, address)
    const api = apiAt(baseUrl)
    const capabilities = { ...api.capabilities, ...settings.capabilities }
    const variable = value && address.variable
    last = { value, endpoint: { api, baseUrl, variable, capabilities } }
    return last.endpoint
  }
  const { name, modelId } = current().api
  const recoveries = new Recoveries()
  return {
    name,
    modelId,
    get origin() {
      return current().baseUrl.origin
    },
    get capabilities() {
      return current().capabilities
    },
    generate: async (request) => attempt(current(), settings, recoveries, request),
  }
}

async function attempt(
  endpoint: Endpoint,
  settings: ProviderSettings,
  recoveries: Recoveries,
  given: ModelRequest,
): Promise<ModelResponse> {
  const { api } = endpoint
  const request = recoveries.withoutStaleThinking(withinCapabilities(given, endpoint.capabilities))
  const { signal, onDelta, onReasoning } = request
  signal?.throwIfAborted()
  const reply = new OpenReply(api)
  const flush = () => {
    for (const delta of reply.deltas.splice(0)) {
      signal?.throwIfAborted()
      if (delta.type === 'reasoning') onReasoning?.(delta.text)
      else onDelta?.(delta)
    }
    signal?.throwIfAborted()
  }

  // The user's functions, `fetch` among them, may ignore the signal. Its own reason is thrown below.
  const scope = new AbortScope()
  if (signal) scope.abortWith(signal, (cause) => new Error('Aborted.', { cause }))
  const secrets: string[] = []
  let response: Response | undefined
  try {
    const { path, body: whole, reader } = api.prepare(request, reply)
    const parameters = recoveries.withoutDropped(whole)
    const maxBytes = settings.maxResponseBytes ?? DEFAULT_MAX_BYTES
    const recover = (thrown: unknown, status: number): ModelResponse => {
      if (!(thrown instanceof ReportedError)) throw thrown
      const reported = errorOf(thrown.body)
      const recovered = reader.recover?.(reported)
      if (recovered) return recovered
      const filtered = filterMessage(reported)
      if (filtered !== undefined) {
        return { ...reply.finish('content_filter'), text: redactor(secrets)(filtered) }
      }
      const named = classify(thrown.body, status, request.responseFormat !== undefined, api)
      const error = toProviderError(named, api.name, response, secrets)
      throw recoveries.retryFor(error, reported, { ...request, parameters }) ?? error
    }

    for (let goOn: JsonObject | undefined; ; ) {
      const body = serialize({ ...parameters, ...goOn })
      response = undefined
      const access = await scope.race(() => authorize(endpoint, settings))
      secrets.push(...access.secrets)
      const init = { headers: Object.fromEntries(access.headers), body, signal }
      response = await scope.race(() => post(endpoint, settings, path, init))
      const { status, headers } = response
      const result = await receive(response, { reader, maxBytes, signal, flush }).catch((thrown) =>
        recover(thrown, status),
      )
      flush()
      goOn = reader.goOn?.()
      const requestId = requestIdIn(headers)
      if (!goOn) return requestId ? { ...result, requestId } : result
    }
  } catch (thrown) {
    signal?.throwIfAborted()
    throw thrown instanceof CallError
      ? toProviderError(thrown, api.name, response, secrets)
      : thrown
  } finally {
    scope.close()
  }
}

async function post(
  { baseUrl, variable = '`baseUrl`' }: Endpoint,
  { fetch: custom }: ProviderSettings,
  path: string,
  given: RequestInit,
): Promise<Response> {
  const url = joinUrl(baseUrl, path)
  // `fetch` would carry a key header such as `x-api-key` along to wherever a redirect points.
  const init: RequestInit = { ...given, method: 'POST', redirect: 'manual' }
  try {
    return await (custom ? custom(url, init) : fetch(url, { ...init, ...longWait() }))
  } catch (cause) {
    const cure = `Check that the server is running, and ${variable}.`
    throw networkError(cause, `Could not reach ${baseUrl.origin}. ${cure}`)
  }
}

function serialize(body: JsonObject): string {
  try {
    return JSON.stringify(body)
  } catch (cause) {
    throw new ConfigError('Messages and `providerOptions` must hold only JSON values.', { cause })
  }
}
