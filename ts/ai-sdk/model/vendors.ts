// What differs between the AI SDK's providers.
import type { ModelRequest, ProviderCapabilities, ResponseFormat } from '../../data/provider.js'
import type { JsonObject } from '../../providers/common/json.js'
import { traitsOf } from '../../providers/models.js'
import type { ProviderData, SdkModel } from '../specification.js'

/** The keys that a provider reads its options from, besides its name. Every row that matches applies. */
const OPTION_KEYS: [provider: RegExp, keys: string[]][] = [
  [/^(azure|bedrock-mantle)\b/, ['openai']],
  [/\.anthropic\./, ['anthropic']],
  [/^amazon-bedrock$/, ['bedrock']],
  [/^(google\.vertex|vertex|googleVertex)\./, ['vertex', 'googleVertex']],
]

/** These mark every schema as strict by default, and the API then refuses any optional key. */
const STRICT_BY_DEFAULT = ['openai', 'azure', 'bedrock-mantle', 'groq']

/** These show the model the schema of a format. Others may ask for no more than JSON. */
const SENDS_SCHEMA = /^(openai|anthropic|google|amazon-bedrock|azure(?!\.deepseek))\b|\.anthropic\./

/** The first word of a model's `provider`, such as `openai` for `openai.responses`. */
export function nameOf({ provider }: SdkModel): string {
  return provider.split('.')[0] as string
}

/** Gemini on Vertex AI goes by `google.vertex`, whose first word is that of another service. */
export function vendorOf(model: SdkModel): string {
  return model.provider.startsWith('google.vertex') ? 'vertex' : nameOf(model)
}

/** The AI SDK's own gateway, whose ids are such as `openai/gpt-5.5`. */
export function isGateway(model: SdkModel): boolean {
  return nameOf(model) === 'gateway'
}

/** The provider whose rules hold for a request. Behind the gateway, that is the model's maker. */
function servedBy(model: SdkModel): string {
  return isGateway(model) ? (model.modelId.split('/')[0] as string) : nameOf(model)
}

export function isOpenAi(model: SdkModel): boolean {
  return ['openai', 'azure'].includes(servedBy(model))
}

function usesResponses(model: SdkModel): boolean {
  return isOpenAi(model) && model.provider.endsWith('.responses')
}

/** Many servers stop calling tools when given a format, so that is assumed unless we know better. */
export function assumedCapabilities(model: SdkModel): ProviderCapabilities {
  const traits = traitsOf(model.modelId)
  // `@ai-sdk/openai-compatible` and the providers built on it say so themselves.
  const { supportsStructuredOutputs } = model as { supportsStructuredOutputs?: boolean }
  const provider = isGateway(model) ? servedBy(model) : model.provider
  const common: ProviderCapabilities = {
    format: 'object-root',
    formatCarriesSchema: supportsStructuredOutputs ?? SENDS_SCHEMA.test(provider),
    forcedToolChoice: traits.takesForcedTools,
  }
  if (provider.split('.').includes('anthropic')) {
    return { ...common, format: 'anthropic-strict', strictTool: 'anthropic-strict' }
  }
  if (!isOpenAi(model)) return common
  const format = traits.takesSchema ? common.format : undefined
  return {
    ...common,
    format,
    strictFormat: format && 'openai-strict',
    strictTool: 'openai-strict',
    formatWithTools: usesResponses(model),
  }
}

/** The other keys of `providerOptions` that are this model's. */
export function aliasesOf(model: SdkModel): string[] {
  const name = nameOf(model)
  const inCamelCase = name.replace(/[-_]([a-z])/g, (_, letter) => letter.toUpperCase())
  const listed = OPTION_KEYS.flatMap(([names, keys]) => (names.test(model.provider) ? keys : []))
  return [...listed, inCamelCase].filter((key) => key !== name)
}

/** The options of the model's own provider. The gateway also gets those of any that it may route to. */
export function optionsOf(
  { providerOptions: given = {} }: ModelRequest,
  model: SdkModel,
): { own: JsonObject; others: ProviderData } {
  if (!isGateway(model)) return { own: given, others: {} }
  const others = given as ProviderData
  return { own: others[servedBy(model)] ?? {}, others }
}

/** The user's options over our defaults, under each key that the model may read. */
export function providerOptionsOf(
  given: JsonObject,
  format: ResponseFormat | undefined,
  model: SdkModel,
): ProviderData {
  const name = servedBy(model)
  const strictness = format && { strictJsonSchema: format.strict }
  const defaults: JsonObject = STRICT_BY_DEFAULT.includes(name) ? { ...strictness } : {}
  // The agent sends the whole history, so OpenAI need keep none, unless the user builds on it.
  if (usesResponses(model) && !given.conversation && !given.previousResponseId) {
    defaults.store = false
  }
  const options = { ...defaults, ...given }
  return {
    // `@ai-sdk/openai-compatible` is strict by default too, and reads this key whatever its name.
    ...(strictness && !isGateway(model) && { openaiCompatible: strictness }),
    ...Object.fromEntries([name, ...aliasesOf(model)].map((key) => [key, options])),
  }
}
