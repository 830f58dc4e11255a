import assert from 'node:assert/strict'
import { KEY } from '../support/calls.mjs'
import { json, sse } from '../support/loopback.mjs'
import { checkOpenAISchema, pieces } from './wire.mjs'

const usage = {
  prompt_tokens: 30,
  completion_tokens: 12,
  total_tokens: 42,
  prompt_tokens_details: { cached_tokens: 10 },
  completion_tokens_details: { reasoning_tokens: 5 },
}

export function chunk(delta, finish_reason = null) {
  return { model: 'served', choices: [{ index: 0, delta, finish_reason }] }
}

export const chat = {
  error: (message) => ({ error: { message, type: 'error', param: null, code: null } }),

  reply(
    { text = '', calls = [], thought, finish = calls.length ? 'tool_calls' : 'stop' },
    streamed,
  ) {
    const field = finish === 'refusal' ? 'refusal' : 'content'
    const finish_reason = finish === 'refusal' ? 'stop' : finish
    const toolCall = ({ id, ...called }) => ({ id, type: 'function', function: called })
    if (!streamed) {
      const message = { role: 'assistant', [field]: text || null, reasoning_content: thought }
      if (calls.length > 0) message.tool_calls = calls.map(toolCall)
      return json({ model: 'served', choices: [{ index: 0, message, finish_reason }], usage })
    }
    const callPiece = (index, call) => chunk({ tool_calls: [{ index, ...call }] })
    return sse([
      chunk({ role: 'assistant' }),
      ...pieces(thought).map((piece) => chunk({ reasoning_content: piece })),
      ...pieces(text).map((piece) => chunk({ [field]: piece })),
      ...calls.flatMap((call, index) => [
        callPiece(index, toolCall({ ...call, arguments: '' })),
        ...pieces(call.arguments).map((part) =>
          callPiece(index, { function: { arguments: part } }),
        ),
      ]),
      chunk({}, finish_reason),
      { choices: [], usage },
      '[DONE]',
    ])
  },

  check({ url, headers, body }) {
    assert.match(url, /\/chat\/completions$/)
    assert.equal(headers.authorization, `Bearer ${KEY}`)
    const format = body.response_format?.json_schema
    assert.ok(!(format && body.tools), 'a schema beside tools prevents tool calls')
    assert.notEqual(typeof body.tool_choice, 'object', 'only a string tool_choice is read')
    assert.ok(body.tools ? body.tools.length > 0 : !body.tool_choice, 'tool_choice needs tools')
    if (format) checkOpenAISchema(format.schema, format.strict)
    for (const tool of body.tools ?? []) {
      checkOpenAISchema(tool.function.parameters, tool.function.strict)
    }
    let waiting = []
    body.messages.forEach((message, index) => {
      if (message.role === 'tool') {
        assert.equal(message.tool_call_id, waiting.shift(), 'a result must answer a call')
        assert.equal(typeof message.content, 'string')
        return
      }
      assert.deepEqual(waiting, [], 'every call must be answered')
      assert.ok(message.content || message.tool_calls, 'content is required without calls')
      assert.ok(message.role !== 'system' || index === 0, 'the system message must be first')
      assert.notEqual(message.role, body.messages[index - 1]?.role, 'roles must alternate')
      waiting = (message.tool_calls ?? []).map((call) => call.id)
      for (const call of message.tool_calls ?? []) assert.match(call.function.arguments, /^\{/)
    })
    assert.deepEqual(waiting, [], 'every call must be answered')
  },

  view: (body) => ({
    system: body.messages.find((message) => message.role === 'system')?.content,
    tools: body.tool_choice === 'none' ? [] : (body.tools ?? []).map((tool) => tool.function.name),
    schema: body.response_format?.json_schema.schema,
    history: JSON.stringify(body.messages.filter((message) => message.role !== 'system')),
  }),
}
