import assert from 'node:assert/strict'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'
import { describeInChromium } from '../support/chromium.mjs'
import { serve } from './serve.mjs'

const [bundle] = buildSync({
  stdin: {
    contents: "export * from 'trueshape/json-schema'",
    resolveDir: fileURLToPath(new URL('.', import.meta.url)),
  },
  bundle: true,
  format: 'esm',
  write: false,
}).outputFiles

const send = (type, body, headers) => (response) =>
  response.writeHead(200, { 'content-type': type, ...headers }).end(body)

describeInChromium('loadJsonSchema in a browser', (newPage) => {
  /** Opens a page on a server of `routes`. `load` gives the issues of `value`, or the error. */
  async function open(t, routes) {
    const server = await serve({
      '/app/': send('text/html', '<!doctype html><link rel="icon" href="data:,">'),
      '/json-schema.js': send('text/javascript', bundle.text),
      ...routes,
    })
    const page = await newPage()
    t.after(() => page.close().finally(server.close))
    await page.goto(`${server.origin}/app/`)
    const load = (url, options, value) =>
      page.evaluate(
        async ([url, options, value]) => {
          const { loadJsonSchema } = await import('/json-schema.js')
          try {
            const { issues = [] } = (await loadJsonSchema(url, options))['~standard'].validate(
              value,
            )
            return { paths: issues.map(({ path }) => path) }
          } catch ({ code, message }) {
            return { code, message }
          }
        },
        [url, options, value],
      )
    return { load, server }
  }

  test('follows references from a URL that is relative to the page', async (t) => {
    const { load } = await open(t, {
      '/app/order.json': { properties: { day: { $ref: '../day.json' } } },
      '/day.json': { type: 'string', format: 'date' },
    })
    assert.deepEqual(await load('order.json', {}, { day: '2030-01-31' }), { paths: [] })
    assert.deepEqual(await load('order.json', {}, { day: '2030-02-31' }), { paths: [['day']] })
  })

  test('asks another origin only if allowed, and without the headers', async (t) => {
    const cors = { 'access-control-allow-origin': '*' }
    const other = await serve({ '/n.json': send('application/json', '{"type":"number"}', cors) })
    t.after(other.close)
    const { load } = await open(t, { '/a.json': { $ref: `${other.origin}/n.json` } })
    assert.match((await load('/a.json', {})).message, /allowedOrigins/)
    assert.equal(other.requests.length, 0)

    const options = { allowedOrigins: [other.origin], headers: { 'x-key': 'secret' } }
    assert.deepEqual(await load('/a.json', options, 'one'), { paths: [[]] })
    assert.deepEqual(
      other.requests.map(({ headers }) => headers['x-key']),
      [undefined],
    )
  })

  test('names a redirect, a size and a time as the cause', async (t) => {
    const { load } = await open(t, {
      '/moved.json': (response) => response.writeHead(302, { location: '/a.json' }).end(),
      '/a.json': { description: 'x'.repeat(200) },
      '/stalled.json': (response) => response.write('{'),
    })
    for (const [url, options, cause] of [
      ['/moved.json', {}, /redirect/],
      ['/a.json', { maxBytes: 100 }, /maxBytes/],
      ['/stalled.json', { timeoutMs: 100 }, /timeoutMs/],
    ]) {
      const { code, message } = await load(url, options)
      assert.equal(code, 'schema_load_failed')
      assert.match(message, cause)
    }
  })
})
