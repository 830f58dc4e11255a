// What a repair is held to, and the message that asks for it.

import type { Failure, Issue } from '../data/issue.js'
import { compiledOf } from '../output/compiled.js'
import type { Written } from '../output/finished-draft.js'
import { settingsOf } from '../output/options.js'
import { isContainer, isSameValue, valueAt } from '../output/values.js'
import { itemsText, keepItemsText, takeCensus } from '../wasm/long-answers.js'
import { repairText } from '../wasm/prompts.js'
import { type Counted, withoutRepeats } from './long/census.js'
import { mayBeCapped } from './long/changes.js'
import { excerptOf } from './long/correct.js'
import type { Piece } from './long/join.js'
import { Marks } from './long/marks.js'
import { overlaid, type Sure, sureOf } from './long/sure.js'
import { hasItem } from './long/values.js'

/** What a repair asks for. */
export type RepairScope = 'answer' | 'items'

/** A refused answer that has something to lose. It is plain data. */
export interface Refused {
  /** As much of it as could be read. */
  answer?: Piece
  issues: Issue[]
  /** Those of the issues whose paths hold for `answer`. */
  anchored?: Issue[]
  /** If it could not be read whole: what was counted of it, and of each such reply after it. */
  census?: Counted[]
  /** If it could not be read whole: what it said beyond doubt, and later replies where it did not. */
  sure?: Sure
  /** What its reply said after it or in comments, which may correct it. */
  remarks?: string
  /** Whether it fits the schema, and was refused by `validateOutput`. */
  fitsSchema?: boolean
  /** Whether every issue lies in an item, so that nothing else is taken from a repair. */
  areInItems?: boolean
  /** If only those items are asked for: the JSON of the answer with nothing but them. */
  excerpt?: string
}

/** The memory of a whole answer that has issues. */
export function refusedWhole(
  answer: Piece,
  issues: Issue[],
  scope: RepairScope,
  fitsSchema: boolean,
  anchored = issues,
  remarks?: string,
): Refused | undefined {
  if (!isContainer(answer.value)) return undefined
  const marks = Marks.of(anchored, answer.value)
  const areInItems = marks.areAllInItems(answer.value) && (fitsSchema || !mayBeCapped(issues))
  const shown = areInItems && scope === 'items' ? excerptOf(answer.value, marks) : answer.value
  const excerpt = isSameValue(shown, answer.value) ? undefined : JSON.stringify(shown)
  return { answer, issues, anchored, fitsSchema, areInItems, excerpt, remarks }
}

/** The memory after a reply that could not be read whole. It replaces no answer that could. */
export function refusedUnread(
  earlier: Refused | undefined,
  { text, schema, options }: Written,
  draft: Piece | undefined,
  isRunaway: boolean,
): Refused | undefined {
  if (earlier && !earlier.census && hasItem(earlier.answer?.value)) return earlier
  const counted = takeCensus(text, compiledOf(schema, options?.undo), settingsOf(options))
  const answers = (counted?.answers ?? [])
    .map((tallies) => (isRunaway ? withoutRepeats(tallies) : tallies))
    .filter((tallies) => tallies.some(({ isList, values }) => isList && values.length > 0))
  const census = [...(earlier?.census ?? [])]
  if (counted && answers.length > 0) census.push({ text: counted.text, answers })
  const isRead = earlier && !earlier.census
  if (isRead && census.length === 0) return earlier
  const first = isRead ? { value: earlier.answer?.value } : earlier?.sure
  const own = counted && sureOf(counted, isRunaway)
  const sure = first ? { ...own, ...first, value: overlaid(first.value, own?.value) } : own
  if (census.length === 0 && !sure) return earlier
  const answer = (earlier?.census && earlier.answer) ?? draft
  const remarks = `${earlier?.remarks ?? ''}\n${counted?.remarks ?? ''}`
  return { answer, issues: [], census, sure, remarks }
}

/** The message that asks for a repair. With `fitsSchema`, a further check refused the answer. */
export function repairRequest(
  failure: Failure,
  refused: Refused | undefined,
  answerTool?: string,
  fitsSchema?: boolean,
): string {
  if (refused?.excerpt) return itemsText(failure, refused.excerpt, answerTool, fitsSchema)
  const request = repairText(failure, answerTool, fitsSchema)
  // A list that the schema refuses as a whole, as for too many items, may shrink.
  const hasListIssue = (value: unknown) =>
    refused?.issues.some(({ path }) => Array.isArray(valueAt(value, path)))
  if (!refused || (!refused.fitsSchema && hasListIssue(refused.answer?.value))) return request
  if (!(refused.census?.length ?? hasItem(refused.answer?.value))) return request
  return request + keepItemsText(!refused.census)
}
