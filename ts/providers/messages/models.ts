/** What differs between Claude models. */
export interface ClaudeTraits {
  /** The most that `max_tokens` may be. */
  maxTokens: number
  hasSchemas: boolean
  /** It refuses forced tools, and thinking that follows anything but what it first followed. */
  bindsThinking: boolean
}

/** Reads ids such as `claude-3-5-haiku-latest`, `claude-opus-4-1-20250805` or `claude-fable-5`. */
export function claudeTraits(modelId: string): ClaudeTraits {
  const [, family, major, minor = 0] =
    /claude-(?:([a-z]+)-)?(\d+)(?:[-.](\d)(?!\d))?/.exec(modelId) ?? []
  // An alias, or another maker's model behind this API.
  if (!major) return { maxTokens: 32_000, hasSchemas: true, bindsThinking: false }
  const version = Number(`${major}.${minor}`)
  return {
    maxTokens: maxTokensOf(family, version),
    hasSchemas: version >= 4.5,
    bindsThinking: version >= (family === 'fable' || family === 'mythos' ? 5.1 : 5.5),
  }
}

function maxTokensOf(family: string | undefined, version: number): number {
  if (version > 4.5) return 128_000
  if (version < 3.7) return version < 3.5 ? 4096 : 8192
  return family === 'opus' && version < 4.5 ? 32_000 : 64_000
}
