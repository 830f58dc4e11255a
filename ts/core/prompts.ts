import { finalAnswerRequest, outputInstructions, wordFailure } from '#wasm/core'
import type { FailureReason, Issue } from '../model/issue.js'
import { core } from './core.js'

/** The core shows fewer issues and shorter text than this, so more need not be copied. */
const MAX_ISSUES = 32
const MAX_TEXT = 1000

interface Failure {
  reason: FailureReason
  issues: readonly Issue[]
}

/** What the system prompt says of the answer. With `answerTool`, it goes to that tool. */
export function instructionsText(jsonSchemaText: string, answerTool?: string): string {
  return core.call(() => outputInstructions(jsonSchemaText, answerTool))
}

/** The message that asks for the answer when the turns are spent. */
export function finalAnswerText(answerTool?: string): string {
  return core.call(() => finalAnswerRequest(answerTool))
}

/** The message that asks for a corrected answer. */
export function repairText(failure: Failure, answerTool?: string): string {
  return word('repair', failure, answerTool)
}

/** The result of a tool call whose arguments were refused. */
export function toolArgumentsText(failure: Failure, toolName: string): string {
  return word('tool', failure, toolName)
}

/** A failure in one line, for a developer. */
export function summaryText(failure: Failure): string {
  return word('summary', failure)
}

function word(form: Parameters<typeof wordFailure>[0], failure: Failure, tool?: string): string {
  const { reason, issues } = failure
  const shorten = (part: unknown) =>
    typeof part === 'number' ? part : `${part}`.slice(0, MAX_TEXT)
  const first = issues.slice(0, MAX_ISSUES)
  const json = JSON.stringify(
    first.map(({ path, message }) => [path.map(shorten), shorten(message)]),
  )
  return core.call(() => wordFailure(form, reason, json, issues.length, tool))
}
