// Values that `JSON.stringify` would empty, change or throw for.
import assert from 'node:assert/strict'
import { Readable } from 'node:stream'
import { describe, test } from 'node:test'
import { runInNewContext } from 'node:vm'
import { ConfigError } from 'trueshape'
import * as z from 'zod'
import { failure, LOOKUP, lookupTool, scripted } from './support.mjs'

const DONE = { text: 'Done.' }

class Money {
  #cents = 1250
  get cents() {
    return this.#cents
  }
}

/** The result that the model is sent for a tool that returns `value`. */
async function sentFor(value) {
  const { agent, model } = scripted([LOOKUP, DONE], { tools: [lookupTool(() => value)] })
  await agent.run('Go')
  return model.calls[1].messages.at(-1).content[0]
}

describe("a tool's value is spelt out, alone or nested", () => {
  const coded = Object.assign(new RangeError('No funds', { cause: 'secret' }), { code: 'E51' })
  const cases = {
    'an error, without its stack and cause': [
      coded,
      { name: 'RangeError', message: 'No funds', code: 'E51' },
    ],
    'an AggregateError': [
      new AggregateError([new Error('Down')]),
      { name: 'AggregateError', message: '', errors: [{ name: 'Error', message: 'Down' }] },
    ],
    'a RegExp': [/^a+$/i, '/^a+$/i'],
    'numbers that are not finite': [
      [Number.NaN, -Infinity],
      ['NaN', '-Infinity'],
    ],
    'an invalid date': [new Date('soon'), 'Invalid Date'],
    'a symbol': [Symbol('paid'), 'Symbol(paid)'],
    'a function beside data': [
      { id: 1, save() {} },
      { id: 1, save: '[function]' },
    ],
    'values of another realm': [
      runInNewContext('[new Map([[1, 2]]), new Error("Down"), {}]'),
      [[[1, 2]], { name: 'Error', message: 'Down' }, {}],
    ],
  }
  for (const [name, [value, expected]] of Object.entries(cases)) {
    test(name, async () => {
      assert.deepEqual((await sentFor(value)).output, expected)
      assert.deepEqual((await sentFor({ rows: [value] })).output, { rows: [expected] })
    })
  }
})

test('whatever JSON.stringify keeps whole is sent as it writes it', async () => {
  const shared = { id: 1 }
  const value = {
    twice: [shared, shared],
    empty: [{}, [], Object.create(null), new (class Filters {})()],
    absent: undefined,
    nulls: [undefined, null, -0],
    boxed: [Object('a'), Object(1), Object(false)],
    converted: [new Date(0), new URL('https://example.com/'), { toJSON: (key) => key }],
    priced: Object.assign(new Money(), { toJSON: () => '12.50' }),
    ...JSON.parse('{"__proto__":{"x":1},"then":"later","toJSON":1}'),
  }
  assert.deepEqual((await sentFor(value)).output, JSON.parse(JSON.stringify(value)))
})

describe('the model is told that the tool ran, and what could not be sent', () => {
  const cases = {
    Response: new Response('paid'),
    Headers: new Headers({ 'set-cookie': 'secret' }),
    URLSearchParams: new URLSearchParams('a=1'),
    Promise: Promise.resolve(1),
    ReadableStream: new ReadableStream(),
    Readable: Readable.from(['a']),
    Generator: (function* () {})(),
    WeakMap: new WeakMap(),
    Money: new Money(),
    Buffer: Buffer.from('a'),
    Blob: new Blob(['a']),
  }
  for (const [kind, value] of Object.entries(cases)) {
    test(`a ${kind}`, async () => {
      const { output, isError } = await sentFor({ rows: [{ body: value }] })
      assert.equal(isError, true)
      assert.match(output, new RegExp(`^The tool ran, .*\nrows\\.0\\.body: ${kind}$`))
    })
  }

  test('a cycle, in the exact words', async () => {
    const order = { lines: [] }
    order.lines.push({ order })
    assert.equal(
      (await sentFor(order)).output,
      'The tool ran, but its result cannot be sent as JSON. Calling it again would repeat what it did.\nlines.0.order: [circular]',
    )
  })

  const raise = (thrown) => () => {
    throw thrown
  }
  const cyclicMap = new Map()
  const others = {
    'a Response alone': new Response('paid'),
    'a function alone': () => 1,
    'a cycle through a Map': cyclicMap.set('self', cyclicMap),
    'a toJSON that throws': { toJSON: raise(new Error('Detached')) },
    'a toJSON that throws no error': { toJSON: raise(Object.create(null)) },
    'a getter that throws': Object.defineProperty({}, 'a', { enumerable: true, get: raise(null) }),
    'nesting too deep for the stack': JSON.parse(`${'['.repeat(1e5)}${']'.repeat(1e5)}`),
  }
  for (const [name, value] of Object.entries(others)) {
    test(name, async () => {
      const { output, isError } = await sentFor(value)
      assert.equal(isError, true)
      assert.match(output, /^The tool ran, but its result cannot be sent/)
    })
  }
})

describe("a result in a run's input", () => {
  const holding = (output) => [
    { role: 'user', content: 'Go' },
    {
      role: 'assistant',
      content: [{ type: 'tool-call', toolCallId: 'a', toolName: 'lookup', input: {} }],
    },
    {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: 'a', toolName: 'lookup', output }],
    },
  ]

  test('is spelt out, and keeps its files through a session', async () => {
    const files = [new Uint8Array([1, 2]), new URL('gs://bucket/a.png')].map((data) => {
      return { type: 'file', mediaType: 'image/png', data }
    })
    const { agent, model } = scripted([DONE, DONE])
    await agent.run(holding({ tags: new Set(['new']), files }), { sessionId: 'kim' })
    await agent.run('Again', { sessionId: 'kim' })
    assert.deepEqual(model.calls[1].messages[2].content[0].output, { tags: ['new'], files })
  })

  test('is refused before any model call if JSON cannot hold it', async () => {
    const { agent, model } = scripted([DONE])
    const error = await failure(agent.run(holding({ total: new Money() })))
    assert.ok(error instanceof ConfigError)
    assert.match(error.message, /'lookup'.*total: Money/)
    assert.equal(model.calls.length, 0)
  })
})

test('an event stream spells out an input, and names what has no JSON form', async () => {
  const input = { ratio: Number.NaN, match: /a/, total: new Money(), scan: Buffer.from('a') }
  const inputSchema = z.object({ id: z.number() }).transform(() => input)
  const { agent } = scripted([LOOKUP, DONE], { tools: [{ ...lookupTool(), inputSchema }] })
  const body = await agent
    .stream('Go')
    .toEventResponse({ include: { toolInputs: true } })
    .text()
  const [, data] = /event: tool\.start\ndata: (.*)/.exec(body)
  const expected = { ratio: 'NaN', match: '/a/', total: '[Money]', scan: '[Buffer]' }
  assert.deepEqual(JSON.parse(data).input, expected)
})
