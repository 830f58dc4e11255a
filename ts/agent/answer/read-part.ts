// The text of an answer that may be joined with others: a cut one, a continuation, or a repair.

import type { StepText } from '../../repair/assemble.js'
import { callFixes } from '../../turn/call.js'
import { objectIn } from '../replay.js'
import type { Run } from '../run.js'
import type { Reply, ReplyCall } from '../run-state.js'

/** The text of the last step's answer. `call` is the call of the answer tool, if it came in one. */
export function stepText(
  { state, settings: { mend, limits }, output }: Run,
  { undo, finishReason }: Reply,
  text: string,
  call: ReplyCall | undefined,
): StepText {
  const mayBeClosed = call && finishReason === 'length' && objectIn(text)
  return {
    text: mayBeClosed ? withoutClosers(text) : text,
    schema: output?.schema as StepText['schema'],
    options: { mend, limits, undo, finishReason },
    step: state.steps.length - 1,
    adjust: call && ((fixes) => callFixes(call, fixes)),
  }
}

/** A server may close a cut call, so that `{"n": 12` on its way to 125 arrives as `{"n": 12}`. */
function withoutClosers(text: string): string {
  let end = text.length
  while (/[\s}\]"]/.test(text.charAt(end - 1))) end--
  return text.slice(0, end)
}
