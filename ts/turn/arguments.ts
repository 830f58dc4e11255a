// A tool acts on its arguments, so they are held to more than an answer is.
import type { Failure, Path } from '../data/issue.js'
import type { Accepted } from '../output/choose.js'
import { compiledOf } from '../output/compiled.js'
import { type ReadOptions, settingsOf } from '../output/options.js'
import { readAnswer } from '../output/read-answer.js'
import { valueAt } from '../output/values.js'
import { tryParse } from '../providers/common/json.js'
import type { StandardSchema } from '../schema/standard.js'
import { holdsSeveralValues, undeclaredKeys } from '../wasm/calls.js'
import { noticeText } from '../wasm/prompts.js'
import { failureFor } from '../wasm/reply.js'
import { argumentsOf, callFixes, type TurnCall } from './call.js'

/** With `fitsSchema`, the validator would take the arguments, but they may not be what was meant. */
export type ReadArguments = Accepted<unknown> | (Failure & { success: false; fitsSchema?: true })

/** Whether the tool would go without the undeclared key at this path of the validated input. */
type Drops = (input: unknown, path: Path) => boolean

/**
 * Mends and validates a call's arguments. They are refused if part of what the model asked for would
 * be left out: a second value, or a key that may have been meant for an absent one.
 */
export async function readArguments(
  call: TurnCall,
  schema: StandardSchema,
  options: ReadOptions,
  drops: Drops = (input, path) => valueAt(input, path) === undefined,
): Promise<ReadArguments> {
  const written = argumentsOf(call)
  let read = await readAnswer(written, schema, options)
  // Qwen writes `None` both for a null and for that word. It is a null wherever that is allowed.
  const { noneAsWord } = call.inText ?? {}
  if (noneAsWord && (!read.success || read.fixes.some(({ kind }) => kind === 'null-optional'))) {
    const asWord = await readAnswer(noneAsWord, schema, options)
    const issues = [{ path: [], message: noticeText('unclear-none') }]
    if (asWord.success && read.success) return unsafe({ reason: 'ambiguous', issues })
    if (asWord.success) read = asWord
  }
  if (!read.success) return read
  if (call.inText?.isUntyped && (await fitsAsJsonToo(read, schema, options))) {
    const issues = [{ path: [], message: noticeText('unclear-type') }]
    return unsafe({ reason: 'ambiguous', issues })
  }

  const { data, text, fixes } = read
  if (holdsSeveralValues(written, settingsOf(options))) return unsafe(failureFor('several-answers'))
  const undeclared = undeclaredKeys(text, compiledOf(schema, undefined))
  const issues = undeclared.filter(({ path }) => drops(data, path))
  if (issues.length > 0) return unsafe({ reason: 'invalid', issues })
  return { success: true, data, text, fixes: callFixes(call, fixes) }
}

/** `<parameter=v>5</parameter>` may be "5" or 5, if the schema admits both. */
async function fitsAsJsonToo(
  { text, data }: Accepted<unknown>,
  schema: StandardSchema,
  options: ReadOptions,
) {
  const input = JSON.parse(text)
  for (const [key, value] of Object.entries(Object(input))) {
    const typed = typeof value === 'string' ? tryParse(value) : undefined
    const staysText = typeof valueAt(data, [key]) === 'string'
    if (!staysText || typed === undefined || typeof typed === 'string') continue
    const other = JSON.stringify({ ...input, [key]: typed })
    const read = await readAnswer(other, schema, { ...options, mend: 'none', undo: undefined })
    if (read.success && typeof valueAt(read.data, [key]) !== 'string') return true
  }
  return false
}

function unsafe(failure: Failure): ReadArguments {
  return { ...failure, success: false, fitsSchema: true }
}
