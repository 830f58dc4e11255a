/** Tokens spent. Cached tokens are part of the input, and reasoning tokens of the output. */
export interface Usage {
  inputTokens: number
  outputTokens: number
  totalTokens: number
  cachedInputTokens?: number
  /** The input tokens that were written to a prompt cache. */
  cacheWriteTokens?: number
  reasoningTokens?: number
}
