import { once } from 'node:events'
import { createServer } from 'node:http'
import { setImmediate as nextTurn } from 'node:timers/promises'

/**
 * Serves `handle(request, response)` on loopback until the test ends. `requests` holds what
 * arrived, each as `{ url, headers, body }`.
 */
export async function serve(t, handle) {
  const requests = []
  const server = createServer({ noDelay: true }, async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString()
    const request = { url: incoming.url, headers: incoming.headers, body: JSON.parse(text) }
    requests.push(request)
    await handle(request, response, requests.length - 1)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => {
    server.closeAllConnections()
    server.close()
  })
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

/** Answers each request with the next of `replies`, and repeats the last. */
export function serveReplies(t, replies, seed = 1) {
  return serve(t, (_, response, index) =>
    send(response, replies[Math.min(index, replies.length - 1)], seed + index),
  )
}

/**
 * Writes `{ status, headers, body, ending }` in pieces cut at seeded random bytes. `ending` is
 * 'drop' to break the connection, or 'hang' to leave it open.
 */
export async function send(response, { status = 200, headers, body, ending }, seed = 1) {
  const bytes = Buffer.from(body)
  const random = seededRandom(seed)
  response.writeHead(status, headers)
  response.flushHeaders()
  for (let at = 0; at < bytes.length && !response.destroyed; ) {
    const size = 1 + Math.floor(random() ** 4 * Math.max(64, bytes.length / 10))
    await new Promise((resolve) => response.write(bytes.subarray(at, at + size), resolve))
    await nextTurn()
    at += size
  }
  if (ending === 'drop') response.destroy()
  else if (ending !== 'hang') response.end()
}

/** A JSON response. Text is sent as it is, for JSON that JavaScript could not write. */
export function json(value, status = 200, headers = {}) {
  const body = typeof value === 'string' ? value : JSON.stringify(value)
  return { status, headers: { 'content-type': 'application/json', ...headers }, body }
}

/** An event stream. A payload with a `type` is sent as an event of that name. */
export function sse(payloads, newline = '\n') {
  const frame = (payload) =>
    (payload.type ? `event: ${payload.type}${newline}` : '') +
    `data: ${typeof payload === 'string' ? payload : JSON.stringify(payload)}${newline}${newline}`
  return { headers: { 'content-type': 'text/event-stream' }, body: payloads.map(frame).join('') }
}

export function seededRandom(seed) {
  let state = Math.imul(seed, 0x9e3779b1)
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
}
