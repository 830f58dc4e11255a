import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { context, SpanKind, SpanStatusCode } from '@opentelemetry/api'
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks'
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base'
import * as conventions from '@opentelemetry/semantic-conventions/incubating'
import { Agent, ProviderError, tool } from 'trueshape'
import { fromLanguageModel } from 'trueshape/ai-sdk'
import { anthropic, openaiCompatible } from 'trueshape/providers'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { serve } from './model-server.mjs'

const SCRIPT = [
  { toolCalls: [{ toolName: 'lookUp', input: "{id: 'PRIVATE'}", toolCallId: 'call_a' }] },
  { text: '{"note":"PRIVATE","urgency":9}' },
  {
    text: '{"note":"PRIVATE","urgency":"2"}',
    usage: { inputTokens: 30, outputTokens: 5, cachedInputTokens: 8 },
  },
]

function setUp({
  script = SCRIPT,
  execute = () => 'PRIVATE result',
  recordContent,
  ...options
} = {}) {
  const exporter = new InMemorySpanExporter()
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] })
  const tracer = provider.getTracer('test')
  const inputSchema = z.object({ id: z.string() })
  const agent = new Agent({
    name: 'triage',
    model: mockProvider(script),
    instructions: 'PRIVATE instructions',
    tools: [tool({ name: 'lookUp', description: 'Finds', inputSchema, execute })],
    outputSchema: z.object({ note: z.string(), urgency: z.number().max(5) }),
    telemetry: { tracer, recordContent },
    ...options,
  })
  const spans = () => exporter.getFinishedSpans()
  const named = (start) => spans().filter(({ name }) => name.startsWith(start))
  /** Each span as `parent > child`, in the order in which they ended. */
  const edges = () =>
    spans().map(({ name, parentSpanContext }) => {
      const parent = spans().find((span) => span.spanContext().spanId === parentSpanContext?.spanId)
      return parent ? `${parent.name} > ${name}` : name
    })
  return { agent, tracer, spans, named, edges }
}

const TREE = [
  'invoke_agent triage > chat mock-model',
  'invoke_agent triage > execute_tool lookUp',
  'invoke_agent triage > chat mock-model',
  'repair > chat mock-model',
  'invoke_agent triage > repair',
]

const failureOf = ({ status, attributes }) =>
  status.code === SpanStatusCode.ERROR ? attributes['error.type'] : undefined

describe('spans, with no context manager', () => {
  for (const way of ['run', 'stream']) {
    test(`nest in agent.${way}`, async () => {
      const { agent, edges } = setUp()
      await agent[way]('PRIVATE question')
      assert.deepEqual(edges(), [...TREE, 'invoke_agent triage'])
    })
  }

  test('show a handoff as a span of the next agent, which holds its work', async () => {
    const billing = new Agent({ name: 'billing', model: mockProvider([SCRIPT[2]]) })
    const script = [{ toolCalls: [{ toolName: 'transfer_to_billing', input: {} }] }]
    const { agent, edges, named } = setUp({ script, handoffs: [billing] })
    await agent.run('PRIVATE question')
    assert.deepEqual(edges().slice(1), [
      'invoke_agent triage > execute_tool transfer_to_billing',
      'invoke_agent billing > chat mock-model',
      'invoke_agent triage > invoke_agent billing',
      'invoke_agent triage',
    ])
    const { attributes } = named('invoke_agent billing')[0]
    assert.equal(attributes['gen_ai.agent.name'], 'billing')
    assert.equal(attributes['trueshape.handoff.from'], 'triage')
  })

  test('show each check of a guardrail, and record the input only as it was replaced', async () => {
    const { agent, named, spans } = setUp({
      recordContent: true,
      inputGuardrails: [{ name: 'mask', check: () => ({ allow: true, replace: 'Card ****' }) }],
      toolGuardrails: [{ name: 'closed', check: () => ({ reject: 'Closed.' }) }],
      outputGuardrails: [
        { name: 'fine', check: () => ({ allow: true }) },
        { name: 'down', check: () => Promise.reject(new Error('Down.')) },
      ],
    })
    await assert.rejects(agent.run('Card 4242'), { code: 'guardrail_blocked' })
    const view = (span) => [
      span.name,
      ...['stage', 'action'].map((key) => span.attributes[`trueshape.guardrail.${key}`]),
      failureOf(span),
    ]
    assert.deepEqual(named('guardrail').map(view), [
      ['guardrail mask', 'input', 'replace', undefined],
      ['guardrail closed', 'tool', 'reject', undefined],
      ['guardrail fine', 'output', 'allow', undefined],
      ['guardrail down', 'output', 'reject', 'guardrail_blocked'],
    ])
    assert.match(named('invoke_agent')[0].attributes['gen_ai.input.messages'], /Card \*/)
    assert.doesNotMatch(JSON.stringify(spans().map(({ attributes }) => attributes)), /4242/)
  })

  test('carry the attributes of the conventions, and the counts of fixes and repairs', async () => {
    const { agent, named } = setUp({ temperature: 0, maxOutputTokens: 50 })
    const { fixes } = await agent.run('PRIVATE question', { sessionId: 'chat-1' })
    const model = { 'gen_ai.provider.name': 'mock', 'gen_ai.request.model': 'mock-model' }
    const [run] = named('invoke_agent')
    assert.deepEqual(run.attributes, {
      ...model,
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': 'triage',
      'gen_ai.conversation.id': 'chat-1',
      'gen_ai.output.type': 'json',
      'gen_ai.response.finish_reasons': ['stop'],
      'gen_ai.usage.input_tokens': 50,
      'gen_ai.usage.output_tokens': 15,
      'gen_ai.usage.cache_read.input_tokens': 8,
      'trueshape.fixes': 1,
      'trueshape.fix_kinds': [fixes[0].kind],
      'trueshape.turns': 2,
      'trueshape.repairs': 1,
    })
    const [chat] = named('chat')
    assert.deepEqual(chat.attributes, {
      ...model,
      'gen_ai.operation.name': 'chat',
      'gen_ai.conversation.id': 'chat-1',
      'gen_ai.request.max_tokens': 50,
      'gen_ai.request.temperature': 0,
      'gen_ai.output.type': 'json',
      'gen_ai.response.model': 'mock-model',
      'gen_ai.response.finish_reasons': ['tool_calls'],
      'gen_ai.usage.input_tokens': 10,
      'gen_ai.usage.output_tokens': 5,
    })
    assert.deepEqual(named('execute_tool')[0].attributes, {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'lookUp',
      'gen_ai.tool.type': 'function',
      'gen_ai.tool.call.id': 'call_a',
      'trueshape.fixes': 2,
    })
    assert.deepEqual(named('repair')[0].attributes, {
      'trueshape.repair.reason': 'invalid',
      'trueshape.repair.issues': 1,
    })
    assert.deepEqual([run.kind, chat.kind], [SpanKind.INTERNAL, SpanKind.CLIENT])
  })

  test('hold no prompt, reply or error text by default', async () => {
    const execute = () => Promise.reject(new RangeError('PRIVATE failure'))
    const { agent, spans } = setUp({ execute, maxOutputRetries: 0 })
    await assert.rejects(agent.run('PRIVATE question'), { code: 'invalid_output' })
    assert.deepEqual(spans().map(failureOf), [undefined, 'RangeError', undefined, 'invalid_output'])
    const recorded = spans().map(({ name, attributes, events, status }) => [
      name,
      attributes,
      events,
      status,
    ])
    assert.doesNotMatch(JSON.stringify(recorded), /PRIVATE/)
    assert.equal(spans().at(-1).attributes['gen_ai.usage.input_tokens'], 20)
  })

  test('hold them when asked to, under names that the conventions know', async () => {
    const { agent, spans, named } = setUp({ recordContent: true })
    const file = { type: 'file', mediaType: 'image/png', data: new Uint8Array(9) }
    await agent.stream([{ role: 'user', content: [{ type: 'text', text: 'Why?' }, file] }])

    const { attributes } = named('chat')[1]
    const [question, call, result] = JSON.parse(attributes['gen_ai.input.messages'])
    assert.deepEqual(question.parts, [
      { type: 'text', content: 'Why?' },
      { type: 'attachment', mime_type: 'image/png' },
    ])
    assert.deepEqual([call.parts[0].type, call.parts[0].name], ['tool_call', 'lookUp'])
    assert.deepEqual(result.parts, [
      { type: 'tool_call_response', id: 'call_a', response: 'PRIVATE result' },
    ])
    assert.deepEqual(JSON.parse(attributes['gen_ai.output.messages']), [
      {
        role: 'assistant',
        parts: [{ type: 'text', content: SCRIPT[1].text }],
        finish_reason: 'stop',
      },
    ])
    assert.match(attributes['gen_ai.system_instructions'], /PRIVATE instructions/)
    assert.equal(
      named('execute_tool')[0].attributes['gen_ai.tool.call.arguments'],
      "{id: 'PRIVATE'}",
    )

    const known = new Set(Object.values(conventions))
    const names = spans().flatMap((span) => Object.keys(span.attributes))
    assert.deepEqual(
      names.filter((name) => !name.startsWith('trueshape.') && !known.has(name)),
      [],
    )
  })

  test('show each failed attempt, and a call whose arguments were refused', async () => {
    const details = { provider: 'mock', retryable: true, retryAfterMs: 0 }
    const script = [
      { error: new ProviderError('rate_limited', 'Slow down', details) },
      { toolCalls: [{ toolName: 'lookUp', input: {} }] },
      SCRIPT[2],
    ]
    const { agent, spans } = setUp({ script })
    await agent.run('Hi')
    assert.deepEqual(spans().map(failureOf), [
      'rate_limited',
      undefined,
      'invalid_arguments',
      undefined,
      undefined,
    ])
  })

  test('end when a run is aborted in a tool that never returns', async () => {
    const controller = new AbortController()
    const { agent, named } = setUp({ execute: () => new Promise(() => controller.abort()) })
    await assert.rejects(agent.run('Hi', { signal: controller.signal }), { code: 'aborted' })
    assert.deepEqual(named('invoke_agent').map(failureOf), ['aborted'])
  })

  test('need a tracer', () => {
    assert.throws(() => setUp({ telemetry: {} }), { code: 'invalid_config', message: /tracer/ })
  })
})

describe('spans, with a context manager', () => {
  before(() => context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable()))
  after(() => context.disable())

  const within = (tracer, name, work) =>
    tracer.startActiveSpan(name, async (span) => {
      await work()
      span.end()
    })

  for (const way of ['run', 'stream']) {
    test(`fall under the caller's span in agent.${way}, and over a tool's own`, async () => {
      const { agent, tracer, edges } = setUp({ execute: () => within(tracer, 'query', () => {}) })
      await within(tracer, 'request', () => agent[way]('Hi'))
      assert.deepEqual(edges(), [
        ...TREE.toSpliced(1, 0, 'execute_tool lookUp > query'),
        'request > invoke_agent triage',
        'request',
      ])
    })
  }

  test('of runs at the same time stay in their own traces', async () => {
    const { agent, tracer, spans } = setUp()
    const ask = (name) =>
      within(tracer, name, () => agent.run('Hi', { model: mockProvider(SCRIPT) }))
    await Promise.all([ask('first'), ask('second')])
    const traceIds = spans().map((span) => span.spanContext().traceId)
    const sizes = [...new Set(traceIds)].map((id) => traceIds.filter((each) => each === id).length)
    assert.deepEqual(sizes, [7, 7])
  })
})

describe('what spans say of the model', () => {
  async function chatOn(identity) {
    const generate = async () => ({ text: 'Hello', finishReason: 'stop', responseId: 'resp_1' })
    const model = { modelId: 'm', ...identity, generate }
    const { agent, named } = setUp({ model, outputSchema: undefined })
    await agent.run('Hi')
    return named('chat')[0].attributes
  }
  const ofSdk = (provider) =>
    fromLanguageModel({ specificationVersion: 'v4', provider, modelId: 'm' })
  const at = (origin, name = 'openaiCompatible') => ({ name, origin })

  test('a vendor has its well-known name, by its host or else by its provider', async () => {
    const identities = {
      AWS_BEDROCK: [ofSdk('amazon-bedrock'), ofSdk('bedrock.anthropic.messages')],
      AZURE_AI_OPENAI: [ofSdk('azure.responses'), at('https://mine.openai.azure.com', 'openai')],
      AZURE_AI_INFERENCE: [at('https://mine.services.ai.azure.com')],
      GCP_GEMINI: [ofSdk('google.generative-ai'), { name: 'google' }],
      GCP_VERTEX_AI: [ofSdk('google.vertex.chat'), ofSdk('vertex.anthropic.messages')],
      GROQ: [ofSdk('groq.chat'), at('https://api.groq.com')],
      MISTRAL_AI: [ofSdk('mistral.chat'), at('https://api.mistral.ai')],
      OPENAI: [at('https://eu.api.openai.com'), at('https://proxy.example', 'openai')],
      X_AI: [ofSdk('xai.responses'), at('https://api.x.ai')],
    }
    for (const [constant, models] of Object.entries(identities)) {
      for (const model of models) {
        const expected = Reflect.get(conventions, `GEN_AI_PROVIDER_NAME_VALUE_${constant}`)
        assert.equal((await chatOn(model))['gen_ai.provider.name'], expected)
      }
    }
  })

  test("a chat has the response's id and the server's address", async () => {
    const { ATTR_GEN_AI_RESPONSE_ID, ATTR_SERVER_ADDRESS, ATTR_SERVER_PORT } = conventions
    for (const [origin, address, port] of [
      ['https://models.example', 'models.example', 443],
      ['http://[::1]:8080', '::1', 8080],
    ]) {
      const chat = await chatOn(at(origin))
      assert.deepEqual(
        [chat[ATTR_GEN_AI_RESPONSE_ID], chat[ATTR_SERVER_ADDRESS], chat[ATTR_SERVER_PORT]],
        ['resp_1', address, port],
      )
    }
  })

  test('our own providers give both', async (t) => {
    const { settings } = await serve(t, [{ text: 'Hello', headers: { 'request-id': 'req_1' } }])
    const given = { baseUrl: settings.baseURL, apiKey: settings.apiKey }
    const models = { 'chatcmpl-1': openaiCompatible('m', given), msg_1: anthropic('m', given) }
    for (const [id, model] of Object.entries(models)) {
      const { agent, named } = setUp({ model, outputSchema: undefined })
      await agent.stream('Hi')
      const [{ attributes: chat }] = named('chat')
      assert.deepEqual([chat['gen_ai.response.id'], chat['server.address']], [id, '127.0.0.1'])
      const messages = [{ role: 'user', content: 'Hi' }]
      assert.equal((await model.generate({ messages, tools: [] })).requestId, 'req_1')
    }
  })

  test('a run says why it ended', async () => {
    const scripts = { length: [{ text: 'Once upon', finishReason: 'length' }], max_turns: SCRIPT }
    for (const [reason, script] of Object.entries(scripts)) {
      const { agent, named } = setUp({
        script,
        outputSchema: undefined,
        maxTurns: 1,
        recordContent: true,
      })
      await agent.run('Hi')
      const [{ attributes }] = named('invoke_agent')
      assert.deepEqual(attributes['gen_ai.response.finish_reasons'], [reason])
      assert.equal(JSON.parse(attributes['gen_ai.output.messages'])[0].finish_reason, reason)
    }
  })
})

test('tokens written to the cache are counted under the name cache_write', async () => {
  const { agent, named } = setUp({ script: [{ ...SCRIPT[2], usage: { cacheWriteTokens: 4 } }] })
  await agent.run('Hi')
  const cached = Object.entries(named('chat')[0].attributes).filter(([name]) => /cache/.test(name))
  assert.deepEqual(cached, [['gen_ai.usage.cache_write.input_tokens', 4]])
})

test('no span holds a key from a function, or what that function threw', async (t) => {
  const secret = 'token-0123456789'
  const { settings } = await serve(t, [{ status: 401, body: { error: { message: secret } } }])
  for (const apiKey of [async () => secret, () => Promise.reject(new Error(secret))]) {
    const model = openaiCompatible('m', { baseUrl: settings.baseURL, apiKey })
    const { agent, spans } = setUp({ model, recordContent: true })
    await assert.rejects(agent.run('Hi'), { code: 'authentication_failed' })
    const recorded = spans().map(({ attributes, events, status }) => [attributes, events, status])
    assert.equal(recorded.length, 2)
    assert.ok(!JSON.stringify(recorded).includes(secret))
  }
})
