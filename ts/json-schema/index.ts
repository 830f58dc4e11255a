export type { FromJsonSchema } from './from-json-schema.js'
export { type JsonSchemaValidator, jsonSchema } from './json-schema.js'
export { loadJsonSchema } from './load-json-schema.js'
export type { JsonSchemaDraft, JsonSchemaOptions, LoadJsonSchemaOptions } from './options.js'
