import type { Provider } from '../data/provider.js'
import { checkedBaseUrl } from './http/endpoint.js'
import { httpProvider } from './http/http-provider.js'
import { messagesReader } from './messages/reader.js'
import { messagesBody } from './messages/request.js'
import { traitsOf, withinTraits } from './models.js'
import type { ProviderSettings } from './settings.js'

const HOME = 'https://api.anthropic.com'

/**
 * A Claude model, through Anthropic's Messages API. The default key is `ANTHROPIC_API_KEY`.
 *
 * @example
 * anthropic('claude-sonnet-4-6')
 */
export function anthropic(modelId: string, settings: ProviderSettings = {}): Provider {
  const baseUrl = checkedBaseUrl(modelId, settings, `${HOME}/v1`)
  const traits = traitsOf(modelId)
  // The native format has no form that is not strict.
  const strict = traits.takesSchema ? 'anthropic-strict' : undefined
  const atHome = baseUrl.origin === HOME
  const self = { name: 'anthropic', modelId }
  return httpProvider(
    {
      ...self,
      baseUrl,
      home: { origin: HOME, variables: ['ANTHROPIC_API_KEY'] },
      needsKey: true,
      keyHeader: 'x-api-key',
      headers: {
        'anthropic-version': '2023-06-01',
        ...(globalThis.location && { 'anthropic-dangerous-direct-browser-access': 'true' }),
      },
      capabilities: {
        format: strict,
        strictFormat: strict,
        tool: 'object-root',
        strictTool: strict,
        formatWithTools: true,
        forcedToolChoice: traits.takesForcedTools,
      },
      prepare(request, reply) {
        const { body, digest } = messagesBody(withinTraits(request, traits), self, traits, atHome)
        const forSchema = request.responseFormat !== undefined
        return { path: '/messages', body, reader: messagesReader(reply, { digest, forSchema }) }
      },
    },
    settings,
  )
}
