// A reply and its calls as they go back to the model.
import { partsOf } from '../data/history.js'
import type { Message, Part, ToolResultPart } from '../data/message.js'
import type { Step } from '../data/step.js'
import { noticeText } from '../wasm/prompts.js'
import { lastStep, type Reply, type ReplyCall, type RunState } from './run-state.js'

/** The reply as it goes back to the model. Providers refuse an empty one, so that is left out. */
export function replayOf(reply: Reply, step: Step): Message[] {
  const { text, reasoning = [] } = reply
  const hasText = text.trim() !== ''
  // A paused turn may hold nothing but the server's own work.
  const hasWork = reply.paused && reasoning.length > 0
  if (!hasText && !hasWork && step.toolCalls.length === 0) return []
  const parts: Part[] = [...reasoning]
  if (hasText) parts.push({ type: 'text', text })
  for (const { fixes: _, writtenInput: __, ...call } of step.toolCalls) parts.push(call)
  return [{ role: 'assistant', content: hasText && parts.length === 1 ? text : parts }]
}

/** The text of the last turn, without the markup of its calls. */
export function lastSaid(state: RunState): string {
  const { text, toolCalls } = lastStep(state)
  if (toolCalls.length === 0) return text
  const turn = state.messages.filter(({ role }) => role === 'assistant').at(-1) as Message
  return partsOf(turn).find((part) => part.type === 'text')?.text ?? ''
}

/** The last step's calls and results as messages. Providers demand a result for every call. */
export function turnMessages(state: RunState, reply: Reply): Message[] {
  const results = reply.toolCalls.map((call) => call.served?.result ?? unservedResult(call))
  return [...replayOf(reply, lastStep(state)), ...resultMessages(results, reply.toolCalls)]
}

/** Results, and after them the files of these calls. Few APIs take a file inside a result. */
export function resultMessages(results: ToolResultPart[], calls: ReplyCall[]): Message[] {
  if (results.length === 0) return []
  const files = calls.flatMap(({ served }) => served?.files ?? [])
  const messages: Message[] = [{ role: 'tool', content: results }]
  return files.length > 0 ? [...messages, { role: 'user', content: files }] : messages
}

/** The result of a call whose run ended before it had one. */
export function unservedResult(call: ReplyCall): ToolResultPart {
  return errorResult(call, noticeText(call.hasStarted ? 'outcome-unknown' : 'not-started'))
}

/** A result that tells the model why its call gave nothing. */
export function errorResult(
  { toolCallId, toolName }: { toolCallId: string; toolName: string },
  message: string,
): ToolResultPart {
  return { type: 'tool-result', toolCallId, toolName, output: message, isError: true }
}

/** What to add to the error of an agent that ran as a tool, lest the model start it all over. */
export function innerCallsText(messages: readonly Message[]): string {
  const calls = messages.flatMap(partsOf).filter((part) => part.type === 'tool-call')
  const lines = calls.map(({ toolName, input }) => `${toolName} ${JSON.stringify(input)}`)
  return lines.length > 0 ? ['', noticeText('inner-calls'), ...lines].join('\n') : ''
}

/** Providers want a call's arguments back as an object, which the model may not have written. */
export function objectIn(text: string): object | undefined {
  try {
    const input = JSON.parse(text.trim() || '{}')
    // Too deep a value parses, but would overflow the stack of the provider that sends it back.
    if (text.length > 1000) JSON.stringify(input)
    return input && typeof input === 'object' && !Array.isArray(input) ? input : undefined
  } catch {
    return undefined
  }
}
