import type { Provider } from '../data/provider.js'
import type { Address } from './http/address.js'
import { httpProvider } from './http/http-provider.js'
import { messagesReader } from './messages/reader.js'
import { messagesBody } from './messages/request.js'
import { traitsOf, withinTraits } from './models.js'
import { checkSettings, type ProviderSettings } from './settings.js'

const HOME = 'https://api.anthropic.com'
const TOKEN = 'ANTHROPIC_AUTH_TOKEN'
const KEYS = ['ANTHROPIC_API_KEY', TOKEN]
const ADDRESS: Address = {
  defaultUrl: 'https://api.anthropic.com/v1',
  barePath: '/v1',
  azurePath: '/anthropic/v1',
  variable: 'ANTHROPIC_BASE_URL',
  version: '/v1',
}

/**
 * A Claude model, through Anthropic's Messages API. The default key is `ANTHROPIC_API_KEY`, else
 * `ANTHROPIC_AUTH_TOKEN`, and the default address is `ANTHROPIC_BASE_URL`.
 *
 * @example
 * anthropic('claude-sonnet-4-6')
 */
export function anthropic(modelId: string, settings: ProviderSettings = {}): Provider {
  checkSettings(modelId, settings)
  const traits = traitsOf(modelId)
  // The native format has no form that is not strict.
  const strict = traits.takesSchema ? 'anthropic-strict' : undefined
  const self = { name: 'anthropic', modelId }
  return httpProvider(settings, ADDRESS, ({ origin }) => ({
    ...self,
    home: { origin: HOME, variables: KEYS },
    keysBesideAddress: KEYS,
    tokenVariable: TOKEN,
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
      const sent = withinTraits(request, traits)
      const { body, digest } = messagesBody(sent, self, traits, origin === HOME)
      const forSchema = request.responseFormat !== undefined
      return { path: '/messages', body, reader: messagesReader(reply, { digest, forSchema }) }
    },
  }))
}
