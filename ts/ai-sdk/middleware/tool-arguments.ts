// A middleware cannot reach a tool's validator, so it judges arguments by the JSON Schema that is sent.
import type { JsonSchemaObject } from '../../data/provider.js'
import { SchemaError } from '../../errors.js'
import { readAnswer } from '../../output/read-answer.js'
import type { ParseOptions } from '../../output/result.js'
import { isContainer } from '../../output/values.js'
import { type ReadArguments, readArguments } from '../../turn/arguments.js'
import { argumentsOf, type TurnCall } from '../../turn/call.js'
import { isJson } from '../reply.js'
import { mayOpen, openedSchema, sentSchema } from './call-schemas.js'

/**
 * A call's mended arguments, or why it must not run. Arguments that only fail the schema give nothing:
 * the AI SDK hands them to the tool's own validator, and tells the model what is wrong.
 */
export async function readSdkArguments(
  call: TurnCall,
  schema: JsonSchemaObject,
  options: ParseOptions,
): Promise<ReadArguments | undefined> {
  try {
    const asSent = await readArguments(call, sentSchema(schema), options)
    if (asSent.success || asSent.fitsSchema) return asSent
    // A validator that drops undeclared keys is sent as closed objects.
    const opened = await readArguments(call, openedSchema(schema), options, () => true)
    if (opened.success ? mayOpen(schema, opened.data) : opened.fitsSchema) return opened
  } catch (error) {
    // One tool with an unusual schema must not stop a call that worked without us.
    if (!(error instanceof SchemaError)) throw error
  }
  // `JSON.parse` would pick one of a key's two values, or round a long integer, and the tool would run.
  const plain = await readAnswer(argumentsOf(call), sentSchema(undefined), options)
  return !plain.success && isJson(call.arguments) ? plain : undefined
}

/** An input as its validator would pass it on: with its defaults, and without the keys that it drops. */
export function asValidated(value: unknown, schema: JsonSchemaObject | undefined): unknown {
  if (!schema || !isContainer(value)) return value === undefined ? schema?.default : value
  if (Array.isArray(value))
    return value.map((item) => asValidated(item, schema.items as JsonSchemaObject))
  if (!schema.properties) return value
  const declared = Object.entries(schema.properties as Record<string, JsonSchemaObject>)
    .map(([key, each]) => [key, asValidated(value[key], each)])
    .filter(([, each]) => each !== undefined)
  return { ...(schema.additionalProperties !== false && value), ...Object.fromEntries(declared) }
}
