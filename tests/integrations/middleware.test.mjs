import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { InvalidOutputError } from 'trueshape'
import { trueshapeMiddleware } from 'trueshape/ai-sdk'
import { z } from 'zod'
import { INVALID, majors, SLOPPY, Ticket, ticket, VALID } from './ai-majors.mjs'

const texts = (...replies) => replies.map((text) => ({ text }))

for (const { name, ai, openai, anthropic } of majors) {
  const output = ai.Output.object({ schema: Ticket })

  /** Both ways of calling, with one result shape, and failing by a throw. */
  const ways = {
    generateText: (call) => ai.generateText(call),
    async streamText(call) {
      const errors = []
      const stream = ai.streamText({ ...call, onError: ({ error }) => errors.push(error) })
      let text = ''
      for await (const piece of stream.textStream) text += piece
      if (errors.length > 0) {
        assert.equal(text, '')
        throw errors[0]
      }
      const fields = ['output', 'totalUsage', 'providerMetadata', 'steps', 'response']
      const entries = fields.map(async (field) => [field, await stream[field]])
      return { ...Object.fromEntries(await Promise.all(entries)), text }
    },
  }

  for (const [way, send] of Object.entries(ways)) {
    describe(`trueshapeMiddleware in ${way} of ${name}`, () => {
      async function setUp(t, turns, options, provider = openai) {
        const { model, requests } = await provider(t, turns)
        const middleware = trueshapeMiddleware({ stream: 'hold', ...options })
        const wrapped = ai.wrapLanguageModel({ model, middleware })
        const call = (more) =>
          send({ model: wrapped, prompt: 'Triage', output, maxRetries: 0, ...more })
        return { call, requests, model }
      }

      test('mends what the AI SDK alone refuses, in one call', async (t) => {
        const { call, requests, model } = await setUp(t, texts(SLOPPY))
        const result = await call()
        assert.deepEqual(result.output, ticket)
        assert.deepEqual(JSON.parse(result.text), ticket)
        assert.equal(result.providerMetadata.trueshape.repairs, 0)
        assert.ok(result.providerMetadata.trueshape.fixes.some(({ path }) => path[0] === 'urgency'))
        assert.equal(requests.length, 1)

        await assert.rejects(call({ model }), { name: 'AI_NoObjectGeneratedError' })
        assert.deepEqual(requests[0], requests[1], 'the first request is not changed')
      })

      test('asks again, and sums the usage', async (t) => {
        const { call, requests } = await setUp(t, texts(INVALID, VALID))
        const { output, text, totalUsage, providerMetadata } = await call()
        assert.deepEqual([output, text], [ticket, VALID])
        assert.deepEqual(providerMetadata.trueshape, { fixes: [], repairs: 1 })
        const { inputTokens, outputTokens, inputTokenDetails } = totalUsage
        assert.deepEqual(
          [inputTokens, outputTokens, inputTokenDetails.cacheReadTokens],
          [20, 10, 4],
        )
        const [question, failed, repair] = requests[1].messages
        assert.deepEqual([question.content, failed.content], ['Triage', INVALID])
        assert.match(repair.content, /• urgency: /)
        assert.deepEqual(requests[1].response_format, requests[0].response_format)
      })

      test('leaves an empty reply out of the repair', async (t) => {
        const { call, requests } = await setUp(t, texts('', VALID))
        assert.deepEqual((await call()).output, ticket)
        assert.deepEqual(
          requests[1].messages.map(({ role }) => role),
          ['user', 'user'],
        )
      })

      test('fails with InvalidOutputError once the repairs are spent', async (t) => {
        const { call, requests } = await setUp(t, texts(INVALID), { maxOutputRetries: 2 })
        await assert.rejects(call(), (error) => {
          assert.ok(error instanceof InvalidOutputError)
          const { reason, attempts, rawText, usage } = error
          assert.deepEqual(
            [reason, attempts, rawText, usage.totalTokens],
            ['invalid', 2, INVALID, 45],
          )
          return true
        })
        assert.equal(requests.length, 3)
      })

      test('refuses a key with two values, of which the AI SDK would take the last', async (t) => {
        const { call } = await setUp(t, texts('{"queue":"billing","urgency":1,"urgency":5}'))
        await assert.rejects(call(), { reason: 'ambiguous' })
      })

      test('does not ask again after the token limit or a filter', async (t) => {
        const { call, requests } = await setUp(t, [
          { text: '{"queue":"bil', finish: 'length' },
          { text: VALID, finish: 'content_filter' },
        ])
        await assert.rejects(call(), { reason: 'truncated', message: /maxOutputTokens/ })
        await assert.rejects(call(), { code: 'refusal' })
        assert.equal(requests.length, 2)
      })

      test('prose that the token limit cut is truncated, as it is for an agent', async (t) => {
        const { call, requests } = await setUp(t, [
          { text: 'Let me think about', finish: 'length' },
        ])
        await assert.rejects(call(), { reason: 'truncated', message: /maxOutputTokens/ })
        assert.equal(requests.length, 1)
      })

      test("passes on a failure of the repair call as the AI SDK's own", async (t) => {
        const failure = { status: 400, body: { error: { message: 'No.' } } }
        const { call } = await setUp(t, [{ text: INVALID }, failure])
        await assert.rejects(call(), { name: 'AI_APICallError', statusCode: 400 })
      })

      test('judges by the given schema, refinements included', async (t) => {
        const schema = Ticket.refine(async ({ urgency }) => urgency < 3, 'Nothing is that urgent')
        const { call, requests } = await setUp(t, texts(VALID.replace('2', '4'), VALID), { schema })
        assert.deepEqual((await call()).output, ticket)
        assert.match(requests[1].messages[2].content, /Nothing is that urgent/)
      })

      test('extra keys do not fail a call that worked without it', async (t) => {
        const { call } = await setUp(t, texts('{"queue":"billing","urgency":2,"confidence":0.9}'))
        assert.deepEqual((await call()).output, ticket)
      })

      test('extra keys fail a call whose own JSON Schema forbids them', async (t) => {
        const { call } = await setUp(t, texts('{"urgency":2,"mood":"calm"}'))
        const properties = { urgency: { type: 'number' } }
        const schema = ai.jsonSchema({ type: 'object', properties, additionalProperties: false })
        await assert.rejects(call({ output: ai.Output.object({ schema }) }), { reason: 'invalid' })
      })

      test('a URL that is not ASCII does not fail a call that worked without it', async (t) => {
        const page = { url: 'https://example.com/wiki/Köln' }
        const { call } = await setUp(t, texts(JSON.stringify(page)))
        const output = ai.Output.object({ schema: z.object({ url: z.url() }) })
        assert.deepEqual((await call({ output })).output, page)
      })

      test('an object of nothing but extra keys is no answer', async (t) => {
        const { call } = await setUp(t, texts('{"error":"I cannot tell"}'))
        const partial = ai.Output.object({ schema: Ticket.partial() })
        await assert.rejects(call({ output: partial }), { reason: 'invalid' })
      })

      test('works for lists, choices and free JSON', async (t) => {
        const replies = texts(`{elements: [${VALID},]}`, '{"result": "SPAM"}', "Here: {'a': None}")
        const { call } = await setUp(t, replies)
        const outputOf = async (output) => (await call({ output })).output
        assert.deepEqual(await outputOf(ai.Output.array({ element: Ticket })), [ticket])
        assert.equal(await outputOf(ai.Output.choice({ options: ['spam', 'ham'] })), 'spam')
        assert.deepEqual(await outputOf(ai.Output.json()), { a: null })
      })

      test("refuses a schema that leaves out a list's envelope, before any call", async (t) => {
        const { call, requests } = await setUp(t, texts(VALID), { schema: z.array(Ticket) })
        await assert.rejects(call({ output: ai.Output.array({ element: Ticket }) }), {
          code: 'invalid_config',
          message: /"elements"/,
        })
        assert.equal(requests.length, 0)
      })

      test('leaves plain text alone', async (t) => {
        const { call } = await setUp(t, texts(SLOPPY), { schema: Ticket })
        assert.equal((await call({ output: undefined })).text, SLOPPY)
      })

      test('mends tool arguments, and runs none that are doubtful', async (t) => {
        const calls = [
          ['refund', "{order_id: 'A7', cents: '250',}"],
          ['refund', '{"orderId":"B8","cents":1,"cents":100}'],
          ['refund', '{"orderId":"C9","cents":"a lot"}'],
        ]
        const { call, requests } = await setUp(t, [
          { text: 'One moment.', calls },
          { text: SLOPPY },
        ])
        const ran = []
        const refund = ai.tool({
          inputSchema: z.object({ orderId: z.string(), cents: z.number() }),
          execute: (input) => ran.push(input),
        })
        const result = await call({ tools: { refund }, stopWhen: ai.stepCountIs(3) })
        assert.deepEqual(ran, [{ orderId: 'A7', cents: 250 }])
        assert.deepEqual(result.output, ticket)
        assert.equal(result.steps[0].text, 'One moment.')
        assert.equal(result.steps[0].providerMetadata.trueshape.fixes[0].toolCallId, 'call_0')
        assert.equal(requests[1].messages.filter(({ role }) => role === 'tool').length, 3)
      })

      test('doubtful JSON beside a last tool call never becomes the output', async (t) => {
        const beside = (text) => ({ text, calls: [['look', '{}']], finish: 'stop' })
        const twice = '{"queue":"billing","urgency":1,"urgency":5}'
        const { call } = await setUp(t, [beside(twice), beside(VALID)])
        const tools = { look: ai.tool({ inputSchema: z.object({}), execute: () => 'seen' }) }
        const outputOf = async () => (await call({ tools })).output
        await assert.rejects(outputOf(), { name: 'AI_NoObjectGeneratedError' })
        assert.deepEqual(await outputOf(), ticket)
      })

      test('keeps the signature of the accepted reasoning only', async (t) => {
        const turns = [
          { thinking: 'first', text: INVALID },
          { thinking: 'second', text: SLOPPY },
        ]
        const { call } = await setUp(t, turns, {}, anthropic)
        const { output, steps } = await call()
        assert.deepEqual(output, ticket)
        const signatures = steps[0].content.flatMap(
          (part) => part.providerMetadata?.anthropic?.signature ?? [],
        )
        assert.deepEqual(signatures, ['signed:second'])
      })

      if (way === 'generateText') {
        test('sums the usage over a retry of the whole call', async (t) => {
          const body = { error: { message: 'Busy.' } }
          const busy = { status: 429, headers: { 'retry-after-ms': '1' }, body }
          const { call } = await setUp(t, [{ text: INVALID }, busy, busy, { text: VALID }])
          const { output, totalUsage } = await call({ maxRetries: 2 })
          assert.deepEqual([output, totalUsage.totalTokens], [ticket, 30])
          assert.equal((await call()).totalUsage.totalTokens, 15)
        })
        return
      }

      test('a stream that breaks off is an error, never an answer', async (t) => {
        for (const end of ['early', 'error']) {
          const { call, requests } = await setUp(t, [
            { text: end === 'early' ? VALID.slice(0, -1) : VALID, end },
          ])
          await assert.rejects(call(), { message: end === 'error' ? /Overloaded/ : /finish/ })
          assert.equal(requests.length, 1)
        }
      })

      test('reasoning flows while text is held, and cancelling closes the repair call', async (t) => {
        const { model, closes } = await anthropic(t, [
          { text: INVALID },
          { thinking: 'again', text: VALID, end: 'never' },
        ])
        const wrapped = ai.wrapLanguageModel({
          model,
          middleware: trueshapeMiddleware({ stream: 'hold' }),
        })
        const { stream } = await wrapped.doStream({
          prompt: [{ role: 'user', content: [{ type: 'text', text: 'Triage' }] }],
          responseFormat: await output.responseFormat,
        })
        const types = []
        for await (const { type } of stream) {
          types.push(type)
          if (type === 'reasoning-delta') break
        }
        assert.deepEqual(
          types.filter((type) => /^(text|stream)-/.test(type)),
          ['stream-start'],
        )
        await closes[1]
      })
    })
  }
}

test('trueshapeMiddleware refuses bad options', () => {
  assert.throws(() => trueshapeMiddleware({ schema: {} }), { code: 'invalid_schema' })
  for (const options of [Ticket, { maxOutputRetries: -1 }, { mend: 'most' }]) {
    assert.throws(() => trueshapeMiddleware(options), { code: 'invalid_config' })
  }
})
