import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { inspect } from 'node:util'
import { Agent, tool } from 'trueshape'
import { fromLanguageModel } from 'trueshape/ai-sdk'
import { z } from 'zod'
import { INVALID, majors, SLOPPY, Ticket, ticket, VALID } from './ai-majors.mjs'
import { scriptedModel } from './both-ways.mjs'

const lookUp = tool({
  name: 'lookUp',
  description: 'Finds an order',
  inputSchema: z.object({ id: z.number() }),
  execute: ({ id }) => ({ id, paid: true }),
})

const agentOn = (model, options) =>
  new Agent({
    name: 'triage',
    model: fromLanguageModel(model),
    outputSchema: Ticket,
    maxRetries: 0,
    ...options,
  })

const failure = (status, error, headers) => ({ status, headers, body: { error } })

for (const major of majors) {
  const { name, openai, anthropic, createOpenAI } = major
  for (const way of ['run', 'stream']) {
    describe(`fromLanguageModel in agent.${way}, with ${name}`, () => {
      const ask = async (agent, ...args) => await agent[way](...args)

      test('runs a tool, a repair and a mend', async (t) => {
        const { model, requests } = await openai(t, [
          { calls: [['lookUp', "{id: '7'}"]] },
          { text: INVALID },
          { text: SLOPPY },
        ])
        const agent = agentOn(model, { tools: [lookUp], instructions: 'Sort tickets.' })
        const { output, steps, usage } = await ask(agent, 'Charged twice')
        assert.deepEqual(output, ticket)
        assert.deepEqual(
          steps.map(({ kind }) => kind),
          ['turn', 'turn', 'repair'],
        )
        assert.equal(steps[0].modelId, 'served-model')
        assert.deepEqual([usage.totalTokens, usage.cachedInputTokens], [45, 6])

        const [system, , call, result] = requests[1].messages
        assert.match(system.content, /Sort tickets\./)
        assert.equal(call.tool_calls[0].id, result.tool_call_id)
        assert.deepEqual(JSON.parse(result.content), { id: 7, paid: true })
        assert.equal(requests[0].tools[0].function.description, 'Finds an order')
      })

      test('is strict only in strict mode, where the rewrite is undone', async (t) => {
        const { model, requests } = await openai(t, [
          { text: VALID },
          { text: '{"queue":"billing","urgency":2,"note":null}' },
        ])
        await ask(agentOn(model), 'Charged twice')
        const strict = await ask(agentOn(model, { outputMode: 'strict' }), 'Charged twice')
        assert.deepEqual([strict.output, strict.fixes], [ticket, []])
        const sent = requests.map(({ response_format: { json_schema } }) => [
          json_schema.strict,
          json_schema.schema.required.includes('note'),
        ])
        assert.deepEqual(sent, [
          [false, false],
          [true, true],
        ])
      })

      test('sends settings, provider options and files', async (t) => {
        const { model, requests } = await openai(t, [{ text: VALID }])
        const image = (data) => ({ type: 'file', mediaType: 'image/png', data })
        const files = [
          new Uint8Array([1, 2, 3]),
          'data:image/png;base64,AQID',
          'https://example.com/a.png',
        ]
        await ask(agentOn(model), [{ role: 'user', content: files.map(image) }], {
          temperature: 0.5,
          maxOutputTokens: 99,
          providerOptions: { openai: { user: 'u1' } },
        })
        const { temperature, max_tokens, user, messages } = requests[0]
        assert.deepEqual([temperature, max_tokens, user], [0.5, 99, 'u1'])
        assert.deepEqual(
          messages[1].content.map((part) => part.image_url.url),
          [files[1], files[1], files[2]],
        )
      })

      test("sends the files in tools' results after the last result, and refuses bare bytes", async (t) => {
        const { model, requests } = await openai(t, [{ text: VALID }])
        const call = (toolCallId) => ({
          type: 'tool-call',
          toolCallId,
          toolName: 'scan',
          input: {},
        })
        const result = (id, output) => ({
          role: 'tool',
          content: [{ type: 'tool-result', toolCallId: id, toolName: 'scan', output }],
        })
        const holding = (output) => [
          { role: 'user', content: 'Scan both' },
          { role: 'assistant', content: [call('a'), call('b')] },
          result('a', output),
          result('b', 'Blank'),
        ]
        const data = new Uint8Array([1, 2, 3])
        await ask(agentOn(model), holding({ page: { type: 'file', mediaType: 'image/png', data } }))
        assert.deepEqual(
          requests[0].messages.slice(-3).map(({ role, content }) => [role, content]),
          [
            ['tool', '{"page":{"type":"file","mediaType":"image/png"}}'],
            ['tool', 'Blank'],
            ['user', [{ type: 'image_url', image_url: { url: 'data:image/png;base64,AQID' } }]],
          ],
        )
        const refusal = { code: 'invalid_config', message: /'scan' holds bytes/ }
        await assert.rejects(ask(agentOn(model), holding({ data })), refusal)
      })

      test('echoes signed reasoning, in the run and from a session', async (t) => {
        const { model, requests } = await anthropic(t, [
          { thinking: 'hm', text: 'Checking.', calls: [['lookUp', '{"id":7}']] },
          { text: VALID },
        ])
        const agent = agentOn(model, { tools: [lookUp] })
        await ask(agent, 'Charged twice', { sessionId: 's' })
        await ask(agent, 'And again', { sessionId: 's' })
        for (const { messages } of requests.slice(1)) {
          const [thinking, text, call] = messages[1].content
          assert.deepEqual(
            [thinking.thinking, thinking.signature, text.text, call.input],
            ['hm', 'signed:hm', 'Checking.', { id: 7 }],
          )
        }
      })

      test('echoes the signature of a call that was given a new id', async () => {
        const model = scriptedModel(major, [{ input: '{"id":7}' }, VALID])
        const [prompts, signed] = [[], { script: { signature: 'signed' } }]
        async function doGenerate({ prompt }) {
          prompts.push(prompt)
          const reply = await model.doGenerate()
          const content = reply.content.map((part) =>
            part.type === 'text' ? part : { ...part, toolName: 'lookUp', providerMetadata: signed },
          )
          return { ...reply, content }
        }
        const session = { load: () => [], append() {}, clear() {} }
        const agent = agentOn({ ...model, doGenerate }, { tools: [lookUp], session })
        await agent.run('Charged twice', { sessionId: 's' })
        const [[call], [result]] = prompts[1].slice(-2).map(({ content }) => content)
        assert.notEqual(call.toolCallId, 'c')
        assert.deepEqual([call.providerOptions, call.toolCallId], [signed, result.toolCallId])
      })

      test('steps down when the server refuses the format', async (t) => {
        const refusal = failure(400, { message: 'Not supported.', param: 'response_format' })
        const { model, requests } = await openai(t, [refusal, { text: VALID }])
        assert.deepEqual((await ask(agentOn(model), 'Charged twice')).output, ticket)
        assert.deepEqual(
          requests.map((request) => 'response_format' in request),
          [true, false],
        )
      })

      test('gives typed errors that hold no key', async (t) => {
        const key = 'sk-proj-0123456789abcdef'
        const cases = [
          [
            failure(401, { message: `Incorrect API key: ${key}` }),
            { code: 'authentication_failed' },
          ],
          [failure(429, { message: 'Spent', code: 'insufficient_quota' }), { retryable: false }],
          [
            failure(429, { message: 'Slow down' }, { 'retry-after': '3' }),
            { code: 'rate_limited', status: 429, retryAfterMs: 3000, providerMessage: 'Slow down' },
          ],
          [failure(400, { message: 'maximum context length' }), { code: 'context_overflow' }],
          [failure(503, { message: 'Busy' }), { code: 'server_error', retryable: true }],
          [{ text: 'x', finish: 'content_filter' }, { code: 'refusal' }],
          [{ text: '{"queue', finish: 'length' }, { reason: 'truncated' }],
        ]
        for (const [turn, expected] of cases) {
          const { model } = await openai(t, [turn])
          const asking = ask(agentOn(model), 'Charged twice')
          await assert.rejects(asking, expected)
          await assert.rejects(asking, (error) => !inspect(error, { depth: 9 }).includes(key))
        }
      })

      test('names a missing key', async (t) => {
        const { settings } = await openai(t, [{ text: VALID }])
        delete process.env.OPENAI_API_KEY
        const model = createOpenAI({ baseURL: settings.baseURL }).chat('gpt-4o')
        await assert.rejects(ask(agentOn(model), 'Hi'), { code: 'missing_api_key' })
      })

      if (way !== 'stream') return

      test('streams text, and partials from the format and from the answer tool', async (t) => {
        const plain = await openai(t, [{ text: 'One piece at a time' }])
        const pieces = []
        for await (const event of agentOn(plain.model, { outputSchema: undefined }).stream('Hi')) {
          if (event.type === 'text.delta') pieces.push(event.text)
        }
        assert.deepEqual(pieces, ['One pie', 'ce at a', ' time'])

        const turns = [{ text: VALID }]
        const { model, requests } = await openai(t, turns)
        const deltasIn = async (outputMode) => {
          const stream = agentOn(model, { outputMode }).stream('Hi', { partials: true })
          let count = 0
          for await (const { type } of stream) if (type === 'output.delta') count++
          assert.deepEqual((await stream).output, ticket)
          return count
        }
        assert.ok((await deltasIn('auto')) > 1)
        await deltasIn('tool')
        turns[0] = { calls: [[requests.at(-1).tools[0].function.name, VALID]] }
        assert.ok((await deltasIn('tool')) > 1)
      })

      test('a stream that breaks off is a retryable error, never an answer', async (t) => {
        for (const end of ['early', 'reset', 'error']) {
          const { model } = await openai(t, [{ text: VALID, end }])
          await assert.rejects(ask(agentOn(model), 'Hi'), {
            name: 'ProviderError',
            retryable: true,
          })
        }
      })

      test('aborting closes the request', async (t) => {
        const { model, closes } = await openai(t, [{ text: '{"queue"', end: 'never' }])
        const stream = agentOn(model).stream('Hi')
        while (closes.length === 0) await nextTurn()
        stream.abort()
        await assert.rejects(async () => await stream, { code: 'aborted' })
        await closes[0]
      })
    })
  }
}

test('fromLanguageModel names what is wrong with a model that it cannot use', () => {
  assert.throws(() => fromLanguageModel('openai/gpt-5'), {
    code: 'invalid_config',
    message: /gateway/,
  })
  assert.throws(() => fromLanguageModel({ specificationVersion: 'v2' }), { message: /v2; .* v3/ })
})

test('fromLanguageModel refuses an option that it would ignore', () => {
  const model = { specificationVersion: 'v3', provider: 'any', modelId: 'any' }
  assert.throws(() => fromLanguageModel(model, { providerOptions: {} }), {
    code: 'invalid_config',
    message: /providerOptions/,
  })
})
