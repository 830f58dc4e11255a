import { ConfigError } from '../../errors.js'
import type { ModelRequest, ModelResponse, Provider } from '../../model/provider.js'
import { deepMerge, type JsonObject } from '../common/json.js'
import { Reply } from '../common/reply.js'
import { withinCapabilities } from '../common/request.js'
import type { ProviderSettings } from '../settings.js'
import type { Api } from './api.js'
import { untilAborted } from './body.js'
import { classify, errorOf } from './classify.js'
import { authorize, joinUrl } from './endpoint.js'
import { Fault, networkFault, Reported } from './fault.js'
import { toProviderError } from './provider-error.js'
import { receive } from './receive.js'

const DEFAULT_MAX_BYTES = 64 * 1024 * 1024

/** A provider over HTTP. The settings stay in a closure, so logging it shows no key. */
export function httpProvider(api: Api, settings: ProviderSettings): Provider {
  const capabilities = { ...api.capabilities, ...settings.capabilities }
  return {
    name: api.name,
    modelId: api.modelId,
    capabilities,
    generate: async (request) => attempt(api, settings, withinCapabilities(request, capabilities)),
  }
}

async function attempt(
  api: Api,
  settings: ProviderSettings,
  request: ModelRequest,
): Promise<ModelResponse> {
  const { signal, onDelta } = request
  signal?.throwIfAborted()
  const { headers, secrets } = authorize(api, settings)
  const reply = new Reply(api)
  const { path, body, reader } = api.prepare(request, reply)
  // `fetch` would carry a key header such as `x-api-key` along to wherever a redirect points.
  const init: RequestInit = {
    method: 'POST',
    headers: Object.fromEntries(headers),
    body: serialize(body, request.providerOptions),
    redirect: 'manual',
    signal,
  }
  const flush = () => {
    for (const delta of reply.deltas.splice(0)) {
      signal?.throwIfAborted()
      onDelta?.(delta)
    }
    signal?.throwIfAborted()
  }

  let response: Response | undefined
  try {
    const send = async () => (settings.fetch ?? fetch)(joinUrl(api.baseUrl, path), init)
    response = await untilAborted(send(), signal).catch((cause) => {
      const cure = 'Check that the server is running, and `baseUrl`.'
      throw networkFault(cause, `Could not reach ${api.baseUrl.origin}. ${cure}`)
    })
    const maxBytes = settings.maxResponseBytes ?? DEFAULT_MAX_BYTES
    const result = await receive(response, { reader, maxBytes, signal, flush })
    flush()
    return result
  } catch (thrown) {
    signal?.throwIfAborted()
    let fault = thrown
    if (response && thrown instanceof Reported) {
      const recovered = reader.recover?.(errorOf(thrown.body))
      if (recovered) return recovered
      fault = classify(thrown.body, response.status, request.responseFormat !== undefined)
    }
    throw fault instanceof Fault ? toProviderError(fault, api.name, response, secrets) : fault
  }
}

function serialize(body: JsonObject, options: Readonly<JsonObject> = {}): string {
  const merged = deepMerge(body, options)
  // A provider's built-in tools go beside the agent's, which would otherwise vanish.
  if (Array.isArray(body.tools) && Array.isArray(options.tools)) {
    merged.tools = [...body.tools, ...options.tools]
  }
  try {
    return JSON.stringify(merged)
  } catch (cause) {
    throw new ConfigError('Messages and `providerOptions` must hold only JSON values.', { cause })
  }
}
