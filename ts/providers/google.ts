import type { Provider } from '../data/provider.js'
import { geminiReader } from './gemini/reader.js'
import { geminiBody, sendsSchema } from './gemini/request.js'
import { checkedBaseUrl } from './http/endpoint.js'
import { httpProvider } from './http/http-provider.js'
import { traitsOf } from './models.js'
import type { ProviderSettings } from './settings.js'

const HOME = 'https://generativelanguage.googleapis.com'

/**
 * A Gemini model, through `generateContent`. The default key is `GEMINI_API_KEY`, else
 * `GOOGLE_API_KEY`, else `GOOGLE_GENERATIVE_AI_API_KEY`.
 *
 * @example
 * google('gemini-3.1-pro-preview')
 */
export function google(modelId: string, settings: ProviderSettings = {}): Provider {
  const baseUrl = checkedBaseUrl(modelId, settings, `${HOME}/v1beta`)
  const resource = modelId.includes('/') ? modelId : `models/${modelId}`
  const path = `/${resource.split('/').map(encodeURIComponent).join('/')}`
  const traits = traitsOf(modelId)
  const self = { name: 'google', modelId }
  const variables = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY']
  return httpProvider(
    {
      ...self,
      baseUrl,
      home: { origin: HOME, variables },
      needsKey: true,
      keyHeader: 'x-goog-api-key',
      capabilities: {
        format: 'gemini',
        strictFormat: 'gemini',
        tool: 'object-root',
        formatWithTools: traits.takesSchemaWithTools,
        forcedToolChoice: true,
      },
      prepare: (request, reply) => ({
        path: path + (request.onDelta ? ':streamGenerateContent?alt=sse' : ':generateContent'),
        body: geminiBody(request, self, traits),
        reader: geminiReader(reply, sendsSchema(request)),
      }),
    },
    settings,
  )
}
