// Judges a tool's arguments by its validator where we can reach that, and else by its JSON Schema.
import type { JsonSchemaObject } from '../../data/provider.js'
import { SchemaError } from '../../errors.js'
import type { ReadOptions } from '../../output/options.js'
import { readAnswer } from '../../output/read-answer.js'
import { isContainer } from '../../output/values.js'
import type { StandardSchema } from '../../schema/standard.js'
import { type ReadArguments, readArguments } from '../../turn/arguments.js'
import { argumentsOf, type TurnCall } from '../../turn/call.js'
import { isJson } from '../reply.js'
import {
  carriedValidator,
  enforcedValidator,
  looksConverted,
  refuses,
  standInsFor,
} from './call-schemas.js'

/** How a middleware reads arguments. */
export interface ArgumentSettings {
  parse: ReadOptions
  /** The middleware's `schema`. With one, the validator's binary is never loaded. */
  schema: StandardSchema | undefined
}

/**
 * A call's mended arguments, or why it must not run. Arguments that the AI SDK is sure to refuse
 * give nothing, so that its users get the error that they know.
 */
export async function readSdkArguments(
  call: TurnCall,
  sent: JsonSchemaObject,
  settings: ArgumentSettings,
): Promise<ReadArguments | undefined> {
  const written = argumentsOf(call)
  const carried = carriedValidator(sent)
  try {
    const read = await readArguments(call, carried ?? standIn(sent, settings), settings.parse)
    if (read.success) return carried ? read : { ...read, data: withDefaults(read.data, sent) }
    if (read.fitsSchema) return read
    if (!isJson(written)) return undefined
    // No validator stands behind the AI SDK's `jsonSchema()`, so only we can stop such a call.
    const enforced = enforcedValidator(sent)
    return enforced && (await refuses(enforced, JSON.parse(written))) ? undefined : read
  } catch (error) {
    // The AI SDK reports a validator that throws as it does invalid arguments.
    if (!(error instanceof SchemaError)) throw error
  }
  // `JSON.parse` would pick one of a key's two values, or round a long integer, and the tool would run.
  const plain = await readAnswer(written, standInsFor().unchecked, settings.parse)
  return !plain.success && isJson(written) ? plain : undefined
}

function standIn(sent: JsonSchemaObject, { schema }: ArgumentSettings): StandardSchema {
  const { likely, thorough, opened } = standInsFor(sent)
  if (schema) return likely
  return looksConverted(sent) ? thorough : opened
}

/** An input with the defaults that its validator would fill in. */
function withDefaults(value: unknown, schema: JsonSchemaObject | undefined): unknown {
  if (!schema || !isContainer(value)) return value === undefined ? schema?.default : value
  if (Array.isArray(value))
    return value.map((item) => withDefaults(item, schema.items as JsonSchemaObject))
  const declared = Object.entries((schema.properties ?? {}) as Record<string, JsonSchemaObject>)
    .map(([key, each]) => [key, withDefaults(value[key], each)])
    .filter(([, each]) => each !== undefined)
  return { ...value, ...Object.fromEntries(declared) }
}
