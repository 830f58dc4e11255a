import assert from 'node:assert/strict'
import { test } from 'node:test'
import { run } from '../../scripts/lib/commands.mjs'
import { serve } from './model-server.mjs'

async function runExample(baseUrl) {
  const env = { TRUESHAPE_BASE_URL: baseUrl, TRUESHAPE_API_KEY: 'test-key' }
  const printed = await run(process.execPath, ['examples/mcp/main.mjs'], { env, quiet: true })
  return printed.trim().split('\n')
}

test("the MCP example mends a call and gets the server's answer", async () => {
  const [, toolResult] = await runExample('')
  assert.equal(toolResult, 'orders_find: {"status":"shipped","carrier":"Night Owl Post"}')
})

test("the model sees the server's schema, its errors, and why a call was not sent", async (t) => {
  const calls = [-1, 7, 1043].map((orderNumber) => ['orders_find', JSON.stringify({ orderNumber })])
  const { settings, requests } = await serve(t, [
    { calls },
    { text: "{status: 'Packing', reply: 'Soon.'}" },
  ])
  const lines = await runExample(settings.baseURL)
  assert.equal(lines.at(-1), '{"status":"packing","reply":"Soon."}')

  const { description, parameters } = requests[0].tools[0].function
  assert.equal(description, 'Find an order by its number.')
  assert.deepEqual(parameters.required, ['orderNumber'])
  const [refused, failed, found] = requests[1].messages.slice(-3).map(({ content }) => content)
  assert.match(refused, /• orderNumber: /)
  assert.match(failed, /There is no order 7\./)
  assert.equal(found, '{"status":"packing"}')
})
