import Ajv from 'ajv/dist/2020.js'
import { explainSchema, withJsonSchema } from 'trueshape'
import { z } from 'zod'

export const DIALECTS = [
  'plain',
  'object-root',
  'openai-strict',
  'anthropic-strict',
  'gemini',
  'llama-cpp',
  'llama-cpp-strict',
  'ollama-format',
  'ollama-tool',
]

/** The capabilities of a model that takes every schema in one dialect. */
export const speaking = (dialect) => ({ format: dialect, tool: dialect, formatWithTools: true })

/** How a Standard Schema, or a plain JSON Schema, travels in a dialect. */
export function explain(schema, dialect) {
  const standard = '~standard' in schema ? schema : withJsonSchema(z.any(), schema)
  return explainSchema(standard, { capabilities: speaking(dialect) })
}

/** A check against a JSON Schema, by a validator that shares no code with ours. */
export function compile(schema) {
  const options = { strict: false, validateFormats: false, validateSchema: false, meta: false }
  return new Ajv({ ...options, ownProperties: true, code: { optimize: false } }).compile(schema)
}
