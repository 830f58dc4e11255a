// What differs between the AI SDK's providers.
import type { ModelRequest, ProviderCapabilities } from '../../data/provider.js'
import type { ProviderData, SdkModel } from '../specification.js'

/** The key that a provider reads its options from, where that is not its name. */
const OPTION_KEYS = new Map([
  ['amazon-bedrock', 'bedrock'],
  ['azure', 'openai'],
  ['bedrock-mantle', 'openai'],
])

/** These mark every schema as strict by default, and the API then refuses any optional key. */
const STRICT_BY_DEFAULT = ['openai', 'azure', 'bedrock-mantle', 'groq']

/** The first word of a model's `provider`, such as `openai` for `openai.responses`. */
export function nameOf({ provider }: SdkModel): string {
  return provider.split('.')[0] as string
}

/** Gemini on Vertex AI goes by `google.vertex`, whose first word is that of another service. */
export function vendorOf(model: SdkModel): string {
  return model.provider.startsWith('google.vertex') ? 'vertex' : nameOf(model)
}

export function isOpenAi(model: SdkModel): boolean {
  return ['openai', 'azure'].includes(nameOf(model))
}

function usesResponses(model: SdkModel): boolean {
  return isOpenAi(model) && model.provider.endsWith('.responses')
}

/** Many servers stop calling tools when given a format, so that is assumed unless we know better. */
export function assumedCapabilities(model: SdkModel): ProviderCapabilities {
  if (nameOf(model) === 'anthropic') {
    return { format: 'anthropic-strict', strictTool: 'anthropic-strict' }
  }
  if (!isOpenAi(model)) return { format: 'object-root' }
  return {
    format: 'object-root',
    strictFormat: 'openai-strict',
    strictTool: 'openai-strict',
    formatWithTools: usesResponses(model),
  }
}

/** The user's options over our defaults, under each key that the model may read. */
export function providerOptionsOf(
  { responseFormat: format, providerOptions: given = {} }: ModelRequest,
  model: SdkModel,
): ProviderData {
  const name = nameOf(model)
  const defaults: Record<string, unknown> = {}
  if (format && STRICT_BY_DEFAULT.includes(name)) defaults.strictJsonSchema = format.strict
  // The agent sends the whole history, so OpenAI need keep none, unless the user builds on it.
  if (usesResponses(model) && !given.conversation && !given.previousResponseId) {
    defaults.store = false
  }
  const options = { ...defaults, ...given }
  return { [name]: options, [OPTION_KEYS.get(name) ?? name]: options }
}
