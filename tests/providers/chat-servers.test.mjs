import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { Agent, tool } from 'trueshape'
import { openaiCompatible } from 'trueshape/providers'
import { z } from 'zod'
import { chunk } from './apis/chat.mjs'
import { COMPATIBLE, connect } from './apis/index.mjs'
import {
  ask,
  assertDeltasAddUp,
  FORMAT,
  failureOf,
  LOOKUP,
  QUESTION,
  sentBy,
  turnOf,
} from './support/calls.mjs'
import { json, sse } from './support/loopback.mjs'

const piece = (index, id, name, written) => ({ index, id, function: { name, arguments: written } })
const whole = (message, finish_reason = 'stop') => json({ choices: [{ message, finish_reason }] })
const callsOf = (reply) => reply.toolCalls.map((call) => `${call.toolName}${call.arguments}`)
const _ = undefined

describe('streamed calls are joined whatever their index and id', () => {
  const cases = {
    interleaved: [
      [0, 'a', 'f', '{"n"'],
      [1, 'b', 'f', '{"n"'],
      [0, _, _, ':1}'],
      [1, _, _, ':2}'],
    ],
    'counted from 1': [
      [1, 'a', 'f', '{"n":1}'],
      [2, 'b', 'f', '{"n":2}'],
    ],
    'no index': [
      [_, 'a', 'f', '{"n"'],
      [_, _, _, ':1}'],
      [null, 'b', 'f', '{"n"'],
      [null, null, null, ':2}'],
    ],
    'no index, interleaved by id': [
      [_, 'a', 'f', '{"n"'],
      [_, 'b', 'f', '{"n"'],
      [_, 'a', _, ':1}'],
      [_, 'b', _, ':2}'],
    ],
    'a reused index': [
      [0, 'a', 'f', '{"n":1}'],
      [0, 'b', 'f', '{"n"'],
      [0, _, _, ':2}'],
    ],
    'a reused index and empty ids': [
      [0, '', 'f', '{"n":1}'],
      [0, '', 'f', ''],
      [0, '', '', '{"n":2}'],
    ],
    'neither index nor id': [
      [_, _, 'f', '{"n":1}'],
      [_, _, 'f', '{"n":2}'],
    ],
    'a reused id': [
      [0, 'a', 'f', '{"n":1}'],
      [1, 'a', 'f', '{"n":2}'],
    ],
    'a late name': [
      [0, 'a', _, '{"n"'],
      [0, _, 'f', ':1}'],
      [1, _, '', '{"n":2}'],
      [1, 'b', 'f', _],
    ],
    'id and name on every piece': [
      [0, 'a', 'f', '{"n"'],
      [0, 'a', 'f', ':1}'],
      [0, 'a', 'f', ''],
      [1, 'b', 'f', '{"n":2}'],
    ],
    'a new id on every piece': [
      [0, 'a', 'f', '{"n"'],
      [0, 'b', _, ':1}'],
      [1, 'c', 'f', '{"n":2}'],
    ],
    'arguments as objects': [
      [0, 'a', 'f', { n: 1 }],
      [1, 'b', 'f', { n: 2 }],
    ],
  }
  for (const [name, pieces] of Object.entries(cases)) {
    test(name, async (t) => {
      const chunks = pieces.map((fields) => chunk({ tool_calls: [piece(...fields)] }))
      const { provider } = await connect(t, COMPATIBLE, sse([...chunks, chunk({}, 'stop')]))
      const reply = await ask(provider, { streamed: true })
      assert.deepEqual(callsOf(reply), ['f{"n":1}', 'f{"n":2}'])
      assert.equal(reply.finishReason, 'tool_calls')
      assert.equal(new Set(reply.toolCalls.map((call) => call.toolCallId).filter(Boolean)).size, 2)
      assertDeltasAddUp(reply)
    })
  }

  test('two objects in one call stay in one call', async (t) => {
    const pieces = [piece(0, 'a', 'f', '{"n":1}'), piece(0, _, _, '{"n":2}')]
    const stream = sse([chunk({ tool_calls: pieces }, 'tool_calls')])
    const { provider } = await connect(t, COMPATIBLE, stream)
    assert.deepEqual(callsOf(await ask(provider)), ['f{"n":1}{"n":2}'])
  })
})

describe('odd replies', () => {
  const replyTo = async (t, response) => ask((await connect(t, COMPATIBLE, response)).provider)

  test('arguments as an object keep their digits, and are marked when cut', async (t) => {
    const { body } = whole({ tool_calls: [piece(0, 'a', 'f', { n: 7 })] }, 'length')
    const reply = await replyTo(t, json(body.replace('7', '9007199254740993')))
    assert.deepEqual(callsOf(reply), ['f{"n":9007199254740993}'])
    assert.equal(reply.toolCalls[0].isCut, true)
  })

  test('content as a list of parts', async (t) => {
    const content = [{ type: 'thinking' }, { type: 'text', text: 'a' }, { type: 'text', text: 'b' }]
    assert.equal((await replyTo(t, whole({ content }))).text, 'ab')
  })

  test('chunks with no choice, or with a second one that was or was not asked for', async (t) => {
    const second = { choices: [{ index: 1, delta: { content: 'b' } }] }
    const stream = sse([{}, { choices: [] }, chunk({ content: 'a' }), second, chunk({}, 'stop')])
    const { provider } = await connect(t, COMPATIBLE, stream)
    assert.equal((await ask(provider, { providerOptions: { n: 2 } })).text, 'a')
    assert.equal((await ask(provider)).text, 'ab')
  })

  test('a call with no arguments counts as cut if [DONE] comes without a finish reason', async (t) => {
    const reply = await replyTo(t, sse([chunk({ tool_calls: [piece(0, 'a', 'f', '')] }), '[DONE]']))
    assert.deepEqual([reply.toolCalls[0].isCut, reply.finishReason], [true, 'other'])
  })

  test('a finish reason that reports an error', async (t) => {
    for (const reason of ['error', 'abort', 'insufficient_system_resource']) {
      const error = await failureOf(replyTo(t, whole({ content: 'half' }, reason)))
      assert.deepEqual([error.code, error.retryable], ['server_error', true])
    }
  })

  test("DeepSeek's cache count", async (t) => {
    const usage = { prompt_tokens: 9, completion_tokens: 1, prompt_cache_hit_tokens: 4 }
    const reply = await replyTo(t, sse([{ ...chunk({ content: 'a' }, 'stop'), usage }]))
    assert.equal(reply.usage.cachedInputTokens, 4)
  })

  const groqRefusal = (code, failed_generation) =>
    json({ error: { message: 'Failed', code, failed_generation } }, 400)

  for (const [written, ran] of [
    ['{"name": "f", "arguments": {"n": "1"}}', [{ n: 1 }]],
    ["<function=f>{'n': 1}</function>", [{ n: 1 }]],
    ['{"name": "f", "arguments": {"n": 9007199254740993}}', []],
    ['{"name": "f", "arguments": {"n": 1', []],
    ['{"n": 1}', []],
    ['<function=f', []],
  ]) {
    test(`a call that Groq refused, ${written}, ${ran[0] ? 'runs' : 'is asked for again'}`, async (t) => {
      const replies = [groqRefusal('tool_use_failed', written), whole({ content: 'Done.' })]
      const { provider: model } = await connect(t, COMPATIBLE, replies)
      const inputs = []
      const inputSchema = z.object({ n: z.number() })
      const f = tool({ name: 'f', description: '', inputSchema, execute: (n) => inputs.push(n) })
      const { output } = await new Agent({ name: 'a', model, tools: [f] }).run('Go.')
      assert.deepEqual([inputs, output], [ran, 'Done.'])
    })
  }

  test('JSON that Groq refused comes back to be mended', async (t) => {
    const refused = (code, written) => replyTo(t, groqRefusal(code, written))
    assert.equal((await refused('json_validate_failed', '{"ok": True}')).text, '{"ok": True}')
    const cut = await refused('json_validate_failed', 'max completion tokens reached before')
    assert.equal(cut.finishReason, 'length')
    const error = await failureOf(refused('tool_use_failed', 'I would rather talk.'))
    assert.deepEqual([error.code, error.retryable], ['bad_response', true])
  })
})

test('each kind of reasoning data goes back where it came from', async (t) => {
  const extra_content = { google: { thought_signature: 'sig' } }
  const stream = sse([
    chunk({ reasoning_details: [{ type: 'reasoning.text', index: 0, text: 'a', signature: '' }] }),
    chunk({ reasoning_details: [{ type: 'reasoning.text', index: 0, text: 'b', signature: 's' }] }),
    chunk({ reasoning_details: [{ type: 'reasoning.encrypted', index: 0, data: 'x' }] }),
    chunk({ reasoning_details: [{ type: 'reasoning.encrypted', index: 0, data: 'y' }] }),
    chunk({ tool_calls: [{ ...piece(0, 'a', 'f', '{}'), extra_content }] }),
    chunk({ tool_calls: [piece(1, 'b', 'f', '{}')] }, 'tool_calls'),
  ])
  const { provider, requests } = await connect(t, COMPATIBLE, stream)
  await ask(provider, { messages: [QUESTION, ...turnOf(await ask(provider))] })
  const { reasoning_details, tool_calls } = requests[1].body.messages[1]
  assert.deepEqual(reasoning_details, [
    { type: 'reasoning.text', index: 0, text: 'ab', signature: 's' },
    { type: 'reasoning.encrypted', index: 0, data: 'x' },
    { type: 'reasoning.encrypted', index: 0, data: 'y' },
  ])
  assert.deepEqual(
    tool_calls.map((call) => call.extra_content),
    [extra_content, undefined],
  )
})

describe('what each server is sent', () => {
  const LOCAL = 'http://127.0.0.1:8080/v1'
  const bodyAt = async (baseUrl, request, modelId = 'some-model') =>
    (await sentBy(openaiCompatible, modelId, { baseUrl }, request)).body
  const tools = [LOOKUP, { ...LOOKUP, name: 'other' }]
  const toolChoice = { type: 'tool', name: 'other' }
  const foreign = turnOf({ toolCalls: [{ toolCallId: 'a', toolName: 'f', arguments: '{}' }] })

  test('a schema goes beside tools only at OpenAI', async () => {
    const request = { tools, responseFormat: FORMAT }
    assert.ok((await bodyAt(undefined, request)).response_format)
    assert.equal((await bodyAt(LOCAL, request)).response_format, undefined)
    const repair = await bodyAt(LOCAL, { ...request, toolChoice: 'none' })
    assert.deepEqual(Object.keys(repair), ['model', 'messages', 'response_format'])
  })

  test("the token limit has each server's name", async () => {
    const limits = async (...args) => {
      const body = await bodyAt(args[0], { maxOutputTokens: 9 }, args[1])
      return [body.max_tokens, body.max_completion_tokens]
    }
    assert.deepEqual(await limits(LOCAL, 'gpt-oss-20b'), [9, _])
    assert.deepEqual(await limits(LOCAL, 'gpt-5-mini'), [_, 9])
    assert.deepEqual(await limits(undefined), [_, 9])
    assert.deepEqual(await limits('https://example.openai.azure.com/openai/v1'), [_, 9])
  })

  test('a named tool is forced in a way that llama.cpp reads', async () => {
    const local = await bodyAt(LOCAL, { tools, toolChoice })
    assert.deepEqual([local.tool_choice, local.tools.length], ['required', 1])
    assert.equal(local.tools[0].function.name, 'other')
    const hosted = await bodyAt(undefined, { tools, toolChoice })
    assert.deepEqual(hosted.tool_choice, { type: 'function', function: { name: 'other' } })
  })

  test('DeepSeek', async () => {
    const url = 'https://api.deepseek.com'
    const { response_format } = await bodyAt(url, { responseFormat: FORMAT })
    assert.deepEqual(response_format, { type: 'json_object' })
    const body = await bodyAt(url, { tools, toolChoice, messages: [QUESTION, ...foreign] })
    assert.deepEqual([body.tool_choice, body.messages[1].reasoning_content], [_, ''])
  })

  test('Groq streams only without a schema', async () => {
    const url = 'https://api.groq.com/openai/v1'
    assert.equal((await bodyAt(url, { streamed: true })).stream, true)
    assert.equal((await bodyAt(url, { streamed: true, responseFormat: FORMAT })).stream, _)
  })

  test('OpenRouter is asked for an upstream that enforces a strict schema', async () => {
    const body = await bodyAt('https://openrouter.ai/api/v1', { responseFormat: FORMAT })
    assert.deepEqual(body.provider, { require_parameters: true })
  })

  test("Gemini's endpoint takes another model's calls", async () => {
    const url = 'https://generativelanguage.googleapis.com/v1beta/openai'
    const { messages } = await bodyAt(url, { messages: [QUESTION, ...foreign] })
    assert.match(messages[1].tool_calls[0].extra_content.google.thought_signature, /^skip_/)
  })

  test("OpenAI's and Azure's other hosts, but not for another maker's model", async () => {
    const hosts = ['a.services.ai.azure.com', 'a.cognitiveservices.azure.com', 'eu.api.openai.com']
    const request = { tools, toolChoice, responseFormat: FORMAT, maxOutputTokens: 9 }
    for (const host of hosts) {
      assert.deepEqual(await bodyAt(`https://${host}/v1`, request), await bodyAt(_, request))
    }
    assert.equal((await bodyAt(`https://${hosts[0]}/v1`, request, 'Mistral-Large-3')).max_tokens, 9)
  })

  test('Mistral gets call ids of nine letters or digits, and no stream_options', async () => {
    const request = { messages: [QUESTION, ...foreign], streamed: true }
    const hosted = await bodyAt('https://api.mistral.ai/v1', request)
    assert.deepEqual([hosted.stream, hosted.stream_options], [true, _])
    for (const { messages } of [hosted, await bodyAt(LOCAL, request, 'mistralai/Devstral-Small')]) {
      assert.match(messages[1].tool_calls[0].id, /^[a-zA-Z0-9]{9}$/)
      assert.equal(messages[2].tool_call_id, messages[1].tool_calls[0].id)
    }
  })

  test('DeepSeek gets reasoning_content with an answer that was stored without', async () => {
    const messages = [QUESTION, { role: 'assistant', content: '{"ok":true}' }, QUESTION]
    const body = await bodyAt('https://api.deepseek.com', { tools, messages })
    assert.equal(body.messages[1].reasoning_content, '')
  })
})
