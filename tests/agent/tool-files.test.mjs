import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Agent } from 'trueshape'
import { anthropic } from 'trueshape/providers'
import { collect, failure, LOOKUP, lookupTool, scripted, serve } from './support.mjs'

const PNG = [137, 80, 78, 71]
const image = (data) => ({ type: 'file', mediaType: 'image/png', data })
const SENT = image('data:image/png;base64,iVBORw==')

function returning(value, config) {
  return scripted([LOOKUP, { text: 'A chart.' }], { tools: [lookupTool(() => value)], ...config })
}

test('a file in a result follows it as a file, and comes back from the session', async () => {
  const padded = new Uint8Array([0, ...PNG, 0])
  for (const data of [padded.subarray(1, 5), Buffer.from(PNG), new Uint8Array(PNG).buffer]) {
    const { agent, model } = returning({ title: 'Tides', pages: [image(data)] })
    await agent.run('Go', { sessionId: 'kim' })
    await agent.run('Again', { sessionId: 'kim' })
    for (const call of model.calls.slice(1)) {
      const [, , results, files] = call.messages
      const output = { title: 'Tides', pages: [{ type: 'file', mediaType: 'image/png' }] }
      assert.deepEqual(results.content[0].output, output)
      assert.deepEqual(files, { role: 'user', content: [SENT] })
    }
  }
})

test('the file reaches the wire as an image, after the result', async (t) => {
  const bodies = []
  const baseUrl = await serve(t, async (request, response) => {
    bodies.push(JSON.parse(Buffer.concat(await collect(request))))
    const call = { type: 'tool_use', id: 'toolu_1', name: 'lookup', input: { id: 7 } }
    const [stop_reason, block] =
      bodies.length === 1 ? ['tool_use', call] : ['end_turn', { type: 'text', text: 'A chart.' }]
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ type: 'message', content: [block], stop_reason }))
  })
  const model = anthropic('claude-sonnet-4-5', { baseUrl, apiKey: 'test' })
  const tools = [lookupTool(() => image(new Uint8Array(PNG)))]
  await new Agent({ name: 'test', model, tools }).run('Go')
  const [result, file] = bodies[1].messages.at(-1).content
  assert.deepEqual([result.type, file.type, file.source.data], ['tool_result', 'image', 'iVBORw=='])
})

test('bare bytes are an error that names the cure', async () => {
  const bytes = new Uint8Array(PNG)
  for (const value of [bytes, bytes.buffer, Buffer.from(PNG), { bytes }, new Blob([bytes])]) {
    const [result] = (await returning(value).agent.run('Go')).steps[0].toolResults
    assert.equal(result.isError, true)
    assert.match(result.output, /type: 'file', mediaType, data/)
  }
  const error = await failure(returning(bytes, { onToolError: 'throw' }).agent.run('Go'))
  assert.match(error.cause.message, /gave bytes/)
})

test('a row that only looks like a file part stays JSON', async () => {
  for (const data of ['Dear Kim', 'data: 1, 2', 'https: on']) {
    const row = { type: 'file', mediaType: 'text/plain', data }
    const { steps, messages } = await returning(row).agent.run('Go')
    assert.deepEqual(steps[0].toolResults[0].output, row)
    assert.equal(messages.length, 4)
  }
})

test('any address that a provider would take for a file is taken out of the result', async () => {
  for (const data of ['http://example.com/a.png', 'HTTPS://example.com/a.png', 'DATA:,a']) {
    const { agent, model } = returning(image(data))
    await agent.run('Go')
    assert.deepEqual(model.calls[1].messages.at(-1), { role: 'user', content: [image(data)] })
  }
})
