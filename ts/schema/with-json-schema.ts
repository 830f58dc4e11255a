import { SchemaError } from '../errors.js'
import { VALIDATOR, validatorOf } from './paired.js'
import { runnerOf } from './runner.js'
import {
  assertSchema,
  type DescribedSchema,
  type InferInput,
  type InferOutput,
  type StandardSchema,
} from './standard.js'

/**
 * Pairs a validator with the JSON Schema of its input, for libraries that cannot supply one:
 * Zod Mini, Zod 3 and Effect. The model is shown the JSON Schema, and the validator judges.
 *
 * @example
 * const outputSchema = withJsonSchema(Ticket, zodToJsonSchema(Ticket, { pipeStrategy: 'input' }))
 */
export function withJsonSchema<Schema extends StandardSchema>(
  schema: Schema,
  jsonSchema: object,
): DescribedSchema<InferInput<Schema>, InferOutput<Schema>> {
  assertSchema(schema, "withJsonSchema's first argument")
  if (typeof jsonSchema !== 'object' || jsonSchema === null || Array.isArray(jsonSchema)) {
    throw new SchemaError(
      'invalid_schema',
      "withJsonSchema's second argument must be a JSON Schema object.",
    )
  }
  // What `z.toJSONSchema` returns can convert again, which lets us ask for the input side and dates.
  const own = (jsonSchema as Partial<DescribedSchema>)['~standard']
  const describe = () => ({ ...jsonSchema })
  const paired = {
    [VALIDATOR]: validatorOf(schema),
    '~standard': {
      version: 1 as const,
      vendor: own?.vendor ?? 'trueshape',
      validate: runnerOf(schema),
      jsonSchema: own?.jsonSchema ?? { input: describe, output: describe },
    },
  }
  return paired
}
