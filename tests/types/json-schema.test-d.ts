import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec'
import type { InferOutput, StandardSchema } from 'trueshape'
import { jsonSchema, loadJsonSchema } from 'trueshape/json-schema'
import { expectType } from './expect-type.js'

declare function output<Schema extends StandardSchema>(schema: Schema): InferOutput<Schema>

const ticket = {
  type: 'object',
  properties: {
    title: { type: 'string' },
    priority: { enum: ['low', 'high'] },
    count: { type: ['integer', 'null'] },
    tags: { type: 'array', items: { type: 'string' } },
  },
  required: ['title', 'priority'],
  additionalProperties: false,
} as const
expectType(output(jsonSchema(ticket))).toBe<{
  title: string
  priority: 'low' | 'high'
  count?: number | null
  tags?: string[]
}>()

// A literal needs no `as const`.
expectType(output(jsonSchema({ type: 'array', items: { const: 1 } }))).toBe<1[]>()
expectType(output(jsonSchema({ anyOf: [{ type: 'string' }, { type: 'null' }] }))).toBe<
  string | null
>()
expectType(output(jsonSchema({ type: 'object', additionalProperties: { type: 'number' } }))).toBe<{
  [key: string]: number
}>()
expectType(
  output(
    jsonSchema({
      type: 'array',
      prefixItems: [{ type: 'string' }, { type: 'number' }],
      minItems: 1,
      items: false,
    }),
  ),
).toBe<[string, number?]>()
expectType(output(jsonSchema({ type: 'array', items: [{ type: 'string' }], minItems: 1 }))).toBe<
  [string, ...unknown[]]
>()
expectType(output(jsonSchema(false))).toBe<never>()
expectType(output(jsonSchema(true))).toBe<unknown>()
expectType(output(jsonSchema({}))).toBe<unknown>()

const both = output(
  jsonSchema({
    allOf: [
      { properties: { a: { type: 'string' } }, required: ['a'] },
      { properties: { b: { type: 'number' } } },
    ],
  }),
)
expectType(both.a).toBe<string>()
expectType(both.b).toBe<number | undefined>()

const pet = output(
  jsonSchema({
    oneOf: [
      {
        type: 'object',
        properties: { kind: { const: 'cat' }, lives: { type: 'integer' } },
        required: ['kind', 'lives'],
      },
      { type: 'object', properties: { kind: { const: 'dog' } }, required: ['kind'] },
    ],
  }),
)
if (pet.kind === 'cat') expectType(pet.lives).toBe<number>()
// @ts-expect-error: only a cat has lives
pet.lives

const tree = output(
  jsonSchema({
    $ref: '#/$defs/node',
    $defs: {
      node: {
        type: 'object',
        properties: {
          name: { type: 'string' },
          children: { type: 'array', items: { $ref: '#/$defs/node' } },
        },
        required: ['name', 'children'],
      },
    },
  }),
)
expectType(tree.children[0]?.children[0]?.name).toBe<string | undefined>()

// Recursion with no object in between must not stop the compiler.
const nested = output(
  jsonSchema({ anyOf: [{ type: 'number' }, { type: 'array', items: { $ref: '#' } }] }),
)
if (typeof nested !== 'number') expectType(nested.length).toBe<number>()

// What is not a literal promises nothing.
declare const parsed: Record<string, unknown>
const widened = { type: 'object', properties: { a: { type: 'string' } }, required: ['a'] }
expectType(output(jsonSchema(parsed))).toBe<unknown>()
expectType(output(jsonSchema(widened))).toBe<unknown>()
expectType(output(jsonSchema(JSON.parse('{}')))).toBe<unknown>()

interface Stated {
  id: number
}
expectType(output(jsonSchema<Stated>(parsed))).toBe<Stated>()
expectType(output(await loadJsonSchema<Stated>('https://example.com/a.json'))).toBe<Stated>()
expectType(output(await loadJsonSchema('https://example.com/a.json'))).toBe<unknown>()

jsonSchema<Stated>(parsed) satisfies StandardSchemaV1<Stated> & StandardJSONSchemaV1<Stated>

// @ts-expect-error: the schema gives strings, whatever the variable wants
export const wrong: StandardSchema<number> = jsonSchema({ type: 'string' })
// @ts-expect-error: not a draft
jsonSchema({}, { draft: 'draft-03' })
// @ts-expect-error: text must be parsed first
jsonSchema('{}')
