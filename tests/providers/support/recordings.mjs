import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sharedData } from '../../support/shared.mjs'
import { json, sse } from './loopback.mjs'

const wire = sharedData('wire')

/** Why the recordings cannot be replayed, or false when they can. */
export const recordingsMissing = wire.skip

export function recordingNames() {
  return readdirSync(wire.path, { recursive: true }).filter((name) =>
    /\.(exchanges\.json|sse|events\.jsonl|body\.json)$/.test(name),
  )
}

/** A recording as `{ sent, reply, streamed }` for each exchange. `status` is for bare bodies. */
export function readRecording(name, status) {
  const text = readFileSync(join(wire.path, name), 'utf8')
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
