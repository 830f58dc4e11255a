import { ConfigError } from '../errors.js'
import { checkOptions } from '../options/check-options.js'
import { deriveJsonSchema } from '../schema/derive.js'
import { assertSchema, type StandardSchema } from '../schema/standard.js'
import { instructionsText, repairText, type SchemaInPrompt } from '../wasm/prompts.js'
import { SCHEMA_IN_PROMPT } from './options.js'
import type { ParseFailure } from './result.js'

/** The text to add to a system prompt: it asks for JSON and shows the schema's input side. */
export function outputInstructions(
  schema: StandardSchema,
  options: { schemaInPrompt?: SchemaInPrompt | undefined } = {},
): string {
  assertSchema(schema, 'The schema')
  checkOptions(options, { schemaInPrompt: SCHEMA_IN_PROMPT }, 'outputInstructions')
  return instructionsText(deriveJsonSchema(schema), undefined, options.schemaInPrompt)
}

/**
 * The user message that asks a model to correct its reply. It takes a failed parse result or an
 * `InvalidOutputError`.
 */
export function repairPrompt(failure: Pick<ParseFailure, 'reason' | 'issues'>): string {
  if (typeof failure?.reason !== 'string' || !Array.isArray(failure.issues)) {
    throw new ConfigError('repairPrompt takes a failed result of parseStructuredOutput.')
  }
  return repairText(failure)
}
