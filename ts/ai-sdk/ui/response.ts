import type { AgentEvent } from '../../agent/events.js'
import type { AgentStream } from '../../agent/stream/agent-stream.js'
import {
  type EventResponseInit,
  onCancel,
  serverSentBody,
  streamedResponse,
} from '../../agent/stream/bodies.js'
import { toDisplayJson } from '../../data/json.js'
import { ConfigError } from '../../errors.js'
import { hasMethods } from '../../options/check-options.js'
import { ChunkWriter } from './chunk-writer.js'
import type { UIChunk } from './protocol.js'

/**
 * A run as the response that `useChat` reads. It shows what `toEventResponse` would.
 *
 * @example
 * return toUIMessageStreamResponse(agent.stream(text, { sessionId }))
 */
export function toUIMessageStreamResponse<Schema, Tools>(
  stream: AgentStream<Schema, Tools>,
  { include = {}, onDisconnect, ...init }: EventResponseInit = {},
): Response {
  if (!hasMethods(stream, 'abort')) {
    throw new ConfigError(
      'toUIMessageStreamResponse() takes what agent.stream() returns. Do not await that first.',
    )
  }
  const chunks = liveChunks(new ChunkWriter(include), stream as AsyncIterable<AgentEvent>)
  return chunkResponse(chunks, { cancel: onCancel(onDisconnect, stream.abort), init })
}

/** The chunks of a run, from its first event, however late they are asked for. */
async function* liveChunks(writer: ChunkWriter, events: AsyncIterable<AgentEvent>) {
  for await (const event of events) {
    yield* writer.write(event)
    if (event.type === 'run.error') return
  }
}

interface Delivery {
  /** Without one, the page keeps the id that it has for the message. */
  messageId?: string | undefined
  cancel?: (reason: unknown) => void
  init?: ResponseInit
}

export function chunkResponse(
  chunks: AsyncIterable<UIChunk> | Iterable<UIChunk>,
  { messageId, cancel = () => {}, init = {} }: Delivery,
): Response {
  const frame = (chunk: UIChunk) => `data: ${toDisplayJson(chunk)}\n\n`
  async function* frames() {
    // Node sends no headers until the body begins, and a message may have to wait for its turn.
    yield ': open\n\n'
    let hasStarted = false
    for await (const chunk of chunks) {
      // `start` puts a message in the page, so a run that fails at once would leave an empty one.
      if (!hasStarted && chunk.type !== 'data-event' && chunk.type !== 'error') {
        hasStarted = true
        yield frame({ type: 'start', messageId })
      }
      yield frame(chunk)
    }
    yield 'data: [DONE]\n\n'
  }
  const response = streamedResponse(serverSentBody(frames(), cancel), 'text/event-stream', init)
  response.headers.set('x-vercel-ai-ui-message-stream', 'v1')
  return response
}
