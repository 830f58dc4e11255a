import { once } from 'node:events'
import { createServer } from 'node:http'

/**
 * Serves `routes` on loopback. A route is a JSON value, or a function given the response and the
 * request. `requests` records what was asked for.
 */
export async function serve(routes = {}) {
  const requests = []
  const server = createServer((request, response) => {
    requests.push({ url: request.url, headers: request.headers })
    const route = routes[request.url.split('?')[0]]
    if (typeof route === 'function') route(response, request)
    else if (route === undefined) response.writeHead(404).end()
    else response.end(JSON.stringify(route))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    routes,
    requests,
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}
