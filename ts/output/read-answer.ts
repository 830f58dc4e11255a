import { findAnswer } from '../core/reply.js'
import { ConfigError } from '../errors.js'
import type { InferOutput, StandardSchema } from '../schema/standard.js'
import { type Verdict, validate } from '../schema/validate.js'
import { type Answer, chooseAnswer, failure, type Judging } from './choose.js'
import { compiledOf } from './compiled.js'
import { type ReadOptions, settingsOf } from './options.js'

export type { Answer }

/** Finds, mends and validates the answer in a reply. It is a promise only if the validator's is. */
export function readAnswer<Schema extends StandardSchema>(
  text: string,
  schema: Schema,
  options?: ReadOptions,
): Answer<InferOutput<Schema>> | Promise<Answer<InferOutput<Schema>>> {
  if (typeof text !== 'string') {
    throw new ConfigError(`The reply must be a string, not ${text === null ? null : typeof text}.`)
  }
  const compiled = compiledOf(schema)
  const settings = settingsOf(options)
  const found = findAnswer(text, compiled, settings)
  if (typeof found === 'string') {
    const verdict = validate(schema, JSON.parse(found))
    return verdict instanceof Promise
      ? verdict.then((settled) => cleanAnswer(settled, found))
      : cleanAnswer(verdict, found)
  }
  const asWritten = () => {
    const again = findAnswer(text, compiled, settings, true)
    return typeof again === 'string' ? [] : again[0]
  }
  const judging = chooseAnswer<InferOutput<Schema>>(text, found, asWritten, options?.mayStrip)
  return drive(judging, judging.next(), schema)
}

function cleanAnswer<T>(verdict: Verdict<T>, text: string): Answer<T> {
  if (verdict.issues) return failure('invalid', verdict.issues)
  return { success: true, data: verdict.value, fixes: [], text }
}

function drive<Schema extends StandardSchema, Result>(
  judging: Judging<InferOutput<Schema>, Result>,
  first: IteratorResult<unknown, Result>,
  schema: Schema,
): Result | Promise<Result> {
  let step = first
  while (!step.done) {
    const verdict = validate(schema, step.value)
    if (verdict instanceof Promise) {
      return verdict.then((settled) => drive(judging, judging.next(settled), schema))
    }
    step = judging.next(verdict)
  }
  return step.value
}
