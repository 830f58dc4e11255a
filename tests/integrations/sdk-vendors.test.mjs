import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock'
import { createGroq } from '@ai-sdk/groq'
import { Agent, memorySession } from 'trueshape'
import { fromLanguageModel, trueshapeMiddleware } from 'trueshape/ai-sdk'
import { majors, Ticket, ticket, VALID } from './ai-majors.mjs'
import { SEARCH, serve } from './model-server.mjs'

const agentOn = (model, options) =>
  new Agent({ name: 'triage', model: fromLanguageModel(model), maxRetries: 0, ...options })

test("Bedrock's options reach it", async (t) => {
  const body = {
    output: { message: { role: 'assistant', content: [{ text: 'Hello' }] } },
    stopReason: 'end_turn',
    usage: { inputTokens: 1, outputTokens: 1, totalTokens: 2 },
  }
  const { settings, requests } = await serve(t, [{ body }])
  const model = createAmazonBedrock({ ...settings, region: 'eu-west-1' })('amazon.nova-pro-v1:0')
  const guardrailConfig = { guardrailIdentifier: 'g1', guardrailVersion: '1' }
  for (const key of ['amazon-bedrock', 'bedrock', 'amazonBedrock']) {
    await agentOn(model, { providerOptions: { [key]: { guardrailConfig } } }).run('Hi')
    assert.deepEqual(requests.at(-1).guardrailConfig, guardrailConfig, key)
  }
})

test('Groq is not told that a lenient schema is strict', async (t) => {
  const { settings, requests } = await serve(t, [{ text: VALID }])
  await agentOn(createGroq(settings)('openai/gpt-oss-20b'), { outputSchema: Ticket }).run('Hi')
  assert.equal(requests[0].response_format.json_schema.strict, false)
})

const PAUSED = {
  thinking: 'Hm',
  text: '{"queue":"shipping","urgency":1}',
  search: 'call',
  finish: 'pause_turn',
}
const RESUMED = { search: 'result', text: VALID }

for (const { name, ai, openai, anthropic, createOpenAI, createAnthropic } of majors) {
  describe(`the AI SDK's providers, with ${name}`, () => {
    test('OpenAI stores nothing unless asked, and gets its reasoning back encrypted', async (t) => {
      const text = { type: 'output_text', text: 'Hello', annotations: [] }
      const output = [
        { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' },
        { type: 'message', id: 'msg_1', role: 'assistant', content: [text] },
      ]
      const usage = { input_tokens: 1, output_tokens: 1 }
      const { settings, requests } = await serve(t, [
        { body: { id: 'resp_1', created_at: 1, output, usage } },
      ])
      const agent = agentOn(createOpenAI(settings)('gpt-5'), { session: memorySession() })
      await agent.run('Hi', { sessionId: 'a' })
      await agent.run('Again', { sessionId: 'a' })
      await agent.run('Hi', { sessionId: 'b', providerOptions: { openai: { store: true } } })
      await agent.run('Hi', {
        sessionId: 'c',
        providerOptions: { openai: { previousResponseId: 'resp_0' } },
      })
      assert.deepEqual(
        requests.map(({ store }) => store),
        [false, false, true, undefined],
      )
      assert.equal(requests[1].input[1].encrypted_content, 'sealed')
    })

    test("the gateway's Retry-After is kept", async (t) => {
      const body = { error: { type: 'rate_limit_exceeded', message: 'Slow down' } }
      const { settings } = await serve(t, [{ status: 429, headers: { 'retry-after': '7' }, body }])
      const run = agentOn(ai.createGateway(settings)('openai/gpt-5')).run('Hi')
      await assert.rejects(run, { code: 'rate_limited', retryAfterMs: 7000 })
    })

    test("Claude's bound thinking goes back only after the history that it followed", async (t) => {
      const { settings, requests } = await serve(t, [{ thinking: 'Hm', text: 'Hello' }])
      const session = memorySession({ maxMessages: 4 })
      const agent = agentOn(createAnthropic(settings)('claude-opus-5-5'), { session })
      for (const input of ['1', '2', '3', '4']) await agent.run(input, { sessionId: 'a' })
      const thoughts = ({ messages }) =>
        messages.filter(({ content }) => content[0].type === 'thinking')
      assert.equal(requests[3].messages[0].content[0].text, '2')
      assert.deepEqual(
        requests.map((request) => thoughts(request).length),
        [0, 1, 2, 0],
      )
    })

    for (const onDelta of [undefined, () => {}]) {
      test(`a ${onDelta ? 'streamed' : 'whole'} reply has its ids`, async (t) => {
        const { model } = await openai(t, [{ text: 'Hello', headers: { 'x-request-id': 'req_1' } }])
        const messages = [{ role: 'user', content: 'Hi' }]
        const reply = await fromLanguageModel(model).generate({ messages, tools: [], onDelta })
        assert.deepEqual([reply.responseId, reply.requestId], ['chatcmpl-1', 'req_1'])
      })
    }

    function assertSentBack({ messages }) {
      const { role, content } = messages.at(-1)
      assert.equal(role, 'assistant')
      assert.deepEqual([content[0].signature, content.at(-1)], ['signed:Hm', SEARCH.call])
    }

    for (const way of ['run', 'stream']) {
      test(`agent.${way} sends a paused turn back, with or without text`, async (t) => {
        for (const text of [PAUSED.text, undefined]) {
          const { model, requests } = await anthropic(t, [{ ...PAUSED, text }, RESUMED])
          const agent = agentOn(model, { outputSchema: Ticket, session: memorySession() })
          assert.deepEqual((await agent[way]('Triage', { sessionId: 'a' })).output, ticket)
          assertSentBack(requests[1])

          // The API refuses a search that has no result.
          await agent[way]('Again', { sessionId: 'a' })
          const types = requests[2].messages[1].content.map(({ type }) => type)
          assert.deepEqual(types.slice(-3), ['server_tool_use', 'web_search_tool_result', 'text'])
        }
      })
    }

    for (const way of ['generateText', 'streamText']) {
      async function ask(t, turns) {
        const { model, requests, settings } = await anthropic(t, turns)
        let reported
        const result = await ai[way]({
          model: ai.wrapLanguageModel({
            model,
            middleware: trueshapeMiddleware({ stream: 'hold' }),
          }),
          tools: { web_search: createAnthropic(settings).tools.webSearch_20250305() },
          output: ai.Output.object({ schema: Ticket }),
          prompt: 'Triage',
          onError: ({ error }) => (reported = error),
        })
        const content = (await result.content).filter(({ type }) => type !== 'custom')
        if (reported) throw reported
        return { result, content, requests }
      }

      test(`${way} sends a paused turn back, and counts no repair`, async (t) => {
        const { result, content, requests } = await ask(t, [PAUSED, RESUMED])
        assert.deepEqual(await result.output, ticket)
        assertSentBack(requests[1])
        assert.deepEqual(
          content.map(({ type }) => type),
          ['reasoning', 'tool-call', 'tool-result', 'text'],
        )
        assert.equal((await result.totalUsage).outputTokens, 10)
        assert.equal((await result.providerMetadata).trueshape.repairs, 0)
      })

      test(`${way} gives up on a turn that is paused without end`, async (t) => {
        const turns = [{ text: VALID, finish: 'pause_turn' }]
        await assert.rejects(ask(t, turns), {
          code: 'invalid_output',
          message: /paused the turn 11 times/,
        })
      })
    }
  })
}
