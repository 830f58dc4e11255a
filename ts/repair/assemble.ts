// Reads a reply together with what earlier ones have left: a cut answer to carry on, or a refused
// one to correct. The agent and the AI SDK middleware both read through here.

import type { Fix } from '../data/fix.js'
import type { Failure, Issue, Path } from '../data/issue.js'
import { compiledOf } from '../output/compiled.js'
import { draftOf, type Written } from '../output/finished-draft.js'
import { settingsOf } from '../output/options.js'
import { isContainer, isSameValue, valueAt } from '../output/values.js'
import { declaresKey, mismatchIssue } from '../wasm/long-answers.js'
import { failureFor, findAnswer } from '../wasm/reply.js'
import { compareWithCensus } from './long/census.js'
import {
  type Change,
  findNeedless,
  isProse,
  type RepairedAnswer,
  type VariantResult,
  withValues,
} from './long/changes.js'
import { Correction } from './long/correct.js'
import { anchorByTrial } from './long/drift.js'
import { canGoOn, isStuck, join, type Kept, type Piece } from './long/join.js'
import { Marks } from './long/marks.js'
import { withOwed } from './long/owed.js'
import { isRestated, withoutStated } from './long/remarks.js'
import type { Misfit } from './long/seam.js'
import { findDefaulted } from './long/strays.js'
import { compareSure, compareWritten, overlaid, placed, type Sure } from './long/sure.js'
import type { Refused } from './refused.js'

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

/** A valid answer, or why a text gave none. */
export type Outcome<Accepted> = (Accepted & { success: true }) | (Failure & { success: false })

/** What a reply and the memory come to. */
export type Assembly =
  | { is: 'whole'; answer: Piece }
  | { is: 'cut'; kept: Kept }
  /** `kept` is what another try would build on. At a dead end there is no use in one. */
  | { is: 'unread' | 'misfit'; kept?: Kept; isDeadEnd?: boolean }

/** What came of a reply. It has no `assembly` if it stands alone. */
export interface Assembled<Accepted> {
  outcome: Outcome<Accepted>
  assembly?: Assembly
  /** Those of the outcome's issues whose paths hold for what the model wrote. */
  anchored?: Issue[]
}

/** Validates the reply by itself or, given `json`, an answer that several replies have made. */
export type ReadAnswer<Accepted> = (json?: string) => Promise<Outcome<Accepted>>

/** What one reply holds, with where it lies in its step. */
type ReplyPiece = Kept & Pick<Fix, 'span' | 'step'>

/** Half of a surrogate pair, which would not come back from the core, or its escape. */
const HALF_CHARACTER = /\p{Surrogate}|(?<!\\)(?:\\\\)*\\ud[89a-f]/iu
const ESCAPED_PAIR = /\\ud[89ab]..\\ud[c-f]../gi

/** Whether the model has been asked for a part of the answer. */
export function awaitsPart({ kept, refused }: Memory): boolean {
  return !!(kept ?? refused?.excerpt)
}

/** Whether the answer may differ from the next reply, which then must not be shown as it is. */
export function mayBeJoined(memory: Memory): boolean {
  const hasProse = (value: unknown): boolean =>
    isContainer(value) ? Object.values(value).some(hasProse) : isProse(value)
  const { answer, sure } = memory.refused ?? {}
  return awaitsPart(memory) || hasProse([answer?.value, sure?.value])
}

/** Reads a reply. Only a whole answer is validated. `mayContinue` is for a cut one. */
export async function assemble<Accepted extends { text: string; fixes: Fix[] }>(
  memory: Memory,
  written: StepText,
  mayContinue: boolean,
  read: ReadAnswer<Accepted>,
): Promise<Assembled<Accepted>> {
  const assembled = await combine(memory, written, mayContinue, read)
  const { outcome, assembly } = assembled
  if (outcome.success || outcome.reason !== 'invalid') return assembled
  if (assembly && assembly.is !== 'whole') return assembled
  const { value } = assembly?.answer ?? pieceOf(written) ?? {}
  return { ...assembled, anchored: await anchorByTrial(outcome.issues, value, validatorOf(read)) }
}

function resultOf(outcome: Outcome<object>): VariantResult {
  return outcome.success ? { issues: [], data: valueAt(outcome, ['data']) } : outcome
}

function validatorOf(read: ReadAnswer<object>) {
  return async (answer: unknown) => resultOf(await read(JSON.stringify(answer)))
}

async function combine<Accepted extends { text: string; fixes: Fix[] }>(
  { kept, refused }: Memory,
  written: StepText,
  mayContinue: boolean,
  read: ReadAnswer<Accepted>,
): Promise<Assembled<Accepted>> {
  let own = kept || refused || mayContinue ? pieceOf(written) : undefined
  const isCut = mayContinue && !!own?.cut?.isEndOfText
  if (!kept && own && isCut && canGoOn(own) && !isStuck(own, own)) return cutAt(own)

  let alone: Outcome<Accepted> | undefined
  if (!own || (own.cut && !(kept && isCut))) {
    if (awaitsPart({ kept, refused })) {
      return {
        outcome: { success: false, ...whyUnread(written) },
        assembly: { is: 'unread', kept: kept && own ? withOwed(kept, own) : kept },
      }
    }
    alone = await read()
    if (!alone.success || !refused) return { outcome: alone }
    // Only the validator could tell which of its values is the answer.
    const [{ length }, { step }] = [written.text, written]
    own = { value: JSON.parse(alone.text), fixes: alone.fixes, span: [0, length], step, length }
  }

  const joined = kept ? join(kept, own) : own
  if ('kind' in joined) {
    const isDeadEnd = joined.kind === 'nothing-new' || !!joined.sound
    const next = kept && joined.kind !== 'loop' ? withOwed(kept, own) : kept
    return misfitOf(joined, joined.sound ?? next, isDeadEnd)
  }
  if (joined.cut) return cutAt(joined)

  let corrected = refused ? correct(refused, { ...own, ...joined }, written) : undefined
  if (corrected && 'kind' in corrected) return misfitOf(corrected)
  if (corrected && refused?.answer && !refused.census) {
    corrected = withoutStated(corrected, refused.remarks)
    corrected = await withFirstWording(corrected, refused.answer.fixes, read)
  } else if (corrected && refused?.sure) {
    corrected = await heldToSure(
      corrected,
      refused.sure,
      refused,
      { ...written, span: own.span },
      read,
    )
  }
  const answer = corrected?.answer ?? joined
  const standsAlone = !kept && isSameValue(answer.value, own.value)
  const outcome = standsAlone ? (alone ?? (await read())) : await read(JSON.stringify(answer.value))

  const needless =
    corrected && (await findNeedless(corrected, answer.value, resultOf(outcome), validatorOf(read)))
  if (needless) return misfitOf(needless)
  const { data } = resultOf(outcome)
  const defaulted = await findDefaulted(
    corrected?.strays ?? [],
    answer.value,
    data,
    validatorOf(read),
  )
  if (defaulted) {
    return {
      outcome: { success: false, reason: 'invalid', issues: [defaulted] },
      assembly: { is: 'misfit' },
    }
  }
  const removals = answer.fixes.filter(({ kind }) => kind === 'item-removed')
  if (standsAlone && removals.length === 0) return { outcome }
  const assembly = { is: 'whole', answer } as const
  if (!outcome.success) return { outcome, assembly }
  const fixes = standsAlone ? [...outcome.fixes, ...removals] : [...answer.fixes, ...outcome.fixes]
  return { outcome: { ...outcome, fixes }, assembly }
}

/** What a step's text holds, if it can be joined without loss. */
export function pieceOf(written: StepText): ReplyPiece | undefined {
  const draft = draftOf(written)
  if (!draft) return undefined
  const { value, cut, span, tables } = draft
  const { text, step, adjust } = written
  if (HALF_CHARACTER.test(text.slice(...span).replace(ESCAPED_PAIR, ''))) return undefined
  const fixes = adjust?.(tables.fixes()) ?? tables.fixes()
  const { length } = text
  return { value, cut, span, step, length, fixes: fixes.map((fix) => ({ ...fix, step })) }
}

function correctionFor({ schema }: Written, marks: Marks, fitsSchema?: boolean): Correction {
  const isDeclared = (key: string) => declaresKey(compiledOf(schema, undefined), key)
  return new Correction(isDeclared, marks, fitsSchema)
}

function correct(refused: Refused, repair: ReplyPiece, written: Written): RepairedAnswer | Misfit {
  const { census, answer: old, issues, anchored = issues, areInItems, fitsSchema } = refused
  if (census || !old) {
    const shrunk = new Map<string, Path>()
    const mayShrink = (list: Path) =>
      isRestated(repair.value, list, refused.remarks) && !!shrunk.set(`${list}`, list)
    const changes = compareWithCensus(census ?? [], repair.value, written.text, mayShrink)
    const fixes = [...repair.fixes, ...removalsAt([...shrunk.values()], repair)]
    return 'kind' in changes ? changes : { answer: { ...repair, fixes }, changes }
  }
  const marks = Marks.of(anchored, old.value)
  const correction = correctionFor(written, marks, fitsSchema)
  const value = correction[areInItems ? 'take' : 'hold'](old.value, repair.value, marks)
  if (correction.misfit) return correction.misfit
  const removals = removalsAt(correction.removed, repair)
  const fixes = [...correction.fixes(old.fixes, repair.fixes), ...removals]
  const { changes, trials, strays } = correction
  return { answer: { value, fixes }, changes, trials, strays }
}

function removalsAt(paths: Path[], { span, step }: Pick<Fix, 'span' | 'step'>): Fix[] {
  return paths.map((path) => ({ kind: 'item-removed', path, span, step }))
}

/** An unreadable reply has no issues of its own. They show once the repair has filled its gaps. */
async function heldToSure(
  { answer, changes: counted }: RepairedAnswer,
  sure: Sure,
  { answer: first, remarks }: Refused,
  written: StepText & Pick<Fix, 'span'>,
  read: ReadAnswer<object>,
): Promise<RepairedAnswer> {
  const old = placed(sure, answer.value)
  const filled = overlaid(old, answer.value)
  const isKept = isSameValue(filled, answer.value)
  const marks = Marks.of(isKept ? [] : (await validatorOf(read)(filled)).issues, filled)
  const correction = correctionFor(written, marks)
  if (!isKept) compareSure(correction, old, answer.value, marks)
  compareWritten(correction, placed({ ...sure, value: sure.written }, answer.value), answer.value)
  const fixes = [...answer.fixes, ...removalsAt(correction.removed, written)]
  const { strays, trials } = correction
  const { changes, ...rest } = withoutStated(
    { answer: { ...answer, fixes }, changes: correction.changes.concat(counted), strays, trials },
    remarks,
  )
  // Another text in a row may be another row, so it is not taken for a rewording.
  const isInList = ({ to }: Change) => to.some((step) => typeof step === 'number')
  const fields = { ...rest, changes: changes.filter((it) => !isInList(it)) }
  const held = await withFirstWording(fields, first?.fixes ?? [], read)
  return { ...held, changes: held.changes.concat(changes.filter(isInList)) }
}

/** Puts back the sentences that a repair has reworded, unless the schema needs the new ones. */
async function withFirstWording(corrected: RepairedAnswer, first: Fix[], read: ReadAnswer<object>) {
  const { answer, changes } = corrected
  // A changed item of a list may be another item, and no rewording.
  const isReworded = ({ value, to }: Change) =>
    isProse(value) && typeof to.at(-1) === 'string' && typeof valueAt(answer.value, to) === 'string'
  const reworded = changes.filter(isReworded)
  if (reworded.length === 0) return corrected
  const value = withValues(answer.value, reworded)
  const countIssues = async (variant: unknown) => (await validatorOf(read)(variant)).issues.length
  if ((await countIssues(value)) > (await countIssues(answer.value))) return corrected
  const moves = new Map(reworded.map(({ was, to }) => [JSON.stringify(was), to]))
  const restored = new Set(reworded.map(({ to }) => JSON.stringify(to)))
  const fixes = [
    ...first.flatMap((fix) => {
      const path = moves.get(JSON.stringify(fix.path))
      return path ? { ...fix, path } : []
    }),
    ...answer.fixes.filter(({ path }) => !restored.has(JSON.stringify(path))),
  ]
  return {
    ...corrected,
    answer: { value, fixes },
    changes: changes.filter((it) => !isReworded(it)),
  }
}

function cutAt(kept: Kept): Assembled<never> {
  const outcome = { success: false, reason: 'truncated', issues: [] as Issue[] } as const
  return { outcome, assembly: { is: 'cut', kept } }
}

function misfitOf({ kind, path, count }: Misfit, kept?: Kept, isDeadEnd = false): Assembled<never> {
  const reason = kind === 'unclear-overlap' ? 'ambiguous' : 'invalid'
  return {
    outcome: { success: false, reason, issues: [mismatchIssue(kind, path, count)] },
    assembly: { is: 'misfit', kept, isDeadEnd },
  }
}

function whyUnread(written: Written): Failure {
  const { text, schema, options } = written
  const found = findAnswer(text, compiledOf(schema, options?.undo), settingsOf(options))
  const failure = typeof found === 'string' ? undefined : found.failure
  return failure ?? failureFor(draftOf(written) ? 'broken-character' : 'several-answers')
}
