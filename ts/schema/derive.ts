import { SchemaError } from '../errors.js'
import { cached } from '../output/cached.js'
import { arkTypeDescriber } from './arktype/describe.js'
import type { Keywords } from './derive/keywords.js'
import { withMarksOf } from './derive/marks.js'
import { withReuse } from './derive/reuse.js'
import { settle } from './derive/settle.js'
import { type LibraryName, libraryOf, unwrapped } from './library.js'
import {
  type DescribedSchema,
  effectLine,
  type JsonSchemaConverter,
  type StandardSchema,
} from './standard.js'
import { valibotDescriber } from './valibot/describe.js'
import { zodDescriber } from './zod/describe.js'

/** How one library's schemas are described. Apart from `Validator`, which a browser needs alone. */
export interface Describer {
  /** Gives the way to describe `schema`, with or without references, if there is one. */
  describe(
    schema: StandardSchema,
    converter: JsonSchemaConverter | undefined,
  ): ((refers: boolean) => Keywords) | undefined
  /** Adds our marks to a JSON Schema that the user supplied for `schema`. */
  mark?(schema: StandardSchema, supplied: Keywords): Keywords
  /** What to do about a schema that cannot describe itself. */
  cure?(schema: StandardSchema): string
}

const DESCRIBERS: Record<LibraryName, Describer> = {
  zod: zodDescriber,
  valibot: valibotDescriber,
  arktype: arkTypeDescriber,
}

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
  return cached(schema, 'derived', () => attempt(schema))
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
  const { vendor, jsonSchema } = schema['~standard'] as Partial<DescribedSchema['~standard']>
  const converter = typeof jsonSchema?.input === 'function' ? jsonSchema : undefined
  const describer = describerOf(schema)
  const own = describer?.describe(schema, converter)
  if (own) return settle(withReuse(own))
  if (!converter) {
    const line = vendor === 'effect' ? effectLine(schema) : 'withJsonSchema(schema, yourJsonSchema)'
    throw new SchemaError(
      'undescribable_schema',
      `This ${vendor} schema cannot describe itself to a model. ${describer?.cure?.(schema) ?? `In its place pass ${line}.`}`,
    )
  }
  const supplied =
    vendor === 'trueshape'
      ? converter.input({ target: 'draft-2020-12', libraryOptions: { forCore: true } })
      : describeOther(converter)
  const bare = unwrapped(schema)
  return bare === schema ? supplied : marked(bare, supplied)
}

function describerOf(schema: StandardSchema): Describer | undefined {
  const library = libraryOf(schema)
  return library && DESCRIBERS[library]
}

function marked(bare: StandardSchema, supplied: Keywords): Keywords {
  const mark = describerOf(bare)?.mark
  if (mark) return mark(bare, supplied)
  return isDescribable(bare) ? withMarksOf(JSON.parse(deriveJsonSchema(bare)), supplied) : supplied
}

function describeOther(converter: JsonSchemaConverter): Keywords {
  try {
    return converter.input({ target: 'draft-2020-12' })
  } catch {
    // The standard asks libraries for both targets, but lets them refuse either.
    return converter.input({ target: 'draft-07' })
  }
}
