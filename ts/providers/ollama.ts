import type { ModelRequest, Provider } from '../data/provider.js'
import { ConfigError, ProviderError } from '../errors.js'
import { chatReader } from './chat/reader.js'
import { chatBody } from './chat/request.js'
import type { Api } from './http/api.js'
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
  const root = baseUrl.pathname.replace(/\/+$/, '')
  const staysOnChat = root.endsWith('/v1')
  const { contextLength } = settings
  if (contextLength !== undefined) checkContextLength(contextLength, staysOnChat)

  const atCloud = baseUrl.origin === CLOUD
  // Only a model that runs locally is held to a schema.
  const format = atCloud || traitsOf(modelId).runsInCloud ? undefined : 'ollama-format'
  const self = { name: 'ollama', modelId }
  const api: Omit<Api, 'prepare'> = {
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
  }
  const chat = httpProvider(
    {
      ...api,
      prepare: (request, reply) => ({
        path: root ? '/chat/completions' : '/v1/chat/completions',
        body: chatBody(request, self, { adapt: withoutToolChoice }),
        reader: chatReader(reply, request),
      }),
    },
    settings,
  )
  if (staysOnChat) return chat
  const native = httpProvider(
    {
      ...api,
      overflowCure: "Raise the provider's `contextLength`, or shorten the input or the history.",
      prepare(request, reply) {
        const body = ollamaBody(withoutToolChoice(request), self, contextLength)
        const path = root.endsWith('/api') ? '/chat' : '/api/chat'
        return { path, body, reader: ollamaReader(reply, body) }
      },
    },
    settings,
  )
  // Chat Completions would ignore the length.
  return contextLength === undefined ? withSecondRoute(native, chat) : native
}

function checkContextLength(contextLength: number, staysOnChat: boolean): void {
  if (!Number.isInteger(contextLength) || contextLength < 1) {
    throw new ConfigError('`contextLength` must be a positive whole number of tokens.')
  }
  if (staysOnChat) {
    throw new ConfigError("`contextLength` needs Ollama's own API. Take `/v1` off `baseUrl`.")
  }
}

/** Turns to `second` where the server lacks the route of `first`, for good once that has worked. */
function withSecondRoute(first: Provider, second: Provider): Provider {
  let hasFirst = true
  return {
    ...first,
    async generate(request) {
      if (hasFirst) {
        try {
          return await first.generate(request)
        } catch (error) {
          if (!lacksRoute(error)) throw error
        }
      }
      const response = await second.generate(request)
      hasFirst = false
      return response
    },
  }
}

/** A proxy may also forbid the paths that it does not know, or answer them with a page. */
function lacksRoute(error: unknown): boolean {
  if (!(error instanceof ProviderError) || error.code === 'model_not_found') return false
  if (error.status === 200) return error.code === 'bad_response' && !error.retryable
  return [403, 404, 405, 501].includes(error.status ?? 0)
}

/** Ollama has no `tool_choice`, so the only way to switch tools off is to leave them out. */
function withoutToolChoice(request: ModelRequest): ModelRequest {
  const tools = request.toolChoice === 'none' ? [] : request.tools
  return { ...request, tools, toolChoice: undefined }
}
