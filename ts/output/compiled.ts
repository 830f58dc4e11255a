import { CompiledSchema } from '../core/compiled-schema.js'
import { SchemaError } from '../errors.js'
import { deriveJsonSchema } from '../schema/derive.js'
import { assertSchema, type StandardSchema } from '../schema/standard.js'

const compiled = /* @__PURE__ */ new WeakMap<StandardSchema, CompiledSchema>()

/** A validator's schema in the core, derived and compiled once per schema object. */
export function compiledOf(schema: StandardSchema): CompiledSchema {
  let result = compiled.get(schema)
  if (!result) {
    assertSchema(schema, 'The schema')
    const { vendor } = schema['~standard']
    result = new CompiledSchema(describe(schema), vendor === 'valibot' || vendor === 'arktype')
    compiled.set(schema, result)
  }
  return result
}

/** Without a JSON Schema there is no alignment, but finding, mending and validating still work. */
function describe(schema: StandardSchema): string | undefined {
  try {
    return deriveJsonSchema(schema)
  } catch (error) {
    if (error instanceof SchemaError && error.code === 'undescribable_schema') return undefined
    throw error
  }
}
