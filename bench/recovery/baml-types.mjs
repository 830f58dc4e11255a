import { resolve } from './schema-walk.mjs'

const SCALARS = { string: 'string', integer: 'int', number: 'float', boolean: 'bool', null: 'null' }

/**
 * A JSON Schema as BAML source with a function `Extract`, the way that a BAML user would write it.
 * A key may be a BAML keyword or no identifier, so every field has an alias; `keys` maps them back.
 */
export function toBaml(root) {
  const declarations = [
    'type Anything = int | float | bool | string | null | Anything[] | map<string, Anything>',
  ]
  const classes = new Map()
  const keys = new Map()

  function field(key, type) {
    const name = `aliased_${keys.size}`
    keys.set(name, key)
    return `  ${name} ${type} @alias(${JSON.stringify(key)})`
  }

  function classOf(schema) {
    if (classes.has(schema)) return classes.get(schema)
    const name = `Class${classes.size}`
    classes.set(schema, name)
    const fields = Object.entries(schema.properties).map(([key, property]) =>
      field(key, schema.required?.includes(key) ? typeOf(property) : `(${typeOf(property)})?`),
    )
    declarations.push(`class ${name} {\n${fields.join('\n')}\n}`)
    return name
  }

  function typeOf(schema) {
    const union = (types) => (types.length > 1 ? `(${types.join(' | ')})` : types[0])
    if (schema.$ref) return typeOf(resolve(schema.$ref, root))
    const alternatives = schema.anyOf ?? schema.oneOf
    if (alternatives) return union(alternatives.map(typeOf))
    const literals = 'const' in schema ? [schema.const] : schema.enum
    if (literals) return union(literals.map((literal) => JSON.stringify(literal)))
    if (Array.isArray(schema.type))
      return union(schema.type.map((type) => typeOf({ ...schema, type })))
    if (schema.type === 'array') return `${typeOf(schema.items ?? {})}[]`
    if (schema.properties) return classOf(schema)
    if (schema.type === 'object') return `map<string, ${typeOf(schema.additionalProperties ?? {})}>`
    return SCALARS[schema.type] ?? 'Anything'
  }

  const output = typeOf(root)
  // A function must name a client, which parsing never calls.
  const source = `${declarations.join('\n')}
client<llm> Unused {
  provider openai-generic
  options {
    base_url "http://127.0.0.1"
    model "none"
  }
}
function Extract() -> ${output} {
  client Unused
  prompt #"{{ ctx.output_format }}"#
}`
  return { source, keys }
}
