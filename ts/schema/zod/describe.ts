import {
  ABSENT,
  addNote,
  BIGINT,
  CAUGHT,
  COERCED,
  DATE,
  HIDDEN_DEFAULT,
  instancesOf,
  type Keywords,
  needsFlags,
  noteLaterRules,
  PREPROCESSED,
  UNFIT,
} from '../derive/keywords.js'
import type { Describer } from '../derive.js'
import { markZod } from './mark.js'
import { instanceClassOf, isZod4, isZodParser, type ZodNode } from './node.js'
import { outlineOf } from './outline.js'

const LENGTH_KEYWORDS = ['minLength', 'maxLength', 'minItems', 'maxItems']

/** The keywords that Zod writes for each kind of check. */
const KEYWORDS_OF_CHECK: Record<string, string[]> = {
  min_length: ['minLength', 'minItems'],
  max_length: ['maxLength', 'maxItems'],
  length_equals: LENGTH_KEYWORDS,
  string_format: ['format', 'pattern', 'allOf', 'contentEncoding'],
  greater_than: ['minimum', 'exclusiveMinimum'],
  less_than: ['maximum', 'exclusiveMaximum'],
  multiple_of: ['multipleOf', 'allOf'],
}

/** Zod's own description of its input, corrected where it says too little or too much. */
export const zodDescriber: Describer = {
  describe: (_schema, converter) =>
    converter &&
    ((refers) =>
      converter.input({
        target: 'draft-2020-12',
        libraryOptions: {
          unrepresentable: 'any',
          override: correct,
          reused: refers ? 'ref' : 'inline',
        },
      })),
  mark: (schema, supplied) => (isZodParser(schema) ? markZod(schema, supplied) : supplied),
  cure: (schema) =>
    isZod4(schema)
      ? "In its place pass withJsonSchema(schema, z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }))."
      : "In its place pass withJsonSchema(schema, zodToJsonSchema(schema, { pipeStrategy: 'input' })).",
}

function correct({ zodSchema, jsonSchema }: { zodSchema: ZodNode; jsonSchema: Keywords }): void {
  Object.assign(jsonSchema, marksOf(zodSchema))
  // JSON cannot print a bigint, and Zod leaves out the default of anything that is transformed.
  if (typeof jsonSchema.default === 'bigint') delete jsonSchema.default
  const hasDefault = /^(default|prefault|catch)$/.test(String(zodSchema._zod.def.type))
  if (hasDefault && jsonSchema.default === undefined) jsonSchema[HIDDEN_DEFAULT] = true
  // To a model, `readOnly` would say "do not write this".
  delete jsonSchema.readOnly
  // Every `z.int()` carries these, which cost tokens and tell a model nothing.
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
  loosenChecks(zodSchema, jsonSchema)
}

function marksOf(node: ZodNode): Keywords | undefined {
  const { def } = node._zod
  const values = Object.values(def.values ?? {})
  const coerced = def.coerce ? { [COERCED]: true } : undefined
  switch (def.type) {
    case 'string':
    case 'number':
    case 'boolean':
      return coerced
    case 'date':
      return { ...DATE, ...coerced }
    case 'bigint':
      return coerced ? { ...BIGINT, ...coerced } : { [UNFIT]: 'bigint' }
    case 'literal':
      if (values.every((value) => value === undefined)) return { [ABSENT]: true }
      return values.every((value) => typeof value === 'bigint') ? { [UNFIT]: 'bigint' } : {}
    case 'undefined':
    case 'void':
      return { [ABSENT]: true }
    case 'map':
    case 'set':
    case 'file':
      return { [UNFIT]: def.type.replace(/./, (letter) => letter.toUpperCase()) }
    case 'nan':
      return { [UNFIT]: 'NaN' }
    case 'symbol':
    case 'function':
      return { [UNFIT]: def.type }
    case 'custom': {
      const wanted = instanceClassOf(node)
      return wanted && instancesOf(wanted.name)
    }
    case 'catch':
      return { [CAUGHT]: true }
    case 'pipe':
      return outlineOf(node).type === 'preprocess' ? { [PREPROCESSED]: true } : {}
    default:
      return undefined
  }
}

/** Zod drops a pattern's flags, and states checks that follow `.trim()` as if they came first. */
function loosenChecks(node: ZodNode, schema: Keywords): void {
  const later: Keywords = {}
  let rewritten = false
  for (const { _zod } of [node, ...(node._zod.def.checks ?? [])]) {
    const { check = '', pattern } = _zod.def
    if (pattern instanceof RegExp && needsFlags(pattern)) dropPattern(schema, pattern)
    if (check === 'overwrite') rewritten = true
    for (const keyword of (rewritten && KEYWORDS_OF_CHECK[check]) || []) {
      if (!(keyword in schema)) continue
      later[keyword] = schema[keyword]
      delete schema[keyword]
    }
  }
  // A format's name says as much as its long pattern.
  if (later.format && /^(email|uuid|date|date-time)$/.test(String(later.format)))
    delete later.pattern
  noteLaterRules(schema, later)
}

function dropPattern(schema: Keywords, expression: RegExp): void {
  if (schema.pattern === expression.source) delete schema.pattern
  if (Array.isArray(schema.allOf)) {
    const others = schema.allOf.filter((part) => part.pattern !== expression.source)
    if (others.length > 0) schema.allOf = others
    else delete schema.allOf
  }
  addNote(schema, `Must match ${expression}`)
}
