import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

function inBase64(reply) {
  if (Array.isArray(reply)) return reply.map(inBase64)
  return typeof reply === 'string' && reply !== 'OK' ? Buffer.from(reply).toString('base64') : reply
}

/** Serves Upstash's REST protocol on loopback, and has `send(words)` run each command. */
export async function serveUpstash(send) {
  const server = createServer(async (request, response) => {
    const encode = request.headers['upstash-encoding'] === 'base64' ? inBase64 : (reply) => reply
    const run = (words) =>
      send(words.map(String)).then(
        (reply) => ({ result: encode(reply) }),
        (error) => ({ error: error.message }),
      )
    const body = await json(request)
    const answer = await (request.url === '/pipeline' ? Promise.all(body.map(run)) : run(body))
    response.writeHead(answer.error ? 400 : 200).end(JSON.stringify(answer))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  }
}
