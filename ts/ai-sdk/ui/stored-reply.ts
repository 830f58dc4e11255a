// A stored reply is played through the writer of a live one, so that a reload shows the same.
import type { PendingCall } from '../../data/approval.js'
import { messageText, partsOf } from '../../data/history.js'
import type { Message, ToolCallPart, ToolResultPart } from '../../data/message.js'
import { sendableOutput } from '../../data/tool-result.js'
import { tryParse } from '../../providers/common/json.js'
import type { StandardSchema } from '../../schema/standard.js'
import { noticeText } from '../../wasm/prompts.js'
import { type ChunkWriter, isDenial } from './chunk-writer.js'
import type { UIChunk } from './protocol.js'
import { answerIn } from './stored-answer.js'

/** The chunks of a reply whose results stand right after their calls. `pending` is of its last turn. */
export function* storedChunks(
  writer: ChunkWriter,
  reply: readonly Message[],
  pending: readonly PendingCall[],
  outputSchema: StandardSchema | undefined,
): Generator<UIChunk> {
  const lastTurn = reply.map((message) => callsIn(message).length > 0).lastIndexOf(true)
  for (const [index, message] of reply.entries()) {
    if (message.role !== 'assistant') continue
    const calls = callsIn(message)
    // A run with a schema streams nothing of what the model says beside its calls.
    if (!outputSchema || calls.length === 0) {
      const answer = answerIn(message, outputSchema)
      yield* answer
        ? writer.answer(answer.data)
        : writer.write({ type: 'text.delta', text: messageText(message) })
      yield* writer.endBlock()
    }

    const next = reply[index + 1]
    const results =
      next?.role === 'tool' ? partsOf(next).filter((part) => part.type === 'tool-result') : []
    const waiting = index === lastTurn ? pending : []
    for (const call of calls) {
      const at = results.findIndex(({ toolCallId }) => toolCallId === call.toolCallId)
      const [result] = at < 0 ? [] : results.splice(at, 1)
      const asked = waiting.find(({ toolCallId }) => toolCallId === call.toolCallId)
      const isBehind = waiting.length > 0 && (!result || result.output === noticeText('waiting'))
      if (asked) yield* writer.ask(asked)
      else if (!isBehind && result?.output !== noticeText('answer-too-early')) {
        yield* endedCall(writer, call, result)
      }
    }
  }
}

/** The reason that a page gave for a denial. One that your server gave is for the model alone. */
export function usersReason(reply: readonly Message[], id: string): { reason?: string } {
  const results = reply.flatMap(partsOf).filter((part) => part.type === 'tool-result')
  const output = results.find(({ toolCallId }) => toolCallId === id)?.output
  const reason = tryParse(`${output}`.slice(noticeText('denied').length))
  return typeof reason === 'string' ? { reason } : {}
}

function callsIn(message: Message): ToolCallPart[] {
  return partsOf(message).filter((part) => part.type === 'tool-call')
}

function* endedCall(writer: ChunkWriter, call: ToolCallPart, result: ToolResultPart | undefined) {
  const { toolCallId, toolName, input } = call
  const isError = !result || result.isError === true
  const output = result && sendableOutput(result).output
  const end = { type: 'tool.end' as const, toolCallId, toolName, isError, output }
  if (isDenial(end)) yield* writer.ask(call)
  else yield* writer.write({ type: 'tool.start', toolCallId, toolName, input, fixes: [] })
  yield* writer.write(end)
}
