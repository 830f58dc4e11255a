// What to do about a reply that should hold the answer. The agent and the AI SDK middleware both
// ask here, and each carries the decision out in its own terms. Nothing here does I/O.
import type { Failure } from '../model/issue.js'
import type { FinishReason } from '../model/provider.js'
import type { Step } from '../model/step.js'

/** What the policy knows of a run. It is plain data. */
export interface RepairState {
  /** The model calls that got a reply, the one being decided on included. */
  readonly steps: readonly Pick<Step, 'kind'>[]
}

/** How much a run may spend. */
export interface Budgets {
  readonly maxOutputRetries: number
  readonly maxSteps: number
}

/** A valid answer, or why a text gave none. */
export type Outcome<Accepted> = (Accepted & { success: true }) | (Failure & { success: false })

/** What came of reading a reply. */
export interface Reading<Accepted> {
  outcome: Outcome<Accepted>
  /** The text that was read. */
  rawText: string
  /**
   * Why the model stopped. With `runaway` we cut it off, since it was writing without end. With
   * `out-of-turns` it was still calling tools, so there is no reply to correct.
   */
  ending: FinishReason | 'runaway' | 'out-of-turns'
}

/** The option that kept the model from being asked again. */
export type SpentOption =
  'maxOutputTokens' | 'limits' | 'maxSteps' | 'maxOutputRetries' | 'maxTurns'

/** What to do next. */
export type Decision<Accepted> =
  | { next: 'accept'; answer: Accepted }
  | { next: 'ask-again'; failure: Failure }
  | { next: 'fail'; failure: Failure; spent: SpentOption }

/** Decides what follows a reply. */
export function decide<Accepted>(
  state: RepairState,
  { outcome, ending }: Reading<Accepted>,
  budgets: Budgets,
): Decision<Accepted> {
  if (outcome.success) return { next: 'accept', answer: outcome }

  // Reasoning or prose can use up the token limit before any JSON is written.
  const wasCut = ending === 'length' || ending === 'runaway'
  const reason = wasCut && outcome.reason === 'no-json' ? 'truncated' : outcome.reason
  const failure = { reason, issues: outcome.issues }
  const fail = (spent: SpentOption) => ({ next: 'fail', failure, spent }) as const

  // An answer that met a limit would meet it again. A runaway was an accident, and need not.
  if (ending === 'length') return fail('maxOutputTokens')
  if (reason === 'too-large' && ending !== 'runaway') return fail('limits')
  if (state.steps.length >= budgets.maxSteps) return fail('maxSteps')
  if (repairsMade(state) < budgets.maxOutputRetries) return { next: 'ask-again', failure }
  return fail(ending === 'out-of-turns' ? 'maxTurns' : 'maxOutputRetries')
}

/** Whether the model declined or a filter stopped it. Such a reply is neither read nor repaired. */
export function isRefusal(reason: FinishReason): reason is 'refusal' | 'content_filter' {
  return reason === 'refusal' || reason === 'content_filter'
}

/** How often the model has been asked again. */
export function repairsMade({ steps }: RepairState): number {
  return steps.filter(({ kind }) => kind === 'repair').length
}
