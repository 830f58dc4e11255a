import { createParser } from 'eventsource-parser'
import type { ModelResponse } from '../../data/provider.js'
import { isObject, tryParse } from '../common/json.js'
import type { ReplyReader } from './api.js'
import { readBody } from './body.js'
import { CallError, endedEarly, ReportedError } from './call-error.js'
import { pageText } from './classify.js'

const MAX_ERROR_LENGTH = 1 << 20

/** How one response is to be read. */
export interface Reception {
  reader: ReplyReader
  maxBytes: number
  signal: AbortSignal | undefined
  /** Called after each payload, to pass on what it added. */
  flush(): void
}

/** Reads a response to its reply. Throws a `CallError` or a `ReportedError`. */
export async function receive(response: Response, reception: Reception): Promise<ModelResponse> {
  const { reader, maxBytes, signal } = reception
  if (!response.ok) throw await errorIn(response, signal)

  // Servers ignore `stream` and mislabel bodies, so the first characters decide what this is.
  let text = ''
  let blank = true
  let events: StreamReader | undefined
  let mayBeLines = reader.streamsLines
  await readBody(response, maxBytes, signal, (piece) => {
    if (events) return events.feed(piece)
    text += piece
    const first = blank && /\S/.exec(piece)?.[0]
    if (first) blank = false
    if (first && !'{[<'.includes(first)) events = eventReader(reception)
    else if (mayBeLines && piece.includes('\n')) {
      const line = /^[^\n]*(?=\n)/.exec(text.trimStart())?.[0]
      if (line === undefined) return false
      mayBeLines = false
      // A whole reply may be laid out on many lines, but then its first is not JSON.
      if (isObject(tryParse(line))) events = lineReader(reception)
    }
    return events?.feed(text) ?? false
  })

  if (events) events.end()
  else if (text.trimStart().startsWith('<')) throw notThisApi(pageText(text))
  else if (!blank) readPayload(text, reception)
  const reply = understood(() => reader.finish(events?.closed() ?? !blank))
  if (reply) return reply
  throw events || blank ? endedEarly() : notThisApi(text)
}

async function errorIn(response: Response, signal: AbortSignal | undefined): Promise<unknown> {
  let text = ''
  // The status says enough when the body breaks off or never ends.
  await readBody(response, Infinity, signal, (piece) => {
    text += piece
    return text.length > MAX_ERROR_LENGTH
  }).catch(() => {})
  if (response.status >= 400) return new ReportedError(tryParse(text) ?? text)
  const summary =
    'A redirect was not followed, to keep the key. Set `baseUrl` to the final address.'
  return new CallError('bad_response', false, summary)
}

interface StreamReader {
  /** Returns true once the reply is over. */
  feed(text: string): boolean
  end(): void
  closed(): boolean
}

function lineReader(reception: Reception): StreamReader {
  let over = false
  let unfinished = ''
  const feed = (text: string) => {
    const [first, ...rest] = text.split('\n')
    const lines = [unfinished + first, ...rest]
    unfinished = lines.pop() ?? ''
    for (const line of lines) if (line.trim()) over ||= readPayload(line, reception)
    return over
  }
  return { feed, end: () => void feed('\n'), closed: () => over }
}

function eventReader(reception: Reception): StreamReader {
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
      throw isError ? new ReportedError(body) : malformed(stray)
    }
    stray = ''
  }
  const parser = createParser({
    onEvent({ event = '', data }) {
      if (over) return
      started = true
      refuseStray()
      if (event === 'error') throw new ReportedError(tryParse(data) ?? data)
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
    throw new ReportedError(payload)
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
    if (cause instanceof CallError || cause instanceof ReportedError) throw cause
    const summary = "The reply does not have this API's shape. Check `baseUrl` and the provider."
    throw new CallError('bad_response', false, summary, { cause })
  }
}

function malformed(said: string): CallError {
  return new CallError('bad_response', true, 'The reply holds broken JSON. Try again.', { said })
}

function notThisApi(said: string): CallError {
  const summary = 'The response is not a reply of this API. Check `baseUrl`.'
  return new CallError('bad_response', false, summary, { said })
}
