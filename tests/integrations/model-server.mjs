import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/**
 * A loopback server that answers with each of `turns` in order, then repeats the last. It speaks
 * Anthropic's Messages at `/messages`, and OpenAI's Chat Completions elsewhere.
 *
 * A turn is `{ text?, thinking?, search?, calls?: [name, argumentsText][], finish? }`, or a failure
 * `{ status, headers?, body }`. `search` is a half of Claude's web search: 'call' or 'result'.
 * In a stream, `end` may be 'early' (no finish signal), 'reset',
 * 'error' (an error event) or 'never'.
 */
export async function serve(t, turns) {
  const requests = []
  const closes = []
  const server = createServer(async (request, response) => {
    const body = await json(request)
    const turn = turns[Math.min(requests.length, turns.length - 1)]
    requests.push(body)
    closes.push(once(response, 'close'))
    const wire = request.url.endsWith('/messages') ? anthropic : openai
    if (turn.status || !body.stream) {
      response.writeHead(turn.status ?? 200, {
        'content-type': 'application/json',
        ...turn.headers,
      })
      return response.end(JSON.stringify(turn.body ?? wire.whole(turn)))
    }
    const sse = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')
    const [content, ending] = wire.events(turn)
    response.writeHead(200, { 'content-type': 'text/event-stream', ...turn.headers })
    response.write(sse(content), () => turn.end === 'reset' && response.destroy())
    if (turn.end === 'early') response.end()
    if (turn.end === 'error')
      response.end(sse([{ error: { message: 'Overloaded', type: 'server_error' } }]))
    if (!turn.end) response.end(sse(ending))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close().closeAllConnections())
  const settings = { baseURL: `http://127.0.0.1:${server.address().port}/v1`, apiKey: 'test-key' }
  return { settings, requests, closes }
}

const pieces = (text = '') => text.match(/[\s\S]{1,7}/g) ?? []

const openai = {
  head: { id: 'chatcmpl-1', created: 1, model: 'served-model' },
  usage: { prompt_tokens: 10, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 2 } },
  finish: ({ finish, calls }) => finish ?? (calls ? 'tool_calls' : 'stop'),
  call: (name, text, index) => ({
    index,
    id: `call_${index}`,
    type: 'function',
    function: { name, arguments: text },
  }),
  whole(turn) {
    const tool_calls = turn.calls?.map(([name, text], index) => this.call(name, text, index))
    const message = { role: 'assistant', content: turn.text ?? null, tool_calls }
    const choices = [{ index: 0, message, finish_reason: this.finish(turn) }]
    return { ...this.head, choices, usage: this.usage }
  },
  events(turn) {
    const chunk = (delta, finish_reason) => ({
      ...this.head,
      choices: [{ index: 0, delta, finish_reason }],
    })
    const calls = (turn.calls ?? []).flatMap(([name, text], index) => [
      this.call(name, '', index),
      ...pieces(text).map((piece) => ({ index, function: { arguments: piece } })),
    ])
    return [
      [
        ...pieces(turn.text).map((content) => chunk({ content })),
        ...calls.map((call) => chunk({ tool_calls: [call] })),
      ],
      [chunk({}, this.finish(turn)), { ...this.head, choices: [], usage: this.usage }],
    ]
  },
}

export const SEARCH = {
  call: { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'fees' } },
  result: { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content: [] },
}

const anthropic = {
  whole({ thinking, search, text, calls = [], finish }) {
    return {
      type: 'message',
      id: 'msg_1',
      role: 'assistant',
      model: 'served-model',
      content: [
        ...(thinking ? [{ type: 'thinking', thinking, signature: `signed:${thinking}` }] : []),
        ...(search === 'result' ? [SEARCH.result] : []),
        ...(text ? [{ type: 'text', text }] : []),
        ...(search === 'call' ? [SEARCH.call] : []),
        ...calls.map(([name, input], index) => ({
          type: 'tool_use',
          id: `toolu_${index}`,
          name,
          input: JSON.parse(input),
        })),
      ],
      stop_reason: finish ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
      usage: { input_tokens: 10, output_tokens: 5 },
    }
  },
  block({ thinking, signature, text, input, ...block }) {
    if (block.tool_use_id) return [block]
    if (text)
      return [
        { ...block, text: '' },
        { type: 'text_delta', text },
      ]
    if (input) {
      return [
        { ...block, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    }
    return [
      { ...block, thinking: '' },
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature },
    ]
  },
  events(turn) {
    const { content, stop_reason, ...message } = this.whole(turn)
    const blocks = content.flatMap((whole, index) => {
      const [content_block, ...deltas] = this.block(whole)
      return [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]
    })
    return [
      [{ type: 'message_start', message: { ...message, content: [] } }, ...blocks],
      [
        { type: 'message_delta', delta: { stop_reason }, usage: message.usage },
        { type: 'message_stop' },
      ],
    ]
  },
}
