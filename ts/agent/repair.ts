import { finalAnswerText, repairText } from '../core/prompts.js'
import { InvalidOutputError } from '../errors.js'
import type { Message } from '../model/message.js'
import type { Refused } from './read-reply.js'
import type { Reply, Run } from './run-state.js'
import { errorResult } from './run-tools.js'
import { replayOf, type Taken } from './take-step.js'

const FAULTS = {
  'no-json': 'the last reply held no JSON answer',
  truncated: 'the last reply was cut off',
  invalid: 'the last reply did not fit the schema',
  ambiguous: 'the last reply could be read in more than one way',
  'too-large': 'the last reply was too large or too deeply nested',
}

/** Why the model is not asked again, as advice to the user, or nothing if it may be. */
export function obstacleToRepair(
  run: Run,
  refused: Refused,
  reply: Reply | undefined,
): string | undefined {
  const { maxOutputRetries, maxSteps, maxTurns } = run.settings
  if (reply?.finishReason === 'length' && !reply.runaway) {
    return 'The token limit ended it and would do so again: raise `maxOutputTokens`, or ask for less.'
  }
  if (refused.reason === 'too-large' && !reply?.runaway) {
    return 'Raise `limits.maxBytes` or `limits.maxDepth`, or ask for less.'
  }
  if (run.steps.length >= maxSteps) return `\`maxSteps\` (${maxSteps}) is spent: raise it.`
  if (repairsMade(run) < maxOutputRetries) return undefined
  return reply
    ? `\`maxOutputRetries\` (${maxOutputRetries}) is spent: raise it, or set a stronger \`repairModel\`.`
    : `\`maxTurns\` (${maxTurns}) is spent and \`maxOutputRetries\` is 0: raise either.`
}

/** The error of a run that ends without an answer. It quotes nothing that the model wrote. */
export function noValidAnswer(run: Run, refused: Refused, obstacle: string): InvalidOutputError {
  const { reason, issues, rawText } = refused
  return new InvalidOutputError(
    `The model gave no valid answer: ${FAULTS[reason]} (see \`issues\` and \`rawText\`). ${obstacle}`,
    { reason, issues, rawText, attempts: repairsMade(run) },
  )
}

/** What a repair adds to the history: the failed reply and what to change, or that time is up. */
export function repairMessages(run: Run, refused: Refused, failed: Taken | undefined): Message[] {
  const answerTool = run.output?.answerTool
  if (!failed) return [{ role: 'user', content: finalAnswerText(answerTool) }]

  const request = repairText(refused, answerTool)
  const { toolCalls } = failed.reply
  const messages = replayOf(failed)
  if (toolCalls.length > 0) {
    // Providers demand a result for every call.
    const content = toolCalls.map((call) =>
      errorResult(
        call,
        call.toolName === answerTool ? request : 'Not run: tools are switched off.',
      ),
    )
    messages.push({ role: 'tool', content })
  }
  if (!toolCalls.some(({ toolName }) => toolName === answerTool)) {
    messages.push({ role: 'user', content: request })
  }
  return messages
}

function repairsMade({ steps }: Run): number {
  return steps.filter(({ kind }) => kind === 'repair').length
}
