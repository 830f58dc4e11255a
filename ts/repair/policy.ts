// What to do about a reply that should hold the answer. The agent and the AI SDK middleware both
// ask here, and each carries the decision out in its own terms. Nothing here does I/O.

import type { Failure } from '../data/issue.js'
import type { FinishReason } from '../data/provider.js'
import type { Step } from '../data/step.js'
import { finishedPart, finishedValue } from '../output/finished-draft.js'
import { settingsOf } from '../output/options.js'
import { type Assembled, type Memory, pieceOf, type StepText } from './assemble.js'
import { canGoOn, type Piece } from './long/join.js'
import { type Refused, type RepairScope, refusedUnread, refusedWhole } from './refused.js'

/** What the policy knows of a run. It is plain data. */
export interface RepairState extends Memory {
  /** The model calls that got a reply, the one being decided on included. */
  readonly steps: readonly Pick<Step, 'kind'>[]
}

/** How much a run may spend, and on what. */
export interface Budgets {
  readonly maxOutputRetries: number
  readonly maxSteps: number
  readonly maxContinuations?: number
  readonly repairScope?: RepairScope
}

/** What came of reading a reply. */
export interface Reading<Accepted> extends Assembled<Accepted> {
  /** The text that was read. */
  rawText: string
  /**
   * Why the model stopped. With `runaway` we cut it off, since it was writing without end. With
   * `out-of-turns` it was still calling tools, so there is no reply to correct.
   */
  ending: FinishReason | 'runaway' | 'out-of-turns'
  /** What the reply has written of the answer, if anything. */
  written?: StepText
  /** Whether the answer fitted the schema, and `validateOutput` refused it. */
  failedCheck?: boolean
}

/** The option that kept the model from being asked again, or that no option would have helped. */
export type SpentOption =
  | 'maxOutputTokens'
  | 'limits'
  | 'maxSteps'
  | 'maxOutputRetries'
  | 'maxTurns'
  | 'maxContinuations'
  | 'dead-end'

/** What to do next. The caller copies `memory` into its state before it calls the model. */
export type Decision<Accepted> =
  | { next: 'accept'; answer: Accepted }
  /** `shown` is the JSON that stands for the reply in the history, if several replies made it. */
  | { next: 'ask-again'; failure: Failure; memory: Memory; shown?: string }
  | { next: 'continue'; memory: Memory }
  /** `isMismatch` says that the failure is in how the reply fits with earlier ones. */
  | {
      next: 'fail'
      failure: Failure
      spent: SpentOption
      draft: () => unknown
      isMismatch: boolean
    }

/** Decides what follows a reply. */
export function decide<Accepted>(
  state: RepairState,
  reading: Reading<Accepted>,
  budgets: Budgets,
): Decision<Accepted> {
  const { outcome, ending, assembly } = reading
  if (outcome.success) return { next: 'accept', answer: outcome }

  // Unless it made a whole answer, a reply leaves what it should have built on as it was.
  const isPart = !!assembly && assembly.is !== 'whole'
  const kept = isPart ? assembly.kept : undefined
  const standing = isPart && (!kept || state.refused?.excerpt) ? state.refused : undefined
  const failure = failureOf(outcome, ending, kept ? undefined : standing)
  const draft = () => draftAfter(reading, standing ? standing.answer : kept, !!standing)
  const isMismatch = assembly?.is === 'misfit'
  const fail = (spent: SpentOption) =>
    ({ next: 'fail', failure, spent, draft, isMismatch }) as const

  if (assembly?.is === 'cut') {
    if (!canGoOn(assembly.kept)) return fail('maxOutputTokens')
    if (assembly.kept.length > settingsOf(reading.written?.options).maxBytes) return fail('limits')
    if (count(state, 'continuation') >= (budgets.maxContinuations ?? 0))
      return fail('maxContinuations')
    if (state.steps.length >= budgets.maxSteps) return fail('maxSteps')
    return { next: 'continue', memory: { kept } }
  }
  if (isMismatch && assembly.isDeadEnd) return fail('dead-end')

  // An answer that met a limit would meet it again. A runaway was an accident, and need not, and
  // a continuation is expected to.
  const wentAstray = isMismatch || (assembly?.is === 'unread' && failure.reason !== 'truncated')
  if (ending === 'length' && !wentAstray) return fail('maxOutputTokens')
  if (failure.reason === 'too-large' && ending !== 'runaway') return fail('limits')
  if (state.steps.length >= budgets.maxSteps) return fail('maxSteps')
  if (repairsMade(state) >= budgets.maxOutputRetries) {
    return fail(ending === 'out-of-turns' ? 'maxTurns' : 'maxOutputRetries')
  }
  const refused = isPart ? state.refused : refusedAfter(state, reading, failure, budgets)
  const shown =
    assembly?.is === 'whole'
      ? (refused?.excerpt ?? JSON.stringify(assembly.answer.value))
      : undefined
  return { next: 'ask-again', failure, memory: { kept, refused }, shown }
}

/** Whether the model declined or a filter stopped it. Such a reply is neither read nor repaired. */
export function isRefusal(reason: FinishReason): reason is 'refusal' | 'content_filter' {
  return reason === 'refusal' || reason === 'content_filter'
}

/** How often the model has been asked again. */
export function repairsMade(state: RepairState): number {
  return count(state, 'repair')
}

function count({ steps }: RepairState, wanted: Step['kind']): number {
  return steps.filter(({ kind }) => kind === wanted).length
}

/** `standing` is the earlier answer, if its issues are still to be corrected. */
function failureOf(own: Failure, ending: Reading<unknown>['ending'], standing?: Refused): Failure {
  // Reasoning or prose can use up the token limit before any JSON is written.
  const wasCut = ending === 'length' || ending === 'runaway'
  const reason = wasCut && own.reason === 'no-json' ? 'truncated' : own.reason
  return { reason, issues: standing ? [...own.issues, ...standing.issues] : own.issues }
}

/** What the next repair is held to. */
function refusedAfter(
  { refused }: Memory,
  { assembly, anchored, written, ending, failedCheck = false }: Reading<unknown>,
  { reason, issues }: Failure,
  { repairScope = 'items' }: Budgets,
): Refused | undefined {
  if (!written || reason === 'too-large') return refused
  const own = assembly?.is === 'whole' ? undefined : pieceOf(written)
  const answer = assembly?.is === 'whole' ? assembly.answer : own
  const remarks = own && written.text.slice(own.span[1])
  return answer && !answer.cut && (reason === 'invalid' || reason === 'ambiguous')
    ? refusedWhole(answer, issues, repairScope, failedCheck, anchored, remarks)
    : refusedUnread(refused, written, answer, ending === 'runaway')
}

/** The most of the answer that stands: what earlier replies gave, or else what this one did. */
function draftAfter(
  { written, assembly }: Reading<unknown>,
  earlier: Piece | undefined,
  isRefused: boolean,
): unknown {
  const piece = earlier ?? (assembly?.is === 'whole' ? assembly.answer : undefined)
  if (!written || !piece) return written && !isRefused ? finishedValue(written) : undefined
  // Reading it again finds its dates.
  const text = JSON.stringify(finishedPart(piece.value, piece.cut?.path))
  const limits = { ...written.options?.limits, maxBytes: Infinity }
  return finishedValue({ text, schema: written.schema, options: { mend: 'none', limits } })
}
