// The repair policy's decisions in an agent's terms: messages for the model, errors for the caller.
import { finalAnswerText, noticeText, repairText } from '../core/prompts.js'
import { InvalidOutputError } from '../errors.js'
import type { Failure, FailureReason } from '../model/issue.js'
import type { Message } from '../model/message.js'
import { repairsMade, type SpentOption } from '../repair/policy.js'
import { errorResult, replayOf } from './replay.js'
import type { Run } from './run.js'
import { lastStep, type Reply } from './run-state.js'
import type { Settings } from './settings.js'

const REASONS: Record<FailureReason, string> = {
  'no-json': 'the last reply held no JSON answer',
  truncated: 'the last reply was cut off',
  invalid: 'the last reply did not fit the schema',
  ambiguous: 'the last reply could be read in more than one way',
  'too-large': 'the last reply was too large or too deeply nested',
}

const CONTEXT_CURE =
  "It filled the model's context: shorten the input or the history, or use a longer context."

/** What a repair adds to the history: the refused reply and what to change, or that time is up. */
export function corrections(run: Run, failure: Failure, reply: Reply | undefined): Message[] {
  const answerTool = run.output?.answerTool
  if (!reply) return [{ role: 'user', content: finalAnswerText(answerTool) }]

  const request = repairText(failure, answerTool)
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
  { failure, spent }: { failure: Failure; spent: SpentOption },
  rawText: string,
): InvalidOutputError {
  const isFull = state.phase.name === 'answer' && state.phase.reply?.contextFull
  const advice = isFull && spent === 'maxOutputTokens' ? CONTEXT_CURE : cure(spent, settings)
  return new InvalidOutputError(
    `The model gave no valid answer: ${REASONS[failure.reason]} (see \`issues\` and \`rawText\`). ${advice}`,
    { ...failure, rawText, attempts: repairsMade(state) },
  )
}

function cure(spent: SpentOption, { maxOutputRetries, maxSteps, maxTurns }: Settings): string {
  switch (spent) {
    case 'maxOutputTokens':
      return 'The token limit ended it and would do so again: raise `maxOutputTokens`, or ask for less.'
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
