import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { type } from 'arktype'
import { parseStructuredOutput, withJsonSchema } from 'trueshape'
import * as v from 'valibot'
import { z } from 'zod'

const object = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
})
const text = { type: 'string' }
const day = new Date('2030-01-31')

// Each row: the JSON Schema that a user would write, the validator in each library, and replies
// with the value that each gives, or nothing where it is refused.
const CASES = {
  'a list is not taken for an object': [
    object({ who: object({ name: text }, []) }),
    {
      Zod: z.object({ who: z.object({ name: z.string().optional() }) }),
      Valibot: v.object({ who: v.object({ name: v.optional(v.string()) }) }),
      ArkType: type({ who: { 'name?': 'string' } }),
    },
    [['{"who":["Ann"]}'], ['{"who":{"name":"Ann"}}', { who: { name: 'Ann' } }]],
  ],
  'a date is given as one, though it shares a definition with a string': [
    {
      ...object({
        at: { type: 'array', items: { $ref: '#/$defs/text' } },
        note: { $ref: '#/$defs/text' },
      }),
      $defs: { text },
    },
    {
      Zod: z.object({ at: z.array(z.date()), note: z.string() }),
      Valibot: v.object({ at: v.array(v.date()), note: v.string() }),
      ArkType: type({ at: 'Date[]', note: 'string' }),
    },
    [
      ['{"at":["2030-01-31"],"note":"2030-01-31"}', { at: [day], note: '2030-01-31' }],
      ['{"at":["2030-02-31"],"note":""}'],
    ],
  ],
  'a date is given in its own branch alone': [
    {
      anyOf: [
        object({ kind: { const: 'day' }, at: text }),
        object({ kind: { const: 'text' }, at: text }),
      ],
    },
    {
      Zod: z.union([
        z.object({ kind: z.literal('day'), at: z.date() }),
        z.object({ kind: z.literal('text'), at: z.string() }),
      ]),
      Valibot: v.union([
        v.object({ kind: v.literal('day'), at: v.date() }),
        v.object({ kind: v.literal('text'), at: v.string() }),
      ]),
      ArkType: type({ kind: "'day'", at: 'Date' }).or({ kind: "'text'", at: 'string' }),
    },
    [
      ['{"kind":"day","at":"2030-01-31"}', { kind: 'day', at: day }],
      ['{"kind":"text","at":"2030-01-31"}', { kind: 'text', at: '2030-01-31' }],
    ],
  ],
  'a null does not become a default': [
    object({ name: text, count: { type: 'number' } }, ['name']),
    {
      Zod: z.object({ name: z.string(), count: z.number().default(5) }),
      Valibot: v.object({ name: v.string(), count: v.optional(v.number(), 5) }),
      ArkType: type({ name: 'string', count: 'number = 5' }),
    },
    [['{"name":"a","count":null}'], ['{"name":"a"}', { name: 'a', count: 5 }]],
  ],
}

for (const [name, [supplied, validators, replies]] of Object.entries(CASES)) {
  describe(name, () => {
    for (const [library, bare] of Object.entries(validators)) {
      test(`in ${library}, inside withJsonSchema as outside it`, () => {
        const once = withJsonSchema(bare, supplied)
        for (const schema of [bare, once, withJsonSchema(once, supplied)]) {
          for (const [reply, value] of replies) {
            assert.deepEqual(parseStructuredOutput(reply, schema).data, value, reply)
          }
        }
      })
    }
  })
}

test('marks are copied into a recursive JSON Schema', () => {
  const Node = v.object({ at: v.date(), next: v.array(v.lazy(() => Node)) })
  const schema = withJsonSchema(
    Node,
    object({ at: text, next: { type: 'array', items: { $ref: '#' } } }),
  )
  const { data } = parseStructuredOutput(
    '{"at":"2030-01-31","next":[{"at":"2030-01-31","next":[]}]}',
    schema,
  )
  assert.deepEqual(data, { at: day, next: [{ at: day, next: [] }] })
})

test('a date is found behind a reference, however its name is escaped', () => {
  const names = { 'Due date': 'Due%20date', 'a/b~': 'a~1b~0', '100%': '100%' }
  for (const [name, escaped] of Object.entries(names)) {
    const supplied = { ...object({ at: { $ref: `#/$defs/${escaped}` } }), $defs: { [name]: text } }
    const schema = withJsonSchema(v.object({ at: v.date() }), supplied)
    assert.deepEqual(parseStructuredOutput('{"at":"2030-01-31"}', schema).data, { at: day }, name)
  }
})

test('a copy with another validate is judged by that one', () => {
  const paired = withJsonSchema(z.number(), { type: 'number' })
  const validate = () => ({ issues: [{ message: 'No' }] })
  const copy = { ...paired, '~standard': { ...paired['~standard'], validate } }
  assert.deepEqual(parseStructuredOutput('1', copy).issues, [{ path: [], message: 'No' }])
})
