import assert from 'node:assert/strict'

/** Text in pieces of five characters, as a model streams it. */
export function pieces(text = '') {
  return text.match(/.{1,5}/gsu) ?? []
}

/** Marks JSON text that `withRaw` writes as it is, digits and all. */
export function raw(text) {
  return { $raw: Buffer.from(text).toString('hex') }
}

export function withRaw(value) {
  const decode = (_, hex) => Buffer.from(hex, 'hex').toString()
  return JSON.stringify(value).replace(/\{"\$raw":"(\w*)"\}/g, decode)
}

/** Calls `visit` with every subschema. */
export function eachSchema(schema, visit) {
  if (typeof schema !== 'object') return
  visit(schema)
  const { properties = {}, $defs = {}, anyOf = [], allOf = [], items = [] } = schema
  const children = [Object.values(properties), Object.values($defs), anyOf, allOf, items]
  for (const child of children.flat()) eachSchema(child, visit)
}

export function forbid(object, keys, where) {
  for (const key of keys) assert.ok(!(key in object), `${where}: '${key}' is not permitted`)
}

export function checkOpenAISchema(schema, strict) {
  assert.equal(schema.type, 'object', 'the root of a schema must be an object')
  if (!strict) return
  eachSchema(schema, (node) => {
    forbid(node, ['oneOf', 'allOf', 'not', 'propertyNames', 'prefixItems', 'uniqueItems'], 'strict')
    if (node.type !== 'object') return
    assert.equal(node.additionalProperties, false, 'strict: additionalProperties must be false')
    assert.deepEqual(node.required.toSorted(), Object.keys(node.properties).sort())
  })
}
