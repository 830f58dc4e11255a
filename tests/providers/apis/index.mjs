// Models of each API, written from its documentation. Each has:
//   reply(turn, streamed, body)  the response for a turn: { text, calls, thought, finish }, where a
//                                call is { id, name, arguments } and its arguments are JSON text
//   check(request)               throws what the API would refuse
//   view(body)                   the request in common terms
//   error(message)               the API's error body
// Every reply reports 30 input tokens (10 cached) and 12 output tokens (5 reasoning).
import { anthropic, google, ollama, openai, openaiCompatible } from 'trueshape/providers'
import { KEY } from '../support/calls.mjs'
import { serveReplies } from '../support/loopback.mjs'
import { chat } from './chat.mjs'
import { gemini } from './gemini.mjs'
import { messages } from './messages.mjs'
import { ollamaChat } from './ollama.mjs'
import { responses } from './responses.mjs'

export const PROVIDERS = [
  { name: 'openai', factory: openai, modelId: 'gpt-5.5', api: responses },
  { name: 'anthropic', factory: anthropic, modelId: 'claude-sonnet-4-6', api: messages },
  { name: 'google', factory: google, modelId: 'gemini-3.1-pro-preview', api: gemini },
  { name: 'openaiCompatible', factory: openaiCompatible, modelId: 'qwen3', api: chat },
  { name: 'ollama', factory: ollama, modelId: 'qwen3:8b', api: ollamaChat },
]

export const [OPENAI, ANTHROPIC, GOOGLE, COMPATIBLE, OLLAMA] = PROVIDERS

/** Those whose streams are server-sent events. */
export const SSE_PROVIDERS = PROVIDERS.filter((entry) => entry !== OLLAMA)

/** A provider whose loopback server gives `replies` in order. */
export async function connect(t, { factory, modelId }, replies, settings) {
  const { url, requests } = await serveReplies(t, [replies].flat())
  return { provider: factory(modelId, { baseUrl: url, apiKey: KEY, ...settings }), requests, url }
}
