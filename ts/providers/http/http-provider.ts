import { AbortScope } from '../../abort-scope.js'
import type { ModelRequest, ModelResponse, Provider } from '../../data/provider.js'
import { requestIdIn } from '../../data/request-id.js'
import { ConfigError } from '../../errors.js'
import type { JsonObject } from '../common/json.js'
import { OpenReply } from '../common/reply.js'
import { withinCapabilities } from '../common/request.js'
import type { ProviderSettings } from '../settings.js'
import type { Api } from './api.js'
import { CallError, networkError, ReportedError } from './call-error.js'
import { blamedIn, classify, errorOf, filterMessage } from './classify.js'
import { authorize, joinUrl } from './endpoint.js'
import { longWait } from './long-wait.js'
import { DroppedParameters } from './optional-parameters.js'
import { redactor, toProviderError } from './provider-error.js'
import { receive } from './receive.js'

const DEFAULT_MAX_BYTES = 64 * 1024 * 1024

/** A provider over HTTP. The settings stay in a closure, so logging it shows no key. */
export function httpProvider(api: Api, settings: ProviderSettings): Provider {
  const capabilities = { ...api.capabilities, ...settings.capabilities }
  const dropped = new DroppedParameters()
  return {
    name: api.name,
    modelId: api.modelId,
    origin: api.baseUrl.origin,
    capabilities,
    generate: async (request) =>
      attempt(api, settings, dropped, withinCapabilities(request, capabilities)),
  }
}

async function attempt(
  api: Api,
  settings: ProviderSettings,
  dropped: DroppedParameters,
  request: ModelRequest,
): Promise<ModelResponse> {
  const { signal, onDelta, onReasoning } = request
  signal?.throwIfAborted()
  const { headers, secrets } = authorize(api, settings)
  const reply = new OpenReply(api)
  const flush = () => {
    for (const delta of reply.deltas.splice(0)) {
      signal?.throwIfAborted()
      if (delta.type === 'reasoning') onReasoning?.(delta.text)
      else onDelta?.(delta)
    }
    signal?.throwIfAborted()
  }

  let response: Response | undefined
  try {
    const { path, body: whole, reader } = api.prepare(request, reply)
    const body = dropped.strip(whole)
    const init = { headers: Object.fromEntries(headers), body: serialize(body), signal }
    response = await post(api, settings, path, init)
    const { status } = response
    const maxBytes = settings.maxResponseBytes ?? DEFAULT_MAX_BYTES
    const result = await receive(response, { reader, maxBytes, signal, flush }).catch((thrown) => {
      if (!(thrown instanceof ReportedError)) throw thrown
      const reported = errorOf(thrown.body)
      const recovered = reader.recover?.(reported)
      if (recovered) return recovered
      const filtered = filterMessage(reported)
      if (filtered !== undefined)
        return { ...reply.finish('content_filter'), text: redactor(secrets)(filtered) }
      const error = classify(thrown.body, status, request.responseFormat !== undefined, api)
      throw dropped.dropFor(error, body, blamedIn(reported)) ?? error
    })
    flush()
    const requestId = requestIdIn(response.headers)
    return requestId ? { ...result, requestId } : result
  } catch (thrown) {
    signal?.throwIfAborted()
    throw thrown instanceof CallError
      ? toProviderError(thrown, api.name, response, secrets)
      : thrown
  }
}

async function post(
  { baseUrl }: Api,
  settings: ProviderSettings,
  path: string,
  given: RequestInit,
): Promise<Response> {
  const url = joinUrl(baseUrl, path)
  // `fetch` would carry a key header such as `x-api-key` along to wherever a redirect points.
  const init: RequestInit = { ...given, method: 'POST', redirect: 'manual' }
  const { fetch: custom } = settings
  const send = async () => (custom ? custom(url, init) : fetch(url, { ...init, ...longWait() }))
  // A custom `fetch` may ignore its signal. `attempt` throws the signal's own reason.
  const scope = new AbortScope()
  if (given.signal) scope.abortWith(given.signal, (cause) => new Error('Aborted.', { cause }))
  try {
    return await scope.race(send)
  } catch (cause) {
    const cure = 'Check that the server is running, and `baseUrl`.'
    throw networkError(cause, `Could not reach ${baseUrl.origin}. ${cure}`)
  } finally {
    scope.close()
  }
}

function serialize(body: JsonObject): string {
  try {
    return JSON.stringify(body)
  } catch (cause) {
    throw new ConfigError('Messages and `providerOptions` must hold only JSON values.', { cause })
  }
}
