// What the native providers recover from, through the AI SDK's real providers. Each is given a key
// or a token, so that none goes looking for the machine's credentials.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { inspect } from 'node:util'
import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock'
import { createAzure } from '@ai-sdk/azure'
import { createVertex } from '@ai-sdk/google-vertex'
import { createVertexAnthropic } from '@ai-sdk/google-vertex/anthropic'
import { createGroq } from '@ai-sdk/groq'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { fromLanguageModel, trueshapeMiddleware } from 'trueshape/ai-sdk'
import { createWorkersAI } from 'workers-ai-provider'
import { z } from 'zod'
import { chat } from '../providers/apis/chat.mjs'
import { failureOf } from '../providers/support/calls.mjs'
import {
  calling,
  claudeStream,
  FALLBACK,
  STALE_THINKING,
  saying,
  thinking,
  thoughtsIn,
} from '../providers/support/claude.mjs'
import { Count, lookupAgent } from '../providers/support/lookup-agent.mjs'
import { json, serveReplies, sse } from '../providers/support/loopback.mjs'
import { majors } from './ai-majors.mjs'

const COUNT = '{"count":3}'
const counting = { outputSchema: Count }
const DONE = claudeStream([saying('Done')])
const completion = (content) =>
  json({ choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }] })

/** An agent on the model that `make` gives for a loopback server with these replies. */
async function agentOn(t, make, replies, options) {
  const { url, requests } = await serveReplies(t, replies)
  const model = fromLanguageModel(make({ baseURL: url, apiKey: 'test-key' }))
  return { ...lookupAgent(model, options), requests }
}

/** A call's settings, for the middleware on such a model, and the ids that its tool runs with. */
async function middlewareOn(t, ai, make, replies) {
  const { url, requests } = await serveReplies(t, replies)
  const inner = make({ baseURL: url, apiKey: 'test-key' })
  const model = ai.wrapLanguageModel({ model: inner, middleware: trueshapeMiddleware() })
  const ran = []
  const execute = ({ id }) => `plan-${ran.push(id)}`
  const tools = { lookup: ai.tool({ inputSchema: z.object({ id: z.number() }), execute }) }
  return { settings: { model, tools, prompt: 'Go' }, ran, requests }
}

const warningsIn = (events) => events.filter(({ type }) => type === 'model.warning')

describe('on Bedrock', () => {
  const bedrock = (modelId) => (settings) =>
    createAmazonBedrock({ ...settings, region: 'eu-west-1' })(modelId)
  const CLAUDE = bedrock('eu.anthropic.claude-sonnet-4-6')
  const converse = (block, stopReason = 'end_turn') =>
    json({
      output: { message: { role: 'assistant', content: [block] } },
      stopReason,
      usage: { inputTokens: 1, outputTokens: 1, totalTokens: 2 },
    })
  const call = (id, stopReason = 'tool_use') =>
    converse({ toolUse: { toolUseId: `t${id}`, name: 'lookup', input: { id } } }, stopReason)
  const resultsIn = ({ body }) =>
    body.messages.flatMap(({ content }) =>
      content.flatMap((block) => block.toolResult?.content ?? []),
    )

  test('a repair keeps the calls and their results, and runs no further call', async (t) => {
    for (const make of [CLAUDE, bedrock('amazon.nova-pro-v1:0')]) {
      for (const outputMode of ['auto', 'prompt']) {
        const replies = [
          call(1),
          converse({ text: '{"count":9}' }),
          call(2),
          converse({ text: COUNT }),
        ]
        const { run, ran, requests, events } = await agentOn(t, make, replies, {
          ...counting,
          outputMode,
          maxOutputRetries: 2,
        })
        assert.deepEqual([(await run()).output, ran], [{ count: 3 }, [1]])
        assert.deepEqual(resultsIn(requests[2]), [{ text: 'plan-1' }])
        assert.deepEqual(warningsIn(events), [])
      }
    }
  })

  test("the middleware's repair keeps the results, and runs no further call", async (t) => {
    const { ai } = majors.at(-1)
    const replies = [call(1), converse({ text: '{"count":9}' }), call(2)]
    const { settings, ran, requests } = await middlewareOn(t, ai, CLAUDE, replies)
    const output = ai.Output.object({ schema: Count })
    await assert.rejects(ai.generateText({ ...settings, output, stopWhen: ai.stepCountIs(5) }), {
      name: 'InvalidOutputError',
    })
    assert.deepEqual([ran, resultsIn(requests[2])], [[1], [{ text: 'plan-1' }]])
  })

  test('a step without tools keeps the results of earlier steps', async (t) => {
    const { run, requests } = await agentOn(t, CLAUDE, [call(1), converse({ text: 'Done' })])
    await run({ sessionId: 's' })
    await run({ sessionId: 's', prepareStep: () => ({ activeTools: [] }) })
    assert.match(requests[2].body.toolConfig.tools[0].toolSpec.description, /No longer/)
    assert.deepEqual(resultsIn(requests[2]), [{ text: 'plan-1' }])
  })

  test('a full context or a malformed reply runs no tool', async (t) => {
    const endings = {
      model_context_window_exceeded: { reason: 'truncated', message: /context/ },
      malformed_tool_use: { code: 'bad_response', retryable: true },
      malformed_model_output: { code: 'bad_response', retryable: true },
    }
    for (const [stopReason, expected] of Object.entries(endings)) {
      const { run, ran } = await agentOn(t, CLAUDE, [call(1, stopReason)], counting)
      await assert.rejects(run(), expected)
      assert.deepEqual(ran, [])
    }
  })

  test("the SDK's warning is an event, which a browser is not sent", async (t) => {
    const { run, events } = await agentOn(t, CLAUDE, [converse({ text: 'Hi' })], {
      temperature: 1.5,
    })
    await run()
    const [{ modelId, message }] = warningsIn(events)
    assert.equal(modelId, 'eu.anthropic.claude-sonnet-4-6')
    assert.match(message, /^unsupported temperature: 1\.5 exceeds/)

    const generate = async () => ({ text: 'Hi', finishReason: 'stop', warnings: [message] })
    const streamed = lookupAgent({ name: 'own', modelId, generate })
    const sent = await streamed.run({}, 'stream').toEventResponse().text()
    assert.equal(warningsIn(streamed.events).length, 1)
    assert.doesNotMatch(sent, /warning/)
  })
})

for (const { name, ai, createOpenAI, createAnthropic } of majors) {
  describe(`with ${name}`, () => {
    const claude = (settings) => createAnthropic(settings)('claude-opus-5-5')

    test("only the calls after Claude's fallback marker run", async (t) => {
      const blocks = [thinking('First'), calling(1), FALLBACK, thinking('Second'), calling(2)]
      const { run, ran, requests } = await agentOn(t, claude, [
        claudeStream(blocks, 'tool_use'),
        DONE,
      ])
      await run()
      assert.deepEqual(ran, [2])
      // Version 3 of the provider has no way to send the marker.
      assert.deepEqual(requests[1].body.messages[1].content, blocks.slice(name === 'ai 6' ? 3 : 2))
    })

    test("the middleware passes on only the calls after Claude's fallback marker", async (t) => {
      const { ai } = majors.find((major) => major.name === name)
      const content = [calling(1), FALLBACK, calling(2)]
      const usage = { input_tokens: 1, output_tokens: 1 }
      const replies = {
        generateText: json({ type: 'message', content, stop_reason: 'tool_use', usage }),
        streamText: claudeStream(content, 'tool_use'),
      }
      for (const [way, reply] of Object.entries(replies)) {
        const { settings, ran } = await middlewareOn(t, ai, claude, [reply])
        const providerOptions = { anthropic: { fallbacks: 'default' } }
        await (await ai[way]({ ...settings, providerOptions })).steps
        assert.deepEqual(ran, [2], way)
      }
    })

    test('thinking that Claude refuses is left out of one retry and of later calls', async (t) => {
      const replies = [
        claudeStream([thinking('Old'), saying('A')]),
        STALE_THINKING,
        claudeStream([thinking('New'), saying('B')]),
        DONE,
      ]
      const { run, requests } = await agentOn(t, claude, replies)
      for (const text of ['A', 'B', 'Done'])
        assert.equal((await run({ sessionId: 's' })).text, text)
      assert.deepEqual(requests.map(thoughtsIn), [[], ['Old'], [], ['New']])
      assert.ok(requests.every(({ body }) => body.stream))
    })

    test('a reply that Claude failed to hold to its schema is neither run nor read', async (t) => {
      const failed = (block) => claudeStream([block], 'schema_enforcement_failed')
      const calls = await agentOn(t, claude, [failed(calling(1))])
      await assert.rejects(calls.run(), { code: 'bad_response', retryable: true })
      assert.deepEqual(calls.ran, [])

      const replies = [failed(saying('{"count":1}')), claudeStream([saying(COUNT)])]
      const answer = await agentOn(t, claude, replies, { ...counting, tools: [] })
      assert.deepEqual((await answer.run()).output, { count: 3 })
    })

    test('a temperature that the server refuses is left out of a retry and of later calls', async (t) => {
      const error = { message: "Unsupported parameter: 'temperature'.", param: 'temperature' }
      const make = (settings) => createOpenAI(settings).chat('my-deployment')
      const { run, requests } = await agentOn(t, make, [json({ error }, 400), completion('Hi')], {
        temperature: 0,
      })
      await run()
      await run()
      assert.deepEqual(
        requests.map(({ body }) => body.temperature),
        [0, undefined, undefined],
      )
    })

    const gateway = (modelId) => (settings) => ai.createGateway(settings)(modelId)
    const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } }
    const finishReason = { unified: 'stop', raw: 'stop' }

    test("the gateway gets every provider's options, and OpenAI behind it is not strict", async (t) => {
      const reply = json({ content: [saying(COUNT)], finishReason, usage })
      const providerOptions = {
        gateway: { order: ['azure'] },
        openai: { user: 'u' },
        azure: { user: 'v' },
      }
      const options = { ...counting, tools: [], temperature: 0, providerOptions }
      const { run, requests } = await agentOn(t, gateway('openai/gpt-5'), [reply], options)
      await run()
      const { body } = requests[0]
      assert.deepEqual(body.providerOptions, {
        ...providerOptions,
        openai: { user: 'u', strictJsonSchema: false },
      })
      assert.equal(body.temperature, undefined)
    })

    test('tool mode through the gateway forces no call on a model that refuses it', async (t) => {
      const reply = sse([
        { type: 'text-delta', id: '0', delta: COUNT },
        { type: 'finish', finishReason, usage },
      ])
      const choices = {
        'anthropic/claude-opus-5.5': 'auto',
        'anthropic/claude-opus-4.6': 'required',
      }
      for (const [modelId, type] of Object.entries(choices)) {
        const { run, requests } = await agentOn(t, gateway(modelId), [reply], {
          ...counting,
          outputMode: 'tool',
        })
        await run()
        assert.deepEqual(requests[0].body.toolChoice, { type })
      }
    })
  })
}

describe('on Vertex', () => {
  const gemini = (settings) => createVertex(settings)('gemini-3.1-pro-preview')
  const reply = json({
    candidates: [{ content: { role: 'model', parts: [{ text: 'Hi' }] }, finishReason: 'STOP' }],
  })

  test("Gemini's options are sent from each key that the SDK reads", async (t) => {
    const safetySettings = [
      { category: 'HARM_CATEGORY_HARASSMENT', threshold: 'BLOCK_LOW_AND_ABOVE' },
    ]
    const { run, requests, events } = await agentOn(t, gemini, [reply])
    for (const key of ['vertex', 'googleVertex', 'google']) {
      await run({ providerOptions: { [key]: { safetySettings } } })
      assert.deepEqual(requests.at(-1).body.safetySettings, safetySettings, key)
    }
    assert.deepEqual(warningsIn(events), [])
  })

  test("Claude's options are sent from each key that the SDK reads", async (t) => {
    const make = ({ baseURL }) =>
      createVertexAnthropic({
        baseURL,
        project: 'p',
        location: 'global',
        generateAuthToken: async () => 'token',
      })('claude-sonnet-4-6')
    const { run, requests } = await agentOn(t, make, [DONE])
    for (const key of ['vertex', 'googleVertex', 'anthropic']) {
      await run({ providerOptions: { [key]: { thinking: { type: 'adaptive' } } } })
      assert.equal(requests.at(-1).body.thinking?.type, 'adaptive', key)
    }
  })
})

describe('with @ai-sdk/openai-compatible', () => {
  const compatible = (more) => (settings) =>
    createOpenAICompatible({ ...settings, name: 'my-server', ...more })('m')
  const options = { ...counting, tools: [], schemaInPrompt: 'none' }

  test("the schema is in the prompt despite 'none' when the format only asks for JSON", async (t) => {
    const { run, requests } = await agentOn(t, compatible(), [completion(COUNT)], options)
    await run()
    assert.deepEqual(requests[0].body.response_format, { type: 'json_object' })
    assert.match(requests[0].body.messages[0].content, /"count"/)
  })

  test('a lenient schema is not marked strict, and options go under the name in camel case', async (t) => {
    const make = compatible({ supportsStructuredOutputs: true })
    const { run, requests, events } = await agentOn(t, make, [completion(COUNT)], options)
    await run({ providerOptions: { myServer: { seed: 7 } } })
    const { response_format, messages, seed } = requests[0].body
    assert.deepEqual([response_format.json_schema.strict, seed, warningsIn(events)], [false, 7, []])
    assert.doesNotMatch(messages[0].content, /"count"/)
  })
})

test("Azure's content filter is a refusal", async (t) => {
  const error = { message: 'The prompt was filtered.', code: 'content_filter', param: 'prompt' }
  for (const way of ['run', 'stream']) {
    const { run } = await agentOn(t, (settings) => createAzure(settings)('gpt-5'), [
      json({ error }, 400),
    ])
    const { code, reason, rawText } = await failureOf(run({}, way))
    assert.deepEqual([code, reason, rawText], ['refusal', 'content_filter', error.message])
  }
})

test('JSON that Groq refuses is mended', async (t) => {
  const error = {
    message: 'Bad JSON',
    type: 'invalid_request_error',
    code: 'json_validate_failed',
    failed_generation: "{count: '3'}",
  }
  const { run } = await agentOn(
    t,
    (settings) => createGroq(settings)('m'),
    [json({ error }, 400)],
    counting,
  )
  assert.deepEqual((await run()).output, { count: 3 })
})

test("an agent runs on a Workers AI binding, through Cloudflare's provider", async () => {
  const inputs = []
  const binding = {
    async run(_, input) {
      inputs.push(input)
      return JSON.parse(chat.reply({ text: "{count: '3'}" }).body)
    },
  }
  const model = fromLanguageModel(createWorkersAI({ binding })('@cf/openai/gpt-oss-120b'))
  assert.deepEqual((await lookupAgent(model, { ...counting, tools: [] }).run()).output, {
    count: 3,
  })
  assert.match(inputs[0].messages[0].content, /"count"/)
})

describe('a key that only the AI SDK knows', () => {
  const failure = (model) =>
    lookupAgent(fromLanguageModel(model), { maxRetries: 0 })
      .run()
      .then(assert.fail, (error) => error)
  const { createOpenAI } = majors.at(-1)
  const failureOn = (respond) =>
    failure(
      createOpenAI({
        baseURL: 'http://127.0.0.1:9',
        apiKey: 'k',
        fetch: async () => respond(),
      }).chat('m'),
    )
  const saying = (message, status) => Response.json({ error: { message } }, { status })

  for (const key of [
    '3f9a1c0e7b2d4a6f8e1c3b5d7f9a0c2e',
    '7c9e6679-7425-40de-944b-e07fc1f90ae7',
    'vk_Zr7Lm2Xc9-Vb4Nn1Tt6q8Zr_7Lm2',
  ]) {
    test(`is redacted by its looks, as ${key} is`, async () => {
      const credentialProvider = () => Promise.reject(new Error(`No role for ${key}`))
      const bedrock = { baseURL: 'http://127.0.0.1:9', region: 'eu-west-1', credentialProvider }
      const errors = [
        await failureOn(() => saying(`No budget for ${key}.`, 429)),
        await failureOn(() => new Response(`<p>${key}</p>`, { status: 502 })),
        await failureOn(() => new Response(`${key} is no JSON`)),
        await failure(createAmazonBedrock(bedrock)('m')),
      ]
      for (const error of errors) {
        assert.match(error.message + inspect(error.cause), /\[redacted\]/)
        assert.ok(!inspect(error, { depth: 9 }).includes(key.slice(0, 8)), inspect(error))
      }
    })
  }

  test('is not mistaken for the name of a model, an option or a page', async () => {
    const message =
      'claude-sonnet-4-5-20250929 and meta-llama/Llama-3.3-70B-Instruct take no generationConfig.maxOutputTokens: RESOURCE_EXHAUSTED, see https://example.com/docs/rate-limits'
    assert.equal((await failureOn(() => saying(message, 400))).providerMessage, message)
  })
})
