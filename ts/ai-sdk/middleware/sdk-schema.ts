import { ConfigError } from '../../errors.js'
import { hasMethods } from '../../options/check-options.js'
import { assertSchema, type StandardSchema } from '../../schema/standard.js'
import { withJsonSchema } from '../../schema/with-json-schema.js'

/** What the AI SDK's `jsonSchema(schema, { validate })` gives. */
interface SdkSchema {
  jsonSchema: object
  validate?(value: unknown): PromiseLike<SdkValidation> | SdkValidation
}

type SdkValidation = { success: true; value: unknown } | { success: false; error: Error }

/** The middleware's `schema` as a Standard Schema. A call itself never shows us its `validate`. */
export function toStandardSchema(given: unknown): StandardSchema {
  if (!(Symbol.for('vercel.ai.schema') in Object(given))) {
    assertSchema(given, 'schema')
    return given
  }
  const { jsonSchema, validate: judge } = given as SdkSchema
  if (!judge || hasMethods(jsonSchema, 'then')) {
    throw new ConfigError(
      "As `schema`, the AI SDK's jsonSchema() needs a `validate`, and a JSON Schema that is no promise.",
    )
  }
  const validate = async (value: unknown) => {
    const result = await judge(value)
    return result.success
      ? { value: result.value }
      : { issues: [{ message: result.error.message }] }
  }
  return withJsonSchema({ '~standard': { version: 1, vendor: 'trueshape', validate } }, jsonSchema)
}
