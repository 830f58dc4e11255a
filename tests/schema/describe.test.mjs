import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { scope, type } from 'arktype'
import { outputInstructions, parseStructuredOutput, withJsonSchema } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import * as v from 'valibot'
import { z } from 'zod'
import { described } from './described.mjs'

const text = { type: 'string' }
const date = { type: 'string', format: 'date-time' }
const object = (properties, more) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  ...more,
})

// Each row: what is shown, then the schemas that must be shown so.
const rows = {
  'a refinement': [
    text,
    z.string().refine(async () => true),
    v.pipeAsync(
      v.string(),
      v.checkAsync(async () => true),
    ),
    type('string').narrow(() => true),
  ],
  'the input of a pipe': [
    text,
    z.string().transform(Number).pipe(z.number().min(1)),
    v.pipe(v.string(), v.transform(Number), v.number(), v.minValue(1)),
    type('string').pipe(Number, type('number > 1')),
  ],
  'the input of a transform to a Set': [
    { type: 'array', items: text },
    z.array(z.string()).transform((all) => new Set(all)),
    v.pipe(
      v.array(v.string()),
      v.transform((all) => new Set(all)),
      v.minSize(1),
    ),
  ],
  'a date': [
    date,
    z.date(),
    z.coerce.date(),
    z.instanceof(Date),
    z.date().min(new Date(0)),
    v.date(),
    v.pipe(v.date(), v.minValue(new Date(0))),
    type('Date'),
    type("Date > d'2020-01-01'"),
  ],
  'an object that strips other keys': [
    object({ a: text }),
    z.object({ a: z.string() }),
    v.object({ a: v.string() }),
    v.required(v.partial(v.object({ a: v.string() }))),
    type({ a: 'string' }),
  ],
  'a strict object': [
    object({ a: text }, { additionalProperties: false }),
    z.strictObject({ a: z.string() }),
    v.strictObject({ a: v.string() }),
    type({ '+': 'reject', a: 'string' }),
  ],
  'an object with other keys': [
    object({ a: text }, { additionalProperties: text }),
    z.object({ a: z.string() }).catchall(z.string()),
    v.objectWithRest({ a: v.string() }, v.string()),
  ],
  'a loose object': [
    object({ a: text }, { additionalProperties: true }),
    v.looseObject({ a: v.string() }),
  ],
  'a default': [
    { ...text, default: 'a' },
    z.string().default('a'),
    z.string().catch('a'),
    v.optional(v.string(), () => 'a'),
  ],
  'an integer': [
    { type: 'integer', minimum: 1 },
    z.int().min(1),
    v.pipe(v.number(), v.integer(), v.minValue(1)),
    type('number.integer >= 1'),
  ],
  'a coerced or preprocessed number': [
    { type: 'number' },
    z.coerce.number(),
    z.preprocess(Number, z.number()),
  ],
  anything: [
    {},
    z.custom(),
    z.preprocess((all) => new Set(all), z.set(z.string())),
    v.custom(() => true),
    v.pipe(v.unknown(), v.transform(String), v.string()),
  ],
  'a pattern with flags': [
    { ...text, description: 'Must match /^a$/i' },
    z.string().regex(/^a$/i),
    v.pipe(v.string(), v.regex(/^a$/i)),
    type(/^a$/i),
  ],
  'a check after trimming': [
    { ...text, minLength: 1, description: 'Code (Once normalised: {"maxLength":3})' },
    z.string().min(1).trim().max(3).describe('Code'),
    v.pipe(v.string(), v.nonEmpty(), v.trim(), v.maxLength(3), v.description('Code')),
  ],
  'the branches that JSON can hold': [
    { anyOf: [date, { type: 'number' }] },
    z.union([z.date(), z.number(), z.bigint(), z.undefined()]),
    v.union([v.date(), v.number(), v.bigint(), v.undefined()]),
  ],
  'a tuple': [
    { type: 'array', prefixItems: [text, text], minItems: 1, items: false },
    v.tuple([v.string(), v.optional(v.string())]),
  ],
  'a read-only list': [
    { type: 'array', items: text },
    z.array(z.string()).readonly(),
    v.pipe(v.array(v.string()), v.readonly()),
  ],
}

for (const [name, [expected, ...schemas]] of Object.entries(rows)) {
  test(`shown to the model: ${name}`, () => {
    for (const [index, schema] of schemas.entries()) {
      assert.deepEqual(described(schema), expected, `schema ${index + 1} of the row`)
    }
  })
}

test("Valibot's checks are shown as its own converter shows them", () => {
  const schema = v.object({
    text: v.pipe(
      v.string(),
      v.length(3),
      v.startsWith('a.'),
      v.title('T'),
      v.metadata({ description: 'D' }),
    ),
    id: v.pipe(v.string(), v.uuid()),
    score: v.nullable(v.pipe(v.number(), v.gtValue(0), v.maxValue(5), v.multipleOf(0.5))),
    tags: v.optional(v.pipe(v.array(v.picklist(['a', 'b'])), v.nonEmpty(), v.maxLength(2))),
    map: v.pipe(v.record(v.string(), v.boolean()), v.maxEntries(2)),
    both: v.intersect([v.object({ a: v.null() }), v.object({ b: v.any() })]),
  })
  assert.deepEqual(described(schema), described(toStandardJsonSchema(schema)))
})

test("Valibot's local date-time is shown in a form that Valibot accepts", () => {
  const schema = v.pipe(v.string(), v.isoDateTime())
  assert.ok(v.is(schema, '2030-01-31T09:30'))
  assert.ok(!jsonSchema(described(schema))['~standard'].validate('2030-01-31T09:30').issues)
})

describe('recursion, with dates at every level', () => {
  const Zod = z.object({
    at: z.date(),
    get next() {
      return z.array(Zod)
    },
  })
  const Valibot = v.object({ at: v.date(), next: v.array(v.lazy(() => Valibot)) })
  const build = () => v.object({ at: v.date(), next: v.array(v.lazy(build)) })
  const Ark = scope({ node: { at: 'Date', next: 'node[]' } }).export().node
  const reply = '{"at":"2030-01-31","next":[{"at":"2030-01-31T09:30:00+01:00","next":[]}]}'
  for (const [name, schema] of Object.entries({
    Zod,
    Valibot,
    'Valibot, built anew': build(),
    Ark,
  })) {
    test(name, () => {
      assert.deepEqual(parseStructuredOutput(reply, schema).data, {
        at: new Date('2030-01-31T00:00:00Z'),
        next: [{ at: new Date('2030-01-31T08:30:00Z'), next: [] }],
      })
    })
  }
})

test('coercion may not misread a value, unless the user deals with bad ones', () => {
  const count = z.coerce.number()
  const cleaned = z.preprocess((value) => String(value).replaceAll(',', ''), count)
  const schema = z.object({ plain: count, caught: count.catch(-1), cleaned })
  const parse = (value) =>
    parseStructuredOutput(JSON.stringify({ plain: 1, caught: 1, cleaned: 1, ...value }), schema)
  assert.equal(parse({ plain: '' }).reason, 'invalid')
  assert.equal(parse({ caught: 'many' }).data.caught, -1)
  assert.equal(parse({ cleaned: '1,234' }).data.cleaned, 1234)
})

test('a preprocessing step is given a date as the model wrote it', () => {
  const schema = z.preprocess((day) => new Date(day.split('/').reverse().join('-')), z.date())
  assert.deepEqual(parseStructuredOutput('"31/01/2030"', schema).data, new Date('2030-01-31'))
})

test('null does not turn into a default that cannot be shown', () => {
  const schema = z.object({ a: z.string(), size: z.string().transform(Number).default(10) })
  assert.deepEqual(described(schema).properties.size, text)
  assert.equal(parseStructuredOutput('{"a":"x","size":null}', schema).reason, 'invalid')
})

describe('what JSON cannot carry is named, with its path and the cure', () => {
  const cases = [
    [
      z.object({ a: z.array(z.object({ b: z.map(z.string(), z.string()).nullable() })) }),
      /a Map at a\[\]\.b, .*Take a record/,
    ],
    [z.tuple([z.bigint()]), /a bigint at \[0\], .*Take a string/],
    [z.instanceof(URL), /a URL at its root/],
    [v.object({ a: v.optional(v.set(v.string())) }), /a Set at a, .*Take an array/],
    [type({ a: 'Map' }), /a Map at a, /],
    [type({ a: 'bigint' }), /a bigint at a, /],
  ]
  for (const [schema, message] of cases) {
    test(message.source, () => {
      assert.throws(() => outputInstructions(schema), { code: 'undescribable_schema', message })
    })
  }
})

test('any other library is asked once, for a draft that it has', () => {
  const targets = []
  const input = ({ target }) => {
    targets.push(target)
    if (target !== 'draft-07') throw new Error('unsupported')
    return text
  }
  const schema = {
    '~standard': {
      version: 1,
      vendor: 'other',
      validate: (value) => ({ value }),
      jsonSchema: { input },
    },
  }
  assert.deepEqual([described(schema), described(schema)], [text, text])
  assert.deepEqual(targets, ['draft-2020-12', 'draft-07'])
})

test('a validator with no JSON Schema can be given one', () => {
  const schema = {
    '~standard': { version: 1, vendor: 'other', validate: (value) => ({ value: [value] }) },
  }
  assert.throws(() => outputInstructions(schema), {
    code: 'undescribable_schema',
    message: /withJsonSchema\(schema, yourJsonSchema\)/,
  })
  assert.deepEqual(parseStructuredOutput("{a: 'b',}", schema).data, [{ a: 'b' }])
  assert.deepEqual(described(withJsonSchema(schema, text)), text)
  assert.throws(() => withJsonSchema(schema, '{}'), { code: 'invalid_schema' })
})
