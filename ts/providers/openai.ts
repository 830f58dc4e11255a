import type { Provider } from '../data/provider.js'
import { checkedBaseUrl } from './http/endpoint.js'
import { httpProvider } from './http/http-provider.js'
import { traitsOf, withinTraits } from './models.js'
import { responsesReader } from './responses/reader.js'
import { responsesBody } from './responses/request.js'
import type { ProviderSettings } from './settings.js'

const HOME = 'https://api.openai.com'

/**
 * An OpenAI model, through the Responses API. The default key is `OPENAI_API_KEY`. For Chat
 * Completions, use `openaiCompatible`.
 *
 * @example
 * openai('gpt-5.5')
 */
export function openai(modelId: string, settings: ProviderSettings = {}): Provider {
  const baseUrl = checkedBaseUrl(modelId, settings, `${HOME}/v1`)
  const traits = traitsOf(modelId)
  const self = { name: 'openai', modelId }
  return httpProvider(
    {
      ...self,
      baseUrl,
      home: { origin: HOME, variables: ['OPENAI_API_KEY'] },
      needsKey: true,
      capabilities: {
        ...(traits.takesSchema && { format: 'object-root', strictFormat: 'openai-strict' }),
        tool: 'object-root',
        strictTool: 'openai-strict',
        formatWithTools: true,
        forcedToolChoice: true,
      },
      prepare: (request, reply) => ({
        path: '/responses',
        body: responsesBody(withinTraits(request, traits), self),
        reader: responsesReader(reply, request.responseFormat !== undefined),
      }),
    },
    settings,
  )
}
