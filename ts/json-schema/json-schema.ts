import type { Issue } from '../data/issue.js'
import { SchemaError } from '../errors.js'
import { hasMethods, isRecord } from '../options/check-options.js'
import { IGNORES_NULLABLE } from '../schema/derive/keywords.js'
import type { JsonSchemaConverter } from '../schema/standard.js'
import { CompiledValidator } from '../wasm/validator/compiled-schema.js'
import type { FromJsonSchema } from './from-json-schema.js'
import { type JsonSchemaOptions, readOptions, SCHEMA_RULES } from './options.js'

const DEFAULT_DRAFT_URI = 'https://json-schema.org/draft/2020-12/schema'

/** A plain JSON Schema as a Standard Schema. It validates synchronously and changes no value. */
export interface JsonSchemaValidator<T = unknown> {
  readonly '~standard': {
    readonly version: 1
    readonly vendor: 'trueshape'
    readonly validate: (
      value: unknown,
    ) => { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly Issue[] }
    readonly jsonSchema: JsonSchemaConverter
    readonly types?: { readonly input: T; readonly output: T } | undefined
  }
}

/**
 * Makes a Standard Schema of a plain JSON Schema. The type is inferred from a literal or an
 * `as const` schema, or can be stated: `jsonSchema<Ticket>(schema)`. It never fetches, and throws
 * a `SchemaError` at once for a schema that is not valid.
 *
 * @example
 * const City = jsonSchema({ type: 'object', properties: { name: { type: 'string' } } })
 */
export function jsonSchema<T = never, const Schema extends object | boolean = object | boolean>(
  schema: Schema,
  options: JsonSchemaOptions = {},
): JsonSchemaValidator<[T] extends [never] ? FromJsonSchema<Schema> : NoInfer<T>> {
  return fromText(textOf(schema), readOptions(options, SCHEMA_RULES, 'jsonSchema()'))
}

/** The validator for a JSON Schema's text. */
export function fromText<T>(
  text: string,
  options: Required<JsonSchemaOptions>,
): JsonSchemaValidator<T> {
  const compiled = new CompiledValidator(text, options)
  const describe = () => withDraft(JSON.parse(text), compiled.draftUri)
  // It validates by the standard, so a model must not be offered a `null` for `nullable`.
  const input: JsonSchemaConverter['input'] = (asked) =>
    asked?.libraryOptions?.forCore ? { ...describe(), [IGNORES_NULLABLE]: true } : describe()
  return {
    '~standard': {
      version: 1,
      vendor: 'trueshape',
      validate(value) {
        const issues = compiled.judge(value)
        return issues ? { issues } : { value: value as T }
      },
      jsonSchema: { input, output: describe },
    },
  }
}

/** The schema is kept as text, so that changing the object later changes nothing. */
function textOf(schema: unknown): string {
  if (typeof schema === 'string') {
    throw invalid('It is a string: pass JSON.parse(text), or use loadJsonSchema(url).')
  }
  if (hasMethods(schema, 'then')) {
    throw invalid('It is a promise: await it first.')
  }
  // What `z.toJSONSchema` returns is both, and is known by its `$schema`.
  if (Object(schema)['~standard'] && !Object(schema).$schema) {
    throw invalid('It is already a Standard Schema: use it as it is.')
  }
  if (!isRecord(schema) && typeof schema !== 'boolean')
    throw invalid('Pass an object or a boolean.')
  try {
    return JSON.stringify(schema, refuseLosses)
  } catch (cause) {
    if (cause instanceof SchemaError) throw cause
    throw invalid('It is circular or holds a bigint. Write recursion with $ref.', cause)
  }
}

/** `JSON.stringify` would write these as `null` or `{}`, and the schema would accept other values. */
function refuseLosses(this: unknown, key: string, value: unknown): unknown {
  const lost =
    (typeof value === 'number' && !Number.isFinite(value)) ||
    (value === undefined && Array.isArray(this)) ||
    value instanceof Map ||
    value instanceof Set
  if (!lost) return value
  throw invalid(`JSON cannot hold ${String(value)}${key && `, found under "${key}"`}.`)
}

function invalid(reason: string, cause?: unknown): SchemaError {
  return new SchemaError('invalid_schema', `jsonSchema() needs a JSON Schema. ${reason}`, { cause })
}

/** Whoever reads the schema next must read it by the same draft as the validator. */
function withDraft(
  schema: Record<string, unknown> | boolean,
  draftUri: string,
): Record<string, unknown> {
  if (typeof schema === 'boolean') return schema ? {} : { not: {} }
  if (schema.$schema === undefined && draftUri === DEFAULT_DRAFT_URI) return schema
  const { $schema: _declared, ...keywords } = schema
  return { $schema: draftUri, ...keywords }
}
