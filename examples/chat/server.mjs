// What a framework would do for you: bundle the page, know the visitor, and call the routes.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import Database from 'libsql'
import { supportAgent } from './agent.mjs'
import { chatRoutes } from './routes.mjs'

const FOLDER = fileURLToPath(new URL('.', import.meta.url))

/** The page's script, with the React and the AI SDK that are installed in `packagesFolder`. */
export async function bundlePage(packagesFolder = FOLDER) {
  const packages = ['ai', '@ai-sdk/react', 'react', 'react-dom']
  const { outputFiles } = await build({
    absWorkingDir: packagesFolder,
    alias: Object.fromEntries(packages.map((name) => [name, name])),
    entryPoints: [`${FOLDER}page/main.jsx`],
    bundle: true,
    minify: true,
    format: 'esm',
    jsx: 'automatic',
    write: false,
  })
  return outputFiles[0].text
}

/** Stands in for signing in: each browser is a new customer, until it asks to be another. */
const newCustomer = (id = randomUUID()) => ({
  'set-cookie': `customer=${id}; Path=/; HttpOnly; SameSite=Strict; Max-Age=2592000`,
})

/** Serves the page and its routes on loopback. `database` is the path of a SQLite file. */
export async function serveExample({ model, database, port, script }) {
  const file = (type, body) => () => new Response(body, { headers: { 'content-type': type } })
  const html = readFileSync(`${FOLDER}page/index.html`, 'utf8')
  const routes = {
    'GET /': file('text/html', html.replace('data-model', `data-model="${model.name}"`)),
    'GET /style.css': file('text/css', readFileSync(`${FOLDER}page/style.css`)),
    'GET /main.js': file('text/javascript', script),
    'POST /api/customer': () => new Response(null, { status: 204, headers: newCustomer() }),
    ...chatRoutes(supportAgent(model, new Database(database))),
  }

  function respond(request, response) {
    const { method, url, headers } = request
    // Another site's page must not spend your model's tokens, by its own name or by this one.
    const isOwn = /^(127\.0\.0\.1|localhost):\d+$/.test(headers.host)
    if (!isOwn || (headers.origin && headers.origin !== `http://${headers.host}`)) {
      return new Response('Open this page at 127.0.0.1.', { status: 403 })
    }
    const route = routes[`${method} ${url.split('?')[0]}`]
    if (!route) return new Response('Not found', { status: 404 })
    let customer = headers.cookie?.match(/(?:^|; )customer=([\w-]{36})/)?.[1]
    if (!customer) {
      customer = randomUUID()
      response.setHeaders(new Headers(newCustomer(customer)))
    }
    const body = method === 'POST' ? request : undefined
    return route(new Request(`http://127.0.0.1${url}`, { method, body, duplex: 'half' }), customer)
  }

  const server = createServer(async (request, response) => {
    try {
      const { status, headers, body } = await respond(request, response)
      response.writeHead(status, { 'cache-control': 'no-store', ...Object.fromEntries(headers) })
      // When the browser leaves, the pipeline cancels the body and fails.
      await pipeline(body ? Readable.fromWeb(body) : [], response).catch(() => {})
    } catch (error) {
      console.error(error)
      response.writeHead(500).end('The server failed.')
    }
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return `http://127.0.0.1:${server.address().port}`
}
