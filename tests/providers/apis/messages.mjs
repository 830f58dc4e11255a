import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { KEY } from '../support/calls.mjs'
import { json, sse } from '../support/loopback.mjs'
import { eachSchema, forbid, pieces, raw, withRaw } from './wire.mjs'

const STOPS = { length: 'max_tokens', refusal: 'refusal', content_filter: 'refusal' }
const UNSUPPORTED = ['oneOf', 'not', 'minimum', 'maximum', 'multipleOf', 'minLength', 'maxLength']
const inputUsage = { input_tokens: 15, cache_read_input_tokens: 10, cache_creation_input_tokens: 5 }
const outputUsage = { output_tokens: 12, output_tokens_details: { thinking_tokens: 5 } }

const isNewer = (body) => /5-[5-9]/.test(body?.model)

/** Newer models bind thinking to all that came before it. */
function sign(thought, body, messageCount) {
  const before = isNewer(body) && [body.system, body.tools, body.messages.slice(0, messageCount)]
  const withoutMarks = (key, value) => (key === 'cache_control' ? undefined : value)
  return createHash('sha256')
    .update(JSON.stringify([thought, before], withoutMarks))
    .digest('base64')
}

function checkStrict(schema) {
  eachSchema(schema, (node) => {
    forbid(node, [...UNSUPPORTED, 'maxItems'], 'schema')
    if (node.type === 'object') assert.equal(node.additionalProperties, false)
  })
}

function checkMessage({ role, content }, index, body) {
  assert.ok(content.length > 0, 'messages must have non-empty content')
  for (const block of content) {
    if (block.type === 'text') assert.match(block.text, /\S/, 'text blocks must be non-empty')
    if (block.type === 'tool_use') {
      assert.match(block.id, /^[\w-]+$/)
      assert.equal(block.input?.constructor, Object, 'input must be an object')
    }
    if (block.type === 'thinking') {
      assert.equal(block.signature, sign(block.thinking, body, index), 'invalid signature')
    }
  }
  if (role !== 'user') return
  const calls = (body.messages[index - 1]?.content ?? []).filter(({ type }) => type === 'tool_use')
  const results = content.filter(({ type }) => type === 'tool_result')
  assert.deepEqual(content.slice(0, calls.length), results, 'results must come first')
  assert.deepEqual(
    results.map((result) => result.tool_use_id),
    calls.map((call) => call.id),
  )
}

export const messages = {
  error: (message) => ({ type: 'error', error: { type: 'api_error', message } }),

  reply({ text, calls = [], thought, finish }, streamed, body) {
    const stop_reason = STOPS[finish] ?? finish ?? (calls.length ? 'tool_use' : 'end_turn')
    const signature = thought && sign(thought, body, body?.messages.length)
    if (!streamed) {
      const content = [
        thought && { type: 'thinking', thinking: thought, signature },
        text && { type: 'text', text },
        ...calls.map(({ id, name, arguments: input }) => ({
          type: 'tool_use',
          id,
          name,
          input: raw(input || '{}'),
        })),
      ].filter(Boolean)
      const usage = { ...inputUsage, ...outputUsage }
      return json(withRaw({ type: 'message', model: 'served', content, stop_reason, usage }))
    }
    const deltas = (type, field, all) => pieces(all).map((piece) => ({ type, [field]: piece }))
    const blocks = [
      thought && [
        { type: 'thinking', thinking: '', signature: '' },
        ...deltas('thinking_delta', 'thinking', thought),
        { type: 'signature_delta', signature },
      ],
      text && [{ type: 'text', text: '' }, ...deltas('text_delta', 'text', text)],
      ...calls.map(({ id, name, arguments: input }) => [
        { type: 'tool_use', id, name, input: {} },
        ...deltas('input_json_delta', 'partial_json', input),
      ]),
    ].filter(Boolean)
    const usage = { ...inputUsage, output_tokens: 1 }
    return sse([
      { type: 'message_start', message: { model: 'served', content: [], usage } },
      { type: 'ping' },
      ...blocks.flatMap(([content_block, ...rest], index) => [
        { type: 'content_block_start', index, content_block },
        ...rest.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason },
        usage: { input_tokens: null, ...outputUsage },
      },
      { type: 'message_stop' },
    ])
  },

  check({ url, headers, body }) {
    assert.equal(url, '/v1/messages')
    assert.equal(headers['x-api-key'], KEY)
    assert.equal(headers['anthropic-version'], '2023-06-01')
    assert.ok(body.max_tokens > 0, 'max_tokens is required')
    const marks = JSON.stringify(body).split('"cache_control"').length - 1
    assert.ok(marks <= 4, 'a maximum of 4 blocks with cache_control may be provided')
    if (body.output_config) checkStrict(body.output_config.format.schema)
    for (const tool of body.tools ?? []) {
      assert.equal(tool.input_schema.type, 'object')
      if (tool.strict) checkStrict(tool.input_schema)
    }
    const forced = ['any', 'tool'].includes(body.tool_choice?.type)
    assert.ok(!(forced && isNewer(body)), 'this model cannot be forced to call a tool')
    assert.equal(body.messages.at(-1).role, 'user', 'the last turn must be the user’s')
    body.messages.forEach((message, index) => void checkMessage(message, index, body))
  },

  view: (body) => ({
    system: body.system,
    tools: body.tool_choice?.type === 'none' ? [] : (body.tools ?? []).map((tool) => tool.name),
    schema: body.output_config?.format.schema,
    history: JSON.stringify(body.messages),
  }),
}
