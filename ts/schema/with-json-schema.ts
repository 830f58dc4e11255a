import { SchemaError } from '../errors.js'
import { unwrapped, WRAPPED } from './library.js'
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
  // Kept on the function, so that a copy with another `validate` is not taken for this schema.
  const validate = Object.assign((value: unknown) => schema['~standard'].validate(value), {
    [WRAPPED]: unwrapped(schema),
  })
  return {
    '~standard': {
      version: 1,
      vendor: own?.vendor ?? 'trueshape',
      validate,
      jsonSchema: own?.jsonSchema ?? { input: describe, output: describe },
    },
  }
}
