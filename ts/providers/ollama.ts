import type { ModelRequest, Provider } from '../model/provider.js'
import { chatReader } from './chat/reader.js'
import { chatBody } from './chat/request.js'
import { checkedBaseUrl } from './http/endpoint.js'
import { httpProvider } from './http/http-provider.js'
import type { ProviderSettings } from './settings.js'

const CLOUD = 'https://ollama.com'

/**
 * A model served by Ollama, by default on this machine. No key is needed but for its cloud, where
 * the default is `OLLAMA_API_KEY`.
 *
 * @example
 * ollama('qwen3:8b')
 */
export function ollama(modelId: string, settings: ProviderSettings = {}): Provider {
  const baseUrl = checkedBaseUrl(modelId, settings, 'http://127.0.0.1:11434/v1')
  const atCloud = baseUrl.origin === CLOUD
  // Only a model that runs locally is held to a schema.
  const format = atCloud || /[:-]cloud$/.test(modelId) ? undefined : 'plain'
  const self = { name: 'ollama', modelId }
  return httpProvider(
    {
      ...self,
      baseUrl,
      home: { origin: CLOUD, variables: ['OLLAMA_API_KEY'] },
      needsKey: atCloud,
      capabilities: {
        format,
        strictFormat: format,
        tool: 'inlined',
        formatWithTools: false,
        forcedToolChoice: false,
      },
      prepare: (request, reply) => ({
        path: '/chat/completions',
        body: chatBody(request, self, { adapt: withoutToolChoice }),
        reader: chatReader(reply, request),
      }),
    },
    settings,
  )
}

/** Ollama ignores `tool_choice`, so the only way to switch tools off is to leave them out. */
function withoutToolChoice(request: ModelRequest): ModelRequest {
  const tools = request.toolChoice === 'none' ? [] : request.tools
  return { ...request, tools, toolChoice: undefined }
}
