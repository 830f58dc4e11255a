import type { StandardSchemaV1 } from '@standard-schema/spec'
import { type } from 'arktype'
import {
  type InferInput,
  type InferOutput,
  parseStructuredOutput,
  type StandardSchema,
  withJsonSchema,
} from 'trueshape'
import * as v from 'valibot'
import { z } from 'zod'
import * as mini from 'zod/mini'
import { type Equal, type Expect, expectType } from './expect-type.js'

declare function sides<Schema extends StandardSchema>(
  schema: Schema,
): [InferInput<Schema>, InferOutput<Schema>]

expectType(sides(z.string().transform(Number))).toBe<[string, number]>()
expectType(sides(v.pipe(v.string(), v.transform(Number)))).toBe<[string, number]>()
expectType(sides(type('string.numeric.parse'))).toBe<[string, number]>()

const Mini = mini.pipe(mini.string(), mini.transform(Number))
const usable = withJsonSchema(
  Mini,
  mini.toJSONSchema(Mini, { io: 'input', unrepresentable: 'any' }),
)
expectType(sides(usable)).toBe<[string, number]>()

const result = parseStructuredOutput('', z.object({ at: z.date(), size: z.number().default(1) }))
if (result.success) expectType(result.data).toBe<{ at: Date; size: number }>()

// Our statement of the interface and the official one accept each other.
export type OursIsOfficial = Expect<
  Equal<StandardSchema<1, 2> extends StandardSchemaV1<1, 2> ? true : false, true>
>
export type OfficialIsOurs = Expect<
  Equal<StandardSchemaV1<1, 2> extends StandardSchema<1, 2> ? true : false, true>
>

// @ts-expect-error: a plain JSON Schema is no validator
withJsonSchema({ type: 'string' }, {})
