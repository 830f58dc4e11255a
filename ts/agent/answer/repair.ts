// The repair policy's decisions in an agent's terms: messages for the model, errors for the caller.

import type { Failure, FailureReason, Issue } from '../../data/issue.js'
import type { Message } from '../../data/message.js'
import { InvalidOutputError } from '../../errors.js'
import { withDraft } from '../../output/finished-draft.js'
import { openingOf } from '../../repair/long/opening.js'
import { type Decision, repairsMade, type SpentOption } from '../../repair/policy.js'
import { repairRequest } from '../../repair/refused.js'
import { continuationText } from '../../wasm/long-answers.js'
import { finalAnswerText, noticeText } from '../../wasm/prompts.js'
import type { Settings } from '../config/settings.js'
import { errorResult, replayOf } from '../replay.js'
import type { Run } from '../run.js'
import { lastStep, type Phase, type Reply } from '../run-state.js'

const REASONS: Record<FailureReason, string> = {
  'no-json': 'the last reply held no JSON answer',
  truncated: 'the last reply was cut off',
  invalid: 'the last reply did not fit the schema',
  ambiguous: 'the last reply could be read in more than one way',
  'too-large': 'the last reply was too large or too deeply nested',
}

const FAILED_CHECK = 'the last reply fitted the schema, but `validateOutput` refused it'
const MISMATCH = 'the last reply did not agree with the earlier ones'

const CAN_CONTINUE = 'To carry on a long list, set `maxContinuations`.'
const CANNOT_CONTINUE =
  '`maxContinuations` carries on only a list that has a finished item and is not in a loop.'

const TIME_CURE = "The server's time limit ended the reply. Ask for less, or for less reasoning."
const CONTEXT_CURE =
  "It filled the model's context: shorten the input or the history, or use a longer context."

/** Readies the state for the call that the policy has decided on, and gives its phase. */
export function askAgain(
  run: Run,
  decision: Extract<Decision<unknown>, { next: 'continue' | 'ask-again' }>,
  reply: Reply | undefined,
): Phase {
  const { state } = run
  const { memory } = decision
  // What has been shown of a cut answer stands, whatever becomes of a continuation.
  if (!memory.kept) run.relay?.discard(reply !== undefined)
  Object.assign(state, memory)
  if (decision.next === 'continue') {
    state.aside = continuation(run, [])
    return { name: 'continuation' }
  }
  const { failure } = decision
  state.aside = memory.kept && continuation(run, failure.issues)
  if (!memory.kept) state.corrections.push(...corrections(run, failure, reply, decision.shown))
  return { name: 'repair', failure }
}

/** The end of the answer so far stands for all the replies that it came from. */
function continuation({ state, output }: Run, issues: Issue[]): Message[] {
  const opening = state.kept?.cut ? openingOf(state.kept.value, state.kept.cut) : ''
  return [
    { role: 'assistant', content: opening },
    { role: 'user', content: continuationText(opening, issues, output?.answerTool) },
  ]
}

/**
 * What a repair adds to the history: the refused reply and what to change, or that time is up.
 * The issues of an answer that several replies made point into that, so it is `shown` instead.
 */
function corrections(
  run: Run,
  failure: Failure,
  reply: Reply | undefined,
  shown: string | undefined,
): Message[] {
  const answerTool = run.output?.answerTool
  if (!reply) return [{ role: 'user', content: finalAnswerText(answerTool) }]

  const request = repairRequest(failure, run.state.refused, answerTool, reply.failedCheck)
  if (shown) {
    return [
      { role: 'assistant', content: shown },
      { role: 'user', content: request },
    ]
  }
  const { toolCalls } = reply
  const messages = replayOf(reply, lastStep(run.state))
  if (toolCalls.length > 0) {
    // Providers demand a result for every call.
    const content = toolCalls.map((call) =>
      errorResult(call, call.toolName === answerTool ? request : noticeText('tools-off')),
    )
    messages.push({ role: 'tool', content })
  }
  if (!toolCalls.some(({ toolName }) => toolName === answerTool)) {
    messages.push({ role: 'user', content: request })
  }
  return messages
}

/** The error of a run that ends without an answer. It quotes nothing that the model wrote. */
export function noValidAnswer(
  { state, settings }: Run,
  { failure, spent, draft, isMismatch }: Extract<Decision<unknown>, { next: 'fail' }>,
  rawText: string,
): InvalidOutputError {
  const reply = state.phase.name === 'answer' ? state.phase.reply : undefined
  const otherLimit = (reply?.contextFull && CONTEXT_CURE) || (reply?.outOfTime && TIME_CURE)
  const ownCause = reply?.failedCheck ? FAILED_CHECK : REASONS[failure.reason]
  const cause = isMismatch ? MISMATCH : ownCause
  const advice = (spent === 'maxOutputTokens' && otherLimit) || cure(spent, settings)
  return new InvalidOutputError(
    `The model gave no valid answer: ${cause} (see \`issues\` and \`rawText\`). ${advice}`,
    withDraft({ ...failure, rawText, attempts: repairsMade(state) }, draft),
  )
}

function cure(spent: SpentOption, settings: Settings): string {
  const { maxContinuations, maxOutputRetries, maxSteps, maxTurns } = settings
  switch (spent) {
    case 'maxOutputTokens':
      return `The token limit ended it and would do so again: raise \`maxOutputTokens\`, or ask for less. ${maxContinuations > 0 ? CANNOT_CONTINUE : CAN_CONTINUE}`
    case 'maxContinuations':
      return `\`maxContinuations\` (${maxContinuations}) is spent: raise it or \`maxOutputTokens\`. \`draft\` has the items so far.`
    case 'dead-end':
      return 'A continuation added nothing, or went over earlier items, so `maxContinuations` cannot help: raise `maxOutputTokens`, or use a stronger model. `draft` has the items so far.'
    case 'limits':
      return 'Raise `limits.maxBytes` or `limits.maxDepth`, or ask for less.'
    case 'maxSteps':
      return `\`maxSteps\` (${maxSteps}) is spent: raise it.`
    case 'maxOutputRetries':
      return `\`maxOutputRetries\` (${maxOutputRetries}) is spent: raise it, or set a stronger \`repairModel\`.`
    case 'maxTurns':
      return `\`maxTurns\` (${maxTurns}) is spent and \`maxOutputRetries\` is 0: raise either.`
  }
}
