import { jsonSchema } from '../dist/esm/json-schema.js'

/** Code that visitors paste, and the call that turns it into a JSON Schema. */
const CODE = [
  ['Zod', /\bz\s*\.\w+\(/, "JSON.stringify(z.toJSONSchema(schema, { io: 'input' }))"],
  ['Valibot', /\bv\s*\.\w+\(/, 'JSON.stringify(toJsonSchema(schema))'],
  ['Pydantic', /\bBaseModel\b/, 'json.dumps(Model.model_json_schema())'],
]

/** Where providers' requests keep a schema, as in OpenAI's `{ name, strict, schema }`. */
const ENVELOPE_KEYS = words(`response_format format json_schema schema function parameters
  input_schema inputSchema responseSchema responseJsonSchema`)

/** JSON Schema's keywords that refuse values by themselves. */
const ASSERTIONS = words(`type enum const required dependentRequired dependencies format pattern
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems
  uniqueItems minProperties maxProperties contains not oneOf $ref $dynamicRef $recursiveRef`)
/** Those that refuse what a schema inside them refuses: one schema or a list, and a map. */
const APPLICATORS = words(`allOf anyOf then else items prefixItems additionalItems unevaluatedItems
  additionalProperties unevaluatedProperties propertyNames`)
const MAP_APPLICATORS = words('properties patternProperties dependentSchemas')

function words(text) {
  return text.split(/\s+/)
}

function checksAnything(schema) {
  if (schema === false) return true
  return Object.entries(Object(schema)).some(([keyword, value]) => {
    if (APPLICATORS.includes(keyword)) return [value].flat().some(checksAnything)
    if (MAP_APPLICATORS.includes(keyword)) return Object.values(Object(value)).some(checksAnything)
    return ASSERTIONS.includes(keyword)
  })
}

/** The innermost schema that a piece of a provider's request holds, and the keys that lead to it. */
function schemaInside(envelope, path = []) {
  for (const key of ENVELOPE_KEYS) {
    const json = envelope?.[key]
    if (Object(json) !== json) continue
    const deeper = schemaInside(json, [...path, key])
    if (deeper) return deeper
    if (checksAnything(json)) return { json, path: [...path, key] }
  }
  return undefined
}

function whyNotJson(text, error) {
  const [library, , call] = CODE.find(([, pattern]) => pattern.test(text)) ?? []
  if (!library) return `This is not JSON. ${error.message}`
  return `This looks like ${library} code, and this page runs no code. Paste what ${call} gives.`
}

/**
 * Reads the editor's text. There is no `schema` if it cannot be used, and `isChecking` is false if
 * any value would pass. Then `advice` says why, and `inner` may hold the schema that was meant.
 */
export function readSchema(text) {
  let json
  let schema
  let advice = 'This schema checks nothing, so any JSON passes. Give it a "type".'
  try {
    json = JSON.parse(text.trim() || '{}')
    schema = jsonSchema(json)
    if (checksAnything(json)) return { schema, isChecking: true }
  } catch (error) {
    advice = json === undefined ? whyNotJson(text, error) : error.message
  }
  const inner = schemaInside(json)
  if (inner) advice = `This only wraps a schema, which is under "${inner.path.join('.')}".`
  return { schema, isChecking: false, advice, inner: inner?.json }
}
