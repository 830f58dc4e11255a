import assert from 'node:assert/strict'
import { KEY } from '../support/calls.mjs'
import { json, sse } from '../support/loopback.mjs'
import { checkOpenAISchema, pieces } from './wire.mjs'

const usage = {
  input_tokens: 30,
  output_tokens: 12,
  total_tokens: 42,
  input_tokens_details: { cached_tokens: 10 },
  output_tokens_details: { reasoning_tokens: 5 },
}

/** An item's id says which reasoning it follows, so that a request can be checked without state. */
function itemsOf({ text, calls = [], thought, finish }) {
  const after = thought ? `_after_${thought}` : ''
  const status = finish === 'length' ? 'incomplete' : 'completed'
  const part =
    finish === 'refusal'
      ? { type: 'refusal', refusal: text }
      : { type: 'output_text', text, annotations: [] }
  const encrypted_content = `sealed:${thought}`
  return [
    thought && { type: 'reasoning', id: `rs_${thought}`, summary: [], encrypted_content },
    text && { type: 'message', id: `msg${after}`, role: 'assistant', status, content: [part] },
    ...calls.map(({ id, ...called }) => ({
      type: 'function_call',
      id: `fc_${id}${after}`,
      call_id: id,
      status,
      ...called,
    })),
  ].filter(Boolean)
}

function itemEvents(item, output_index) {
  const part = item.content?.[0]
  const kind = part?.type ?? 'function_call_arguments'
  const { encrypted_content: _, ...begun } = item
  return [
    { type: 'response.output_item.added', output_index, item: { ...begun, content: [] } },
    ...pieces(part?.text ?? part?.refusal ?? item.arguments).map((delta) => ({
      type: `response.${kind}.delta`,
      output_index,
      delta,
    })),
    { type: 'response.output_item.done', output_index, item },
  ]
}

export const responses = {
  error: (message) => ({ error: { message, type: 'error', param: null, code: null } }),

  reply(turn, streamed) {
    const reason = { length: 'max_output_tokens', content_filter: 'content_filter' }[turn.finish]
    const status = reason ? 'incomplete' : 'completed'
    const output = itemsOf(turn)
    const incomplete_details = reason ? { reason } : null
    const response = { model: 'served', status, error: null, incomplete_details, output, usage }
    if (!streamed) return json(response)
    return sse([
      { type: 'response.created', response: { status: 'in_progress', output: [] } },
      ...output.flatMap(itemEvents),
      { type: `response.${status}`, response },
    ])
  },

  check({ url, headers, body }) {
    assert.equal(url, '/v1/responses')
    assert.equal(headers.authorization, `Bearer ${KEY}`)
    assert.equal(body.store, false)
    const format = body.text?.format
    if (format) assert.match(format.name, /^[\w-]{1,64}$/)
    if (format) checkOpenAISchema(format.schema, format.strict)
    for (const tool of body.tools ?? []) checkOpenAISchema(tool.parameters, tool.strict ?? true)
    const ids = (type) => body.input.flatMap((item) => (item.type === type ? item.call_id : []))
    assert.deepEqual(ids('function_call_output'), ids('function_call'), 'calls need outputs')
    body.input.forEach((item, index) => {
      if (item.call_id) assert.ok(item.call_id.length <= 64, 'call_id is too long')
      if (item.type === 'reasoning') {
        const thought = item.id.slice(3)
        assert.equal(item.encrypted_content, `sealed:${thought}`, 'the item is not stored')
        const followed = body.input[index + 1]?.id?.endsWith(`_after_${thought}`)
        assert.ok(followed, 'reasoning was provided without its required following item')
      }
      const thought = item.id?.split('_after_')[1]
      const preceded = body.input.slice(0, index).some(({ id }) => id === `rs_${thought}`)
      assert.ok(!thought || preceded, 'an item was provided without its required reasoning')
    })
  },

  view: (body) => ({
    system: body.instructions,
    tools: body.tool_choice === 'none' ? [] : (body.tools ?? []).map((tool) => tool.name),
    schema: body.text?.format.schema,
    history: JSON.stringify(body.input),
  }),
}
