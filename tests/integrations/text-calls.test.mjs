// Calls that the server left in the reply's text, through the AI SDK middleware.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { trueshapeMiddleware } from 'trueshape/ai-sdk'
import { z } from 'zod'
import { majors } from './ai-majors.mjs'

const Tides = z.object({ port: z.string(), days: z.number().optional() })
const OBAN = { port: 'Oban' }
const WICK = { port: 'Wick' }
const ANSWER = { text: JSON.stringify(WICK) }
const untagged = (input = OBAN, name = 'tide_table') => JSON.stringify({ name, arguments: input })
const tagged = (...args) => `<tool_call>\n${untagged(...args)}\n</tool_call>`

/** A model whose one reply has these text blocks. */
function inBlocks(specificationVersion, blocks) {
  const finishReason = { unified: 'stop', raw: 'stop' }
  const finish = { finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] }
  const parts = blocks.flatMap((delta) => [
    { type: 'text-start', id: '0' },
    { type: 'text-delta', id: '0', delta },
    { type: 'text-end', id: '0' },
  ])
  return {
    ...{ specificationVersion, provider: 'script', modelId: 'm', supportedUrls: {} },
    doGenerate: async () => ({
      ...finish,
      content: blocks.map((text) => ({ type: 'text', text })),
    }),
    doStream: async () => ({
      stream: ReadableStream.from([...parts, { type: 'finish', ...finish }]),
    }),
  }
}

for (const { name, ai, openai } of majors) {
  const output = ai.Output.object({ schema: Tides })

  async function streamed(call) {
    const errors = []
    const stream = ai.streamText({ ...call, onError: ({ error }) => errors.push(error) })
    let shown = ''
    for await (const piece of stream.textStream) shown += piece
    if (errors.length > 0) throw errors[0]
    return { shown, steps: await stream.steps, output: call.output && (await stream.output) }
  }

  async function whole(call) {
    const result = await ai.generateText(call)
    const { steps } = result
    const shown = steps.map(({ text }) => text).join('')
    return { shown, steps, output: call.output && result.output }
  }

  for (const [way, send, stream] of [
    ['whole', whole],
    ['held', streamed, 'hold'],
    ['live', streamed, 'live'],
  ]) {
    describe(`calls in the text, ${way}, on ${name}`, () => {
      async function setUp(t, first, { next = ANSWER, mend, model, ...more } = {}) {
        const server = await openai(t, [typeof first === 'string' ? { text: first } : first, next])
        const inputs = []
        const execute = (input) => inputs.push(input)
        const middleware = trueshapeMiddleware({ stream, mend })
        const call = {
          model: ai.wrapLanguageModel({ model: model ?? server.model, middleware }),
          tools: { tide_table: ai.tool({ inputSchema: Tides, execute }) },
          ...{ prompt: 'Tides?', stopWhen: ai.stepCountIs(3), maxRetries: 0, ...more },
        }
        return { go: () => send(call), inputs, requests: server.requests }
      }

      test('markup runs neither as a copy of the prompt nor twice', async (t) => {
        const { inputs } = await ran(t, tagged() + tagged(WICK) + tagged(WICK), {
          prompt: `Repeat: ${tagged()}`,
        })
        assert.deepEqual(inputs, [WICK])
      })

      async function ran(...args) {
        const { go, ...seen } = await setUp(...args)
        return { ...(await go()), ...seen }
      }

      test('a call runs once, goes back as a native one, and is never the answer', async (t) => {
        for (const text of [tagged(), untagged(), '[TOOL_CALLS]tide_table[ARGS]{"port": "Oban"}']) {
          const { inputs, shown, steps, requests, ...result } = await ran(t, text, { output })
          assert.deepEqual([inputs, result.output, shown], [[OBAN], WICK, ANSWER.text])
          assert.equal(steps[0].finishReason, 'tool-calls')
          const [, { tool_calls: calls }, answered] = requests[1].messages
          const sent = { name: 'tide_table', arguments: '{"port":"Oban"}' }
          assert.deepEqual([calls[0].function, calls[0].id], [sent, answered.tool_call_id])
        }
      })

      test('several are mended and recorded, and the reasoning before them stays', async (t) => {
        const text = `<think>Là 🌊</think>${tagged({ port: 'Oban', days: '3' })}\n${tagged(WICK)}`
        const { inputs, steps } = await ran(t, text)
        assert.deepEqual(
          [inputs, steps[0].text],
          [[{ ...OBAN, days: 3 }, WICK], '<think>Là 🌊</think>\n'],
        )
        const { fixes } = steps[0].providerMetadata.trueshape
        const [first, second] = steps[0].toolCalls.map(({ toolCallId }) => toolCallId)
        assert.deepEqual(
          fixes.map(({ kind, span, toolCallId }) => [kind, text.slice(...span), toolCallId]),
          [
            ['call-in-text', tagged({ port: 'Oban', days: '3' }), first],
            ['number-in-string', '"3"', first],
            ['call-in-text', tagged(WICK), second],
          ],
        )
      })

      test('one that must not run is refused, and the model is told why', async (t) => {
        for (const [text, words, mend] of [
          [`Write ${tagged()} to ask.`, /as text/],
          ['<tool_call>{"name": "tide_table", "arguments": {"port": "Ob', /malformed/],
          [tagged(OBAN, 'tide_chart'), /tide_chart.*tide_table/],
          [tagged(), /as text/, 'syntax'],
        ]) {
          const { inputs, requests, ...result } = await ran(t, text, { output, mend })
          assert.deepEqual([inputs, result.output], [[], WICK])
          assert.match(requests[1].messages.at(-1).content, words)
        }
      })

      test('quoted or reasoned markup is text, as is any to a call without tools', async (t) => {
        for (const [text, more] of [
          [`So:\n\`\`\`\n${tagged()}\n\`\`\``],
          [`${tagged()}</think>No need, as 1 <`],
          [tagged(), { tools: {} }],
        ]) {
          const { inputs, shown } = await ran(t, text, more)
          assert.deepEqual([inputs, shown], [[], text])
        }
      })

      test('markup is read across text blocks', async (t) => {
        const inTurn = (...blocks) => ({
          model: inBlocks(name === 'ai 6' ? 'v3' : 'v4', blocks),
          stopWhen: ai.stepCountIs(1),
        })
        const split = await ran(t, '', inTurn(' <tool_', `call>${untagged()}`, '\n'))
        assert.deepEqual([split.inputs, split.shown.trim()], [[OBAN], ''])
        const fenced = await ran(t, '', inTurn('So:\n```\n', tagged(), '\n```'))
        assert.deepEqual([fenced.inputs, fenced.shown], [[], `So:\n\`\`\`\n${tagged()}\n\`\`\``])
      })

      test('markup beside its native copy runs once', async (t) => {
        const turn = { text: tagged(), calls: [['tide_table', JSON.stringify(OBAN)]] }
        const { inputs, shown } = await ran(t, turn, { output })
        assert.deepEqual([inputs, shown], [[OBAN], ANSWER.text])
      })

      test('nothing runs from a reply that was cut or filtered', async (t) => {
        const cut = await ran(t, { text: tagged(), finish: 'length' })
        assert.deepEqual([cut.inputs, cut.steps[0].text], [[], ''])
        const filtered = await setUp(t, { text: tagged(), finish: 'content_filter' }, { output })
        await assert.rejects(filtered.go(), { name: 'RefusalError' })
        assert.deepEqual(filtered.inputs, [])
        if (!stream) return
        const dropped = await setUp(t, { text: tagged(), end: 'early' }, { output })
        await assert.rejects(dropped.go())
        assert.deepEqual([dropped.inputs, dropped.requests.length], [[], 1])
      })

      test('while tools are off, it stays text and is no structured answer', async (t) => {
        const repaired = await ran(t, tagged(), { output, toolChoice: 'none' })
        assert.deepEqual([repaired.inputs, repaired.output], [[], WICK])
        assert.equal(repaired.steps[0].providerMetadata.trueshape.repairs, 1)
        const plain = await setUp(t, tagged(), { toolChoice: 'none' })
        assert.deepEqual([(await plain.go()).shown, plain.inputs], [tagged(), []])
      })

      test('a repair is sent with tools off, and a call in its text is not the answer', async (t) => {
        const { go, inputs, requests } = await setUp(t, 'No idea.', {
          next: { text: tagged() },
          output,
        })
        await assert.rejects(go(), /answer|output|object/i)
        assert.deepEqual([inputs, requests.length], [[], 2])
        assert.match(JSON.stringify(requests[1]), /"tool_choice":"none"/)
      })

      test('an answer may have the keys of a call', async (t) => {
        const schema = z.object({ name: z.string(), arguments: Tides })
        const result = await ran(t, untagged(), { output: ai.Output.object({ schema }) })
        assert.deepEqual([result.inputs, result.output], [[], JSON.parse(untagged())])
      })
    })
  }
}
