import type { JsonSchemaObject } from '../../data/provider.js'
import { ConfigError } from '../../errors.js'
import { jsonSchema } from '../../json-schema/index.js'
import { LruMap } from '../../lru-map.js'
import { type Answer, readAnswer } from '../../output/read-answer.js'
import type { ParseOptions } from '../../output/result.js'
import { deriveJsonSchema } from '../../schema/derive.js'
import type { StandardSchema } from '../../schema/standard.js'

const MAX_CACHED_SCHEMAS = 128

/** `Output.array` and `Output.choice` ask the model for an object with just this key. */
const ENVELOPE_KEYS = ['elements', 'result']

// The AI SDK derives a new JSON Schema object for each call, so the text is the key.
const compiled = new LruMap<string, StandardSchema>(MAX_CACHED_SCHEMAS)

/** A validator for a JSON Schema that a call carries. Without one, any JSON is valid. */
export function sentSchema(schema: JsonSchemaObject | undefined): StandardSchema {
  return compile(JSON.stringify(schema ?? {}))
}

/** The answer that the opened schema accepts, if that may stand in for the sent one. */
export async function readOpened(
  text: string,
  schema: JsonSchemaObject | undefined,
  options: ParseOptions,
): Promise<Answer<unknown> | undefined> {
  const opened = await readAnswer(text, openedSchema(schema), options)
  return opened.success && mayOpen(schema, opened.data) ? opened : undefined
}

/** Whether a value that only the opened schema accepts may go on to the call's own validator. */
export function mayOpen(schema: JsonSchemaObject | undefined, value: unknown): boolean {
  // Converters name their draft. Any other schema is the user's own, maybe with no validator behind.
  return !!schema?.$schema && !isForeign(value, schema)
}

/**
 * A call's schema, without the strictness that the AI SDK's conversion adds to a validator's: it
 * closes objects whose extra keys would only be dropped, and calls a URL in any script a `uri`.
 */
export function openedSchema(schema: JsonSchemaObject | undefined): StandardSchema {
  return compile(
    JSON.stringify(schema ?? {}, (key, value) => {
      if (key === 'additionalProperties' && value === false) return undefined
      return key === 'format' && value === 'uri' ? 'iri' : value
    }),
  )
}

/** Whether a value is an object with keys, none of which the schema declares. */
function isForeign(value: unknown, schema: JsonSchemaObject | undefined): boolean {
  const declared = schema?.properties
  const keys = Object.keys(Object(value))
  return !!declared && keys.length > 0 && !keys.some((key) => Object.hasOwn(declared, key))
}

/** The one key of a schema that is the AI SDK's envelope. */
export function envelopeKey(sent: JsonSchemaObject | undefined): string | undefined {
  const keys = Object.keys(sent?.properties ?? {})
  return keys.length === 1 ? ENVELOPE_KEYS.find((key) => key === keys[0]) : undefined
}

/** Refuses a user's schema that describes what is inside the envelope the model is asked for. */
export function checkEnvelope(schema: StandardSchema, sent: JsonSchemaObject | undefined): void {
  const key = envelopeKey(sent)
  if (key === undefined || deriveJsonSchema(schema).includes(`"${key}":`)) return
  throw new ConfigError(
    `This call asks the model for { "${key}": … }, as Output.array and Output.choice do. Give trueshapeMiddleware a schema of that whole object, or no schema.`,
  )
}

function compile(text: string): StandardSchema {
  const schema = compiled.get(text) ?? jsonSchema(JSON.parse(text))
  compiled.set(text, schema)
  return schema
}
