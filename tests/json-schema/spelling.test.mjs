import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseStructuredOutput } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'

const nested = (part) => ({ type: 'array', items: { anyOf: [{ properties: { a: part } }] } })

const SLIPS = [
  [{ maximun: 5 }, 'maximum'],
  [{ max_length: 5 }, 'maxLength'],
  [{ minlength: 5 }, 'minLength'],
  [{ maxLenght: 5 }, 'maxLength'],
  [{ minItem: 1 }, 'minItems'],
  [{ Type: 'string' }, 'type'],
  [{ tpye: 'string' }, 'type'],
  [{ enums: ['a'] }, 'enum'],
  [{ item: { type: 'string' } }, 'items'],
  [{ require: ['a'] }, 'required'],
  [{ propertys: {} }, 'properties'],
  [{ additonalPropeties: false }, 'additionalProperties'],
  [{ typ: 'string' }, 'type'],
  [{ enun: ['a'] }, 'enum'],
  [{ cosnt: 5 }, 'const'],
  [{ maxLen: 5 }, 'maxLength'],
  [{ exclusiveMin: 5 }, 'exclusiveMinimum'],
  [{ additionalProperty: false }, 'additionalProperties'],
  [{ any_of: [{}] }, 'anyOf'],
  [{ format: 'datetime' }, 'date-time'],
  [{ format: 'emial' }, 'email'],
  [{ format: 'UUID' }, 'uuid'],
]

for (const [part, meant] of SLIPS) {
  test(`${JSON.stringify(part)} is refused at any depth, for ${meant}`, () => {
    const refusal = { code: 'invalid_schema', message: new RegExp(`Did you mean "${meant}"`) }
    assert.throws(() => jsonSchema(part), refusal)
    assert.throws(() => jsonSchema(nested(part)), refusal)
  })
}

test('a slip is found where a $ref leads, and only there', () => {
  const next = { $ref: '#/components/A' }
  const withB = (B) => ({ components: { A: { items: { $ref: '#/components/B' } }, B }, ...next })
  assert.throws(() => jsonSchema(withB({ maximun: 5 })), /Did you mean "maximum"/)
  assert.doesNotThrow(() => jsonSchema({ ...withB({ items: next }), unused: { maximun: 5 } }))
})

test('a schema that only wraps another is refused', () => {
  const schema = { type: 'object', required: ['a'] }
  assert.throws(() => jsonSchema({ name: 'a', strict: true, schema }), /"schema" is no keyword/)
  assert.throws(() => jsonSchema({ age: { type: 'number' } }), /"age" is no keyword/)
  assert.doesNotThrow(() => jsonSchema({ $ref: '#/schema', schema }))
})

test('keys and formats that only look like slips are ignored', () => {
  for (const part of [
    { requires: 'a login', types: ['admin'], patterns: ['a'], property: 'name', formal: true },
    { 'x-maximum': 5, min: 1, cost: 3, note: 'a', hype: 'string', enumNames: ['A'] },
    { _enum: ['a'], additionalInfo: {}, patternMessage: 'a', dtype: 'string', cons: [] },
    { maxLength: 5, max_length: 5 },
    { properties: { maximun: { const: { maximun: 5 } } }, default: { maximun: 5 } },
    { ui: { max_length: 5 } },
    ...['url', 'ulid', 'cuid', 'guid', 'int64', 'idn-email', 'byte'].map((format) => ({ format })),
  ]) {
    assert.doesNotThrow(() => jsonSchema(nested(part)), JSON.stringify(part))
  }
})

test('checkSpelling: false ignores a slip and checks the rest', () => {
  const schema = jsonSchema({ type: 'integer', maximun: 5, minimum: 1 }, { checkSpelling: false })
  assert.deepEqual(
    ['9', '0'].map((text) => parseStructuredOutput(text, schema).success),
    [true, false],
  )
})

test('a misspelt format is no error where formats are not checked', () => {
  assert.doesNotThrow(() => jsonSchema({ format: 'datetime' }, { checkFormats: false }))
})
