import { jsonSchema } from '../dist/esm/json-schema.js'
import { checksAnything, unknownKeywords } from './keywords.js'

const MAX_KEYWORDS_NAMED = 3

/** Code that visitors paste, and the call that turns it into a JSON Schema. */
const CODE = [
  ['Zod', /\bz\s*\.\w+\(/, "JSON.stringify(z.toJSONSchema(schema, { io: 'input' }))"],
  ['Valibot', /\bv\s*\.\w+\(/, 'JSON.stringify(toJsonSchema(schema))'],
  ['Pydantic', /\bBaseModel\b/, 'json.dumps(Model.model_json_schema())'],
]

/** Where providers' requests keep a schema, as in OpenAI's `{ name, strict, schema }`. */
const ENVELOPE_KEYS = `response_format format json_schema schema function parameters input_schema
  inputSchema responseSchema responseJsonSchema`.split(/\s+/)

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

function describeUnknown(unknown) {
  const named = unknown.slice(0, MAX_KEYWORDS_NAMED).map(({ word, kind, path }) => {
    const place = path === '#' ? '' : ` at ${path}`
    return `"${word}"${place} is no ${kind}, so it is ignored.`
  })
  const more = unknown.length - named.length
  return [...named, ...(more > 0 ? [`So are ${more} more.`] : [])].join(' ')
}

/** Any white space may come first. Its lines stay, so that an error's line is the editor's. */
function parse(text) {
  const padded = text.trimEnd().replace(/^\s+/, (blank) => blank.replace(/[^\n]/g, ' '))
  return JSON.parse(padded || '{}')
}

/**
 * Reads the editor's text. There is no `schema` if it cannot be used, and `checks` says whether it
 * checks 'all' that it says, a 'part' or 'nothing'. Unless that is all, `advice` says why, and
 * `inner` may hold the schema that was meant.
 */
export function readSchema(text) {
  let json
  let schema
  let advice
  try {
    json = parse(text)
    schema = jsonSchema(json)
    advice = describeUnknown(unknownKeywords(json))
    if (checksAnything(json)) return { schema, checks: advice ? 'part' : 'all', advice }
    advice = `This schema checks nothing, so any JSON passes. ${advice || 'Give it a "type".'}`
  } catch (error) {
    advice = json === undefined ? whyNotJson(text, error) : error.message
  }
  const inner = schemaInside(json)
  if (inner) advice = `This only wraps a schema, which is under "${inner.path.join('.')}".`
  return { schema, checks: 'nothing', advice, inner: inner?.json }
}
