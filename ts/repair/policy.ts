// What to do about a reply that should hold the answer. The agent and the AI SDK middleware both
// ask here, and each carries the decision out in its own terms. Nothing here does I/O.

import type { Failure, Issue } from '../data/issue.js'
import type { FinishReason } from '../data/provider.js'
import type { Step } from '../data/step.js'
import { compiledOf } from '../output/compiled.js'
import { finishedValue } from '../output/finished-draft.js'
import { settingsOf } from '../output/options.js'
import { findLoss, finishedPart, wrongItems } from '../wasm/merge.js'
import { type Assembly, type Memory, pieceOf, type Refused, type StepText } from './assemble.js'
import { type Kept, wholeOf } from './kept.js'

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
  readonly repairScope?: 'answer' | 'items'
}

/** A valid answer, or why a text gave none. */
export type Outcome<Accepted> = (Accepted & { success: true }) | (Failure & { success: false })

/** What came of reading a reply. */
export interface Reading<Accepted> {
  /** It is that of the `assembly`, if there is one. */
  outcome: Outcome<Accepted>
  /** The text that was read. */
  rawText: string
  /**
   * Why the model stopped. With `runaway` we cut it off, since it was writing without end. With
   * `out-of-turns` it was still calling tools, so there is no reply to correct.
   */
  ending: FinishReason | 'runaway' | 'out-of-turns'
  /** What the reply has written of the answer, if anything. */
  written?: StepText
  /** What it came to with earlier replies, unless it stands alone. */
  assembly?: Assembly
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
  /** `merged` is the JSON that the issues point into, if several replies made it. */
  | { next: 'ask-again'; failure: Failure; memory: Memory; merged?: string }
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
export function decide<Accepted extends { text: string }>(
  state: RepairState,
  reading: Reading<Accepted>,
  budgets: Budgets,
): Decision<Accepted> {
  const { outcome, ending, assembly } = reading
  const loss = lossIn(state, reading)
  if (outcome.success && !loss) return { next: 'accept', answer: outcome }

  // Unless it made a whole answer, a reply leaves what it should have built on as it was.
  const isPart = !!assembly && assembly.is !== 'whole'
  const kept = isPart ? assembly.kept : undefined
  const standing = loss || (isPart && state.refused?.items) ? state.refused : undefined
  const failure = failureOf(reading, loss, kept ? undefined : standing)
  const draft = () => draftAfter(reading, standing ?? kept)
  const isMismatch = !!loss || (assembly?.is === 'unmerged' && failure.reason !== 'truncated')
  const fail = (spent: SpentOption) =>
    ({ next: 'fail', failure, spent, draft, isMismatch }) as const

  if (assembly?.is === 'cut' && assembly.kept.opening) {
    if (isTooLarge(assembly.kept, reading)) return fail('limits')
    if (count(state, 'continuation') >= (budgets.maxContinuations ?? 0))
      return fail('maxContinuations')
    if (state.steps.length >= budgets.maxSteps) return fail('maxSteps')
    return { next: 'continue', memory: { kept } }
  }
  if (assembly?.is === 'unmerged' && assembly.isDeadEnd) return fail('dead-end')

  // An answer that met a limit would meet it again. A runaway was an accident, and need not, and
  // a continuation is expected to.
  if (ending === 'length' && !isMismatch) return fail('maxOutputTokens')
  if (failure.reason === 'too-large' && ending !== 'runaway') return fail('limits')
  if (state.steps.length >= budgets.maxSteps) return fail('maxSteps')
  if (repairsMade(state) >= budgets.maxOutputRetries) {
    return fail(ending === 'out-of-turns' ? 'maxTurns' : 'maxOutputRetries')
  }
  const refused = loss || isPart ? state.refused : refusedAfter(state, reading, failure, budgets)
  const merged = assembly?.is === 'whole' ? assembly.answer.json : undefined
  return { next: 'ask-again', failure, memory: { kept, refused }, merged }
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
function failureOf(
  { outcome, ending }: Reading<unknown>,
  loss: Issue | undefined,
  standing: Refused | undefined,
): Failure {
  const own: Failure = loss ? { reason: 'invalid', issues: [loss] } : (outcome as Failure)
  // Reasoning or prose can use up the token limit before any JSON is written.
  const wasCut = ending === 'length' || ending === 'runaway'
  const reason = wasCut && own.reason === 'no-json' ? 'truncated' : own.reason
  return { reason, issues: standing ? [...own.issues, ...standing.issues] : own.issues }
}

/** The value that the outcome is about. */
function answerOf({ assembly, written }: Reading<unknown>) {
  if (assembly) return assembly.is === 'whole' ? assembly.answer : undefined
  return written && pieceOf(written)
}

/** An invalid repair is checked too, or the next would be measured against what it has left. */
function lossIn({ refused }: Memory, reading: Reading<{ text: string }>): Issue | undefined {
  const { outcome, written } = reading
  if (!refused || !written) return undefined
  const answer = outcome.success ? { json: outcome.text, depth: 0 } : answerOf(reading)
  if (answer?.depth !== 0) return undefined
  return findLoss(compiledOf(written.schema, undefined), refused, answer.json)
}

/** The answer that the next repair is held to. One that is unfinished replaces no earlier one. */
function refusedAfter(
  { refused }: Memory,
  reading: Reading<unknown>,
  { reason, issues }: Failure,
  { repairScope }: Budgets,
): Refused | undefined {
  const answer = reason === 'invalid' || reason === 'ambiguous' ? answerOf(reading) : undefined
  if (!answer || (answer.depth > 0 && refused)) return refused
  // In a validator's issues an index may be a string.
  if (!issues.some(({ path }) => path.some((step) => /^\d+$/.test(String(step))))) return undefined
  const json = finishedPart(answer)
  const excerpt = repairScope === 'items' && answer.depth === 0 && wrongItems(json, issues)
  return { json, issues, items: excerpt ? { excerpt, fixes: answer.fixes } : undefined }
}

function isTooLarge({ pieces }: Kept, { written }: Reading<unknown>): boolean {
  const length = pieces.reduce((sum, { json }) => sum + json.length, 0)
  return length > settingsOf(written?.options).maxBytes
}

/** The most of the answer that stands: what earlier replies gave, or else what this one did. */
function draftAfter({ written, assembly }: Reading<unknown>, earlier: Refused | Kept | undefined) {
  if (!written) return undefined
  let text = assembly?.is === 'whole' ? assembly.answer.json : undefined
  if (earlier) text = 'json' in earlier ? earlier.json : soundPart(earlier)
  if (text === undefined) return finishedValue(written)
  const limits = { ...written.options?.limits, maxBytes: Infinity }
  return finishedValue({ text, schema: written.schema, options: { mend: 'none', limits } })
}

/** Leaves out the last pieces, if it only shows in the whole answer that they went astray. */
function soundPart({ pieces }: Kept): string | undefined {
  for (let count = pieces.length; count > 0; count--) {
    const whole = wholeOf(pieces.slice(0, count))
    if (!('reason' in whole)) return finishedPart(whole)
  }
  return undefined
}
