import type { Provider } from '../data/provider.js'
import { httpProvider } from './http/http-provider.js'
import { traitsOf, withinTraits } from './models.js'
import { OPENAI_ADDRESS, OPENAI_HOME, OPENAI_KEYS } from './openai-address.js'
import { responsesReader } from './responses/reader.js'
import { responsesBody } from './responses/request.js'
import { checkSettings, type ProviderSettings } from './settings.js'

/**
 * An OpenAI model, through the Responses API. The default key is `OPENAI_API_KEY`, and the default
 * address is `OPENAI_BASE_URL`. For Chat Completions, use `openaiCompatible`.
 *
 * @example
 * openai('gpt-5.5')
 */
export function openai(modelId: string, settings: ProviderSettings = {}): Provider {
  checkSettings(modelId, settings)
  const traits = traitsOf(modelId)
  const self = { name: 'openai', modelId }
  return httpProvider(settings, OPENAI_ADDRESS, () => ({
    ...self,
    home: { origin: OPENAI_HOME, variables: OPENAI_KEYS },
    keysBesideAddress: OPENAI_KEYS,
    needsKey: true,
    capabilities: {
      ...(traits.takesSchema && { format: 'object-root', strictFormat: 'openai-strict' }),
      tool: 'object-root',
      strictTool: 'openai-strict',
      formatWithTools: true,
      forcedToolChoice: traits.takesForcedTools,
    },
    prepare: (request, reply) => ({
      path: '/responses',
      body: responsesBody(withinTraits(request, traits), self),
      reader: responsesReader(reply, request.responseFormat !== undefined),
    }),
  }))
}
