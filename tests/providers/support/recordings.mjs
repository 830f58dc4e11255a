import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { json, sse } from './loopback.mjs'

const ROOT = new URL('../../../../shared/wire/', import.meta.url)

/** Why the recordings cannot be replayed, or false when they can. */
export const recordingsMissing = !existsSync(ROOT) && 'the recordings in ../shared/wire are absent'

export function recordingNames() {
  return readdirSync(ROOT, { recursive: true }).filter((name) =>
    /\.(exchanges\.json|sse|events\.jsonl|body\.json)$/.test(name),
  )
}

/** A recording as `{ sent, reply, streamed }` for each exchange. `status` is for bare bodies. */
export function readRecording(name, status) {
  const text = readFileSync(new URL(name, ROOT), 'utf8')
  if (name.endsWith('.body.json')) return [{ reply: json(text, status), streamed: false }]
  if (name.endsWith('.sse')) return [{ reply: { ...sse([]), body: text }, streamed: true }]
  if (name.endsWith('.events.jsonl')) return framed(name, text.split('\n').filter(Boolean))
  return JSON.parse(text).map(({ request, response }) => ({
    sent: request?.json,
    streamed: response.sse !== undefined,
    reply: {
      status: response.status,
      headers: { 'content-type': response.content_type },
      body: response.sse ?? JSON.stringify(response.json),
    },
  }))
}

/** Puts bare payloads in their API's framing, one stream for each response among them. */
function framed(name, lines) {
  const streams = [[]]
  for (const line of lines) {
    const payload = JSON.parse(line)
    if (payload.type === 'response.created' && streams.at(-1).length > 0) streams.push([])
    streams.at(-1).push(payload)
  }
  const done = name.startsWith('openai-compatible') ? ['[DONE]'] : []
  const newline = name.startsWith('gemini') ? '\r\n' : '\n'
  return streams.map((events) => ({ reply: sse([...events, ...done], newline), streamed: true }))
}
