// Calls that a server failed to parse, and passed on as text.
import type { CallRecord } from '#wasm/core'
import type { ModelResponse } from '../data/provider.js'
import { findCalls } from '../wasm/calls.js'
import { hasLoneSurrogate } from '../wasm/lone-surrogate.js'
import { noticeText, unknownToolText } from '../wasm/prompts.js'
import { newCallId, type TurnCall } from './call.js'
import type { TurnContext } from './context.js'
import { copyTest } from './copies.js'
import { CallSet, marksOf, recall } from './repeats.js'

/** The calls that the server left in the text, and the text that is left of it. */
export async function textCalls(response: ModelResponse, native: TurnCall[], context: TurnContext) {
  const { offer, active, answerTool, settings } = context
  const reply = response.text
  const none = { text: reply, calls: [] }
  if (reply === '' || offer.tools.length === 0) return none
  const { calls: records, hasProse } = findCalls(reply, offer, settings)
  // An answer may stand in prose or in a fence, and its reader takes it out of a call.
  const isAnswer = (each: CallRecord) => each.toolName === answerTool && (hasProse || each.isCode)
  if (records.every(isAnswer)) return none

  let text = ''
  let copied = 0
  const hasHalves = hasLoneSurrogate(reply)
  const written = records.map((record): WrittenCall => {
    const { start, end, toolName, argumentsAt, isUntyped, noneAsWord } = record
    text += reply.slice(copied, start)
    copied = end
    const inText = { span: [start, end] as [number, number], argumentsAt, isUntyped, noneAsWord }
    const call: TurnCall = {
      toolCallId: newCallId(),
      toolName,
      arguments: record.arguments,
      inText,
    }
    // A cut reply may have ended inside reasoning whose opening tag was in the prompt.
    if (response.finishReason === 'length') call.notRun = noticeText('cut-call')
    else if (record.isBroken || (hasHalves && record.arguments.includes('\ufffd'))) {
      call.notRun = noticeText('broken-call')
    } else if (
      toolName !== answerTool &&
      !(offer.tools.includes(toolName) && active.includes(toolName))
    ) {
      call.notRun = unknownToolText([...active])
    } else if (settings.mend !== 'all') call.notRun = noticeText('call-in-text')
    return { call, record }
  })
  const calls = await keepOwnActs(written, native, hasProse, context)
  return { text: text + reply.slice(copied), calls }
}

interface WrittenCall {
  call: TurnCall
  record: CallRecord
}

/**
 * A call in the text runs only if it is the model's own act. No structure tells "Let me look:" from
 * "I will NOT run this:", nor a correction from an invented result, so any prose holds it back. The
 * model is told why, and can then reply with the call alone.
 */
async function keepOwnActs(
  written: WrittenCall[],
  native: TurnCall[],
  hasProse: boolean,
  { answerTool, inputOf, shown, earlier }: TurnContext,
): Promise<TurnCall[]> {
  const actions = written.filter(({ call }) => call.toolName !== answerTool)
  if (actions.length === 0) return written.map(({ call }) => call)
  const tools = new Set(actions.map(({ call }) => call.toolName))
  const twins = native.filter(({ toolName }) => tools.has(toolName))
  const past = await recall(earlier(), tools, inputOf)
  const isCopied = copyTest(shown())
  const [parsed, running] = [new CallSet(), new CallSet()]
  for (const call of twins) parsed.add(await marksOf(call, inputOf))

  const marked = []
  for (const each of actions) marked.push({ ...each, marks: await marksOf(each.call, inputOf) })
  const isAlone = !hasProse && native.length === 0
  const confirms =
    isAlone &&
    marked.every(({ marks }) => past.heldAsRepeat.has(marks) || past.heldAsUnsure.has(marks))

  const leftOver = new Set<TurnCall>()
  for (const { call, record, marks } of marked) {
    // A server may parse a call and leave its markup too, whole or in part.
    const isUnread = record.isBroken || marks.length === 0
    if (
      parsed.has(marks) ||
      (isUnread && twins.some(({ toolName }) => toolName === call.toolName))
    ) {
      leftOver.add(call)
    }
    if (call.notRun) continue
    const isRepeat = past.made.has(marks) && !(confirms && past.heldAsRepeat.has(marks))
    if (isCopied(record.written)) call.notRun = noticeText('copied-call')
    else if (isRepeat || running.has(marks)) call.notRun = noticeText('repeated-call')
    else if (!isAlone || (record.isCode && !confirms && marks.length > 0))
      call.notRun = noticeText('unsure-call')
    else running.add(marks)
  }
  return written.map(({ call }) => call).filter((call) => !leftOver.has(call))
}
