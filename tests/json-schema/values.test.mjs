import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { jsonSchema } from 'trueshape/json-schema'

const judge = (schema, value) => jsonSchema(schema)['~standard'].validate(value)

test('a value that fits comes back as the same object', () => {
  const value = { a: [1] }
  assert.equal(judge({ properties: { b: { default: 1 } } }, value).value, value)
  assert.deepEqual(value, { a: [1] })
})

test('any JSON value reaches the validator as it is', () => {
  const unit = fc.oneof(
    fc.integer({ min: 0, max: 0xffff }),
    fc.integer({ min: 0xd83d, max: 0xd83e }),
  )
  const json = fc.jsonValue({ stringUnit: unit.map((code) => String.fromCharCode(code)) })
  const sorted = (_, part) =>
    part?.constructor === Object
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part
  const property = fc.property(json, json, (one, other) => {
    const { validate } = jsonSchema({ const: one })['~standard']
    assert.equal(validate(one).issues, undefined)
    assert.equal(
      !validate(other).issues,
      JSON.stringify(one, sorted) === JSON.stringify(other, sorted),
    )
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('__proto__ is an ordinary key', () => {
  const schema = JSON.parse(
    '{"properties":{"__proto__":{"type":"number"}},"required":["__proto__"]}',
  )
  assert.equal(judge(schema, JSON.parse('{"__proto__":1}')).issues, undefined)
  assert.deepEqual(judge(schema, JSON.parse('{"__proto__":"a"}')).issues[0].path, ['__proto__'])
  assert.match(judge(schema, {}).issues[0].message, /^Required key is missing/)
})

test('a lone surrogate is one character, distinct from the others', () => {
  assert.equal(judge({ minLength: 1, maxLength: 1 }, '\ud800').issues, undefined)
  assert.equal(judge({ uniqueItems: true }, ['\ud800', '\ud801', '\ufffd']).issues, undefined)
  assert.ok(judge({ const: '\ud800' }, '\udc00').issues)
  assert.deepEqual(judge({ additionalProperties: false }, { 'a\udc00': 1 }).issues[0].path, [
    'a\udc00',
  ])
})

test('what JSON cannot hold is refused, not converted', () => {
  for (const [value, kind] of [
    [Number.NaN, 'NaN'],
    [1 / 0, 'Infinity'],
    [new Date(0), 'Date'],
    [new Map(), 'Map'],
    [1n, 'bigint'],
    [undefined, 'undefined'],
  ]) {
    assert.deepEqual(judge({}, { a: [0, value] }).issues, [
      { path: ['a', 1], message: `Expected a JSON value, received ${kind}` },
    ])
  }
  assert.equal(judge({ maxProperties: 0 }, { a: undefined }).issues, undefined)
})

test('values are judged to a depth of 512, and refused past it', () => {
  const nested = (depth, core) => JSON.parse('['.repeat(depth) + core + ']'.repeat(depth))
  // Each level of the value passes through several schemas, as in generated ones.
  const list = { type: 'array', items: { allOf: [{ $ref: '#' }] } }
  const schema = {
    anyOf: [{ type: 'number' }, { oneOf: [{ $ref: '#/$defs/list' }] }],
    $defs: { list },
  }
  assert.equal(judge(schema, nested(512, '1')).issues, undefined)
  assert.equal(judge(schema, nested(512, 'null')).issues[0].path.length, 512)
  assert.match(judge(schema, nested(513, '1')).issues[0].message, /more than 512 levels/)
  const circular = []
  circular.push(circular, circular)
  assert.match(judge(schema, circular).issues[0].message, /circular/)
})

test('a getter may itself validate', () => {
  const { validate } = jsonSchema({ const: { a: 'x', b: 1 } })['~standard']
  const value = {
    a: 'x',
    get b() {
      return validate(['other']).issues.length
    },
  }
  assert.equal(validate(value).issues, undefined)
})
