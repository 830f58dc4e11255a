import type { Provider } from '../data/provider.js'
import { ConfigError } from '../errors.js'
import type { Address } from './http/address.js'
import { httpProvider } from './http/http-provider.js'
import { traitsOf } from './models.js'
import { ollamaUrl } from './ollama-chat/host.js'
import { ollamaReader } from './ollama-chat/reader.js'
import { ollamaBody } from './ollama-chat/request.js'
import { checkSettings, type ProviderSettings } from './settings.js'

const CLOUD = 'https://ollama.com'
const ADDRESS: Address = {
  defaultUrl: 'http://127.0.0.1:11434',
  barePath: '/',
  variable: 'OLLAMA_HOST',
  urlOf: ollamaUrl,
}

/** The settings of `ollama`. */
export interface OllamaSettings extends ProviderSettings {
  /** The tokens that prompt and reply may take together. The default is the server's. */
  contextLength?: number | undefined
}

/**
 * A model served by Ollama, by default at `OLLAMA_HOST` or on this machine. No key is needed but for
 * its cloud, where the default is `OLLAMA_API_KEY`. A prompt that does not fit the context is
 * refused, not cut.
 *
 * @example
 * ollama('qwen3:8b', { contextLength: 32_768 })
 */
export function ollama(modelId: string, settings: OllamaSettings = {}): Provider {
  checkSettings(modelId, settings, ['contextLength'])
  const { contextLength } = settings
  if (contextLength !== undefined && !(Number.isInteger(contextLength) && contextLength > 0)) {
    throw new ConfigError('`contextLength` must be a positive whole number of tokens.')
  }

  const self = { name: 'ollama', modelId }
  return httpProvider(settings, ADDRESS, (baseUrl) => {
    // Ollama's Chat Completions route, under `/v1`, silently cuts a prompt that is too long.
    baseUrl.pathname = baseUrl.pathname.replace(/\/(v1|api)\/*$/, '')
    const atCloud = baseUrl.origin === CLOUD
    // Only a model that runs locally is held to a schema.
    const format = atCloud || traitsOf(modelId).runsInCloud ? undefined : 'ollama-format'
    return {
      ...self,
      home: { origin: CLOUD, variables: ['OLLAMA_API_KEY'] },
      needsKey: atCloud,
      capabilities: {
        format,
        strictFormat: format,
        tool: 'ollama-tool',
        formatWithTools: false,
        forcedToolChoice: false,
      },
      overflowCure:
        "Raise the provider's `contextLength`, shorten the input, or set `history.maxTokens`.",
      prepare(request, reply) {
        const body = ollamaBody(request, self, contextLength)
        return { path: '/api/chat', body, reader: ollamaReader(reply, body) }
      },
    }
  })
}
