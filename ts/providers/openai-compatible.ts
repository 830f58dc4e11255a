import type { Provider } from '../data/provider.js'
import { chatReader } from './chat/reader.js'
import { chatBody } from './chat/request.js'
import { serverAt } from './chat/servers.js'
import { httpProvider } from './http/http-provider.js'
import { streamedIfSlow, traitsOf, withinTraits } from './models.js'
import { OPENAI_ADDRESS, OPENAI_KEYS } from './openai-address.js'
import { checkSettings, type ProviderSettings } from './settings.js'

/** The settings of `openaiCompatible`. */
export interface OpenAICompatibleSettings extends ProviderSettings {
  /** This server's key in `providerOptions`, and its name in errors. */
  name?: string | undefined
}

/**
 * A model behind any Chat Completions server: llama.cpp, vLLM, Groq, OpenRouter, DeepSeek or,
 * without a `baseUrl`, that of `OPENAI_BASE_URL` or else OpenAI itself.
 *
 * @example
 * openaiCompatible('qwen3', { baseUrl: 'http://127.0.0.1:8080/v1' })
 */
export function openaiCompatible(
  modelId: string,
  settings: OpenAICompatibleSettings = {},
): Provider {
  checkSettings(modelId, settings)
  const traits = traitsOf(modelId)
  const self = { name: settings.name ?? 'openaiCompatible', modelId }
  return httpProvider(settings, { ...OPENAI_ADDRESS, barePath: '/' }, ({ hostname }) => {
    const server = serverAt(hostname, traits)
    const variables = server.keyVariables
    return {
      ...self,
      home: variables && { origin: `https://${hostname}`, variables },
      keysBesideAddress: OPENAI_KEYS,
      needsKey: variables !== undefined,
      capabilities: {
        format: 'object-root',
        strictFormat: 'openai-strict',
        tool: 'object-root',
        strictTool: 'openai-strict',
        formatWithTools: false,
        forcedToolChoice: traits.takesForcedTools,
        ...server.capabilities,
      },
      prepare: (request, reply) => ({
        path: '/chat/completions',
        body: chatBody(streamedIfSlow(withinTraits(request, traits), traits), self, server),
        reader: chatReader(reply, request),
      }),
    }
  })
}
