import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ConfigError, SchemaError } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { z } from 'zod'
import { serve } from './serve.mjs'

const DRAFT_4 = 'http://json-schema.org/draft-04/schema#'
const DRAFT_6 = 'http://json-schema.org/draft-06/schema#'
const DRAFT_7 = 'http://json-schema.org/draft-07/schema#'
const DRAFT_2019 = 'https://json-schema.org/draft/2019-09/schema'
const DRAFT_2020 = 'https://json-schema.org/draft/2020-12/schema'

const accepts = (schema, value) => !schema['~standard'].validate(value).issues
const described = (schema) => schema['~standard'].jsonSchema.input({ target: 'draft-2020-12' })
const text = { type: 'string' }

describe('schemas as people write them', () => {
  // The name, the schema, a value that fits, one that does not, and the `$schema` that it is given.
  const cases = [
    ['no $schema', { prefixItems: [text] }, ['a'], [1], undefined],
    [
      'https, no #',
      { $schema: 'https://json-schema.org/draft-07/schema', items: [text] },
      ['a'],
      [1],
      DRAFT_7,
    ],
    [
      'http for 2020-12',
      { $schema: 'http://json-schema.org/draft/2020-12/schema#', ...text },
      'a',
      1,
      DRAFT_2020,
    ],
    ['draft 6', { $schema: DRAFT_6, contains: text }, ['a'], [1], DRAFT_6],
    [
      'draft 2019-09',
      { $schema: DRAFT_2019, dependentRequired: { a: ['b'] } },
      {},
      { a: 1 },
      DRAFT_2019,
    ],
    [
      'a hyper-schema',
      { $schema: 'http://json-schema.org/draft-04/hyper-schema', ...text },
      'a',
      1,
      DRAFT_4,
    ],
    [
      'no draft in $schema',
      { $schema: 'http://json-schema.org/schema#', ...text },
      'a',
      1,
      DRAFT_2020,
    ],
    ['a list of items', { items: [text], additionalItems: false }, ['a'], ['a', 'b'], DRAFT_7],
    ['dependencies', { dependencies: { a: ['b'] } }, { a: 1, b: 1 }, { a: 1 }, undefined],
    ['an exclusive flag', { minimum: 1, exclusiveMinimum: true }, 2, 1, DRAFT_4],
    ['an exclusive bound in draft 4', { $schema: DRAFT_4, exclusiveMinimum: 1 }, 2, 1, DRAFT_7],
    [
      'an exclusive flag beside const',
      { minimum: 1, exclusiveMinimum: true, const: 2 },
      2,
      3,
      undefined,
    ],
    [
      'a list of items beside a keyword of 2019',
      { items: [text], unevaluatedItems: false },
      ['a'],
      ['a', 1],
      DRAFT_2019,
    ],
    [
      'a list of items beside a narrowed $ref',
      { $schema: DRAFT_2020, items: [{ $ref: '#/$defs/a', minLength: 2 }], $defs: { a: text } },
      ['ab'],
      ['a'],
      DRAFT_2019,
    ],
    [
      'id as an anchor',
      { items: { $ref: '#a' }, definitions: { a: { id: '#a', ...text } } },
      ['a'],
      [1],
      DRAFT_4,
    ],
    [
      'an id on every part',
      {
        $schema: DRAFT_7,
        properties: { a: { $id: 'a', items: { $ref: '#/definitions/b' } } },
        definitions: { b: text },
      },
      { a: ['a'] },
      { a: [1] },
      DRAFT_4,
    ],
    ['an id that is no URI', { $id: 'My schema #1', ...text }, 'a', 1, undefined],
    [
      'an unescaped $ref',
      { $ref: '#/definitions/List<A b>', definitions: { 'List<A b>': text } },
      'a',
      1,
      undefined,
    ],
    [
      'a $ref without its slash',
      { $ref: '#definitions/a', definitions: { a: text } },
      'a',
      1,
      undefined,
    ],
    [
      'a $ref into an unknown keyword',
      { $ref: '#/components/a', components: { a: { pattern: '^\\_$' } } },
      '_',
      'a',
      undefined,
    ],
    [
      'a $ref to a meta-schema',
      { $ref: 'https://json-schema.org/draft-07/schema' },
      text,
      { type: 1 },
      undefined,
    ],
    [
      'required as a flag',
      { properties: { a: { required: true }, b: { required: false, type: 'any' } } },
      { a: 1 },
      {},
      undefined,
    ],
    ['empty and repeated entries', { $schema: DRAFT_4, required: [], enum: [1, 1] }, 1, 2, DRAFT_4],
    ['malformed notes', { description: null, examples: 'a', ...text }, 'a', 1, undefined],
    [
      'unknown formats and keywords',
      { format: 'colour', 'x-order': 1, ...text },
      'a',
      1,
      undefined,
    ],
    [
      'properties named as keywords',
      { properties: { id: text, title: text, pattern: text, required: text } },
      { id: 'a' },
      { title: 1 },
      undefined,
    ],
  ]
  for (const [name, source, good, bad, $schema] of cases) {
    test(name, () => {
      const schema = jsonSchema(source)
      assert.ok(accepts(schema, good))
      assert.ok(!accepts(schema, bad))
      assert.deepEqual(described(schema), $schema ? { ...source, $schema } : source)
    })
  }
})

test('patterns mean what they mean in JavaScript', () => {
  const patterns = [
    '^\\_\\-\\ \\<a\\>$',
    '^[\\w-.]+$',
    '^[a-\\d]+$',
    '^{a}$',
    '^[^]+$',
    '[]',
    '^[[a]+$',
    '^[a&&b]+$',
    '^[\\b\\1]$',
    '^\\01$',
    '^\\cA$',
    '^a]$',
    '^.$',
    '^\\s$',
    '^\\w+$',
    '^\\d$',
    '^(?!a).+(?<=\\.)$',
    '^(?<x>.)\\k<x>$',
    '^[\\uD800-\\uDBFF][\\uDC00-\\uDFFF]$',
    '^\\uD83D\\uDE00$',
    '^a$',
  ]
  const subjects = [
    '_- <a>',
    'a-.',
    'a-1',
    '{a}',
    'a\n',
    '[a',
    'a&',
    '\b',
    '\x01',
    'a]',
    '\r',
    '\ufeff',
    'é',
    '١',
    'b.',
    'aa',
    'a',
    '',
  ]
  for (const pattern of patterns) {
    const schema = jsonSchema({ pattern })
    for (const subject of pattern.includes('uD8') ? ['😀', '😁', 'a'] : subjects) {
      assert.equal(
        accepts(schema, subject),
        new RegExp(pattern).test(subject),
        `${pattern} ${subject}`,
      )
    }
  }
})

test('`draft` is for a schema that names none', () => {
  const source = { $ref: '#/definitions/a', minLength: 2, definitions: { a: text } }
  assert.ok(!accepts(jsonSchema(source), 'a'))
  const old = jsonSchema(source, { draft: 'draft-07' })
  assert.ok(accepts(old, 'a'))
  assert.equal(described(old).$schema, DRAFT_7)
  assert.ok(!accepts(jsonSchema({ $schema: DRAFT_2020, ...source }, { draft: 'draft-07' }), 'a'))
})

test('formats are checked unless that is switched off', () => {
  const cases = [
    ['date-time', '2030-01-31T09:30:00+01:00', '2030-01-31 09:30'],
    ['date', '2024-02-29', '2023-02-29'],
    ['email', 'a@example.com', 'a'],
    ['uri', 'https://example.com', 'example'],
    ['uuid', '123e4567-e89b-42d3-a456-426614174000', '123'],
    ['ipv4', '192.0.2.1', '192.0.2'],
  ]
  for (const [format, good, bad] of cases) {
    assert.ok(accepts(jsonSchema({ format }), good), format)
    assert.ok(!accepts(jsonSchema({ format }), bad), format)
    assert.ok(accepts(jsonSchema({ format }, { checkFormats: false }), bad), format)
  }
})

test('a boolean is a schema', () => {
  assert.ok(accepts(jsonSchema(true), 1))
  assert.ok(!accepts(jsonSchema(false), 1))
  assert.deepEqual(described(jsonSchema(false)), { not: {} })
})

test('later changes to the object change nothing', () => {
  const source = { type: 'string' }
  const schema = jsonSchema(source)
  source.type = 'number'
  described(schema).type = 'number'
  assert.ok(accepts(schema, 'a'))
  assert.deepEqual(described(schema), text)
})

describe('a bad schema is refused at once, with its cause', () => {
  const circular = {}
  circular.items = circular
  const cases = [
    [
      { properties: { a: { type: 'text' } } },
      /at #\/properties\/a\/type: "text" is not a type: use string/,
    ],
    [{ minLength: -1 }, /at #\/minLength: -1 is less than/],
    [{ required: 'a' }, /at #\/required: "a" is not of type "array"/],
    [{ pattern: '(' }, /at #\/pattern: "\(" is not a regular expression/],
    [{ $ref: '#/$defs/lost' }, /\$ref to #\/\$defs\/lost, where there is nothing/],
    [{ $ref: 'other.json' }, /another document, other\.json\..*use loadJsonSchema/],
    [{ prefixItems: [text], items: [text] }, /at #\/items/],
    ['{"type":"string"}', /pass JSON\.parse\(text\)/],
    [Promise.resolve({}), /await it first/],
    [z.string(), /already a Standard Schema/],
    [jsonSchema({}), /already a Standard Schema/],
    [circular, /Write recursion with \$ref/],
    [[], /an object or a boolean/],
    [undefined, /an object or a boolean/],
  ]
  for (const [source, message] of cases) {
    test(message.source, () => {
      assert.throws(() => jsonSchema(source), {
        name: SchemaError.name,
        code: 'invalid_schema',
        message,
      })
    })
  }
})

test('a bad option is named', () => {
  assert.throws(() => jsonSchema({}, { draft: 7 }), {
    message: /`draft` in jsonSchema\(\) must be one of 'draft-04'/,
  })
  assert.throws(() => jsonSchema({}, { checkFormats: 'no' }), ConfigError)
})

test('jsonSchema never fetches', async (t) => {
  const server = await serve({ '/a.json': text })
  t.after(server.close)
  assert.throws(
    () => jsonSchema({ $ref: `${server.origin}/a.json?key=secret` }),
    ({ message }) => message.includes('never fetches') && !message.includes('secret'),
  )
  await fetch(`${server.origin}/marker`)
  assert.deepEqual(
    server.requests.map(({ url }) => url),
    ['/marker'],
  )
})
