// What a framework would do for you: bundle the page, and hand requests to the route.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { invoiceRoute } from './route.mjs'
import { scriptedModel } from './scripted-model.mjs'

const FOLDER = fileURLToPath(new URL('.', import.meta.url))

async function bundlePage() {
  const { outputFiles } = await build({
    absWorkingDir: FOLDER,
    entryPoints: ['page.jsx'],
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    // trueshape is linked here, not installed, so it has to be shown this folder's React.
    alias: { react: 'react' },
    write: false,
  })
  return outputFiles[0].text
}

/** Serves the page and its route on loopback. */
export async function serveExample(model, port = 0) {
  const route = invoiceRoute(model)
  const html = readFileSync(`${FOLDER}index.html`, 'utf8')
  const main = model === scriptedModel ? '<main data-scripted>' : '<main>'
  const files = new Map([
    ['/', ['text/html', html.replace('<main>', main)]],
    ['/page.js', ['text/javascript', await bundlePage()]],
  ])

  function respond(request) {
    const { method, url } = request
    if (method === 'POST' && url === '/api/invoice') {
      return route(new Request(`http://127.0.0.1${url}`, { method, body: request, duplex: 'half' }))
    }
    if (!files.has(url)) return new Response('Not found', { status: 404 })
    const [type, body] = files.get(url)
    return new Response(body, { headers: { 'content-type': type } })
  }

  const server = createServer(async (request, response) => {
    const { status, headers, body } = await respond(request)
    response.writeHead(status, Object.fromEntries(headers))
    // When the browser leaves, the pipeline cancels the body, and that aborts the model call.
    await pipeline(Readable.fromWeb(body), response).catch(() => {})
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  return { url, close: () => server.close().closeAllConnections() }
}
