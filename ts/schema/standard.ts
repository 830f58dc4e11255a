import { SchemaError } from '../errors.js'

// Our own statement of the Standard Schema interface, so that published types depend on nothing.

/** A validator with the Standard Schema interface, such as one of Zod, Valibot or ArkType. */
export interface StandardSchema<Input = unknown, Output = Input> {
  readonly '~standard': {
    readonly version: 1
    readonly vendor: string
    readonly validate: (value: unknown) => StandardResult<Output> | Promise<StandardResult<Output>>
    readonly types?: { readonly input: Input; readonly output: Output } | undefined
  }
}

/** A Standard Schema that can also describe itself as JSON Schema. */
export interface DescribedSchema<Input = unknown, Output = Input> {
  readonly '~standard': StandardSchema<Input, Output>['~standard'] & {
    readonly jsonSchema: JsonSchemaConverter
  }
}

/** Gives the JSON Schema of what a validator takes, or of what it returns. */
export interface JsonSchemaConverter {
  readonly input: (options: ConverterOptions) => Record<string, unknown>
  readonly output: (options: ConverterOptions) => Record<string, unknown>
}

interface ConverterOptions {
  readonly target: string
  readonly libraryOptions?: Record<string, unknown> | undefined
}

/** What a validator returns. A failure may carry a `value` too, so test `issues`. */
export type StandardResult<Output = unknown> =
  | { readonly value: Output; readonly issues?: undefined }
  | { readonly issues: readonly StandardIssue[] }

/** One issue, as a validator reports it. */
export interface StandardIssue {
  readonly message: string
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined
}

/** The type that a schema takes, which is what the model writes. */
export type InferInput<Schema extends StandardSchema> = NonNullable<
  Schema['~standard']['types']
>['input']

/** The type that a schema returns, after its defaults and transforms. */
export type InferOutput<Schema extends StandardSchema> = NonNullable<
  Schema['~standard']['types']
>['output']

/** Throws `invalid_schema` unless `value` is a Standard Schema. `what` names the argument. */
export function assertSchema(value: unknown, what: string): asserts value is StandardSchema {
  if (typeof (value as Partial<StandardSchema> | null)?.['~standard']?.validate === 'function')
    return
  throw new SchemaError(
    'invalid_schema',
    `${what} must be a Standard Schema, such as one of Zod, Valibot or ArkType. ${cureFor(value)}`,
  )
}

function cureFor(value: unknown): string {
  if (Object(value) !== value) return `It is ${value == null ? value : `a ${typeof value}`}.`
  const object = value as Record<string, unknown>
  if (typeof object.then === 'function') return 'It is a promise: await it first.'
  if (object._def && object.safeParse) return 'This Zod is too old: upgrade to 3.24 or later.'
  if (object.kind === 'schema' && object.reference) {
    return 'This Valibot is too old: upgrade to 1.0 or later.'
  }
  if (object.ast) {
    return `For Effect, pass ${effectLine(object)}.`
  }
  if (Object.values(object).some((field) => Object(field)['~standard'])) {
    return 'It is a plain object of schemas: wrap it, as in z.object({ ... }).'
  }
  return "For a plain JSON Schema, pass jsonSchema(schema) from 'trueshape/json-schema'."
}

/** The line that makes an Effect schema usable. Effect 4 renamed `annotations` to `annotate`. */
export function effectLine(schema: object): string {
  return 'annotate' in schema
    ? 'Schema.toStandardJSONSchemaV1(Schema.toStandardSchemaV1(schema))'
    : 'withJsonSchema(Schema.standardSchemaV1(schema), JSONSchema.make(schema))'
}
