// The one judge of a reply's tool calls, for the agent and for the AI SDK middleware. A call that it
// lets through still runs only if `readArguments` accepts its arguments.
import type { FinishReason, ModelResponse } from '../data/provider.js'
import { InvalidOutputError } from '../errors.js'
import { isRefusal } from '../repair/policy.js'
import { matchToolName } from '../wasm/calls.js'
import { noticeText, unknownToolText } from '../wasm/prompts.js'
import type { CoreSettings } from '../wasm/settings.js'
import { newCallId, type TurnCall } from './call.js'
import { isForced, type TurnContext } from './context.js'
import { CallSet, marksOf } from './repeats.js'
import { textCalls } from './text-calls.js'

/** A reply, as it would be had the server parsed all of its calls. */
export interface Turn {
  /** Without the markup of calls. */
  text: string
  /** Those from the text come first. Each that must not run has `notRun`. */
  toolCalls: TurnCall[]
  finishReason: FinishReason
  /** What to tell the model, if `toolChoice` demands a call and the reply has none. */
  missingCall?: string | undefined
}

/** Parts a reply into its text and its calls, and decides which of those may run. */
export async function readTurn(response: ModelResponse, context: TurnContext): Promise<Turn> {
  const native = await nativeCalls(response, context)
  const { text, calls } = await textCalls(response, native, context)
  let { finishReason } = response
  if (isRefusal(finishReason)) return { text, toolCalls: [], finishReason }

  const toolCalls = [...calls, ...native]
  const actions = toolCalls.filter(({ toolName }) => toolName !== context.answerTool)
  for (const call of actions) call.notRun = whyNotNow(call, response, context) ?? call.notRun
  if (finishReason === 'stop' && calls.length > 0) finishReason = 'tool_calls'

  const { toolChoice, active } = context
  const isUnfinished = response.paused || finishReason === 'length'
  if (!isForced(toolChoice) || actions.length > 0 || isUnfinished) {
    return { text, toolCalls, finishReason }
  }
  const demanded = typeof toolChoice === 'object' ? toolChoice.name : active.join(', ')
  const missingCall = `${noticeText('call-required')} ${demanded}.`
  return { text, toolCalls, finishReason, missingCall }
}

/** The error for a model that was asked `attempts` more times, and still made no call. */
export function missingCallError(request: string, rawText: string, attempts: number) {
  return new InvalidOutputError(
    '`toolChoice` demands a tool call, and the model made none (see `rawText`). Raise `maxOutputRetries`, or use a model that can be forced.',
    { reason: 'invalid', issues: [{ path: [], message: request }], rawText, attempts },
  )
}

/** What keeps any call from running, however it was written. */
function whyNotNow(call: TurnCall, { finishReason }: ModelResponse, context: TurnContext) {
  const { toolChoice, active, offer } = context
  if (toolChoice === 'none') return noticeText('tools-off')
  // A run that must give an answer ends at the token limit, so nothing would follow the call.
  if (call.isCut || (finishReason === 'length' && offer.answer)) return noticeText('cut-call')
  return call.inText || active.includes(call.toolName) ? undefined : unknownToolText([...active])
}

/** The calls that the server parsed, with their names corrected and an id of their own each. */
async function nativeCalls(
  { toolCalls = [], finishReason }: ModelResponse,
  { offer, active, answerTool, settings, inputOf }: TurnContext,
): Promise<TurnCall[]> {
  const tools = [...new Set([...offer.tools, ...active])]
  const calls = toolCalls.map((call): TurnCall => {
    const toolName = correctedName(call.toolName, tools, settings)
    return toolName ? { ...call, toolName, writtenName: call.toolName } : { ...call }
  })
  // A server may close the brackets of a call that the token limit cut, so its looks prove nothing.
  // A reply that stopped for an unknown reason may have stopped before the arguments began.
  const last = calls.at(-1)
  if (last && (finishReason === 'length' || (finishReason === 'other' && !last.arguments.trim()))) {
    last.isCut = true
  }

  // Equal calls with different ids are two, as when a model rolls two dice. With one id, they are
  // one call that was sent twice.
  const byId = new Map<string, { first: TurnCall; sent?: CallSet }>()
  for (const call of calls) {
    const known = byId.get(call.toolCallId)
    if (!known) {
      byId.set(call.toolCallId, { first: call })
      continue
    }
    if (!known.sent) {
      known.sent = new CallSet()
      known.sent.add(await marksOf(known.first, inputOf))
    }
    const marks = call.toolName === answerTool ? [] : await marksOf(call, inputOf)
    if (known.sent.has(marks)) call.notRun = noticeText('repeated-call')
    known.sent.add(marks)
    call.toolCallId = newCallId()
  }
  return calls
}

/** The one tool that a misspelt or decorated name can mean, if the name is to be corrected. */
export function correctedName(written: string, tools: readonly string[], { mend }: CoreSettings) {
  return mend === 'all' && !tools.includes(written) ? matchToolName(written, tools) : undefined
}
