import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { inProject } from './paths.mjs'

const TYPES = { html: 'text/html', css: 'text/css', js: 'text/javascript', svg: 'image/svg+xml' }

/** The page and the built package. No name starts with a dot, so no path leads out of them. */
const SERVED = /^\/(?:playground|dist\/esm)(?:\/[\w-][\w.-]*)+\.(html|css|js|svg)$/

/** Serves the playground on loopback. Port 0 takes any free one. */
export async function servePlayground(port) {
  const server = createServer(async (request, response) => {
    const path = request.url.split('?')[0].replace(/^\/playground\/$/, '$&index.html')
    if (path === '/') return response.writeHead(302, { location: '/playground/' }).end()
    const type = TYPES[SERVED.exec(path)?.[1]]
    const body = type && (await readFile(inProject(path.slice(1))).catch(() => undefined))
    if (!body) return response.writeHead(404).end('Not found')
    const headers = { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' }
    response.writeHead(200, headers).end(body)
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  function close() {
    server.close()
    server.closeAllConnections()
  }
  return { url: `http://127.0.0.1:${server.address().port}/playground/`, close }
}
