// A repair may leave out a key that the schema does not know. If a default then stands where that
// key's value would fit, nobody has chosen between the two.

import type { Issue, Path } from '../../data/issue.js'
import { isSameValue, valueAt } from '../../output/values.js'
import { MAX_TRIALS, type ValidateVariant, withValues } from './changes.js'
import { isObject } from './values.js'

/** An undeclared key that a repair has left out, without moving its value. */
export interface Stray {
  /** The path of its object in the repaired answer. */
  owner: Path
  key: string
  value: unknown
}

/** After `{"quantity": 3}`, the repair `{}` must not give the default `qty: 1`. */
export async function findDefaulted(
  strays: Stray[],
  answer: unknown,
  data: unknown,
  validate: ValidateVariant,
): Promise<Issue | undefined> {
  const tried = new Set<string>()
  for (const { owner, key, value } of strays) {
    const [written, made] = [valueAt(answer, owner), valueAt(data, owner)]
    if (!isObject(written) || !isObject(made)) continue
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
