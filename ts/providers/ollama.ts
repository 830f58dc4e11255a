import type { Provider } from '../data/provider.js'
import { ConfigError } from '../errors.js'
import { checkedBaseUrl } from './http/endpoint.js'
import { httpProvider } from './http/http-provider.js'
import { traitsOf } from './models.js'
import { ollamaReader } from './ollama-chat/reader.js'
import { ollamaBody } from './ollama-chat/request.js'
import type { ProviderSettings } from './settings.js'

const CLOUD = 'https://ollama.com'

/** The settings of `ollama`. */
export interface OllamaSettings extends ProviderSettings {
  /** The tokens that prompt and reply may take together. The default is the server's. */
  contextLength?: number | undefined
}

/**
 * A model served by Ollama, by default on this machine. No key is needed but for its cloud, where
 * the default is `OLLAMA_API_KEY`. A prompt that does not fit the context is refused, not cut.
 *
 * @example
 * ollama('qwen3:8b', { contextLength: 32_768 })
 */
export function ollama(modelId: string, settings: OllamaSettings = {}): Provider {
  const baseUrl = checkedBaseUrl(modelId, settings, 'http://127.0.0.1:11434', {
    ownSettings: ['contextLength'],
  })
  // Ollama's Chat Completions route, under `/v1`, silently cuts a prompt that is too long.
  baseUrl.pathname = baseUrl.pathname.replace(/\/(v1|api)\/*$/, '')
  const { contextLength } = settings
  if (contextLength !== undefined && !(Number.isInteger(contextLength) && contextLength > 0)) {
    throw new ConfigError('`contextLength` must be a positive whole number of tokens.')
  }

  const atCloud = baseUrl.origin === CLOUD
  // Only a model that runs locally is held to a schema.
  const format = atCloud || traitsOf(modelId).runsInCloud ? undefined : 'ollama-format'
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
        tool: 'ollama-tool',
        formatWithTools: false,
        forcedToolChoice: false,
      },
      overflowCure: "Raise the provider's `contextLength`, or shorten the input or the history.",
      prepare(request, reply) {
        const body = ollamaBody(request, self, contextLength)
        return { path: '/api/chat', body, reader: ollamaReader(reply, body) }
      },
    },
    settings,
  )
}
