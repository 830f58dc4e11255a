import type { Dialect, JsonSchemaObject, Provider } from '../data/provider.js'
import { ConfigError } from '../errors.js'
import { deriveJsonSchema } from '../schema/derive.js'
import { assertSchema, type StandardSchema } from '../schema/standard.js'
import type { UnenforcedKeyword } from '../wasm/dialect.js'
import { checkDialects } from './options.js'
import { type OutputMode, planAnswer } from './schema-plan.js'

/** How an output schema would reach a model, besides the system prompt, which always holds it. */
export type SchemaExplanation =
  | {
      /** As the provider's own output format, or as a tool that the model answers with. */
      via: 'native' | 'tool'
      dialect: Dialect
      /** Exactly what the provider is sent. */
      schema: JsonSchemaObject
      /** Whether it is sent with `strict: true`. */
      strict: boolean
      /** The rules that the dialect lacks. Your validator still checks them. */
      unenforced: UnenforcedKeyword[]
    }
  | {
      /** In the system prompt alone, so the provider enforces nothing. */
      via: 'prompt'
      reason: string
    }

/**
 * Shows what a model would be sent for an output schema, and which of its rules the provider will
 * not enforce. It makes no request.
 *
 * @example
 * const plan = explainSchema(Ticket, openai('gpt-5'), { outputMode: 'strict' })
 * if (plan.via !== 'prompt') console.log(plan.schema, plan.unenforced)
 */
export function explainSchema(
  schema: StandardSchema,
  model: Pick<Provider, 'capabilities'>,
  options: { outputMode?: OutputMode } = {},
): SchemaExplanation {
  const { outputMode = 'auto' } = options
  assertSchema(schema, "explainSchema's first argument")
  if (typeof model !== 'object' || !model) {
    throw new ConfigError("explainSchema's second argument must be a model, such as openai(id).")
  }
  if (!['auto', 'strict', 'tool', 'prompt'].includes(outputMode)) {
    throw new ConfigError("outputMode must be 'auto', 'strict', 'tool' or 'prompt'.")
  }
  checkDialects(model.capabilities)
  // A source of its own keeps the result out of the cache that agents send from.
  const answer = { jsonSchemaText: deriveJsonSchema(schema), source: {} }
  const plan = planAnswer(answer, model.capabilities ?? {}, outputMode)
  if (plan.via === 'prompt') return plan
  if (plan.via === 'json-mode') {
    return { via: 'prompt', reason: "the model's native format only asks for JSON" }
  }
  const { dialect, schema: sent, strict, unenforced } = plan.wire
  return { via: plan.via, dialect, schema: sent, strict, unenforced }
}
