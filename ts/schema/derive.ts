import { SchemaError } from '../errors.js'
import { describeArkType } from './derive/arktype.js'
import type { Keywords } from './derive/keywords.js'
import { withReuse } from './derive/reuse.js'
import { settle } from './derive/settle.js'
import { describeValibot } from './derive/valibot.js'
import { describeZod } from './derive/zod.js'
import { markZod } from './derive/zod-paired.js'
import { validatorOf } from './paired.js'
import {
  type DescribedSchema,
  effectLine,
  type JsonSchemaConverter,
  type StandardSchema,
} from './standard.js'
import { isValibot } from './valibot-node.js'
import { isZodParser } from './zod/node.js'

const derived = new WeakMap<StandardSchema, string | SchemaError>()

/**
 * The JSON Schema of a validator's input, as text that may carry our private keywords. Worked out
 * once per schema object. Throws `undescribable_schema`, naming the cure.
 */
export function deriveJsonSchema(schema: StandardSchema): string {
  const result = resultOf(schema)
  if (typeof result === 'string') return result
  // A run writes its steps into the error that ends it, so each caller needs one of its own.
  throw new SchemaError('undescribable_schema', result.message, { cause: result.cause })
}

/** Whether `deriveJsonSchema` gives a JSON Schema for this validator. */
export function isDescribable(schema: StandardSchema): boolean {
  return typeof resultOf(schema) === 'string'
}

function resultOf(schema: StandardSchema): string | SchemaError {
  let result = derived.get(schema)
  if (result === undefined) {
    result = attempt(schema)
    derived.set(schema, result)
  }
  return result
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
  if (isValibot(schema)) return settled((refers) => describeValibot(schema, refers))
  const { vendor, jsonSchema } = schema['~standard'] as Partial<DescribedSchema['~standard']>
  if (typeof jsonSchema?.input !== 'function') {
    throw new SchemaError(
      'undescribable_schema',
      `This ${vendor} schema cannot describe itself to a model. ${vendor === 'arktype' ? 'Upgrade to ArkType 2.1.28 or later, or in' : 'In'} its place pass ${describingLine(schema)}.`,
    )
  }
  if (vendor === 'zod') return settled((refers) => describeZod(jsonSchema, refers))
  if (vendor === 'arktype') return settled((refers) => describeArkType(jsonSchema, refers))
  const validator = validatorOf(schema)
  const supplied =
    vendor === 'trueshape'
      ? jsonSchema.input({ target: 'draft-2020-12', libraryOptions: { forCore: true } })
      : describeOther(jsonSchema)
  return isZodParser(validator) ? markZod(validator, supplied) : supplied
}

function settled(describe: (refers: boolean) => Keywords): Keywords {
  return settle(withReuse(describe))
}

function describeOther(converter: JsonSchemaConverter): Keywords {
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
