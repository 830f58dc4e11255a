import * as wasm from '#wasm/core'
import type { Failure } from '../data/issue.js'
import { core } from './core.js'

/** The core shows fewer issues and shorter text than this, so more need not be copied. */
const MAX_ISSUES = 32
const MAX_TEXT = 1000

/** How a prompt shows the schema: as JSON Schema, as TypeScript types in fewer tokens, or not at all. */
export type SchemaInPrompt = 'json-schema' | 'typescript' | 'none'

/** What the system prompt says of the answer. With `answerTool`, it goes to that tool. */
export function instructionsText(
  jsonSchemaText: string,
  answerTool?: string,
  view: SchemaInPrompt = 'json-schema',
): string {
  return core.call(() => wasm.outputInstructions(jsonSchemaText, answerTool, view))
}

/** The message that asks for the answer when the turns are spent. */
export function finalAnswerText(answerTool?: string): string {
  return core.call(() => wasm.finalAnswerRequest(answerTool))
}

/** The message that asks for a corrected answer. With `fitsSchema`, a further check refused it. */
export function repairText(failure: Failure, answerTool?: string, fitsSchema = false): string {
  const record = failureRecord(failure)
  return core.call(() => wasm.repairMessage(...record, answerTool, fitsSchema))
}

/** The result of a tool call whose arguments were refused. */
export function toolArgumentsText(failure: Failure, toolName: string): string {
  const record = failureRecord(failure)
  return core.call(() => wasm.toolMessage(...record, toolName))
}

/** A failure in one line, for a developer. */
export function summaryText(failure: Failure): string {
  const record = failureRecord(failure)
  return core.call(() => wasm.failureSummary(...record))
}

/** The result of a call that names none of the offered tools. */
export function unknownToolText(offered: string[]): string {
  return core.call(() => wasm.unknownToolMessage(offered))
}

/** One of the texts that are the same in every run. */
export function noticeText(notice: wasm.Notice): string {
  return core.call(() => wasm.noticeText(notice))
}

/** Issues may come from the user's code, so a step that is no list index is shown as a key. */
export function failureRecord({
  reason,
  issues,
}: Failure): [reason: string, first: string, count: number] {
  const shorten = (text: unknown) => `${text}`.slice(0, MAX_TEXT)
  const isIndex = (step: unknown) => typeof step === 'number' && step === step >>> 0
  const first = issues.slice(0, MAX_ISSUES).map(({ path, message }) => ({
    path: [...path].map((step) => (isIndex(step) ? step : shorten(step))),
    message: shorten(message),
  }))
  return [reason, JSON.stringify(first), issues.length]
}
