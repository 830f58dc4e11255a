// What the middleware does for Zod 4.2 and later, through the hook that its converter offers.
import { cached } from '../../output/cached.js'
import type { Keywords } from '../../schema/derive/keywords.js'
import { isDescribable } from '../../schema/derive.js'
import { libraryOf } from '../../schema/library.js'
import type { DescribedSchema, JsonSchemaConverter, StandardSchema } from '../../schema/standard.js'
import { withJsonSchema } from '../../schema/with-json-schema.js'
import type { ZodNode } from '../../schema/zod/node.js'
import { outlineOf } from '../../schema/zod/outline.js'

/** Zod's converter calls this for each part of a schema, and keeps what it changes. */
type Override = (part: { zodSchema: ZodNode; jsonSchema: Keywords }) => void

/** The Zod schema that a JSON Schema was made from. Zod leaves its validator on what it converts. */
export function zodBehind(sent: object): StandardSchema | undefined {
  const carried = (sent as Partial<DescribedSchema>)['~standard']
  if (carried?.vendor !== 'zod' || !carried.jsonSchema) return undefined
  return cached(carried.validate, 'zod behind', () => {
    // With the schema itself we can guard its coercions, and keep Zod from starting over.
    let root = sent as StandardSchema
    const override: Override = ({ zodSchema }) => {
      if (zodSchema['~standard'].validate === carried.validate) root = zodSchema
    }
    const libraryOptions = { override, unrepresentable: 'any' }
    carried.jsonSchema.input({ target: 'draft-07', libraryOptions })
    const validator = withRawPreprocess(withJsonSchema(root, sent))
    return isDescribable(validator) ? validator : undefined
  })
}

/**
 * Leaves what a `z.preprocess` is given as the model wrote it, as it is without us. One that reads
 * "5" as dollars and 5 as cents would otherwise change its result without an error.
 */
export function withRawPreprocess(schema: StandardSchema): StandardSchema {
  const { jsonSchema: converter } = schema['~standard'] as Partial<DescribedSchema['~standard']>
  if (libraryOf(schema) !== 'zod' || !converter) return schema
  const input: JsonSchemaConverter['input'] = ({ target, libraryOptions }) => {
    const override: Override = (part) => {
      if (outlineOf(part.zodSchema).type === 'preprocess') {
        for (const keyword of Object.keys(part.jsonSchema)) delete part.jsonSchema[keyword]
      }
      const earlier = libraryOptions?.override as Override | undefined
      earlier?.(part)
    }
    return converter.input({ target, libraryOptions: { ...libraryOptions, override } })
  }
  const described = { '~standard': { vendor: 'zod', jsonSchema: { ...converter, input } } }
  return cached(schema, 'raw preprocess', () => withJsonSchema(schema, described))
}
