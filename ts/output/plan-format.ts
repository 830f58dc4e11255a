import type { Dialect, ProviderCapabilities } from '../data/provider.js'
import { type Rewrite, rewriteSchema } from '../wasm/dialect.js'

/**
 * How the output schema travels besides the system prompt: as the
 * provider's native format (`auto`), as that format's strict subset (`strict`), as a tool that the
 * model answers with (`tool`), or not at all (`prompt`).
 */
export type OutputMode = 'auto' | 'strict' | 'tool' | 'prompt'

/** The way that one schema takes to one model. */
export type FormatPlan =
  | { via: 'native' | 'tool'; rewrite: Extract<Rewrite, { expressible: true }> }
  | { via: 'prompt'; reason: string }

/** The dialect that an output schema is sent in, if it is sent outside the prompt. */
export function outputDialect(
  capabilities: ProviderCapabilities | undefined,
  mode: OutputMode,
): Dialect | undefined {
  if (mode === 'prompt') return undefined
  if (mode === 'tool') return capabilities?.tool ?? 'object-root'
  return (mode === 'strict' && capabilities?.strictFormat) || capabilities?.format
}

/** Decides how a schema travels. The agent and `explainSchema` share it, so they cannot differ. */
export function planFormat(
  jsonSchemaText: string,
  capabilities: ProviderCapabilities | undefined,
  mode: OutputMode,
): FormatPlan {
  const dialect = outputDialect(capabilities, mode)
  if (!dialect) {
    const reason = mode === 'prompt' ? "outputMode is 'prompt'" : 'the model has no native format'
    return { via: 'prompt', reason }
  }
  const rewrite = rewriteSchema(jsonSchemaText, dialect)
  if (!rewrite.expressible) return { via: 'prompt', reason: rewrite.reason }
  return { via: mode === 'tool' ? 'tool' : 'native', rewrite }
}
