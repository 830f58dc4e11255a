import assert from 'node:assert/strict'
import { test } from 'node:test'
import { google, openai, openaiCompatible } from 'trueshape/providers'
import { FORMAT, LOOKUP, sentBy } from './support/calls.mjs'

const gateway = { baseUrl: 'https://gateway.example/v1' }

test("OpenAI's models are known behind the prefix of a gateway or a cloud", async () => {
  const request = { maxOutputTokens: 50, temperature: 0 }
  const sent = async (modelId) => {
    const { body } = await sentBy(openaiCompatible, modelId, gateway, request)
    return [body.max_tokens, body.max_completion_tokens, body.temperature]
  }
  assert.deepEqual(await sent('openai/gpt-5.5'), [undefined, 50, 0])
  for (const modelId of ['azure/gpt-5', 'us.openai.gpt-6-sol', 'openai/o3', 'ft:o4-mini:acme::1']) {
    assert.deepEqual(await sent(modelId), [undefined, 50, undefined], modelId)
  }
  assert.deepEqual(await sent('openai/gpt-oss-20b'), [50, undefined, 0])
})

test('a temperature is sent to gpt-6 when its reasoning effort is none', async () => {
  for (const [effort, expected] of [
    ['none', 0.2],
    ['low', undefined],
  ]) {
    const ways = [
      [openai, { reasoning: { effort } }],
      [openaiCompatible, { reasoning_effort: effort }],
    ]
    for (const [factory, providerOptions] of ways) {
      const { body } = await sentBy(factory, 'gpt-6-sol', {}, { temperature: 0.2, providerOptions })
      assert.equal(body.temperature, expected)
    }
  }
})

test('a gateway is not asked to force a call on a Claude model that refuses it', async () => {
  const providerOptions = { thinking: { type: 'enabled', budget_tokens: 2000 } }
  for (const factory of [openai, openaiCompatible]) {
    const choice = async (modelId, more) => {
      const request = { tools: [LOOKUP], toolChoice: 'required', ...more }
      return (await sentBy(factory, modelId, gateway, request)).body.tool_choice ?? 'auto'
    }
    assert.equal(await choice('anthropic/claude-opus-5.5'), 'auto')
    assert.equal(await choice('anthropic/claude-opus-4.6', { providerOptions }), 'auto')
    assert.equal(await choice('anthropic/claude-opus-4.6'), 'required')
  }
})

test("Gemini's `latest` aliases get a schema beside their tools", async () => {
  for (const modelId of ['gemini-flash-latest', 'gemini-flash-lite-latest', 'gemini-pro-latest']) {
    const { body } = await sentBy(google, modelId, {}, { tools: [LOOKUP], responseFormat: FORMAT })
    assert.deepEqual(body.generationConfig.responseJsonSchema, FORMAT.schema)
  }
})
