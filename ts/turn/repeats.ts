// Whether a call is one that the run has made, or one that the model was asked to confirm.
import { canonical } from '../data/canonical.js'
import { extendDigest } from '../data/digest.js'
import type { ToolCallPart, ToolResultPart } from '../data/message.js'
import { noticeText } from '../wasm/prompts.js'
import type { TurnCall } from './call.js'

/** A model call of this run. Its results are in the order of its calls. */
export interface EarlierTurn {
  /** `mark` is the call's `writtenMark`, where `input` is no longer as the model wrote it. */
  toolCalls: readonly (ToolCallPart & { mark?: unknown; writtenInput?: unknown })[]
  toolResults: readonly ToolResultPart[]
}

/** A call's arguments as aligned JSON and as the tool would get them, if they are valid. */
export type InputOf = (call: TurnCall) => Promise<{ text: string; data: unknown } | undefined>

/**
 * Two calls are the same if they share a mark. One stands for the JSON, which decides where a default
 * is random. The other stands for the validated input, so a default that is spelt out changes nothing.
 */
export async function marksOf(call: TurnCall, inputOf: InputOf): Promise<string[]> {
  const input = await inputOf(call)
  if (!input) return []
  return [writtenMark(call.toolName, input.text), `${call.toolName} ${canonical(input.data)}`]
}

/** The mark of a call's aligned JSON. It is a digest, so that a history can carry it cheaply. */
export function writtenMark(toolName: string, text: string): string {
  return `${toolName} #${extendDigest(0, canonical(JSON.parse(text)))}`
}

/** Calls, by their marks. */
export class CallSet {
  readonly #marks = new Set<string>()

  add(marks: readonly string[]): void {
    for (const mark of marks) this.#marks.add(mark)
  }

  has(marks: readonly string[]): boolean {
    return marks.some((mark) => this.#marks.has(mark))
  }
}

/**
 * What has become of the run's calls of these tools: those that were made, even if they failed, and
 * those of the last turn that were held back as repeats or as possible examples.
 */
export async function recall(
  earlier: readonly EarlierTurn[],
  tools: ReadonlySet<string>,
  inputOf: InputOf,
) {
  const past = { made: new CallSet(), heldAsRepeat: new CallSet(), heldAsUnsure: new CallSet() }
  for (const turn of earlier) {
    for (const [index, { input, writtenInput, mark, ...call }] of turn.toolCalls.entries()) {
      if (!tools.has(call.toolName)) continue
      const marksFor = (each: unknown) =>
        marksOf({ ...call, arguments: JSON.stringify(each) ?? '' }, inputOf)
      const marks = await marksFor(input)
      // A guardrail replaced the input, and the model may repeat either.
      if (writtenInput) marks.push(...(await marksFor(writtenInput)))
      if (typeof mark === 'string') marks.push(mark)
      const result = turn.toolResults[index]
      // The AI SDK puts its own words around ours.
      const told = result?.isError ? `${result.output}` : ''
      if (!told.includes(noticeText('not-run'))) past.made.add(marks)
      if (turn !== earlier.at(-1)) continue
      if (told.includes(noticeText('repeated-call'))) past.heldAsRepeat.add(marks)
      if (told.includes(noticeText('unsure-call'))) past.heldAsUnsure.add(marks)
    }
  }
  return past
}
