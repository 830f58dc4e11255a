import { json, sse } from './loopback.mjs'

export const thinking = (text) => ({
  type: 'thinking',
  thinking: text,
  signature: `signed:${text}`,
})
export const saying = (text) => ({ type: 'text', text })
export const calling = (id, name = 'lookup', input = { id }) => ({
  type: 'tool_use',
  id: `toolu_${id}`,
  name,
  input,
})
export const FALLBACK = { type: 'fallback', from: { model: 'first' }, to: { model: 'second' } }

export const STALE_THINKING = json(
  {
    type: 'error',
    error: {
      type: 'invalid_request_error',
      message:
        'messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.',
    },
  },
  400,
)

/** Claude's stream of these blocks. */
export function claudeStream(blocks, stop_reason = 'end_turn') {
  const usage = { input_tokens: 10, output_tokens: 5 }
  const message = { id: 'msg_1', type: 'message', role: 'assistant', model: 'first', usage }
  const events = blocks.flatMap((block, index) => {
    const [content_block, ...deltas] = inPieces(block)
    return [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]
  })
  return sse([
    { type: 'message_start', message: { ...message, content: [] } },
    ...events,
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ])
}

function inPieces(block) {
  const { type, text, input, signature } = block
  if (type === 'text') return [saying(''), { type: 'text_delta', text }]
  if (input) {
    return [
      { ...block, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ]
  }
  if (type !== 'thinking') return [block]
  return [
    { type, thinking: '' },
    { type: 'thinking_delta', thinking: block.thinking },
    { type: 'signature_delta', signature },
  ]
}

/** The thinking in a request's history. */
export const thoughtsIn = ({ body }) =>
  body.messages.flatMap(({ content }) => content.flatMap((block) => block.thinking ?? []))
