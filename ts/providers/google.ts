import type { Provider } from '../data/provider.js'
import type { JsonObject } from './common/json.js'
import { geminiReader } from './gemini/reader.js'
import { geminiBody, sendsSchema } from './gemini/request.js'
import type { Address } from './http/address.js'
import { httpProvider } from './http/http-provider.js'
import { traitsOf } from './models.js'
import { checkSettings, type ProviderSettings } from './settings.js'

const HOME = 'https://generativelanguage.googleapis.com'
const KEYS = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY']
const ADDRESS: Address = {
  defaultUrl: 'https://generativelanguage.googleapis.com/v1beta',
  barePath: '/v1beta',
  variable: 'GOOGLE_GEMINI_BASE_URL',
  version: '/v1beta',
}

/**
 * A Gemini model, through `generateContent`. The default key is `GEMINI_API_KEY`, else
 * `GOOGLE_API_KEY`, else `GOOGLE_GENERATIVE_AI_API_KEY`. The default address is
 * `GOOGLE_GEMINI_BASE_URL`.
 *
 * @example
 * google('gemini-3.1-pro-preview')
 */
export function google(modelId: string, settings: ProviderSettings = {}): Provider {
  checkSettings(modelId, settings)
  const resource = modelId.includes('/') ? modelId : `models/${modelId}`
  const path = `/${resource.split('/').map(encodeURIComponent).join('/')}`
  const traits = traitsOf(modelId)
  const self = { name: 'google', modelId }
  return httpProvider(settings, ADDRESS, () => ({
    ...self,
    home: { origin: HOME, variables: KEYS },
    keysBesideAddress: KEYS,
    needsKey: true,
    keyHeader: 'x-goog-api-key',
    capabilities: {
      format: 'gemini',
      strictFormat: 'gemini',
      tool: 'object-root',
      formatWithTools: traits.takesSchemaWithTools,
      forcedToolChoice: true,
    },
    prepare(request, reply) {
      const body = geminiBody(request, self, traits)
      const limit = Number((body.generationConfig as JsonObject | undefined)?.maxOutputTokens)
      return {
        path: path + (request.onDelta ? ':streamGenerateContent?alt=sse' : ':generateContent'),
        body,
        reader: geminiReader(reply, sendsSchema(request), limit),
      }
    },
  }))
}
