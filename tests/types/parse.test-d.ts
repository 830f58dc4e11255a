import { type } from 'arktype'
import {
  createOutputParser,
  type FailureReason,
  type Fix,
  type ParseResult,
  parseStructuredOutput,
  parseStructuredOutputAsync,
  repairPrompt,
} from 'trueshape'
import * as v from 'valibot'
import * as z from 'zod'
import { expectType } from './expect-type.js'

const Order = z.object({
  id: z.string().transform(Number),
  lines: z.array(z.object({ due: z.date() })),
})
type Order = { id: number; lines: { due: Date }[] }

const result = parseStructuredOutput('', Order)
// @ts-expect-error: there is no data until success is checked
result.data
if (result.success) {
  expectType(result.data).toBe<Order>()
  expectType(result.fixes).toBe<Fix[]>()
  // @ts-expect-error: only a failure can be repaired
  repairPrompt(result)
} else {
  expectType(result.reason).toBe<FailureReason>()
  expectType(repairPrompt(result)).toBe<string>()
}

expectType(parseStructuredOutputAsync('', Order)).toBe<Promise<ParseResult<Order>>>()
expectType(parseStructuredOutput('', v.array(v.string()))).toBe<ParseResult<string[]>>()
expectType(parseStructuredOutput('', type('number'))).toBe<ParseResult<number>>()

// @ts-expect-error: not a level of mending
parseStructuredOutput('', Order, { mend: true })
// @ts-expect-error: not a Standard Schema
parseStructuredOutput('', { type: 'object' })

// Snapshots have the schema's input type, and the result has its output type.
const parser = createOutputParser(Order)
expectType(parser.snapshot()).toBe<{ id?: string; lines?: { due?: Date }[] } | undefined>()
expectType(parser.end()).toBe<ParseResult<Order>>()
expectType(parser.endAsync()).toBe<Promise<ParseResult<Order>>>()
