// A repair may leave out a key that the schema does not know, or a field whose value was refused.
// If a default then stands where that value belongs, nobody has chosen between the two.

import type { Issue, Path } from '../../data/issue.js'
import { isContainer, isSameValue, valueAt } from '../../output/values.js'
import { maySayNone } from '../../wasm/long-answers.js'
import { isProse, MAX_TRIALS, type ValidateVariant, withValues } from './changes.js'
import { isObject } from './values.js'

/** A key that a repair has left out. */
export interface Stray {
  /** The path of its object in the repaired answer. */
  owner: Path
  key: string
  value: unknown
  /** Whether the schema has the key, and its value was refused or in doubt. */
  isField?: boolean
  /** Whether another key has taken its value. */
  isMoved?: boolean
  /** Whether the answer was refused for it. */
  isMarked?: boolean
}

/** Whether a refused value is surely one. `"three"` is, while `"N/A"` or a sentence may say there is none. */
function isValue(value: unknown): boolean {
  if (typeof value === 'string') return /\d/.test(value) || !(isProse(value) || maySayNone(value))
  return isContainer(value) ? Object.values(value).some(isValue) : value !== null
}

/** After `{"quantity": 3}`, the repair `{}` must not give the default `qty: 1`. */
export async function findDefaulted(
  strays: Stray[],
  answer: unknown,
  data: unknown,
  validate: ValidateVariant,
): Promise<Issue | undefined> {
  const tried = new Set<string>()
  for (const { owner, key, value, isField, isMoved } of strays) {
    const [written, made] = [valueAt(answer, owner), valueAt(data, owner)]
    if (isMoved || !isObject(written) || !isObject(made)) continue
    if (isField) {
      const fallback = valueAt(made, [key])
      if (fallback === undefined || `${fallback}` === value || !isValue(value)) continue
      const message = 'Write this field out. Its default is not used, since you gave it a value'
      return { path: [...owner, key], message }
    }
    for (const field of Object.keys(made).filter((name) => !Object.hasOwn(written, name))) {
      const [to, meant] = [[...owner, field], isObject(value) ? (value[field] ?? value) : value]
      const trial = JSON.stringify([field, meant])
      if (tried.has(trial) || isSameValue(meant, made[field])) continue
      if (tried.add(trial).size > MAX_TRIALS) return undefined
      const moved = await validate(withValues(answer, [{ to, value: meant }]))
      if (moved.issues.length > 0 || isSameValue(valueAt(moved.data, to), made[field])) continue
      const message = `Write this field out. Its default is not used, since ${JSON.stringify(key)} may have been meant for it`
      return { path: to, message }
    }
  }
  return undefined
}
