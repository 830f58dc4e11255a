import { ConfigError } from '../errors.js'
import type { InferOutput, StandardSchema } from '../schema/standard.js'
import { type Verdict, validate } from '../schema/validate.js'
import type { CompiledSchema } from '../wasm/compiled-schema.js'
import { findAnswer } from '../wasm/reply.js'
import { type Answer, chooseAnswer, failed, type Judging } from './choose.js'
import { compiledOf, compiledWithoutNullable } from './compiled.js'
import { type ReadOptions, settingsOf } from './options.js'

export type { Answer }

type Eventually<T> = T | Promise<T>

/** Finds, mends and validates the answer in a reply. It is a promise only if the validator's is. */
export function readAnswer<Schema extends StandardSchema>(
  text: string,
  schema: Schema,
  options?: ReadOptions,
): Eventually<Answer<InferOutput<Schema>>> {
  if (typeof text !== 'string') {
    throw new ConfigError(`The reply must be a string, not ${text === null ? null : typeof text}.`)
  }
  const compiled = compiledOf(schema, options?.undo)
  const answer = readAs(compiled, text, schema, options)
  if (!compiled.usesNullable) return answer
  // Validators differ on `nullable`. To one that refuses it, a `null` may be an absent key.
  return andThen(answer, (first) => {
    if (first.success || first.reason !== 'invalid') return first
    const again = readAs(compiledWithoutNullable(compiled), text, schema, options)
    return andThen(again, (second) => (second.success ? second : first))
  })
}

function readAs<Schema extends StandardSchema>(
  compiled: CompiledSchema,
  text: string,
  schema: Schema,
  options: ReadOptions | undefined,
): Eventually<Answer<InferOutput<Schema>>> {
  const settings = settingsOf(options)
  const found = findAnswer(text, compiled, settings)
  if (typeof found === 'string') {
    return andThen(validate(schema, JSON.parse(found)), (verdict) => cleanAnswer(verdict, found))
  }
  const asWritten = () => {
    const again = findAnswer(text, compiled, settings, true)
    return typeof again === 'string' ? [] : again.candidates
  }
  const judging = chooseAnswer<InferOutput<Schema>>(found, asWritten)
  return drive(judging, judging.next(), schema)
}

function andThen<From, To>(value: Eventually<From>, next: (value: From) => Eventually<To>) {
  return value instanceof Promise ? value.then(next) : next(value)
}

function cleanAnswer<T>(verdict: Verdict<T>, text: string): Answer<T> {
  if (verdict.issues) return failed({ reason: 'invalid', issues: verdict.issues })
  return { success: true, data: verdict.value, fixes: [], text }
}

function drive<Schema extends StandardSchema, Result>(
  judging: Judging<InferOutput<Schema>, Result>,
  first: IteratorResult<unknown, Result>,
  schema: Schema,
): Eventually<Result> {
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
