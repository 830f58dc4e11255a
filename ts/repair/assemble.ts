// Makes the answer out of a reply that holds only a part of it. Nothing here validates.

import type { Fix } from '../data/fix.js'
import type { Issue, Path } from '../data/issue.js'
import { compiledOf } from '../output/compiled.js'
import { draftOf, type Written } from '../output/finished-draft.js'
import { settingsOf } from '../output/options.js'
import { putBack, type Unmerged } from '../wasm/merge.js'
import { failureFor, findAnswer } from '../wasm/reply.js'
import { type Kept, keep, type MendedPiece, wholeOf } from './kept.js'

/** An answer that was refused for issues inside the items of its lists. */
export interface Refused {
  json: string
  issues: Issue[]
  /** If only those items are asked for: the answer with nothing but them, and the answer's fixes. */
  items?: { excerpt: string; fixes: Fix[] }
}

/** What earlier replies have left for the next to build on. It is plain data. */
export interface Memory {
  kept?: Kept
  refused?: Refused
}

/** The text of one step. */
export interface StepText extends Written {
  /** Its place in the run's steps. */
  step: number
  /** Turns the fixes of `text` into those of the step, where they differ. */
  adjust?: (fixes: Fix[]) => Fix[]
}

/** What a reply and the memory come to. */
export type Assembly =
  | { is: 'whole'; answer: MendedPiece }
  | { is: 'cut'; kept: Kept }
  /** `kept` is what another try would build on. At a dead end there is no use in one. */
  | { is: 'unmerged'; failure: Unmerged; kept?: Kept; isDeadEnd?: boolean }

/** Half of a surrogate pair, which would not come back from the core, or its escape. */
const HALF_CHARACTER = /\p{Surrogate}|(?<!\\)(?:\\\\)*\\ud[89a-f]/iu
const ESCAPED_PAIR = /\\ud[89ab]..\\ud[c-f]../gi

/** Whether the model has been asked for a part of the answer. */
export function awaitsPart({ kept, refused }: Memory): boolean {
  return !!(kept ?? refused?.items)
}

/** Gives nothing for a reply that is to be read by itself. `mayContinue` is for a cut one. */
export function assemble(
  { kept, refused }: Memory,
  written: StepText,
  mayContinue: boolean,
): Assembly | undefined {
  const isPart = awaitsPart({ kept, refused })
  if (!isPart && !mayContinue) return undefined
  const piece = pieceOf(written)
  if (!piece || (piece.depth > 0 && !(piece.isCut && mayContinue))) {
    return isPart ? { is: 'unmerged', failure: whyUnread(written), kept } : undefined
  }

  let answer: MendedPiece = piece
  if (kept || piece.depth > 0) {
    const next = keep(kept, piece)
    if ('reason' in next) {
      return isPart
        ? { is: 'unmerged', failure: next, kept, isDeadEnd: next.addsNothing }
        : undefined
    }
    if (piece.depth > 0) return isPart || next.opening ? { is: 'cut', kept: next } : undefined
    const whole = wholeOf(next.pieces)
    if ('reason' in whole) return { is: 'unmerged', failure: whole, kept, isDeadEnd: true }
    answer = whole
  }
  if (!refused?.items) return kept && { is: 'whole', answer }

  const corrected = putBack(compiledOf(written.schema, undefined), refused, answer.json)
  if ('reason' in corrected) return { is: 'unmerged', failure: corrected }
  if (corrected.isWhole) return kept && { is: 'whole', answer }
  const fixes = fixesAfter(refused.items.fixes, answer.fixes, corrected.placements)
  return { is: 'whole', answer: { ...answer, json: corrected.json, fixes } }
}

/** What a step's text holds, if the core can merge it without loss. */
export function pieceOf(written: StepText): (MendedPiece & { isCut: boolean }) | undefined {
  const draft = draftOf(written)
  if (!draft || HALF_CHARACTER.test(draft.written.replace(ESCAPED_PAIR, ''))) return undefined
  const { json, depth, promisesMore, isCut, tables } = draft
  const fixes = written.adjust?.(tables.fixes()) ?? tables.fixes()
  const { step } = written
  return { json, depth, promisesMore, isCut, fixes: fixes.map((fix) => ({ ...fix, step })) }
}

function whyUnread(written: Written): Unmerged {
  const { text, schema, options } = written
  const found = findAnswer(text, compiledOf(schema, options?.undo), settingsOf(options))
  const failure = typeof found === 'string' ? undefined : found.failure
  return failure ?? failureFor(draftOf(written) ? 'broken-character' : 'several-answers')
}

/** The answer's fixes outside the items that were replaced, and the reply's inside them. */
function fixesAfter(earlier: Fix[], fresh: Fix[], placements: [Path, Path][]): Fix[] {
  const mover = (pairs: [Path, Path][]) => {
    const places = new Map(pairs.map(([from, to]) => [JSON.stringify(from), to]))
    return (fix: Fix): Fix[] =>
      fix.path.flatMap((_, at) => {
        const to = places.get(JSON.stringify(fix.path.slice(0, at + 1)))
        return to ? { ...fix, path: [...to, ...fix.path.slice(at + 1)] } : []
      })
  }
  const inReplaced = mover(placements.map(([, to]) => [to, to]))
  const outside = earlier.filter((fix) => inReplaced(fix).length === 0)
  return [...outside, ...fresh.flatMap(mover(placements))]
}
