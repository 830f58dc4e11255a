import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { parseStructuredOutput, repairPrompt } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'

const lines = (schema, value) =>
  jsonSchema(schema)
    ['~standard'].validate(value)
    .issues?.map(({ path, message }) => `${path.join('.')}: ${message}`)

const tagged = (kind, key, type) => ({
  type: 'object',
  properties: { kind: { const: kind }, [key]: { type } },
  required: ['kind', key],
})
const Pet = { oneOf: [tagged('cat', 'lives', 'integer'), tagged('dog', 'breed', 'string')] }

describe('an issue says what to write instead', () => {
  const cases = [
    [{ type: ['string', 'null'] }, 1, ': Expected string or null, received number'],
    [{ type: 'string', enum: ['low', 'high'] }, 1, ': Expected one of "low", "high"'],
    [{ const: [1] }, 1, ': Expected [1]'],
    [{ minimum: 1.5 }, 1, ': Expected a number >= 1.5'],
    [{ maximum: 3, exclusiveMaximum: true }, 3, ': Expected a number < 3'],
    [{ multipleOf: 5 }, 7, ': Expected a multiple of 5'],
    [{ maxLength: 1 }, '😀😀', ': Expected at most 1 character, found 2'],
    [{ minItems: 2 }, [1], ': Expected at least 2 items, found 1'],
    [
      { uniqueItems: true },
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
      ': Expected each item once: remove the repeats',
    ],
    [{ pattern: '^\\d+$' }, 'a', ': Expected a string that matches /^\\d+$/'],
    [{ format: 'date' }, '2023-02-29', ': Expected the format date, such as "2030-01-31"'],
    [{ not: { const: 0 } }, 0, ': Must not fit {"const":0}'],
    [{ contains: { const: 1 } }, [2], ': Expected at least 1 item fitting {"const":1}, found 0'],
    [{ prefixItems: [{}], items: false }, [1, 2], '1: Nothing is allowed here: remove it'],
    [
      { items: Pet.oneOf[0] },
      [{ kind: 'cat' }],
      '0.lives: Required key is missing: expected integer',
    ],
    [
      { dependentRequired: { card: ['cvc'] } },
      { card: 1 },
      'cvc: Required key is missing (it must come with "card")',
    ],
    [
      { properties: { a: {} }, additionalProperties: false },
      { b: 1 },
      'b: Unknown key: remove it, or use one of "a"',
    ],
    [
      { allOf: [{ properties: { a: {} } }], unevaluatedProperties: false },
      { a: 1, b: 1 },
      'b: Unknown key: remove it',
    ],
    [
      { propertyNames: { maxLength: 1 } },
      { ab: 1 },
      'ab: Invalid key: Expected at most 1 character, found 2',
    ],
    [JSON.parse('{"if":{"type":"number"},"then":{"minimum":2}}'), 1, ': Expected a number >= 2'],
    [
      Pet,
      { kind: 'dog', breed: 3 },
      'breed: Expected string, received number (nearest union branch: 2 of 2, where kind is "dog")',
    ],
    [Pet, { kind: 'fish' }, 'kind: Fits no branch of the union: expected "cat" or "dog"'],
    [
      { anyOf: [Pet, { type: 'null' }] },
      4,
      ': Fits no branch of the union: expected object or null',
    ],
    [
      { anyOf: [{ type: 'null' }, { type: 'string', minLength: 2 }] },
      'a',
      ': Expected at least 2 characters, found 1 (nearest union branch: 2 of 2)',
    ],
    [
      { oneOf: [{ type: 'integer' }, { minimum: 0 }] },
      1,
      ': Must fit exactly one branch of the union, but fits both 1 and 2',
    ],
  ]
  for (const [schema, value, line] of cases) {
    test(line, () => assert.deepEqual(lines(schema, value), [line]))
  }
})

test('a path keeps keys as strings and indexes as numbers', () => {
  const schema = jsonSchema({ additionalProperties: { items: { additionalProperties: false } } })
  const { issues } = schema['~standard'].validate({ 0: [{}, { 'a/~b': 1 }] })
  assert.deepEqual(issues[0].path, ['0', 1, 'a/~b'])
})

test('a long list of allowed values is cut, and says so', () => {
  const [line] = lines({ enum: Array.from({ length: 5000 }, (_, index) => `value-${index}`) }, 1)
  assert.match(line, /^: Expected one of "value-0", .*, and \d+ more in the schema$/)
  assert.ok(line.length < 700)
})

test('a value that is wrong everywhere gives the first 50 issues', () => {
  const found = lines({ items: { type: 'string' } }, new Array(500_000).fill(1))
  assert.equal(found.length, 50)
  assert.equal(found[49], '49: Expected string, received number')
})

test('a message does not pass off those 50 for all that there are', () => {
  const schema = jsonSchema({ type: 'array', items: { type: 'object' } })
  const repair = (rows) => repairPrompt(parseStructuredOutput(`[${Array(rows).fill(1)}]`, schema))
  assert.match(repair(100), /\(and at least 30 more\)/)
  assert.match(repair(49), /\(and 29 more\)/)
})

test('the one fault at the end of a large value is found', () => {
  const pets = Array.from({ length: 50_000 }, () => ({ kind: 'dog', breed: 'pug' }))
  pets.push({ kind: 'cat' })
  assert.match(lines({ items: Pet }, pets).join(), /^50000\.lives: Required key is missing/)
})

// Trying every branch at every level would take 2^255 steps, so these end only if that is avoided.
describe('nested unions', () => {
  test('are explained by the fault at the bottom', () => {
    const node = (op) => ({ type: 'object', properties: { of: { $ref: '#' }, op: { const: op } } })
    let value = 'one'
    for (let depth = 0; depth < 256; depth++) value = { of: value, op: 'abs' }
    const schema = jsonSchema({ anyOf: [node('neg'), node('abs'), { type: 'number' }] })
    const { issues } = schema['~standard'].validate(value)
    assert.deepEqual(
      issues.map(({ path }) => path),
      [new Array(256).fill('of')],
    )
    assert.match(issues[0].message, /expected object or number/)
  })

  test('may share their branches', () => {
    const $defs = { level255: { type: 'string' } }
    for (let level = 0; level < 255; level++) {
      const next = { $ref: `#/$defs/level${level + 1}` }
      $defs[`level${level}`] = { anyOf: [next, next] }
    }
    assert.match(lines({ $defs, $ref: '#/$defs/level0' }, 1).join(), /expected string/)
  })
})
