import {
  BOOLEAN,
  CHECKED_ELSEWHERE,
  checkOptions,
  oneOf,
  POSITIVE,
  type Rules,
  SIGNAL,
} from '../options/check-options.js'

const DRAFTS = ['draft-04', 'draft-06', 'draft-07', 'draft-2019-09', 'draft-2020-12'] as const

/** A version of JSON Schema. */
export type JsonSchemaDraft = (typeof DRAFTS)[number]

/** How `jsonSchema` reads a schema. */
export interface JsonSchemaOptions {
  /** The draft of a schema whose `$schema` names none. Default: `'draft-2020-12'`. */
  draft?: JsonSchemaDraft
  /** Whether a string must fit its `format`. Default: `true`. */
  checkFormats?: boolean
  /** Whether a misspelt keyword or format, such as `maximun`, is an error. Default: `true`. */
  checkSpelling?: boolean
}

/** Where `loadJsonSchema` may fetch from, and how much. */
export interface LoadJsonSchemaOptions extends JsonSchemaOptions {
  /** Origins that a `$ref` or a redirect may lead to, besides the schema's own. Default: none. */
  allowedOrigins?: readonly string[]
  /** Sent to the schema's own origin, and to no other. */
  headers?: Record<string, string>
  /** The most documents to fetch. Default: 64. */
  maxDocuments?: number
  /** The most bytes in all documents together. Default: 4 MiB. */
  maxBytes?: number
  /** The time allowed for the whole load. Default: 15,000. */
  timeoutMs?: number
  /** Cancels the load. */
  signal?: AbortSignal
}

export const SCHEMA_RULES: Rules = {
  draft: oneOf(...DRAFTS),
  checkFormats: BOOLEAN,
  checkSpelling: BOOLEAN,
}

export const LOAD_RULES: Rules = {
  ...SCHEMA_RULES,
  allowedOrigins: [Array.isArray, 'a list of origins'],
  headers: CHECKED_ELSEWHERE,
  maxDocuments: POSITIVE,
  maxBytes: POSITIVE,
  timeoutMs: POSITIVE,
  signal: SIGNAL,
}

/** The options with their defaults. Throws `ConfigError` for a wrong or an unknown one. */
export function readOptions(
  options: JsonSchemaOptions,
  rules: Rules,
  owner: string,
): Required<JsonSchemaOptions> {
  checkOptions(options, rules, owner)
  const { draft = 'draft-2020-12', checkFormats = true, checkSpelling = true } = options
  return { draft, checkFormats, checkSpelling }
}
