import { SchemaError } from '../errors.js'
import { describeArkType } from './derive/arktype.js'
import { settle } from './derive/settle.js'
import { describeValibot } from './derive/valibot.js'
import { describeZod } from './derive/zod.js'
import {
  type DescribedSchema,
  effectLine,
  type JsonSchemaConverter,
  type StandardSchema,
} from './standard.js'
import { isValibot } from './valibot-node.js'

const derived = new WeakMap<StandardSchema, string | SchemaError>()

/**
 * The JSON Schema of a validator's input, as text that may carry our private keywords. Worked out
 * once per schema object. Throws `undescribable_schema`, naming the cure.
 */
export function deriveJsonSchema(schema: StandardSchema): string {
  let result = derived.get(schema)
  if (result === undefined) {
    result = attempt(schema)
    derived.set(schema, result)
  }
  if (typeof result === 'string') return result
  // A run writes its steps into the error that ends it, so each caller needs one of its own.
  throw new SchemaError('undescribable_schema', result.message, { cause: result.cause })
}

function attempt(schema: StandardSchema): string | SchemaError {
  try {
    const description = describe(schema)
    if (typeof description !== 'object' || !description) throw new Error('it gave no object')
    return JSON.stringify(description)
  } catch (cause) {
    if (cause instanceof SchemaError) return cause
    return new SchemaError(
      'undescribable_schema',
      `The schema could not be converted to JSON Schema (${cause instanceof Error ? cause.message : cause}). Change that part, or supply one: withJsonSchema(schema, yourJsonSchema).`,
      { cause },
    )
  }
}

function describe(schema: StandardSchema): unknown {
  if (isValibot(schema)) return settle(describeValibot(schema))
  const { vendor, jsonSchema } = schema['~standard'] as Partial<DescribedSchema['~standard']>
  if (typeof jsonSchema?.input !== 'function') {
    throw new SchemaError(
      'undescribable_schema',
      `This ${vendor} schema cannot describe itself to a model. In its place pass ${describingLine(schema)}.`,
    )
  }
  if (vendor === 'zod') return settle(describeZod(jsonSchema))
  if (vendor === 'arktype') return settle(describeArkType(jsonSchema))
  if (vendor === 'trueshape')
    return jsonSchema.input({ target: 'draft-2020-12', libraryOptions: { forCore: true } })
  return describeOther(jsonSchema)
}

function describeOther(converter: JsonSchemaConverter): unknown {
  try {
    return converter.input({ target: 'draft-2020-12' })
  } catch {
    // The standard asks libraries for both targets, but lets them refuse either.
    return converter.input({ target: 'draft-07' })
  }
}

function describingLine(schema: StandardSchema): string {
  const { vendor } = schema['~standard']
  if (vendor === 'effect') return effectLine(schema)
  if (vendor !== 'zod') return 'withJsonSchema(schema, yourJsonSchema)'
  return '_zod' in schema
    ? "withJsonSchema(schema, z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }))"
    : "withJsonSchema(schema, zodToJsonSchema(schema, { pipeStrategy: 'input' }))"
}
