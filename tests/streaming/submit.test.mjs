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
async function requestOf(body) {
  let request
  let submit
  async function fetch(url, { signal: _signal, ...init }) {
    request = new Request(url, init)
    return new Response(null, { status: 503 })
  }
  function Form() {
    submit = useOutput({ api: 'http://127.0.0.1/api', schema: z.string(), fetch }).submit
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
