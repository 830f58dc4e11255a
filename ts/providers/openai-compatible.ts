import type { Provider } from '../data/provider.js'
import { chatReader } from './chat/reader.js'
import { chatBody } from './chat/request.js'
import { serverAt } from './chat/servers.js'
import { checkedBaseUrl } from './http/endpoint.js'
import { httpProvider } from './http/http-provider.js'
import { traitsOf, withinTraits } from './models.js'
import type { ProviderSettings } from './settings.js'

/** The settings of `openaiCompatible`. */
export interface OpenAICompatibleSettings extends ProviderSettings {
  /** This server's key in `providerOptions`, and its name in errors. */
  name?: string | undefined
}

/**
 * A model behind any Chat Completions server: llama.cpp, vLLM, Groq, OpenRouter, DeepSeek or,
 * without a `baseUrl`, OpenAI itself.
 *
 * @example
 * openaiCompatible('qwen3', { baseUrl: 'http://127.0.0.1:8080/v1' })
 */
export function openaiCompatible(
  modelId: string,
  settings: OpenAICompatibleSettings = {},
): Provider {
  const baseUrl = checkedBaseUrl(modelId, settings, 'https://api.openai.com/v1', {
    defaultPath: '/',
  })
  const traits = traitsOf(modelId)
  const server = serverAt(baseUrl.hostname, traits)
  const variables = server.keyVariables
  const self = { name: settings.name ?? 'openaiCompatible', modelId }
  return httpProvider(
    {
      ...self,
      baseUrl,
      home: variables && { origin: `https://${baseUrl.hostname}`, variables },
      needsKey: variables !== undefined,
      capabilities: {
        format: 'object-root',
        strictFormat: 'openai-strict',
        tool: 'object-root',
        strictTool: 'openai-strict',
        formatWithTools: false,
        forcedToolChoice: true,
        ...server.capabilities,
      },
      prepare: (request, reply) => ({
        path: '/chat/completions',
        body: chatBody(withinTraits(request, traits), self, server),
        reader: chatReader(reply, request),
      }),
    },
    settings,
  )
}
