// A guardrail sees what the validator gave, and its replacement must pass that validator again. A
// transform would then run twice, and turn 5 dollars into 50,000 cents. So the validator may be given the
// model's own JSON with the guardrail's changes, and must make exactly the replacement of it.
import { toDisplayJson } from '../../data/json.js'
import { isRecord } from '../../options/check-options.js'
import { readAnswer } from '../../output/read-answer.js'
import { isSameValue, valueAt } from '../../output/values.js'
import type { StandardSchema } from '../../schema/standard.js'
import type { ValidAnswer } from '../result.js'

/** A valid value, with its JSON form from before a guardrail could change it in place. */
export interface Guarded extends ValidAnswer {
  shown: string
}

export function guarded(answer: ValidAnswer): Guarded {
  return { ...answer, shown: toDisplayJson(answer.data) }
}

/** What a value becomes when a guardrail allows it, with or without a replacement. */
export async function replaced(
  schema: StandardSchema,
  value: Guarded,
  replacement: unknown = value.data,
): Promise<Guarded> {
  const wanted = toDisplayJson(replacement)
  if (wanted === value.shown) return value
  const valid = await validateAs(schema, value, wanted)
  if (valid) return valid
  throw new TypeError('The schema refuses the replacement, or would change it.')
}

/** The value with as little in its `text` as can be that no guardrail sees, such as a stripped key. */
export async function asItIsShown(schema: StandardSchema, value: Guarded): Promise<Guarded> {
  return isAllShown(value) ? value : ((await validateAs(schema, value, value.shown)) ?? value)
}

/** Whether a value's `text` is just what a guardrail is shown. */
export function isAllShown({ text, shown }: Guarded): boolean {
  return isSameValue(JSON.parse(text), JSON.parse(shown))
}

/** How much of the model's own JSON goes to the validator again. The first that works is taken. */
type OwnJson = (typeof KEPT)[number]
const KEPT = ['nothing', 'all but strings', 'values', 'unseen keys too'] as const

async function validateAs(schema: StandardSchema, value: Guarded, wantedJson: string) {
  const [written, shown, wanted] = [value.text, value.shown, wantedJson].map((t) => JSON.parse(t))
  const tries = KEPT.map(
    (kept) => JSON.stringify(carryOver(written, shown, wanted, kept)) ?? 'null',
  )
  for (const json of new Set(tries)) {
    const read = await readAnswer(json, schema, { mend: 'none', limits: { maxBytes: Infinity } })
    if (!read.success) continue
    const valid = guarded({ ...read, fixes: value.fixes })
    if (isSameValue(JSON.parse(valid.shown), wanted)) return valid
  }
  return undefined
}

/** `wanted`, with the model's own spelling where it equals what the guardrail was shown. */
function carryOver(written: unknown, shown: unknown, wanted: unknown, kept: OwnJson): unknown {
  if (kept === 'nothing') return wanted
  const inner = (key: string | number, each: unknown) =>
    carryOver(valueAt(written, [key]), valueAt(shown, [key]), each, kept)
  if (Array.isArray(written) && Array.isArray(shown) && Array.isArray(wanted)) {
    // An item may have moved, as when one before it was taken out.
    const indexOf = new Map(shown.map((item, index) => [JSON.stringify(item), index]))
    return wanted.map((item, index) => inner(indexOf.get(JSON.stringify(item)) ?? index, item))
  }
  // A key that the guardrail did not see may be one that a transform reads.
  const keepsUnseen = kept === 'unseen keys too'
  if (isRecord(written) && isRecord(shown) && isRecord(wanted)) {
    const unseen = Object.entries(written).filter(([key]) => !Object.hasOwn(shown, key))
    const seen = Object.entries(wanted).map(([key, each]) => [key, inner(key, each)])
    return Object.fromEntries(keepsUnseen ? [...unseen, ...seen] : seen)
  }
  // A transform may have cut a card's number down to its last digits.
  if (kept === 'all but strings' && typeof wanted === 'string') return wanted
  const isUnchanged = isSameValue(shown, wanted) && (written !== undefined || keepsUnseen)
  return isUnchanged ? written : wanted
}
