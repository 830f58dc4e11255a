import type { InferOutput, StandardSchema } from '../schema/standard.js'
import { finishedValue, type Written, withDraft } from './finished-draft.js'
import { publicOptions } from './options.js'
import { type Answer, readAnswer, readAnswerNow } from './read-answer.js'
import type { ParseOptions, ParseResult } from './result.js'
import { successOf } from './success.js'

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
  const own = publicOptions(options, 'parseStructuredOutput()')
  return resultOf(readAnswerNow(text, schema, own), { text, schema, options: own })
}

/** `parseStructuredOutput` for schemas that validate asynchronously. It takes any schema. */
export async function parseStructuredOutputAsync<Schema extends StandardSchema>(
  text: string,
  schema: Schema,
  options?: ParseOptions,
): Promise<ParseResult<InferOutput<Schema>>> {
  const own = publicOptions(options, 'parseStructuredOutputAsync()')
  return resultOf(await readAnswer(text, schema, own), { text, schema, options: own })
}

/** An answer without what only the agent needs, or a failure with the draft of `written`. */
export function resultOf<T>(answer: Answer<T>, written: Written): ParseResult<T> {
  if (answer.success) return successOf(answer.data, answer.tables)
  return withDraft(answer, () => finishedValue(written))
}
