import assert from 'node:assert/strict'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'
import { z } from 'zod'

// React is installed with the example only, so the hook is bundled against that copy.
const example = fileURLToPath(new URL('../../examples/streaming/', import.meta.url))
const contents = `export { createElement } from 'react'
export { renderToString } from 'react-dom/server.edge'
export { useOutput } from 'trueshape/react'`
const [bundle] = buildSync({
  stdin: { contents, resolveDir: example },
  nodePaths: [`${example}node_modules`],
  bundle: true,
  format: 'esm',
  write: false,
}).outputFiles
const { createElement, renderToString, useOutput } = await import(
  `data:text/javascript,${encodeURIComponent(bundle.text)}`
)

/** The request that `submit(body)` makes. */
async function requestOf(body, options) {
  let request
  let submit
  async function fetch(url, { signal: _signal, ...init }) {
    request = new Request(url, init)
    return new Response(null, { status: 503 })
  }
  function Form() {
    submit = useOutput({
      api: 'http://127.0.0.1/api',
      schema: z.string(),
      fetch,
      ...options,
    }).submit
  }
  renderToString(createElement(Form))
  await submit(body)
  return request
}

test('submit posts a value as JSON', async () => {
  const request = await requestOf({ order: 'Rye' })
  assert.equal(request.headers.get('content-type'), 'application/json')
  assert.deepEqual(await request.json(), { order: 'Rye' })
})

test("submit keeps a form's fields and a file's bytes", async () => {
  const form = new FormData()
  form.set('order', 'Rye')
  for (const body of [form, new URLSearchParams(form)]) {
    assert.equal((await (await requestOf(body)).formData()).get('order'), 'Rye')
  }
  assert.equal(await (await requestOf(new Blob(['Rye']))).text(), 'Rye')
})

test('submit sends bytes as they are', async () => {
  const bytes = new TextEncoder().encode('Rye')
  for (const body of [bytes, bytes.buffer])
    assert.equal(await (await requestOf(body)).text(), 'Rye')
})

test('headers may come from a function, also an asynchronous one', async () => {
  const given = { authorization: 'Bearer 1' }
  for (const headers of [given, () => given, async () => new Headers(given)]) {
    const request = await requestOf({}, { headers })
    assert.deepEqual(Object.fromEntries(request.headers), {
      ...given,
      'content-type': 'application/json',
    })
  }
})

test('a body that JSON would empty is not sent, and one with a date is', async () => {
  for (const part of [new Blob(['Rye']), new Map([['a', 1]]), Promise.resolve(1)]) {
    assert.equal(await requestOf({ part }), undefined)
  }
  const request = await requestOf({ at: new Date(0), none: null, empty: {} })
  assert.deepEqual(await request.json(), { at: '1970-01-01T00:00:00.000Z', none: null, empty: {} })
})
