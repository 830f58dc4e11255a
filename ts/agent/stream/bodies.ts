import { toDisplayJson } from '../../data/json.js'
import { checkOptions, type Rule } from '../../options/check-options.js'
import type { AgentEvent } from '../events.js'
import type { SentAnswer } from './sent-answer.js'
import { type EventDetails, isSent, type SentEvent, toWireEvent } from './to-wire-event.js'

type Batches = AsyncIterable<AgentEvent[]>

/** What becomes of a run when the browser leaves. */
export type OnDisconnect = 'abort' | 'continue'

export const ON_DISCONNECT: Rule = [
  (value) => value === 'abort' || value === 'continue',
  "'abort' or 'continue'",
]

/** The options of a response that streams a run. */
export interface StreamResponseInit extends ResponseInit {
  /** With `continue`, the run goes on to its end when the browser leaves. The default is `abort`. */
  onDisconnect?: OnDisconnect
}

/** The options of a response that streams a run's events. */
export interface EventResponseInit extends StreamResponseInit {
  include?: EventDetails
}

/** What to do when a response's body is cancelled, as it is when the browser leaves. */
export function onCancel(onDisconnect: OnDisconnect | undefined, abort: (reason: unknown) => void) {
  checkOptions({ onDisconnect }, { onDisconnect: ON_DISCONNECT }, "a response's options")
  return onDisconnect === 'continue' ? () => {} : abort
}

/** Proxies close a connection that stays silent, as it does while a slow tool runs. */
const KEEP_ALIVE_MS = 15_000

/** The reply's text as UTF-8. If the run fails, so does the stream. */
export function textBody(batches: Batches, abort: (reason: unknown) => void) {
  async function* chunks() {
    for await (const batch of batches) {
      const text = batch.map((event) => (event.type === 'text.delta' ? event.text : '')).join('')
      if (text) yield text
    }
  }
  return bodyOf(chunks(), abort)
}

/** The run as server-sent events. A failure is its last event, and the stream ends cleanly. */
export function eventBody(
  batches: Batches,
  abort: (reason: unknown) => void,
  include: EventDetails,
  answer: () => SentAnswer | undefined,
) {
  const wired = (event: SentEvent) => {
    const sent = toWireEvent(event, include)
    return sent.type === 'run.finish' ? { ...sent, ...answer() } : sent
  }
  // JSON has no raw line breaks, so nothing that a model writes can start an event of its own.
  const frame = (event: SentEvent) =>
    `event: ${event.type}\ndata: ${toDisplayJson(wired(event))}\n\n`
  async function* chunks() {
    for await (const batch of batches) {
      yield batch
        .filter((event) => isSent(event, include))
        .filter(({ type }) => type !== 'output.delta' || !answer()?.isOutput)
        .map(frame)
        .join('')
      if (batch.at(-1)?.type === 'run.error') return
    }
  }
  return serverSentBody(chunks(), abort)
}

/** Server-sent events, with a comment whenever they fall silent. */
export function serverSentBody(frames: AsyncIterator<string>, abort: (reason: unknown) => void) {
  return bodyOf(frames, abort, ': waiting\n\n')
}

/** A response that nothing on the way should sniff, cache or hold back. */
export function streamedResponse(
  body: ReadableStream<Uint8Array>,
  mediaType: string,
  init: ResponseInit,
): Response {
  const headers = new Headers({
    'content-type': `${mediaType}; charset=utf-8`,
    'cache-control': 'no-cache, no-transform',
    'x-content-type-options': 'nosniff',
    'x-accel-buffering': 'no',
  })
  new Headers(init.headers).forEach((value, name) => {
    if (name === 'set-cookie') headers.append(name, value)
    else headers.set(name, value)
  })
  return new Response(body, { ...init, headers })
}

function bodyOf(
  chunks: AsyncIterator<string>,
  abort: (reason: unknown) => void,
  keepAlive?: string,
): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder()
  let timer: ReturnType<typeof setInterval> | undefined
  return new ReadableStream({
    async pull(controller) {
      const send = (text: string) => controller.enqueue(encoder.encode(text))
      if (keepAlive) timer = setInterval(send, KEEP_ALIVE_MS, keepAlive)
      try {
        let text = ''
        while (!text) {
          const next = await chunks.next()
          if (next.done) return controller.close()
          text = next.value
        }
        send(text)
      } finally {
        clearInterval(timer)
      }
    },
    cancel(reason) {
      clearInterval(timer)
      abort(reason)
    },
  })
}
