import assert from 'node:assert/strict'
import { KEY } from '../support/calls.mjs'
import { json } from '../support/loopback.mjs'
import { pieces, raw, withRaw } from './wire.mjs'

const line = (message, more) =>
  withRaw({ model: 'served', message: { role: 'assistant', content: '', ...message }, ...more })

/** Ollama's own API. It has no refusals, and counts neither cached nor reasoning tokens. */
export const ollamaChat = {
  error: (message) => ({ error: message }),

  reply({ text = '', calls = [], thought, finish = 'stop' }, streamed) {
    const end = { done: true, done_reason: finish, prompt_eval_count: 30, eval_count: 12 }
    const toolCalls = calls.map(({ id, name, arguments: written }) => ({
      id,
      function: { name, arguments: raw(written || '{}') },
    }))
    if (!streamed) {
      const tool_calls = calls.length > 0 ? toolCalls : undefined
      return json(line({ content: text, thinking: thought, tool_calls }, end))
    }
    const messages = [
      ...pieces(thought).map((thinking) => ({ thinking })),
      ...pieces(text).map((content) => ({ content })),
      ...toolCalls.map((call) => ({ tool_calls: [call] })),
    ]
    const lines = [...messages.map((message) => line(message, { done: false })), line({}, end)]
    return { headers: { 'content-type': 'application/x-ndjson' }, body: `${lines.join('\n')}\n` }
  },

  check({ url, headers, body }) {
    assert.equal(url, '/api/chat')
    assert.equal(headers.authorization, `Bearer ${KEY}`)
    assert.equal(typeof body.stream, 'boolean', 'it streams unless told not to')
    assert.ok(!(body.format && body.tools), 'a schema beside tools prevents tool calls')
    for (const { content, tool_calls = [] } of body.messages) {
      assert.equal(typeof content, 'string')
      for (const call of tool_calls) assert.equal(call.function.arguments.constructor, Object)
    }
  },

  view: (body) => ({
    system: body.messages.find((message) => message.role === 'system')?.content,
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    schema: body.format,
    history: JSON.stringify(body.messages.filter((message) => message.role !== 'system')),
  }),
}
