// The calls of a Claude model that declined part-way must not run. Version 3 of Claude's provider
// shows the marker of that only in the raw response.
import { afterFallback } from '../../providers/common/declined.js'
import { asFallback, isLocalCall, withoutDeclined } from '../reply.js'
import type {
  CallOptions,
  SdkModel,
  SdkReply,
  SdkToolCall,
  StreamPart,
  StreamResult,
} from '../specification.js'

/** A reply's calls, without those before its fallback marker. */
export function standingCalls({ content, response }: SdkReply): SdkToolCall[] {
  const raw: unknown = Object(response?.body).content
  const blocks: { type?: string; id?: string }[] = Array.isArray(raw) ? raw.map(Object) : []
  const standing = afterFallback(blocks, ({ type }) => ({
    is: type === 'fallback' ? 'marker' : 'private',
  }))
  const declined = blocks.filter((block) => !standing.includes(block)).map(({ id }) => id)
  const calls = withoutDeclined(content).filter(isLocalCall)
  return calls.filter(({ toolCallId }) => !declined.includes(toolCallId))
}

/** Whether a stream may have calls before a marker that only its raw chunks show. */
export function hidesFallback({ tools, providerOptions = {} }: CallOptions): boolean {
  return !!tools?.length && Object.values(providerOptions).some((options) => options?.fallbacks)
}

/** A stream with its raw chunks, of which only the marker is kept unless the caller asked for all. */
export async function streamWithMarker(call: CallOptions, model: SdkModel): Promise<StreamResult> {
  const result = await model.doStream({ ...call, includeRawChunks: true })
  const filter = new TransformStream<StreamPart, StreamPart>({
    transform(part, controller) {
      if (part.type !== 'raw' || call.includeRawChunks || asFallback(part)) controller.enqueue(part)
    },
  })
  return { ...result, stream: result.stream.pipeThrough(filter) }
}
