import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock'
import { Agent } from 'trueshape'
import { fromLanguageModel } from 'trueshape/ai-sdk'
import { majors } from './ai-majors.mjs'
import { serve } from './model-server.mjs'

const agentOn = (model, options) =>
  new Agent({
    name: 'chat',
    model: fromLanguageModel(model),
    instructions: 'Be brief.',
    ...options,
  })

for (const { name, createAnthropic } of majors) {
  test(`${name}: reasoning is streamed, and promptCache marks Claude's prompt`, async (t) => {
    const thinking = 'Weighing it up, at some length.'
    const { settings, requests } = await serve(t, [{ thinking, text: 'Hello' }])
    const agent = agentOn(createAnthropic(settings)('claude-sonnet-4-6'))
    const stream = agent.stream('Hi', { reasoning: true, promptCache: true })
    let streamed = ''
    for await (const { type, text } of stream) if (type === 'reasoning.delta') streamed += text
    assert.deepEqual([streamed, (await stream).steps[0].reasoningText], [thinking, thinking])
    assert.equal((await agent.run('Hi')).steps[0].reasoningText, thinking)

    const [{ system, messages }, unmarked] = requests
    const marks = [system[0].cache_control, messages[0].content[0].cache_control]
    assert.deepEqual(marks, Array(2).fill({ type: 'ephemeral' }))
    assert.doesNotMatch(JSON.stringify(unmarked), /cache_control/)
  })
}

test('Bedrock gets cache points for the models that have a cache', async (t) => {
  const body = {
    output: { message: { role: 'assistant', content: [{ text: 'Hello' }] } },
    stopReason: 'end_turn',
    usage: { inputTokens: 1, outputTokens: 1, totalTokens: 10, cacheWriteInputTokens: 8 },
  }
  const { settings, requests } = await serve(t, [{ body }])
  const bedrock = createAmazonBedrock({ ...settings, region: 'eu-west-1' })
  const run = (modelId) => agentOn(bedrock(modelId), { promptCache: true }).run('Hi')
  assert.equal((await run('anthropic.claude-sonnet-4-6')).usage.cacheWriteTokens, 8)
  await run('meta.llama3-70b-instruct-v1:0')
  const points = requests.map((each) => JSON.stringify(each).split('cachePoint').length - 1)
  assert.deepEqual(points, [2, 0])
})
