import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ConfigError } from 'trueshape'
import { anthropic, google, ollama, openai, openaiCompatible } from 'trueshape/providers'
import { PROVIDERS } from './apis/index.mjs'
import { FORMAT, failureOf, LOOKUP, sentBy } from './support/calls.mjs'
import { WITH_FILES, WITH_TOOLS } from './support/conversations.mjs'

const { name, description, inputSchema } = LOOKUP
const { schema } = FORMAT
const FULL = {
  system: 'Be brief.',
  messages: [...WITH_TOOLS, WITH_FILES],
  tools: [LOOKUP],
  toolChoice: 'auto',
  responseFormat: FORMAT,
  maxOutputTokens: 100,
  temperature: 0,
  streamed: true,
}
const PNG = 'data:image/png;base64,AQID'
const PDF = { filename: 'bill.pdf', file_data: 'data:application/pdf;base64,BAUG' }
const JPEG = 'https://example.com/a.jpg'

describe('a request with everything in it', () => {
  test('openai', async () => {
    const { url, body } = await sentBy(openai, 'gpt-5.5', {}, FULL)
    assert.equal(url, 'https://api.openai.com/v1/responses')
    assert.deepEqual(body, {
      model: 'gpt-5.5',
      instructions: 'Be brief.',
      input: [
        { role: 'user', content: [{ type: 'input_text', text: 'Hello?' }] },
        { role: 'assistant', content: 'Looking.' },
        { type: 'function_call', call_id: 'a', name, arguments: '{"id":1}' },
        { type: 'function_call', call_id: 'b', name, arguments: '{"id":2}' },
        { type: 'function_call_output', call_id: 'a', output: '{"plan":"pro"}' },
        { type: 'function_call_output', call_id: 'b', output: 'Error: No such account' },
        {
          role: 'user',
          content: [
            { type: 'input_text', text: 'Compare.' },
            { type: 'input_image', image_url: PNG, detail: 'auto' },
            { type: 'input_file', ...PDF },
            { type: 'input_image', image_url: JPEG, detail: 'auto' },
          ],
        },
      ],
      tools: [{ type: 'function', name, description, parameters: inputSchema, strict: false }],
      tool_choice: 'auto',
      text: { format: FORMAT },
      max_output_tokens: 100,
      temperature: 0,
      store: false,
      stream: true,
    })
  })

  test('openaiCompatible', async () => {
    const { url, body } = await sentBy(openaiCompatible, 'gpt-4.1', {}, FULL)
    const call = (id, text) => ({ id, type: 'function', function: { name, arguments: text } })
    assert.equal(url, 'https://api.openai.com/v1/chat/completions')
    assert.deepEqual(body, {
      model: 'gpt-4.1',
      messages: [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: 'Hello?' },
        {
          role: 'assistant',
          content: 'Looking.',
          tool_calls: [call('a', '{"id":1}'), call('b', '{"id":2}')],
        },
        { role: 'tool', tool_call_id: 'a', content: '{"plan":"pro"}' },
        { role: 'tool', tool_call_id: 'b', content: 'Error: No such account' },
        {
          role: 'user',
          content: [
            { type: 'text', text: 'Compare.' },
            { type: 'image_url', image_url: { url: PNG } },
            { type: 'file', file: PDF },
            { type: 'image_url', image_url: { url: JPEG } },
          ],
        },
      ],
      tools: [{ type: 'function', function: { name, description, parameters: inputSchema } }],
      tool_choice: 'auto',
      response_format: {
        type: 'json_schema',
        json_schema: { name: 'answer', schema, strict: true },
      },
      max_completion_tokens: 100,
      temperature: 0,
      stream: true,
      stream_options: { include_usage: true },
    })
  })

  test('anthropic', async () => {
    const { url, body } = await sentBy(anthropic, 'claude-opus-4-6', {}, FULL)
    const inline = (media_type, data) => ({ type: 'base64', media_type, data })
    assert.equal(url, 'https://api.anthropic.com/v1/messages')
    assert.deepEqual(body, {
      model: 'claude-opus-4-6',
      max_tokens: 100,
      system: 'Be brief.',
      messages: [
        { role: 'user', content: [{ type: 'text', text: 'Hello?' }] },
        {
          role: 'assistant',
          content: [
            { type: 'text', text: 'Looking.' },
            { type: 'tool_use', id: 'a', name, input: { id: 1 } },
            { type: 'tool_use', id: 'b', name, input: { id: 2 } },
          ],
        },
        {
          role: 'user',
          content: [
            { type: 'tool_result', tool_use_id: 'a', content: '{"plan":"pro"}' },
            { type: 'tool_result', tool_use_id: 'b', content: 'No such account', is_error: true },
            { type: 'text', text: 'Compare.' },
            { type: 'image', source: inline('image/png', 'AQID') },
            { type: 'document', source: inline('application/pdf', 'BAUG') },
            { type: 'image', source: { type: 'url', url: JPEG } },
          ],
        },
      ],
      tools: [{ name, description, input_schema: inputSchema, eager_input_streaming: true }],
      tool_choice: { type: 'auto' },
      output_config: { format: { type: 'json_schema', schema } },
      temperature: 0,
      stream: true,
    })
  })

  test('google', async () => {
    const { url, body } = await sentBy(google, 'models/gemini-3-flash', {}, FULL)
    const root = 'https://generativelanguage.googleapis.com/v1beta'
    assert.equal(url, `${root}/models/gemini-3-flash:streamGenerateContent?alt=sse`)
    const thoughtSignature = 'skip_thought_signature_validator'
    assert.deepEqual(body, {
      systemInstruction: { parts: [{ text: 'Be brief.' }] },
      contents: [
        { role: 'user', parts: [{ text: 'Hello?' }] },
        {
          role: 'model',
          parts: [
            { text: 'Looking.' },
            { functionCall: { id: 'a', name, args: { id: 1 } }, thoughtSignature },
            { functionCall: { id: 'b', name, args: { id: 2 } } },
          ],
        },
        {
          role: 'user',
          parts: [
            { functionResponse: { id: 'a', name, response: { output: { plan: 'pro' } } } },
            { functionResponse: { id: 'b', name, response: { error: 'No such account' } } },
          ],
        },
        {
          role: 'user',
          parts: [
            { text: 'Compare.' },
            { inlineData: { mimeType: 'image/png', data: 'AQID' } },
            { inlineData: { mimeType: 'application/pdf', data: 'BAUG' } },
            { fileData: { mimeType: 'image/jpeg', fileUri: JPEG } },
          ],
        },
      ],
      tools: [{ functionDeclarations: [{ name, description, parametersJsonSchema: inputSchema }] }],
      toolConfig: { functionCallingConfig: { mode: 'AUTO' } },
      generationConfig: {
        maxOutputTokens: 100,
        temperature: 0,
        responseMimeType: 'application/json',
        responseJsonSchema: schema,
      },
    })
  })
})

test('nothing is sent that was not asked for', async () => {
  for (const { factory, modelId } of PROVIDERS) {
    const { body } = await sentBy(factory, modelId, {}, { toolChoice: 'auto' })
    if (modelId.startsWith('claude')) delete body.stream
    assert.doesNotMatch(
      JSON.stringify(body),
      /temperature|tool|stream(?!":false)|format|schema|system/i,
    )
  }
})

describe('what depends on the model', () => {
  test("Claude's output limit, schemas and forced tools", async () => {
    const models = {
      'claude-3-haiku-20240307': [4096, false, true],
      'claude-3-5-haiku-latest': [8192, false, true],
      'claude-sonnet-4-20250514': [64_000, false, true],
      'claude-opus-4-1-20250805': [32_000, false, true],
      'claude-opus-4-5': [64_000, true, true],
      'claude-sonnet-4-6': [128_000, true, true],
      'claude-fable-5': [128_000, true, true],
      'claude-fable-5-1': [128_000, true, false],
      'claude-sonnet-5-5': [128_000, true, false],
      'claude-haiku-5-5': [128_000, true, true],
      'claude-sonnet-5-10': [128_000, true, false],
      'my-alias': [32_000, true, true],
    }
    for (const [modelId, expected] of Object.entries(models)) {
      const request = { tools: [LOOKUP], toolChoice: 'required' }
      const { body } = await sentBy(anthropic, modelId, {}, request)
      const { format } = anthropic(modelId).capabilities
      const found = [
        body.max_tokens,
        format === 'anthropic-strict',
        body.tool_choice?.type === 'any',
      ]
      assert.deepEqual(found, expected, modelId)
    }
  })

  test('manual thinking is never combined with a forced tool', async () => {
    const providerOptions = { thinking: { type: 'enabled', budget_tokens: 1024 } }
    const request = { tools: [LOOKUP], toolChoice: { type: 'tool', name }, providerOptions }
    const { body } = await sentBy(anthropic, 'claude-opus-4-5', {}, request)
    assert.deepEqual(body.tool_choice, { type: 'auto' })
  })

  test('Gemini takes a schema beside tools from 3 on, unless a call is forced', async () => {
    const sends = async (modelId, toolChoice) => {
      const request = { tools: [LOOKUP], toolChoice, responseFormat: FORMAT }
      const { body } = await sentBy(google, modelId, {}, request)
      return { tools: 'tools' in body, schema: 'responseJsonSchema' in body.generationConfig }
    }
    assert.deepEqual(await sends('gemini-3-flash', 'auto'), { tools: true, schema: true })
    assert.deepEqual(await sends('gemini-3-flash', 'required'), { tools: true, schema: false })
    assert.deepEqual(await sends('gemini-2.5-pro', 'auto'), { tools: true, schema: false })
    assert.deepEqual(await sends('gemini-2.5-pro', 'none'), { tools: false, schema: true })
  })

  test('models without a native format', () => {
    const formats = (factory, ids) => ids.map((id) => factory(id).capabilities.format)
    assert.deepEqual(formats(openai, ['gpt-4-turbo', 'gpt-4.1']), [undefined, 'object-root'])
    assert.deepEqual(formats(ollama, ['gpt-oss:120b-cloud', 'qwen3']), [undefined, 'ollama-format'])
  })

  test('capabilities can be corrected', async () => {
    const settings = { capabilities: { formatWithTools: true } }
    const { body } = await sentBy(ollama, 'm', settings, {
      tools: [LOOKUP],
      responseFormat: FORMAT,
    })
    assert.ok(body.tools && body.format)
  })

  test("OpenAI's least output limit", async () => {
    assert.equal((await sentBy(openai, 'm', {}, { maxOutputTokens: 1 })).body.max_output_tokens, 16)
  })
})

describe('providerOptions', () => {
  test('merge deeply, add tools, remove with undefined, and change no input', async () => {
    const providerOptions = {
      text: { verbosity: 'low' },
      tools: [{ type: 'web_search' }],
      store: undefined,
      ...JSON.parse('{"__proto__":{"polluted":true}}'),
    }
    const request = { tools: [LOOKUP], responseFormat: FORMAT, providerOptions }
    const before = structuredClone(request)
    const { body } = await sentBy(openai, 'm', {}, request)
    assert.deepEqual(body.text, { format: FORMAT, verbosity: 'low' })
    assert.deepEqual(
      body.tools.map((tool) => tool.type),
      ['function', 'web_search'],
    )
    assert.deepEqual([body.store, body.polluted, {}.polluted], [undefined, undefined, undefined])
    assert.deepEqual(request, before)
  })

  test('must be JSON', async () => {
    const error = await failureOf(sentBy(openai, 'm', {}, { providerOptions: { seed: 1n } }))
    assert.ok(error instanceof ConfigError)
  })
})

test('base URLs', async () => {
  const urls = [
    [ollama, undefined, 'http://127.0.0.1:11434/api/chat'],
    [ollama, 'http://box:11434', 'http://box:11434/api/chat'],
    [ollama, 'http://box/v1', 'http://box/api/chat'],
    [openaiCompatible, 'http://box', 'http://box/chat/completions'],
    [
      openai,
      new URL('https://box/ai/v1/?api-version=1'),
      'https://box/ai/v1/responses?api-version=1',
    ],
    [anthropic, 'https://box/', 'https://box/v1/messages'],
    [google, 'https://box/v1?a=1', 'https://box/v1/models/m%3Fx:streamGenerateContent?alt=sse&a=1'],
  ]
  for (const [factory, baseUrl, expected] of urls) {
    assert.equal((await sentBy(factory, 'm?x', { baseUrl }, { streamed: true })).url, expected)
  }
})

test('headers replace ours in any letter case', async () => {
  const headers = { 'Anthropic-Version': '2026-10-21', 'x-unset': undefined }
  const sent = await sentBy(anthropic, 'm', { headers, apiKey: 'key' })
  assert.deepEqual(sent.headers, {
    'anthropic-version': '2026-10-21',
    'content-type': 'application/json',
    'x-api-key': 'key',
  })
})

test("in a page, a path is a base URL and Anthropic's opt-in is sent", async (t) => {
  globalThis.location = new URL('https://app.example/inbox')
  t.after(() => delete globalThis.location)
  const { url, headers } = await sentBy(anthropic, 'm', { baseUrl: '/proxy' })
  assert.equal(url, 'https://app.example/proxy/messages')
  assert.equal(headers['anthropic-dangerous-direct-browser-access'], 'true')
})
