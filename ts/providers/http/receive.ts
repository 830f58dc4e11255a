import { createParser } from 'eventsource-parser'
import type { ModelResponse } from '../../model/provider.js'
import { isObject, tryParse } from '../common/json.js'
import type { ReplyReader } from './api.js'
import { readBody } from './body.js'
import { pageText } from './classify.js'
import { Fault, Reported } from './fault.js'

const MAX_ERROR_LENGTH = 1 << 20

/** How one response is to be read. */
export interface Reception {
  reader: ReplyReader
  maxBytes: number
  signal: AbortSignal | undefined
  /** Called after each payload, to pass on what it added. */
  flush(): void
}

/** Reads a response to its reply. Throws a `Fault`, or what the server `Reported`. */
export async function receive(response: Response, reception: Reception): Promise<ModelResponse> {
  const { reader, maxBytes, signal } = reception
  if (!response.ok) throw await failure(response, signal)

  // Servers ignore `stream` and mislabel bodies, so the first characters decide what this is.
  let text = ''
  let blank = true
  let events: EventReader | undefined
  await readBody(response, maxBytes, signal, (piece) => {
    if (events) return events.feed(piece)
    text += piece
    const first = blank && /\S/.exec(piece)?.[0]
    if (!first) return false
    blank = false
    if ('{[<'.includes(first)) return false
    events = eventReader(reception)
    return events.feed(text)
  })

  if (events) events.end()
  else if (!blank) readWhole(text, reception)
  const reply = understood(() => reader.finish(events?.closed() ?? !blank))
  if (reply) return reply
  if (events || blank) {
    throw new Fault('bad_response', true, 'The reply ended before it was finished. Try again.')
  }
  throw notThisApi(text)
}

async function failure(response: Response, signal: AbortSignal | undefined): Promise<unknown> {
  let text = ''
  // The status says enough when the body breaks off or never ends.
  await readBody(response, Infinity, signal, (piece) => {
    text += piece
    return text.length > MAX_ERROR_LENGTH
  }).catch(() => {})
  if (response.status >= 400) return new Reported(tryParse(text) ?? text)
  const summary =
    'A redirect was not followed, to keep the key. Set `baseUrl` to the final address.'
  return new Fault('bad_response', false, summary)
}

function readWhole(text: string, reception: Reception): void {
  if (text.trimStart().startsWith('<')) throw notThisApi(pageText(text))
  readPayload(text, reception)
}

interface EventReader {
  /** Returns true once the reply is over. */
  feed(text: string): boolean
  end(): void
  closed(): boolean
}

function eventReader(reception: Reception): EventReader {
  let over = false
  let closed = false
  let started = false
  let stray = ''
  // JSON outside any event is an error that lacks its `data:`, or a piece of the reply gone astray.
  const refuseStray = () => {
    const start = stray.indexOf('{')
    if (start >= 0) {
      const body = tryParse(stray.slice(start))
      const isError = isObject(body) && (body.error || stray.startsWith('error'))
      throw isError ? new Reported(body) : malformed(stray)
    }
    stray = ''
  }
  const parser = createParser({
    onEvent({ event = '', data }) {
      if (over) return
      started = true
      refuseStray()
      if (event === 'error') throw new Reported(tryParse(data) ?? data)
      if (!data.trim() || /^(ping|keep.?alive|heartbeat)$/.test(event)) return
      closed = data.trim() === '[DONE]'
      over = closed || readPayload(data, reception)
    },
    onError({ line }) {
      if (!over) stray += `${line}\n`
    },
  })
  return {
    feed(text) {
      parser.feed(text)
      return over
    },
    end() {
      // Some servers leave out the blank line after their last event.
      parser.feed('\n\n')
      // Plain text is a sign of a wrong address, unless it is a stream cut in its first word.
      if (!started && stray.length > 'event'.length && !stray.includes('{')) throw notThisApi(stray)
      refuseStray()
    },
    closed: () => closed,
  }
}

function readPayload(source: string, { reader, flush }: Reception): boolean {
  const payload = tryParse(source)
  if (payload === undefined) throw malformed(source)
  if (!isObject(payload)) throw notThisApi(source)
  if (payload.error || payload.type === 'error' || payload.object === 'error') {
    throw new Reported(payload)
  }
  const over = understood(() => reader.read(payload as never, source))
  flush()
  return over
}

/** Readers trust the API's documented shapes, so whatever else they throw blames the payload. */
function understood<T>(read: () => T): T {
  try {
    return read()
  } catch (cause) {
    if (cause instanceof Fault || cause instanceof Reported) throw cause
    const summary = "The reply does not have this API's shape. Check `baseUrl` and the provider."
    throw new Fault('bad_response', false, summary, { cause })
  }
}

function malformed(said: string): Fault {
  return new Fault('bad_response', true, 'The reply holds broken JSON. Try again.', { said })
}

function notThisApi(said: string): Fault {
  const summary = 'The response is not a reply of this API. Check `baseUrl`.'
  return new Fault('bad_response', false, summary, { said })
}
