// How each schema of a request travels to a model. The agent sends what is planned here and
// `explainSchema` shows it, so the two cannot differ.

import type { Dialect, JsonSchemaObject, ProviderCapabilities } from '../data/provider.js'
import { meetsStrictRules, type Rewrite, rewriteSchema, type WireSchema } from '../wasm/dialect.js'
import { cached } from './cached.js'

/**
 * How the output schema travels besides the system prompt: as the
 * provider's native format (`auto`), as that format's strict subset (`strict`), as a tool that the
 * model answers with (`tool`), or not at all (`prompt`).
 */
export type OutputMode = 'auto' | 'strict' | 'tool' | 'prompt'

/** A JSON Schema before any rewriting for a provider. */
export interface SchemaToSend {
  jsonSchemaText: string
  /** The object that the text came from, which rewrites are cached on. */
  source: object
  /** Whether it is the user's `outputJsonSchema`, and not derived from the validator. */
  isGiven?: boolean
}

/** The way that an answer's schema takes. `json-mode` is a native format that only asks for JSON. */
export type AnswerPlan =
  | { via: 'native' | 'json-mode' | 'tool'; wire: WireSchema }
  | { via: 'prompt'; wire?: undefined; reason: string }

/** Decides how the schema of an answer travels. */
export function planAnswer(
  answer: SchemaToSend,
  capabilities: ProviderCapabilities,
  mode: OutputMode,
): AnswerPlan {
  if (mode === 'prompt') return { via: 'prompt', reason: "outputMode is 'prompt'" }
  if (mode === 'tool') return { via: 'tool', wire: asTool(answer, [capabilities.tool]) }
  const wire = asFormat(answer, capabilities, mode)
  if ('reason' in wire) return { via: 'prompt', reason: wire.reason }
  return { via: capabilities.formatCarriesSchema === false ? 'json-mode' : 'native', wire }
}

/** Decides the form of each tool's arguments, in a request whose answer travels as `answer`. */
export function planTools<Each extends SchemaToSend>(
  tools: readonly Each[],
  capabilities: ProviderCapabilities,
  mode: OutputMode,
  answer: AnswerPlan | undefined,
): (Each & { wire: WireSchema })[] {
  const strictTool = mode === 'strict' ? capabilities.strictTool : undefined
  const allowance = strictTool === 'anthropic-strict' ? new StrictAllowance() : undefined
  if (answer?.wire) allowance?.take(answer.wire.schema, false)
  return tools.map((tool) => {
    const wire = asTool(tool, [strictTool, capabilities.tool])
    const isOverAllowance = wire.strict && allowance && !allowance.take(wire.schema, true)
    return { ...tool, wire: isOverAllowance ? asTool(tool, [capabilities.tool]) : wire }
  })
}

function asFormat(
  answer: SchemaToSend,
  { format, strictFormat }: ProviderCapabilities,
  mode: 'auto' | 'strict',
): Rewrite {
  const dialect = (mode === 'strict' && strictFormat) || format
  if (!dialect) return { reason: 'the model has no native format' }
  if (!answer.isGiven) return inDialect(answer, dialect)

  // An `outputJsonSchema` that is strict already is sent as it stands, in either mode.
  if (strictFormat && isStrictAlready(answer, strictFormat)) {
    return unchanged(answer, strictFormat, true)
  }
  const wire = inDialect(answer, dialect)
  const looser = 'reason' in wire && format && inDialect(answer, format)
  return looser && !('reason' in looser) ? looser : wire
}

/** A tool cannot go in the prompt, so ever looser dialects follow the preferred ones. */
function asTool(tool: SchemaToSend, preferred: (Dialect | undefined)[]): WireSchema {
  for (const dialect of [...preferred, 'object-root', 'plain'] as const) {
    const wire = dialect && inDialect(tool, dialect)
    if (wire && !('reason' in wire)) return wire
  }
  return unchanged(tool, 'plain', false)
}

function inDialect({ source, jsonSchemaText, isGiven }: SchemaToSend, dialect: Dialect): Rewrite {
  const rewrite = cached(source, `rewrite ${dialect}`, () => rewriteSchema(jsonSchemaText, dialect))
  if ('reason' in rewrite) return rewrite
  // Rewrites are undone by the validator's own shape, which an `outputJsonSchema` need not match:
  // a map could come back as a list of pairs. So that is never rewritten beyond wrapping its root.
  if (isGiven && rewrite.undo && rewrite.undo !== 'root') {
    return { reason: '`outputJsonSchema` would need rewriting' }
  }
  return rewrite
}

function isStrictAlready({ source, jsonSchemaText }: SchemaToSend, dialect: Dialect): boolean {
  return cached(source, `is strict ${dialect}`, () => meetsStrictRules(jsonSchemaText, dialect))
}

function unchanged(
  { jsonSchemaText }: SchemaToSend,
  dialect: Dialect,
  strict: boolean,
): WireSchema {
  return { dialect, schema: JSON.parse(jsonSchemaText), strict, unenforced: [] }
}

/**
 * Anthropic caps the strict schemas of a request together, not one by one. Tools that do not fit
 * in what is left are sent as non-strict, and are still validated here.
 */
class StrictAllowance {
  #left = { tools: 20, optionalKeys: 24, unionKeys: 16 }

  /** Spends the schema's share, if there is that much left. */
  take(schema: JsonSchemaObject, isTool: boolean): boolean {
    const left = { ...this.#left }
    if (isTool) left.tools--
    // A replacer is a visit to every node.
    JSON.stringify(schema, (_, node) => {
      if (node?.additionalProperties !== false) return node
      for (const [key, value] of Object.entries<JsonSchemaObject>(node.properties ?? {})) {
        if (!node.required?.includes(key)) left.optionalKeys--
        if (value.anyOf || Array.isArray(value.type)) left.unionKeys--
      }
      return node
    })
    const fits = Object.values(left).every((count) => count >= 0)
    if (fits) this.#left = left
    return fits
  }
}
