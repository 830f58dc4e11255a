import { SchemaError } from '../errors.js'
import type { InferOutput, StandardSchema } from '../schema/standard.js'
import { type Answer, readAnswer } from './read-answer.js'
import type { ParseOptions, ParseResult } from './result.js'

/**
 * Finds the answer in a model's reply, mends what has one reasonable reading, and validates it.
 * It never throws for any text: a reply that gives no value is a result with `success: false`.
 *
 * @example
 * const result = parseStructuredOutput("Sure! {'age': '34',}", z.object({ age: z.number() }))
 * if (result.success) result.data.age // 34
 */
export function parseStructuredOutput<Schema extends StandardSchema>(
  text: string,
  schema: Schema,
  options?: ParseOptions,
): ParseResult<InferOutput<Schema>> {
  const answer = readAnswer(text, schema, options)
  if (!(answer instanceof Promise)) return resultOf(answer)
  answer.catch(() => {})
  throw new SchemaError(
    'async_schema',
    "This schema validates asynchronously. Use parseStructuredOutputAsync, or a parser's endAsync.",
  )
}

/** `parseStructuredOutput` for schemas that validate asynchronously. It takes any schema. */
export async function parseStructuredOutputAsync<Schema extends StandardSchema>(
  text: string,
  schema: Schema,
  options?: ParseOptions,
): Promise<ParseResult<InferOutput<Schema>>> {
  return resultOf(await readAnswer(text, schema, options))
}

function resultOf<T>(answer: Answer<T>): ParseResult<T> {
  return answer.success ? { success: true, data: answer.data, fixes: answer.fixes } : answer
}
