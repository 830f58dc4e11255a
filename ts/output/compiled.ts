import { SchemaError } from '../errors.js'
import { IGNORES_NULLABLE } from '../schema/derive/keywords.js'
import { deriveJsonSchema } from '../schema/derive.js'
import { validatorOf } from '../schema/library.js'
import { assertSchema, type StandardSchema } from '../schema/standard.js'
import { CompiledSchema } from '../wasm/compiled-schema.js'
import type { Undo } from '../wasm/dialect.js'
import { cached } from './cached.js'

const compiled = /* @__PURE__ */ new WeakMap<
  StandardSchema,
  Map<Undo | undefined, CompiledSchema>
>()

/** A validator's schema in the core, compiled once per schema object and rewrite. */
export function compiledOf(schema: StandardSchema, undo: Undo | undefined): CompiledSchema {
  let result = compiled.get(schema)?.get(undo)
  if (!result) {
    assertSchema(schema, 'The schema')
    const { misreadsLists } = validatorOf(schema)
    result = new CompiledSchema({ text: describe(schema) ?? '', misreadsLists, undo })
    compiled.set(schema, (compiled.get(schema) ?? new Map()).set(undo, result))
  }
  return result
}

/** The same schema, as a validator reads it that does not know OpenAPI's `nullable`. */
export function compiledWithoutNullable(schema: CompiledSchema): CompiledSchema {
  return cached(schema, 'without nullable', () => {
    const text = JSON.stringify({ ...JSON.parse(schema.source.text), [IGNORES_NULLABLE]: true })
    return new CompiledSchema({ ...schema.source, text })
  })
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
