import { cachePoints } from '../../providers/common/cache-marks.js'
import type { PromptMessage, ProviderData, SdkModel } from '../specification.js'

/** The prompt with cache marks, if the model needs them. The system prompt's covers the tools. */
export function withCacheMarks(prompt: PromptMessage[], model: SdkModel): PromptMessage[] {
  const providerOptions = markFor(model)
  const points = providerOptions ? cachePoints(prompt) : []
  return prompt.map((each) => (points.includes(each) ? { ...each, providerOptions } : each))
}

function markFor({ provider, modelId }: SdkModel): ProviderData | undefined {
  if (provider === 'amazon-bedrock') {
    // Bedrock refuses a mark for a model that has no cache.
    return /claude|nova/.test(modelId)
      ? { bedrock: { cachePoint: { type: 'default' } } }
      : undefined
  }
  const isClaude = /anthropic|claude/.test(provider + modelId)
  return isClaude ? { anthropic: { cacheControl: { type: 'ephemeral' } } } : undefined
}
