import type { Fix } from '../data/fix.js'
import type { ModelToolCall } from '../data/provider.js'

/** A call of a turn, whether the server parsed it or left it in the text. It is plain data. */
export interface TurnCall extends ModelToolCall {
  /** If it must not run, what the model is told in place of a result. */
  notRun?: string
  /** The name as the model wrote it, if that was corrected. */
  writtenName?: string
  inText?: {
    /** Its markup in the reply's text. */
    span: [start: number, end: number]
    /** Where its arguments start, if they stand there as they are. */
    argumentsAt?: number
    /** Whether its markup writes the string "5" and the number 5 alike. */
    isUntyped?: boolean
    /** Its arguments with `None` as a string, if its markup has that word and gives no types. */
    noneAsWord?: string
  }
}

/** A call's arguments. Servers write nothing for a call that has none. */
export function argumentsOf(call: ModelToolCall): string {
  return call.arguments.trim() === '' ? '{}' : call.arguments
}

/** Mistral takes only nine letters or digits, and every other provider takes those too. */
export function newCallId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(9))
  return Array.from(bytes, (byte) => (byte % 36).toString(36)).join('')
}

/** Whether a call's id is its own. Some servers write `call_0` or `call-tide_table` every time. */
export function isRandomId(id: string, toolName: string): boolean {
  const runs = id.replace(toolName, '').match(/[a-z\d]{8,}/gi) ?? []
  return runs.some((run) => /[A-Z\d]/.test(run))
}

/** An id for a run or a pause. A page that is not served over HTTPS has no `randomUUID`. */
export function newRunId(): string {
  return newCallId() + newCallId() + newCallId()
}

/** All that was mended in a call, given what was mended in its arguments. */
export function callFixes({ inText, writtenName }: TurnCall, fixes: Fix[]): Fix[] {
  if (writtenName) return [{ kind: 'tool-name', path: [], span: [0, writtenName.length] }, ...fixes]
  if (!inText) return fixes
  const { span: markup, argumentsAt: at } = inText
  const moved = fixes.map(({ kind, path, span: [start, end] }): Fix => {
    return { kind, path, span: at === undefined ? markup : [at + start, at + end] }
  })
  return [{ kind: 'call-in-text', path: [], span: markup }, ...moved]
}
