// A guardrail sees what the validator gave, and its replacement must pass that validator again. A
// transform would then run twice, and turn 5 dollars into 50,000 cents. So the validator may be given the
// model's own JSON with the guardrail's changes, and must make exactly the replacement of it.
import { toDisplayJson } from '../../data/json.js'
import { isRecord } from '../../options/check-options.js'
import { readAnswer } from '../../output/read-answer.js'
import { isSameValue, valueAt } from '../../output/values.js'
import type { StandardSchema } from '../../schema/standard.js'
import type { ValidAnswer } from '../result.js'
import { SeenWords } from './seen-words.js'

/** A valid value, with its JSON form from before a guardrail could change it in place. */
export interface Guarded extends ValidAnswer {
  shown: string
}

/** How a guarded value is validated again. */
export interface Revalidation {
  schema: StandardSchema
  /** Given if the value's JSON goes out, so that it may hold only words of this and of what was shown. */
  jsonSchemaText?: string
}

export function guarded(answer: ValidAnswer): Guarded {
  return { ...answer, shown: toDisplayJson(answer.data) }
}

/** What a value becomes when a guardrail allows it, with or without a replacement. */
export async function replaced(
  how: Revalidation,
  value: Guarded,
  replacement: unknown = value.data,
): Promise<Guarded> {
  const wanted = toDisplayJson(replacement)
  if (wanted === value.shown) return value
  const valid = await validateAs(how, value, wanted)
  if (valid) return valid
  throw new TypeError('The schema refuses the replacement, or would change it.')
}

/** The value without what a guardrail is not shown, such as a stripped key, if the schema can spare that. */
export async function asItIsShown(how: Revalidation, value: Guarded): Promise<Guarded | undefined> {
  const [written, shown] = [value.text, value.shown].map((text) => JSON.parse(text))
  if (isSameValue(written, shown)) return value
  const valid = await validateAs(how, value, value.shown)
  // No JSON gives the same value again if a transform adds, say, a random id.
  return valid ?? (seenIn(shown, how).cover(written) ? value : undefined)
}

/** How much of the model's own JSON goes to the validator again. */
interface OwnJson {
  /** Whether a text with words that were not shown gives way to what was. */
  rewords: boolean
  /** Whether keys that were not shown stay, since a transform may read them. */
  keepsUnseen: boolean
}

/** Least first. The first that works is taken. */
const KEPT: OwnJson[] = [false, true].flatMap((keepsUnseen) =>
  [true, false].map((rewords) => ({ rewords, keepsUnseen })),
)

function seenIn(shown: unknown, { jsonSchemaText = '{}' }: Revalidation): SeenWords {
  return new SeenWords(shown, JSON.parse(jsonSchemaText))
}

async function validateAs(how: Revalidation, value: Guarded, wantedJson: string) {
  const { schema, jsonSchemaText } = how
  const [written, shown, wanted] = [value.text, value.shown, wantedJson].map((t) => JSON.parse(t))
  const seen = seenIn(wanted, how)
  const own = (part: unknown) => (jsonSchemaText === undefined ? part : seen.mask(part))
  const tries = KEPT.map((kept) => carryOver(written, shown, wanted, { ...kept, seen, own }))
  for (const json of new Set([wanted, ...tries].map((each) => JSON.stringify(each) ?? 'null'))) {
    const read = await readAnswer(json, schema, { mend: 'none', limits: { maxBytes: Infinity } })
    if (!read.success) continue
    const valid = guarded({ ...read, fixes: value.fixes })
    if (isSameValue(JSON.parse(valid.shown), wanted)) return valid
  }
  return undefined
}

interface Carrier extends OwnJson {
  seen: SeenWords
  /** What may be kept of a part that the model wrote. */
  own(part: unknown): unknown
}

/** `wanted`, with the model's own spelling where it equals what the guardrail was shown. */
function carryOver(written: unknown, shown: unknown, wanted: unknown, carrier: Carrier): unknown {
  const { rewords, keepsUnseen, seen, own } = carrier
  const inner = (key: string | number, each: unknown) =>
    carryOver(valueAt(written, [key]), valueAt(shown, [key]), each, carrier)
  if (Array.isArray(written) && Array.isArray(shown) && Array.isArray(wanted)) {
    // An item may have moved, as when one before it was taken out.
    const indexOf = new Map(shown.map((item, index) => [JSON.stringify(item), index]))
    return wanted.map((item, index) => inner(indexOf.get(JSON.stringify(item)) ?? index, item))
  }
  if (isRecord(written) && isRecord(shown) && isRecord(wanted)) {
    const unseen = Object.entries(written).filter(([key]) => !Object.hasOwn(shown, key))
    const seenKeys = Object.entries(wanted).map(([key, each]) => [key, inner(key, each)])
    const needed = keepsUnseen ? own(Object.fromEntries(unseen)) : {}
    return { ...(needed as object), ...Object.fromEntries(seenKeys) }
  }
  if (!isSameValue(shown, wanted) || (written === undefined && !keepsUnseen)) return wanted
  if (typeof written !== 'string') return own(written)
  const isCut = typeof wanted === 'string' && wanted.length < written.length
  if (!isCut && seen.cover(written)) return written
  // "$12.50" for 1250 cents says no more than the number 12.5 would.
  if (typeof wanted === 'number' && /^\P{L}{0,15}$/u.test(written)) return written
  // A transform may have cut a card's number down to its last digits, or read "yes" as true.
  return rewords && typeof wanted !== 'object' ? `${wanted}` : own(written)
}
