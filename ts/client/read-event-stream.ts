import { createParser } from 'eventsource-parser'
import { AbortError, AgentError } from '../errors.js'
import { limitsOf } from '../output/options.js'
import type { Limits } from '../output/result.js'
import { StreamLimits } from './stream-limits.js'
import type { WireEvent } from './wire-event.js'

/** A response from `toEventResponse`, the promise of one, or its body. */
export type EventSourceInput = Response | PromiseLike<Response> | ReadableStream<Uint8Array>

/**
 * Reads the events that `toEventResponse` sent. It throws after `run.error`, on a status other
 * than 2xx, and if the connection ends before the run does. Leaving early closes the connection.
 * It keeps no events, so `limits` bounds only the size of each.
 *
 * @example
 * for await (const event of readEventStream(await fetch('/api/chat'))) console.log(event.type)
 */
export async function* readEventStream(
  response: EventSourceInput,
  { limits }: { limits?: Limits } = {},
): AsyncGenerator<WireEvent, void, undefined> {
  for await (const batch of readBatches(response, new StreamLimits(limitsOf(limits)))) yield* batch
}

/** The events of each piece of the body together. Aborting `signal` ends a read that is waiting. */
export async function* readBatches(
  response: EventSourceInput,
  limits: StreamLimits,
  signal?: AbortSignal,
): AsyncGenerator<WireEvent[], void, undefined> {
  const reader = await openBody(response)
  const close = () => void reader.cancel().catch(() => {})
  if (signal?.aborted) close()
  signal?.addEventListener('abort', close)

  const decoder = new TextDecoder()
  const batch: WireEvent[] = []
  const parser = createParser({ onEvent: ({ data }) => batch.push(parseEvent(data)) })
  let bytesSinceEvent = 0
  try {
    while (true) {
      const { done, value } = await reader.read().catch(failedTransport)
      if (done) throw streamFailed('The connection ended before the run did. Try again.')
      parser.feed(decoder.decode(value, { stream: true }))
      bytesSinceEvent = batch.length > 0 ? 0 : bytesSinceEvent + value.length
      limits.checkRoomFor(bytesSinceEvent)
      const end = batch.find(({ type }) => type === 'run.finish' || type === 'run.error')
      if (batch.length > 0) yield batch.splice(0, end ? batch.indexOf(end) + 1 : batch.length)
      if (end?.type === 'run.error') {
        const { code, message } = end.error
        throw new AgentError(code, message ?? `The run failed on the server (${code}).`)
      }
      if (end) return
    }
  } finally {
    close()
  }
}

async function openBody(input: EventSourceInput): Promise<ReadableStreamDefaultReader<Uint8Array>> {
  const response = await Promise.resolve(input).catch(failedTransport)
  const isBody = 'getReader' in Object(response)
  const { ok, status, body } = isBody
    ? { ok: true, status: 200, body: response as ReadableStream<Uint8Array> }
    : (Object(response) as Response)
  if (ok && body && !body.locked) return body.getReader()
  if (ok !== false) throw streamFailed('There is no body to read. Pass an unread Response.')
  body?.cancel().catch(() => {})
  throw streamFailed(`The server answered with status ${status}. Check the route.`, response)
}

function parseEvent(data: string): WireEvent {
  try {
    const event = JSON.parse(data)
    if (isWhole(event)) return event
  } catch {
    // Reported below, as JSON of the wrong form is.
  }
  throw streamFailed('The stream holds a foreign event. The route must return toEventResponse().')
}

/** Whether an event has the fields that the readers here rely on. */
function isWhole(event: WireEvent): boolean {
  if (event.type === 'output.delta') return event.patches.every(Array.isArray)
  if (event.type === 'run.finish') return event.dates?.every(Array.isArray) ?? true
  if (event.type === 'run.error') return !!event.error
  return typeof event.type === 'string'
}

function failedTransport(cause: unknown): never {
  if ((cause as Error | undefined)?.name === 'AbortError') {
    throw new AbortError('aborted', 'The request was aborted by its caller.', { cause })
  }
  throw streamFailed('The connection failed before the run ended. Try again.', cause)
}

/** The error of a response that cannot be followed to its end. */
export function streamFailed(message: string, cause?: unknown): AgentError {
  return new AgentError('stream_failed', message, { cause })
}
