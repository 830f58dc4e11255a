import type { Path } from '../data/issue.js'
import type { OutputPatch } from '../data/patch.js'

/** The patch that sets the root to a validated answer. */
export function wholeAnswer(text: string, dates: Path[] | undefined): OutputPatch {
  return setPatch(null, JSON.parse(text), dates)
}

/** The patch that sets one finished value. */
export function setPatch(key: Path[number] | null, value: unknown, dates?: Path[]): OutputPatch {
  return dates?.length ? ['set', key, value, dates] : ['set', key, value]
}
