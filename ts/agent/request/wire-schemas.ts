import type { Dialect, JsonSchemaObject, ProviderCapabilities } from '../../data/provider.js'
import { cached } from '../../output/cached.js'
import { type OutputMode, outputDialect, planFormat } from '../../output/plan-format.js'
import { meetsStrictRules, onlyWrapsRoot, rewriteSchema, type Undo } from '../../wasm/dialect.js'
import type { OutputContract } from '../config/output-contract.js'

/** A schema in the form that a provider takes, and the rewrite to undo in what comes back. */
export interface WireSchema {
  schema: JsonSchemaObject
  strict: boolean
  undo?: Undo
}

/** The schema for the provider's native format, or nothing if it goes in the prompt alone. */
export function formatSchema(
  { schema, source, jsonSchemaText }: OutputContract,
  capabilities: ProviderCapabilities,
  mode: OutputMode,
): WireSchema | undefined {
  const dialect = outputDialect(capabilities, mode)
  if (!dialect || mode === 'tool') return undefined
  // An `outputJsonSchema` that is strict already is sent as it stands.
  const isGiven = source !== schema
  const strict = isGiven ? capabilities.strictFormat : undefined
  return cached(source, `format ${dialect} ${strict}`, () => {
    if (strict && meetsStrictRules(jsonSchemaText, strict)) {
      return { schema: JSON.parse(jsonSchemaText), strict: true }
    }
    for (const each of isGiven ? [mode, 'auto' as const] : [mode]) {
      const plan = planFormat(jsonSchemaText, capabilities, each)
      if (plan.via !== 'prompt' && canUndo(plan.rewrite, isGiven)) return plan.rewrite
    }
    return undefined
  })
}

/** The schema of a tool's arguments. A tool cannot go in the prompt, so looser dialects follow. */
export function toolSchema(
  source: object,
  jsonSchemaText: string,
  capabilities: ProviderCapabilities,
  wantsStrict: boolean,
  isGiven: boolean,
): WireSchema {
  const strict = wantsStrict ? capabilities.strictTool : undefined
  return cached(source, `tool ${strict} ${capabilities.tool}`, () => {
    const dialects: (Dialect | undefined)[] = [strict, capabilities.tool, 'object-root', 'plain']
    for (const dialect of dialects) {
      const rewrite = dialect && rewriteSchema(jsonSchemaText, dialect)
      if (rewrite?.expressible && canUndo(rewrite, isGiven)) return rewrite
    }
    return { schema: JSON.parse(jsonSchemaText), strict: false }
  })
}

/**
 * Rewrites are undone by the validator's own shape, which an `outputJsonSchema` need not match: a
 * map could come back as a list of pairs. So that is never rewritten beyond wrapping its root.
 */
function canUndo({ undo }: WireSchema, isGiven: boolean): boolean {
  return !isGiven || onlyWrapsRoot(undo)
}
