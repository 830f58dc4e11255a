import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { mockProvider } from 'trueshape/testing'
import * as z from 'zod'
import {
  chunked,
  collect,
  collectFailing,
  fault,
  kinds,
  LOOKUP,
  lookupTool,
  nextTask,
  scripted,
  types,
} from '../agent/support.mjs'
import { attemptsOf, INVOICE, Invoice, Line, streamInvoice, writing } from './invoice.mjs'

const TEXT = JSON.stringify(INVOICE)
const WRONG = { ...INVOICE, lines: INVOICE.lines.with(1, { sku: 'nut', quantity: -1 }) }
const answering = (text) => ({
  toolCalls: [{ toolName: 'final_answer', inputChunks: chunked(text) }],
})
const items = (attempt, lines = INVOICE.lines) =>
  lines.map((value, index) => ({ index, value, attempt }))

async function follow(stream, path = ['lines'], itemSchema = Line) {
  const views = [stream.partials(), stream.elements(path, itemSchema), stream]
  const [snapshots, elements, events] = await Promise.all(views.map(collect))
  return { attempts: attemptsOf(snapshots), elements, events, result: await stream }
}

const inEachMode = {
  auto: (value) => writing(value),
  prompt: (value) =>
    writing(`<think>{"customer":"?"}</think>Here:\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\``),
  strict: (value) => writing({ note: null, ...value }),
  tool: (value) => answering(JSON.stringify(value)),
}
for (const [outputMode, reply] of Object.entries(inEachMode)) {
  describe(`in ${outputMode} mode`, () => {
    test('strings grow, other values come whole, and items come as they finish', async () => {
      const stream = streamInvoice([LOOKUP, reply(INVOICE)], { outputMode, tools: [lookupTool()] })
      const { attempts, elements, events } = await follow(stream)
      assert.equal(attempts.length, 1)
      const [drafts] = attempts
      assert.deepEqual(drafts.at(-1), INVOICE)
      assert.ok(new Set(drafts.map(({ customer }) => customer)).size > 2)
      assert.ok(drafts.every(({ status }) => [undefined, 'partly paid'].includes(status)))
      assert.deepEqual(elements, items(0))
      assert.ok(!types(events).includes('text.delta'))
    })

    test('a repair resets the views, and the invalid item ends its attempt', async () => {
      const stream = streamInvoice([reply(WRONG), reply(INVOICE)], { outputMode })
      const { attempts, elements, events } = await follow(stream)
      assert.deepEqual(
        attempts.map((drafts) => drafts.at(-1)),
        [WRONG, INVOICE],
      )
      assert.deepEqual(elements, [items(0)[0], ...items(1)])
      const reset = types(events).indexOf('output.reset')
      assert.deepEqual([events[reset - 1].type, events[reset].attempt], ['output.invalid', 1])
    })
  })
}

describe('resets', () => {
  const dropped = { ...writing(TEXT.slice(0, TEXT.indexOf('nut'))), error: fault('network_error') }

  test('a retry or a fallback in mid-stream starts again', async () => {
    for (const stream of [
      () => streamInvoice([dropped, writing(INVOICE)]),
      () =>
        streamInvoice([dropped], { maxRetries: 0, fallbacks: [mockProvider([writing(INVOICE)])] }),
    ]) {
      const { attempts, elements, result } = await follow(stream())
      assert.deepEqual([attempts.length, attempts[1].at(-1), kinds(result)], [2, INVOICE, ['turn']])
      assert.deepEqual(elements, [items(0)[0], ...items(1)])
    }
  })

  test('JSON written before a tool call is taken back before the tool runs', async () => {
    const script = [{ ...LOOKUP, ...writing('{"customer":"a guess"}') }, writing(INVOICE)]
    const { attempts, events } = await follow(streamInvoice(script, { tools: [lookupTool()] }))
    assert.deepEqual(attempts[1].at(-1), INVOICE)
    assert.equal(types(events).indexOf('output.reset'), types(events).indexOf('tool.start') - 1)
  })

  test('the answer tool outranks the text before it', async () => {
    const script = [{ ...writing('{"customer":"a guess"}'), ...answering(TEXT) }]
    const { attempts, elements } = await follow(streamInvoice(script, { outputMode: 'tool' }))
    assert.deepEqual([attempts[1].at(-1), elements], [INVOICE, items(1)])
  })

  test('a dropped connection is an error in every view, never a shorter answer', async () => {
    const stream = streamInvoice([dropped], { maxRetries: 0 })
    for (const view of [stream.partials(), stream.elements(['lines'], Line), stream]) {
      assert.equal((await collectFailing(view)).error, dropped.error)
    }
  })
})

describe('the last snapshot and the last items are the answer', () => {
  for (const [name, text] of Object.entries({
    'mended as it comes': TEXT.replace('125', "'125'").replace('"sku"', 'SKU').replace(']', ',]'),
    'in a wrapper': `{"invoice": ${TEXT}}`,
    'double encoded': JSON.stringify(TEXT),
    'with a list in a string': JSON.stringify({ ...INVOICE, lines: JSON.stringify(INVOICE.lines) }),
    'before other JSON': `${TEXT}\nSent with {"format": "json"}.`,
    'after other JSON': `With {"format": "json"} it is:\n${TEXT}`,
  })) {
    test(name, async () => {
      for (const size of [1, 7, 1000]) {
        const { attempts, elements, result } = await follow(streamInvoice([writing(text, size)]))
        assert.deepEqual([attempts.at(-1).at(-1), kinds(result)], [INVOICE, ['turn']])
        assert.deepEqual(elements.slice(-3), items(attempts.length - 1))
      }
    })
  }

  test('a root that is a scalar, a wrapped list, or holds dates', async () => {
    const day = '2026-03-01'
    for (const [outputSchema, text, expected, outputMode] of [
      [z.number(), '125', 125],
      [z.string(), '"a long string"', 'a long string'],
      [z.null(), 'null', null],
      [z.array(z.number()), '{"value":[10,20]}', [10, 20], 'strict'],
      [z.number(), 'Here it is: {"value": 125}', 125, 'strict'],
      [z.object({ at: z.array(z.date()) }), `{"at":["${day}"]}`, { at: [new Date(day)] }],
    ]) {
      const stream = streamInvoice([writing(text, 2)], { outputSchema, outputMode })
      const attempts = attemptsOf(await collect(stream.partials()))
      assert.deepEqual([attempts.length, attempts[0].at(-1)], [1, expected])
    }
  })

  test('a wrapped example in prose does not stand in for an invalid answer', async () => {
    const text = 'Like {"value": 1}. Mine is:\n```json\n{"value": "many"}\n```'
    const config = { outputSchema: z.number(), outputMode: 'strict', maxOutputRetries: 0 }
    await assert.rejects(async () => streamInvoice([writing(text)], config), { reason: 'invalid' })
  })
})

describe('partials()', () => {
  test('snapshots share what has not changed', async () => {
    const drafts = await collect(streamInvoice([writing(INVOICE)]).partials())
    const [early, late] = [drafts.find(({ lines }) => lines?.length === 2), drafts.at(-1)]
    assert.equal(early.lines[0], late.lines[0])
    assert.equal(early.lines.length, 2)
  })

  test('a slow consumer gets the newest snapshot, not a queue of old ones', async () => {
    const stream = streamInvoice([writing(INVOICE, 1)])
    const drafts = []
    for await (const draft of stream.partials()) await stream.then(() => drafts.push(draft))
    assert.deepEqual([drafts.length, drafts[1]], [2, INVOICE])
  })

  test('snapshots of a very wide list are coalesced, so that copying stays linear', async () => {
    async function copied(length) {
      const list = Array.from({ length }, (_, index) => index)
      const stream = streamInvoice([writing(list, 16)], { outputSchema: z.array(z.number()) })
      let entries = 0
      let last
      for await (last of stream.partials()) entries += last.length
      assert.deepEqual(last, list)
      return entries
    }
    assert.ok((await copied(50_000)) < 10 * (await copied(5000)))
  })
})

describe('elements()', () => {
  test('an item comes before the model has written the next', async () => {
    const stream = streamInvoice([writing(INVOICE)])
    let finished = false
    stream.then(() => {
      finished = true
    })
    await stream.elements(['lines'], Line).next()
    assert.equal(finished, false)
  })

  test('it follows any list, and gives what the item schema makes of each item', async () => {
    const outputSchema = z.array(z.object({ tags: z.array(z.string()) }))
    const stream = streamInvoice([writing([{ tags: ['a'] }, { tags: ['bb', 'ccc'] }])], {
      outputSchema,
    })
    const length = z.string().transform(async (tag) => tag.length)
    assert.deepEqual(await collect(stream.elements([1, 'tags'], length)), items(0, [2, 3]))
    assert.equal((await collect(stream.elements([], outputSchema.element))).length, 2)
    assert.deepEqual(await collect(stream.elements([5, 'tags'], length)), [])
    await assert.rejects(collect(stream.elements([0], length)), /no list at \[0\]/)
  })

  test('an item with the keys of two branches is given only as the answer has it', async () => {
    const Part = z.union([z.object({ size: z.number() }), z.object({ url: z.string() })])
    const stream = streamInvoice([writing('[{"size": "5", "url": "x"}]', 1)], {
      outputSchema: z.array(Part),
    })
    const items = await collect(stream.elements([], Part))
    assert.deepEqual((await stream).output, [{ url: 'x' }])
    assert.deepEqual(
      items.map(({ value }) => value),
      [{ url: 'x' }],
    )
  })

  test('an item that only its own schema refuses is an error, not a gap', async () => {
    const stricter = Line.extend({ quantity: z.number().min(100) })
    const stream = streamInvoice([writing(INVOICE)])
    const { items: given, error } = await collectFailing(stream.elements(['lines'], stricter))
    assert.deepEqual(given, [items(0)[0]])
    assert.deepEqual(
      [error.code, error.issues[0].path],
      ['invalid_output', ['lines', 1, 'quantity']],
    )
    assert.deepEqual((await stream).output, INVOICE)
  })
})

describe('the runaway guard', () => {
  /** Writes `start` and then `filler` until it is aborted. Later calls play `script`. */
  function runaway(start, filler, script, toDelta = (text) => ({ type: 'text', text })) {
    const mock = mockProvider(script)
    const model = { ...mock, written: 0 }
    model.generate = async (request) => {
      if (model.written > 0) return mock.generate(request)
      request.onDelta(toDelta(start))
      for (; model.written < 1e6; model.written += 100) {
        request.signal.throwIfAborted()
        request.onDelta(toDelta(filler.repeat(100)))
        await nextTask()
      }
      assert.fail('the model was never stopped')
    }
    return model
  }
  const inCall = (text) => ({ type: 'tool-arguments', index: 0, toolName: 'final_answer', text })

  for (const [name, start, filler, config, toDelta] of [
    ['whitespace', '{"customer":', '\n'],
    ['whitespace before anything', '', ' '],
    ['digits', '{"lines":[{"quantity":1', '0'],
    ['whitespace in the answer tool', '{"customer":', ' ', { outputMode: 'tool' }, inCall],
  ]) {
    test(`endless ${name} is stopped and repaired, with partials or without`, async () => {
      for (const partials of [true, false]) {
        const model = runaway(start, filler, [writing(INVOICE)], toDelta)
        const { agent } = scripted([{}], { model, outputSchema: Invoice, ...config })
        const result = await agent.stream('x', { partials })
        assert.deepEqual([result.output, kinds(result)], [INVOICE, ['turn', 'repair']])
        assert.ok(model.written < 20_000)
      }
    })
  }

  test('an answer that was complete before it costs no repair', async () => {
    const model = runaway(TEXT, '\n', [{}])
    const { attempts, result } = await follow(streamInvoice([{}], { model }))
    assert.deepEqual([result.output, kinds(result), attempts.length], [INVOICE, ['turn'], 1])
  })

  test('the digits written so far are never taken for the number', async () => {
    const model = runaway('0.', '3', [writing('0.25')])
    assert.equal((await streamInvoice([{}], { model, outputSchema: z.number() })).output, 0.25)
  })
})
