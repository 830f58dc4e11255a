import { ConfigError } from '../errors.js'
import type { InferOutput, StandardSchema } from '../schema/standard.js'
import { validate, validateNow } from '../schema/validate.js'
import type { CompiledSchema } from '../wasm/compiled-schema.js'
import { findAnswer } from '../wasm/reply.js'
import { type Answer, chooseAnswer, failed, type Judging } from './choose.js'
import { compiledOf, compiledWithoutNullable } from './compiled.js'
import { type ReadOptions, settingsOf } from './options.js'

export type { Answer }

/** Finds, mends and validates the answer in a reply. */
export async function readAnswer<Schema extends StandardSchema>(
  text: string,
  schema: Schema,
  options?: ReadOptions,
): Promise<Answer<InferOutput<Schema>>> {
  const judging = read<InferOutput<Schema>>(text, schema, options)
  let step = judging.next()
  while (!step.done) step = judging.next(await validate(schema, step.value))
  return step.value
}

/** `readAnswer` for a caller that cannot wait. Throws `async_schema` if the validator needs to. */
export function readAnswerNow<Schema extends StandardSchema>(
  text: string,
  schema: Schema,
  options?: ReadOptions,
): Answer<InferOutput<Schema>> {
  const judging = read<InferOutput<Schema>>(text, schema, options)
  let step = judging.next()
  while (!step.done) step = judging.next(validateNow(schema, step.value))
  return step.value
}

function read<T>(
  text: string,
  schema: StandardSchema,
  options: ReadOptions | undefined,
): Judging<T, Answer<T>> {
  if (typeof text !== 'string') {
    throw new ConfigError(`The reply must be a string, not ${text === null ? null : typeof text}.`)
  }
  const compiled = compiledOf(schema, options?.undo)
  return (compiled.usesNullable ? readBothWays : readAs)<T>(compiled, text, options)
}

/** Validators differ on `nullable`. To one that refuses it, a `null` may be an absent key. */
function* readBothWays<T>(
  compiled: CompiledSchema,
  text: string,
  options: ReadOptions | undefined,
): Judging<T, Answer<T>> {
  const first = yield* readAs<T>(compiled, text, options)
  if (first.success || first.reason !== 'invalid') return first
  const second = yield* readAs<T>(compiledWithoutNullable(compiled), text, options)
  return second.success ? second : first
}

function* readAs<T>(
  compiled: CompiledSchema,
  text: string,
  options: ReadOptions | undefined,
): Judging<T, Answer<T>> {
  const settings = settingsOf(options)
  const found = findAnswer(text, compiled, settings)
  if (typeof found === 'string') {
    const verdict = yield JSON.parse(found)
    if (verdict.issues) return failed({ reason: 'invalid', issues: verdict.issues })
    return { success: true, data: verdict.value, fixes: [], text: found }
  }
  const asWritten = () => {
    const second = findAnswer(text, compiled, settings, true)
    return typeof second === 'string' ? [] : second.candidates
  }
  return yield* chooseAnswer<T>(found, asWritten, options?.sparesExtraKeys)
}
