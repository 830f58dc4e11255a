// An agent asks again about any flag or count beside a list. Here `"success": true` must not cost a
// call that works without us, and only its name tells it from `"truncated": true`.
import { isRecord } from '../../options/check-options.js'
import type { SparesExtraKeys } from '../../output/options.js'

const MAX_REMARK_CHARS = 60

/** Words that say, of `true` or of a number, that a list goes on. */
const GOES_ON =
  /\b(truncat|partial|incomplete|more|omit|remain|continu|cut|shorten|abbreviat|skip|next|error)/

/** Words that say so of `false`. */
const IS_WHOLE = /\b(complete|finished|done|exhaustive|all|full|final|success|ok)/

/** Whether the keys that a validator drops from an object say nothing of missing items. */
export const areHarmless: SparesExtraKeys = (written, kept) => {
  const lists = Object.entries(written).filter(([, value]) => Array.isArray(value))

  function tellsOfMore([key, value]: [string, unknown]): boolean {
    if (isRecord(value)) return Object.entries(value).some(tellsOfMore)
    const name = key.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase()
    const text = typeof value === 'object' ? '' : String(value).toLowerCase()
    // A longer text, such as an explanation, has such words by chance.
    if (text.length > MAX_REMARK_CHARS) return false
    // `"tag3": "c"` beside `tags`
    const stem = /^(.*[a-z])[ -]?\d+$/.exec(name)?.[1]
    if (stem && lists.some(([list]) => list.toLowerCase().startsWith(stem))) return true
    if (text === 'false') return IS_WHOLE.test(name)
    if (text === 'true') return GOES_ON.test(name)
    if (!/[1-9]/.test(text)) return false
    const isGreaterCount = lists.every(([, items]) => Number(text) > items.length)
    return GOES_ON.test(`${name} ${text}`) || (/\bcount\b/.test(name) && isGreaterCount)
  }

  const dropped = Object.entries(written).filter(([key]) => !Object.hasOwn(kept, key))
  return lists.length === 0 || !dropped.some(tellsOfMore)
}
