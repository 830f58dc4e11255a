import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Agent } from 'trueshape'
import { anthropic, openaiCompatible } from 'trueshape/providers'
import { lookupTool } from '../agent/support.mjs'
import { ANTHROPIC, COMPATIBLE, connect, OPENAI, PROVIDERS } from './apis/index.mjs'
import { ask, KEY, LOOKUP, sentBy } from './support/calls.mjs'
import { json, send, serve } from './support/loopback.mjs'

const REQUEST = { system: 'Be brief.', tools: [LOOKUP] }

/** The path of each block that has a mark. */
function marksIn(value, path = []) {
  if (Object(value) !== value) return []
  const below = Object.entries(value).flatMap(([key, each]) => marksIn(each, [...path, key]))
  return value.cache_control ? [path.join('.'), ...below] : below
}

test('Claude gets marks that move with the history, and keeps its signed thinking', async (t) => {
  const { api } = ANTHROPIC
  const { url, requests } = await serve(t, ({ body }, response, index) => {
    const calls = index < 2 ? [{ id: `c${index}`, name: 'lookup', arguments: '{"id":7}' }] : []
    return send(response, api.reply({ thought: `idea${index}`, text: 'Ok', calls }, false, body))
  })
  const model = anthropic('claude-opus-5-5', { baseUrl: url, apiKey: KEY })
  const config = { model, instructions: 'Be brief.', tools: [lookupTool()], promptCache: true }
  const { usage } = await new Agent({ name: 'chat', ...config }).run('x')
  for (const request of requests) api.check(request)
  assert.deepEqual(marksIn(requests[0].body), ['messages.0.content.0', 'system.0', 'tools.0'])
  assert.deepEqual(marksIn(requests[2].body.messages), ['2.content.0', '4.content.0'])
  assert.match(JSON.stringify(requests[2].body), /idea0.*idea1/)
  assert.deepEqual([usage.cacheWriteTokens, usage.cachedInputTokens], [15, 30])
})

test("marks of the caller's own are left as they are, with none added", async () => {
  const system = [{ type: 'text', text: 'Rules', cache_control: { type: 'ephemeral', ttl: '1h' } }]
  const request = { ...REQUEST, promptCache: true, providerOptions: { system } }
  const { body } = await sentBy(anthropic, ANTHROPIC.modelId, {}, request)
  assert.deepEqual(marksIn(body), ['system.0'])
})

test('Claude behind Chat Completions gets marks in its messages', async () => {
  const request = { ...REQUEST, promptCache: true }
  const { body } = await sentBy(openaiCompatible, 'anthropic/claude-sonnet-4.6', {}, request)
  assert.deepEqual(marksIn(body), ['messages.0.content.0', 'messages.1.content.0'])
})

test('no request has marks unasked, and only those for Claude change when asked', async () => {
  for (const entry of PROVIDERS) {
    const bodyWith = async (promptCache) =>
      (await sentBy(entry.factory, entry.modelId, {}, { ...REQUEST, promptCache })).body
    assert.deepEqual(marksIn(await bodyWith(undefined)), [])
    if (entry !== ANTHROPIC) assert.deepEqual(await bodyWith(true), await bodyWith(undefined))
  }
})

test("OpenAI's two APIs report what was written to the cache", async (t) => {
  const details = { cached_tokens: 1, cache_write_tokens: 8 }
  const choices = [{ message: { content: 'Hi' }, finish_reason: 'stop' }]
  const replies = [
    [OPENAI, { output: [], usage: { input_tokens: 9, input_tokens_details: details } }],
    [COMPATIBLE, { choices, usage: { prompt_tokens: 9, prompt_tokens_details: details } }],
  ]
  for (const [entry, body] of replies) {
    const { provider } = await connect(t, entry, json(body))
    assert.equal((await ask(provider)).usage.cacheWriteTokens, 8)
  }
})
