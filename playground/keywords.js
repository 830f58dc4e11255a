// JSON Schema ignores a keyword that it does not know, so the page looks for those itself.
const words = (text) => text.split(/\s+/)

/** The keywords that refuse values by themselves. */
const ASSERTIONS = words(`type enum const required dependentRequired dependencies format pattern
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems
  uniqueItems minProperties maxProperties contains not oneOf $ref $dynamicRef $recursiveRef`)
/** Those that refuse what a schema inside them refuses: one schema or a list, and a map. */
const APPLICATORS = words(`allOf anyOf then else items prefixItems additionalItems unevaluatedItems
  additionalProperties unevaluatedProperties propertyNames`)
const MAP_APPLICATORS = words('properties patternProperties dependentSchemas')

const HOLDS_SCHEMAS = [...APPLICATORS, ...words('contains not oneOf if contentSchema')]
const HOLDS_NAMED_SCHEMAS = [...MAP_APPLICATORS, ...words('$defs definitions dependencies')]
/** The rest of the standard's, then those of OpenAPI and Gemini. */
const OTHERS = words(`$schema $id id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment
  title description default examples deprecated readOnly writeOnly minContains maxContains
  contentEncoding contentMediaType nullable discriminator example externalDocs xml propertyOrdering`)
const KNOWN = [...ASSERTIONS, ...HOLDS_SCHEMAS, ...HOLDS_NAMED_SCHEMAS, ...OTHERS]

const FORMATS = words(`date-time date time duration email hostname ipv4 ipv6 uri uri-reference iri
  iri-reference uri-template uuid json-pointer relative-json-pointer regex`)

export function checksAnything(schema) {
  if (schema === false) return true
  return Object.entries(Object(schema)).some(([keyword, value]) => {
    if (APPLICATORS.includes(keyword)) return [value].flat().some(checksAnything)
    if (MAP_APPLICATORS.includes(keyword)) return Object.values(Object(value)).some(checksAnything)
    return ASSERTIONS.includes(keyword)
  })
}

/** Each key, at any depth, that is neither a keyword nor an `x-` extension, and each unknown format. */
export function unknownKeywords(schema, path = '#') {
  if (Object(schema) !== schema || Array.isArray(schema)) return []
  return Object.entries(schema).flatMap(([keyword, value]) => {
    const inner = `${path}/${keyword}`
    const holdsOne = HOLDS_SCHEMAS.includes(keyword) && !Array.isArray(value)
    if (holdsOne) return unknownKeywords(value, inner)
    if (HOLDS_SCHEMAS.includes(keyword) || HOLDS_NAMED_SCHEMAS.includes(keyword)) {
      const parts = Object.entries(Object(value))
      return parts.flatMap(([name, part]) => unknownKeywords(part, `${inner}/${name}`))
    }
    if (keyword === 'format' && !FORMATS.includes(value)) {
      return [{ word: value, kind: 'format that is checked', path }]
    }
    return KNOWN.includes(keyword) || keyword.startsWith('x-')
      ? []
      : [{ word: keyword, kind: 'keyword', path }]
  })
}
