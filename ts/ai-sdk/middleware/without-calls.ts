// A repair asks for the answer alone. A server may call a tool all the same, and Bedrock cannot be
// told not to. The tool has done its work by then, so such a call must not reach the AI SDK.
import { isLocalCall } from '../reply.js'
import type { Finish, SdkReply, StreamPart } from '../specification.js'

/** A whole reply without its calls. */
export function withoutCalls(reply: SdkReply): SdkReply {
  return stopped({ ...reply, content: reply.content.filter((part) => !isLocalCall(part)) })
}

/** A stream without its calls and their arguments. */
export async function* streamWithoutCalls(
  parts: AsyncIterable<StreamPart>,
): AsyncGenerator<StreamPart, void> {
  const begun = new Set<string>()
  for await (const part of parts) {
    if (part.type === 'tool-input-start' && !part.providerExecuted) begun.add(part.id)
    const isArguments =
      part.type.startsWith('tool-input') && 'id' in part && begun.has(`${part.id}`)
    if (part.type === 'finish') yield stopped(part)
    else if (!isArguments && !isLocalCall(part)) yield part
  }
}

/** The AI SDK reads no output from a reply that ended for its calls. */
function stopped<Ending extends Finish>(ending: Ending): Ending {
  const { finishReason } = ending
  if (finishReason.unified !== 'tool-calls') return ending
  return { ...ending, finishReason: { ...finishReason, unified: 'stop' } }
}
