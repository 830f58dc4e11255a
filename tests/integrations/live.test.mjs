import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { setImmediate as nextTurn } from 'node:timers/promises'
import fc from 'fast-check'
import { ConfigError, InvalidOutputError } from 'trueshape'
import { trueshapeMiddleware } from 'trueshape/ai-sdk'
import { z } from 'zod'
import { INVALID, majors, SLOPPY, Ticket, ticket, VALID } from './ai-majors.mjs'

const Line = z.object({ item: z.string(), quantity: z.number().max(100) })
const Order = z.object({ customer: z.string(), lines: z.array(Line), note: z.string().optional() })
const Shape = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('circle'), label: z.string(), radius: z.number() }),
  z.object({ kind: z.literal('word'), label: z.string(), radius: z.string() }),
])
const lines = [
  { item: 'rope "no. 4"', quantity: 2 },
  { item: 'tar é 😀', quantity: 7 },
]
const order = { customer: 'Ann Lee', lines, note: 'by noon' }

const cut = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, 'gu')) ?? []

/** A model that streams each of `turns`, `{ chunks, after?, finish? }`, and counts what it sent. */
function scripted(specificationVersion, turns) {
  const sent = { calls: 0, chunks: 0 }
  async function* parts({ chunks, after = [], finish = 'stop' }) {
    yield { type: 'text-start', id: '0' }
    for (const delta of chunks) {
      // The reader has dealt with one chunk before the next one comes.
      await nextTurn()
      sent.chunks++
      yield { type: 'text-delta', id: '0', delta }
    }
    await nextTurn()
    yield* [{ type: 'text-end', id: '0' }, ...after]
    const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } }
    yield { type: 'finish', finishReason: { unified: finish, raw: finish }, usage }
  }
  const doStream = async () => ({
    stream: ReadableStream.from(parts(turns[Math.min(sent.calls++, turns.length - 1)])),
  })
  return {
    specificationVersion,
    provider: 'script',
    modelId: 'm',
    supportedUrls: {},
    doStream,
    sent,
  }
}

test('refuses another way to stream', () => {
  assert.throws(() => trueshapeMiddleware({ stream: true }), ConfigError)
})

for (const { name, ai, openai, anthropic } of majors) {
  const { Output } = ai
  const version = name === 'ai 6' ? 'v3' : 'v4'
  const wrap = (model, options) =>
    options ? ai.wrapLanguageModel({ model, middleware: trueshapeMiddleware(options) }) : model

  /** All that a reader of one view sees. Without `options` there is no middleware. */
  async function watch(turns, output, options, { view = 'partialOutputStream', ...call } = {}) {
    const script = Array.isArray(turns) ? scripted(version, turns) : turns
    const seen = { values: [], chunks: [], reported: [] }
    const onError = ({ error }) => seen.reported.push(error)
    const result = ai.streamText({
      model: wrap(script, options),
      prompt: 'Go',
      output,
      onError,
      ...call,
    })
    try {
      for await (const value of result[view]) {
        seen.values.push(structuredClone(value))
        seen.chunks.push(script.sent?.chunks)
      }
    } catch (error) {
      seen.thrown = error
    }
    try {
      seen.output = await result.output
    } catch (error) {
      seen.rejected = error
    }
    return { ...seen, calls: script.sent?.calls, result }
  }
  // Live is the default.
  const LIVE = {}
  const live = (texts, output, call, options) =>
    watch(
      texts.map((text) => (typeof text === 'string' ? { chunks: cut(text, 3) } : text)),
      output,
      { ...LIVE, ...options },
      call,
    )

  for (const stream of ['hold', 'live']) {
    test(`${name} stops and repairs an answer that runs away, with stream: '${stream}'`, async () => {
      const endless = ['{"customer":', ...Array(500).fill(' '.repeat(100))]
      const script = scripted(version, [{ chunks: endless }, { chunks: [JSON.stringify(order)] }])
      const seen = await watch(script, Output.object({ schema: Order }), { stream })
      assert.deepEqual(seen.output, order)
      assert.equal(seen.calls, 2)
      assert.ok(script.sent.chunks < 100, `${script.sent.chunks} chunks were read`)
    })
  }

  function assertThrown(seen, reason) {
    assert.ok(seen.thrown instanceof InvalidOutputError, String(seen.thrown))
    assert.equal(seen.thrown.reason, reason)
    assert.deepEqual(seen.reported, [seen.thrown])
    assert.equal(seen.rejected, seen.thrown)
  }

  const ofOrder = Output.object({ schema: Order })
  const ofTicket = Output.object({ schema: Ticket })
  const ofLines = Output.array({ element: Line })

  describe(`stream: 'live' with ${name}`, () => {
    const clean = {
      object: [ofOrder, order],
      array: [ofLines, { elements: lines }],
      json: [Output.json(), order],
    }
    for (const [kind, [output, value]] of Object.entries(clean)) {
      test(`a clean ${kind} gives the partials that it gives without us, from the same chunk`, async () => {
        for (const text of [JSON.stringify(value), JSON.stringify(value, null, 2)]) {
          for (const size of [1, 4, 1000]) {
            const turns = [{ chunks: cut(text, size) }]
            const [bare, ours] = [await watch(turns, output), await watch(turns, output, LIVE)]
            assert.deepEqual([ours.output, ours.chunks[0]], [bare.output, bare.chunks[0]])
            // A string is shown from its first character, and not from its opening quote.
            const begun = bare.values.filter((partial) => !JSON.stringify(partial).includes(':""'))
            if (size === 1) assert.deepEqual(ours.values, begun)
          }
        }
      })
    }

    test('a number or an enum value is shown only when whole', async () => {
      const output = Output.object({ schema: z.object({ size: z.enum(['small']), n: z.number() }) })
      const { values } = await live([{ chunks: [...'{"size":"small","n":125}'] }], output)
      assert.deepEqual(values, [{}, { size: 'small' }, { size: 'small', n: 125 }])
    })

    test('partials come mended, through a real provider', async (t) => {
      const { model } = await openai(t, [{ text: `<think>{"queue":"shipping"}</think>${SLOPPY}` }])
      const { values, output, result } = await watch(model, ofTicket, LIVE)
      assert.deepEqual([values.slice(-2), output], [[{ queue: 'billing' }, ticket], ticket])
      assert.ok((await result.providerMetadata).trueshape.fixes.length > 0)
    })

    test('signed reasoning stays with the answer', async (t) => {
      const { model } = await anthropic(t, [{ thinking: 'Hm', text: VALID }])
      const { result } = await watch(model, ofTicket, LIVE)
      const [reasoning, text] = (await result.content).slice(-2)
      assert.equal(reasoning.providerMetadata.anthropic.signature, 'signed:Hm')
      assert.equal(text.text, VALID)
    })

    test('elements come mended, before the reply ends', async () => {
      const text = "{elements: [{item: 'rope', quantity: '2'}, {item: 'tar', quantity: 7}]}"
      const { values, chunks } = await live([text], ofLines, { view: 'elementStream' })
      assert.deepEqual(values, [
        { item: 'rope', quantity: 2 },
        { item: 'tar', quantity: 7 },
      ])
      assert.ok(chunks[0] < cut(text, 3).length - 5)
    })

    test('repairs while no value has gone out', async () => {
      for (const first of ['I would rather chat.', '{"queue":"returns","urgency":2}']) {
        const { values, output, calls } = await live([first, VALID], ofTicket)
        assert.deepEqual(
          [values.slice(-2), output, calls],
          [[{ queue: 'billing' }, ticket], ticket, 2],
        )
      }
      const listed = await live(['{"elements":[7]}', JSON.stringify({ elements: lines })], ofLines)
      assert.deepEqual(listed.output, lines)
    })

    test('repairs where the new answer goes on from what has gone out', async () => {
      for (const first of ['{"queue":"billing"}', '{"queue":"billing","urgency":"high"}']) {
        const { output, result } = await live([first, '{"urgency":2,"queue":"billing"}'], ofTicket)
        assert.deepEqual([output, await result.text], [ticket, VALID])
      }
    })

    const second = '{"queue":"shipping","urgency":1}'
    const lost = {
      'an invalid answer': [INVALID, 'invalid', 1],
      'a repair that changes a right field': ['{"queue":"shipping"}', 'invalid', 2],
      'a second answer': [`${second} or ${VALID}`, 'ambiguous', 2],
      'a draft in reasoning that had no opening tag': [`${VALID}</think>${second}`, 'ambiguous', 1],
      'a cut reply': [{ chunks: cut(VALID.slice(0, -4), 3), finish: 'length' }, 'truncated', 1],
    }
    for (const [kind, [turn, reason, calls]] of Object.entries(lost)) {
      test(`${kind} is thrown to every reader`, async () => {
        for (const view of ['partialOutputStream', 'textStream']) {
          const seen = await live([turn, VALID], ofTicket, { view })
          assertThrown(seen, reason)
          assert.equal(seen.calls, calls)
          if (view === 'textStream') assert.throws(() => JSON.parse(seen.values.join('')))
        }
      })
    }

    test('a refused answer of which only the first bracket has gone out ends the stream', async () => {
      const { thrown, rejected, reported, result } = await live(['{"queue":"returns"}'], ofTicket)
      assert.ok(!thrown && rejected && reported[0] instanceof InvalidOutputError)
      const types = []
      for await (const { type } of result.toUIMessageStream()) types.push(type)
      assert.deepEqual(types.slice(-3), ['error', 'finish-step', 'finish'])
    })

    test('an invalid element is thrown to elementStream, which would skip it', async () => {
      const elements = [lines[0], { item: 'nails', quantity: 500 }, lines[1]]
      const seen = await live([JSON.stringify({ elements })], ofLines, { view: 'elementStream' })
      assertThrown(seen, 'invalid')
    })

    test('a refinement of `schema` is judged before the text is finished', async () => {
      const schema = Ticket.refine(({ urgency }) => urgency > 2)
      assertThrown(await live([VALID], ofTicket, {}, { schema }), 'invalid')
    })

    test('a reply that ends early, before its last bracket, is thrown', async (t) => {
      const { model } = await openai(t, [{ text: VALID.slice(0, -1), end: 'early' }])
      const { thrown, rejected } = await watch(model, ofTicket, LIVE)
      assert.ok(thrown && rejected)
    })

    test('streamObject fills in, and throws', async () => {
      const run = async (text) => {
        const model = wrap(scripted(version, [{ chunks: cut(text, 3) }]), LIVE)
        const result = ai.streamObject({ model, schema: Ticket, prompt: 'Go', onError() {} })
        const values = []
        for await (const value of result.partialObjectStream) values.push(value)
        return [values.length, await result.object]
      }
      assert.deepEqual(await run(SLOPPY), [3, ticket])
      await assert.rejects(run(INVALID), InvalidOutputError)
    })

    describe('before a tool call', () => {
      const after = [{ type: 'tool-call', toolCallId: 'c', toolName: 'look', input: '{}' }]
      const calling = (text) => ({ chunks: cut(text, 3), after, finish: 'tool-calls' })
      const tools = { look: ai.tool({ inputSchema: z.object({}), execute: () => 'found' }) }
      const steps = (count) => ({ tools, stopWhen: ai.stepCountIs(count) })

      test('text stays in its step, and the next step gives the answer', async () => {
        for (const text of ['Let me look.', second]) {
          const { output, result } = await live([calling(text), VALID], ofTicket, steps(2))
          assert.deepEqual([(await result.steps)[0].text, output], [text, ticket])
        }
      })

      test('invalid JSON never becomes the output', async () => {
        const { result, rejected } = await live([calling(INVALID)], ofTicket, steps(1))
        assert.ok(rejected)
        assert.match(await result.text, /^[^}]*not a valid answer/)
      })

      test('elements are not joined to those of the next step', async () => {
        const [draft, answer] = [lines.toReversed(), lines].map((elements) =>
          JSON.stringify({ elements }),
        )
        const call = { ...steps(2), view: 'elementStream' }
        assertThrown(await live([calling(draft), answer], ofLines, call), 'ambiguous')
      })
    })

    test("the output is the held mode's, or the stream throws", async (t) => {
      const words = fc.oneof(
        fc.string({ unit: 'binary', maxLength: 5 }),
        fc.constantFrom('a "b", c', '}', '12'),
      )
      const line = fc.record({
        item: fc.oneof(words, fc.nat(9)),
        quantity: fc.oneof(fc.nat(110), fc.constant('3')),
      })
      const list = fc.array(line, { maxLength: 3 })
      const shape = fc.record({
        label: words,
        radius: fc.constantFrom(1, '1'),
        kind: fc.constantFrom('circle', 'Word'),
      })
      const kinds = [
        [ofOrder, fc.record({ customer: words, lines: list, note: fc.option(words) })],
        [ofLines, fc.oneof(list, fc.record({ elements: list }))],
        [
          Output.object({ schema: z.object({ shapes: z.array(Shape) }) }),
          fc.record({ shapes: fc.array(shape, { maxLength: 2 }) }),
        ],
        [Output.object({ schema: z.union([Line, Line.pick({ item: true })]) }), line],
        [
          Output.object({ schema: z.record(z.string(), z.number()) }),
          fc.dictionary(fc.constantFrom('b', '2', '1'), fc.nat(20)),
        ],
        [
          Output.choice({ options: ['yes', 'yes but'] }),
          fc.record({ result: fc.constantFrom('yes', 'Yes but', 'no') }),
        ],
        [Output.json(), fc.jsonValue({ maxDepth: 2 })],
      ]
      const manners = fc.constantFrom(
        (a) => a,
        (a) => `Here:\n\`\`\`json\n${a}\n\`\`\`\nDone.`,
        (a) => a.replace(/"(\w+)":/g, '$1: ').replace(/\}$/, ',}'),
        (a) => `{"answer":${a}}`,
        (a) => `[${a}]`,
        (a) => JSON.stringify(a),
        (a) => a.slice(0, -1),
        (a) => a.slice(0, a.length / 2),
        (a) => `${a.slice(0, -1)},"extra":1}`,
        (a, b) => `{"answer":${a},"other":${b}}`,
        (a, b) => `${a.slice(0, -1)},${b.slice(1)}`,
        (a, b) => `${a}\nNo, rather:\n${b}`,
        (a, b) => `<think>${a}</think>${b}`,
        (a, b) => `${a}</think>${b}`,
        (a, b) => `${a.slice(0, a.length / 2)}\n\`\`\`json\n${b}\n\`\`\``,
      )
      const cases = fc.constantFrom(...kinds).chain(([output, values]) => {
        const json = values.map((value) => JSON.stringify(value))
        const finish = fc.constantFrom('stop', 'stop', 'stop', 'length')
        const turn = fc
          .tuple(manners, json, json, fc.constantFrom(2, 5, 11, 1000), finish)
          // Unlike `cut`, this splits surrogate pairs.
          .map(([write, a, b, size, finish]) => ({
            chunks: write(a, b).match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [],
            finish,
          }))
        return fc.tuple(fc.constant(output), fc.tuple(turn, turn))
      })

      const count = { same: 0, bothFailed: 0, onlyLiveFailed: 0 }
      const property = fc.asyncProperty(cases, async ([output, turns]) => {
        const call = { view: output === ofLines ? 'elementStream' : 'partialOutputStream' }
        const [held, ours] = [
          await watch(turns, output, { stream: 'hold' }, call),
          await watch(turns, output, LIVE, call),
        ]
        if (ours.rejected) {
          count[held.rejected ? 'bothFailed' : 'onlyLiveFailed']++
          // The call's own validator has the last word on a finished text, in both modes.
          if (ours.reported.length === 0)
            return assert.equal(ours.rejected.name, held.rejected?.name)
          assert.ok(ours.reported[0] instanceof InvalidOutputError)
          const showedNothing = ours.values.every((value) => JSON.stringify(value) === '{}')
          return assert.ok(showedNothing || ours.thrown === ours.reported[0])
        }
        count.same++
        assert.deepEqual([ours.output, ours.thrown], [held.output, held.rejected])
        if (output === ofLines) assert.deepEqual(ours.values, held.output)
        else assert.deepEqual(ours.values.at(-1), held.values.at(-1))
      })
      const numRuns = Number(process.env.RUNS ?? 200)
      await fc.assert(property, { seed: 17, numRuns })
      t.diagnostic(JSON.stringify(count))
      assert.ok(count.same > numRuns / 3 && count.onlyLiveFailed > 0)
    })
  })
}
