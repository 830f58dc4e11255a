// Servers cut, repeat and restart the pieces of streamed calls. No tool may run twice for it.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { Agent, tool } from 'trueshape'
import { openaiCompatible } from 'trueshape/providers'
import { z } from 'zod'
import { chat, chunk } from './apis/chat.mjs'
import { ask } from './support/calls.mjs'
import { json, seededRandom, sse } from './support/loopback.mjs'

const _ = undefined
const piece = ([index, id, name, written]) => ({
  index,
  id,
  function: { name, arguments: written },
})
const chunksOf = (pieces) => pieces.map((fields) => chunk({ tool_calls: [piece(fields)] }))
const callsOf = (reply) => reply.toolCalls.map((call) => `${call.toolName}${call.arguments}`)

/** A model whose first reply is `first`, and whose later ones are text. */
function replying(first) {
  const bodies = [first.body]
  const fetch = async () => new Response(bodies.shift() ?? chat.reply({ text: 'Done.' }).body)
  return openaiCompatible('m', { baseUrl: 'http://127.0.0.1', fetch })
}

describe('joining the streamed pieces of calls', () => {
  const OBAN = '{"port":"Oban"}'
  const first = [0, 'a', 'f', OBAN]
  const RANDOM = 'Lq7woT0puK4tQY6n'
  const RESPONSE_ID = '5d1c7e0a-93b2-4f6e-8a41-0c2f9b7d3e65'
  const once = {
    'repeated whole': [[0, 'a', 'f', '{"port":'], [0, _, _, '"Oban"}'], first],
    'repeated with no name': [first, [0, _, _, OBAN]],
    'repeated with no index': [first, [_, 'a', 'f', OBAN]],
    'repeated with other spacing and escapes': [first, [0, 'a', 'f', '{ "port": "\\u004fban" }']],
    'repeated, and broken off': [first, [0, 'a', 'f', '{"port":"Ob']],
    'sent after {}': [[0, 'a', 'f', '{}'], first],
    'sent in pieces after {}': [
      [0, 'a', 'f', '{}'],
      [0, _, _, '{"port":'],
      [0, _, _, '"Oban"}'],
    ],
    'followed by {}': [first, [0, 'a', 'f', '{}']],
    'started over': [[0, 'a', 'f', '{"port":"Ob'], first],
    'sent from its start in every piece': [
      [0, 'a', 'f', '{"p'],
      [0, _, _, '{"port":'],
      [0, _, _, OBAN],
    ],
  }
  const cases = {
    ...Object.fromEntries(
      Object.entries(once).map(([name, sent]) => [
        `a call counts once when it is ${name}`,
        [sent, [`f${OBAN}`]],
      ]),
    ),
    'equal calls with different ids stay two': [
      [first, [1, 'b', 'f', OBAN]],
      [`f${OBAN}`, `f${OBAN}`],
    ],
    'a call counts once when it is repeated under a new index with its random id': [
      [
        [0, RANDOM, 'f', '{"port":'],
        [0, _, _, '"Oban"}'],
        [1, 'b', 'g', '{}'],
        [2, RANDOM, 'f', '{ "port": "Oban" }'],
        [3, 'c', 'h', '{}'],
      ],
      [`f${OBAN}`, 'g{}', 'h{}'],
    ],
    ...Object.fromEntries(
      ['', 'call_0', 'call-rollDice', 'functions.rollDice:0', RESPONSE_ID].map((id) => [
        `equal calls stay two if the server gives every call the id '${id}'`,
        [[0, 1].map((index) => [index, id, 'rollDice', '{}']), ['rollDice{}', 'rollDice{}']],
      ]),
    ),
    'equal calls stay two if a different call has their random id too': [
      ['f', 'g', 'f'].map((name, index) => [index, RANDOM, name, '{}']),
      ['f{}', 'g{}', 'f{}'],
    ],
    'a repeated call with no arguments counts once': [
      [
        [0, 'a', 'f', '{}'],
        [0, 'a', 'f', '{}'],
      ],
      ['f{}'],
    ],
    'a nested object that starts as its parent does is no restart': [
      [
        [0, 'a', 'f', '{"a":'],
        [0, 'a', 'f', '{"a":1}'],
        [0, 'a', 'f', '}'],
      ],
      ['f{"a":{"a":1}}'],
    ],
    'calls stay two if their long integers differ in the last digit': [
      [
        [0, '', 'f', '{"n":9007199254740992}'],
        [0, '', 'f', '{"n":9007199254740993}'],
      ],
      ['f{"n":9007199254740992}', 'f{"n":9007199254740993}'],
    ],
    'calls that share an index and have no id keep their order': [
      [
        [0, '', 'f', '{"n":1}'],
        [0, '', 'f', '{"n":2}'],
        [0, '', 'g', '{"n":3}'],
      ],
      ['f{"n":1}', 'f{"n":2}', 'g{"n":3}'],
    ],
    'arguments that grow under one id are not two calls': [
      [
        [0, 'a', 'f', '{"n":1}'],
        [0, 'a', 'f', '{"n":1,"m":2}'],
      ],
      ['f{"n":1}{"n":1,"m":2}'],
    ],
  }
  for (const [name, [pieces, expected]] of Object.entries(cases)) {
    test(name, async () => {
      const chunks = [...chunksOf(pieces), chunk({}, 'tool_calls')]
      const model = replying(sse(chunks.map((each) => ({ ...each, id: RESPONSE_ID }))))
      assert.deepEqual(callsOf(await ask(model, { streamed: true })), expected)
    })
  }

  test('a stream that ends by repeating its whole message gives each call once', async () => {
    const message = { content: 'Looking.', tool_calls: [piece(first)] }
    const last = { choices: [{ message, finish_reason: 'tool_calls' }] }
    const stream = sse([chunk({ content: 'Looking.' }), ...chunksOf([[1, 'a', 'f', OBAN]]), last])
    const reply = await ask(replying(stream), { streamed: true })
    assert.deepEqual([reply.text, callsOf(reply)], ['Looking.', [`f${OBAN}`]])
  })

  test('a call that spent the whole limit is cut, whatever the server says', async () => {
    const tool_calls = [piece([0, 'a', 'f', '{}'])]
    const usage = { prompt_tokens: 5, completion_tokens: 10 }
    const whole = json({
      choices: [{ message: { tool_calls }, finish_reason: 'tool_calls' }],
      usage,
    })
    const stream = sse([chunk({ tool_calls }, 'tool_calls'), { choices: [], usage }, '[DONE]'])
    for (const sent of [whole, stream]) {
      const reasonFor = async (request) => (await ask(replying(sent), request)).finishReason
      assert.equal(await reasonFor({ maxOutputTokens: 10 }), 'length')
      assert.equal(await reasonFor({ providerOptions: { max_tokens: 10 } }), 'length')
      assert.equal(await reasonFor({ maxOutputTokens: 11 }), 'tool_calls')
      assert.equal(await reasonFor({}), 'tool_calls')
    }
  })
})

/** Seeded choices, and the streams of a server that has some of the known habits. */
function generator(seed) {
  const random = seededRandom(seed)
  const below = (count) => Math.floor(random() * count)
  const pick = (choices) => choices[below(choices.length)]
  const cutUp = (text) => {
    const size = pick([1, 3, 8, 1000])
    const parts = []
    for (let at = 0; at < text.length; at += parts.at(-1).length) {
      parts.push(text.slice(at, at + 1 + below(size)))
    }
    return parts
  }
  const inputOf = (depth) => ({
    ...(depth > 0 && below(2) && { inner: inputOf(depth - 1) }),
    note: pick(['', 'Oban', '}{', '{}', 'a "b" \\', '{"note":', '  ', 'Köln 🌊']),
  })
  const calls = Array.from({ length: 1 + below(3) }, (_, n) => ({
    name: pick(['book', 'cancel']),
    input: { ...inputOf(2), n },
  }))

  const marks = pick(['both', 'both', 'from 1', 'one index', 'no index', 'no id', 'neither'])
  const habit = pick(['plain', 'placeholder', 'so far', 'restart'])
  const repeat = pick(['never', 'at once', 'at the end'])
  const namesAll = below(2)
  const marksOf = (n) => [
    { 'from 1': n + 1, 'one index': 0, 'no index': _, neither: _ }[marks] ??
      (/no index|neither/.test(marks) ? _ : n),
    /no id|neither/.test(marks) ? _ : `id${n}`,
  ]
  const whole = ({ name, input }) => [
    ...marksOf(input.n),
    name,
    JSON.stringify(input, null, below(2)),
  ]
  const piecesOf = (call) => {
    const text = JSON.stringify(call.input)
    const parts = cutUp(text)
    const head = (written) => [...marksOf(call.input.n), call.name, written]
    const tail = (written) => (namesAll ? head(written) : [marksOf(call.input.n)[0], _, _, written])
    const run = ([opening, ...rest]) => [head(opening), ...rest.map(tail)]
    const sent = {
      plain: () => run(below(2) ? parts : ['', ...parts]),
      placeholder: () => [head('{}'), ...run(parts)],
      'so far': () => run(parts.map((_, at) => parts.slice(0, at + 1).join(''))),
      restart: () => [head(text.slice(0, 1 + below(text.length - 1))), ...run(parts)],
    }[habit]()
    return repeat === 'at once' ? [...sent, whole(call)] : sent
  }
  const pieces = calls.flatMap(piecesOf)
  // With no mark at all, a later repeat is a new call to any reader.
  if (repeat === 'at the end' && marks !== 'neither') pieces.push(...calls.map(whole))

  const ending = pick(['whole', 'whole', 'length', 'hidden length', 'broken off'])
  const kept = ending === 'whole' ? pieces : pieces.slice(0, 1 + below(pieces.length))
  const usage = { completion_tokens: ending === 'hidden length' ? LIMIT : 1 }
  const last = { ...chunk({}, ending === 'length' ? ending : 'tool_calls'), usage }
  const stream = sse([...chunksOf(kept), ...(ending === 'broken off' ? [] : [last, '[DONE]'])])
  return { calls, stream, ending, label: `seed ${seed}: ${JSON.stringify(kept)}, ${ending}` }
}

const LIMIT = 500

test('each call runs once or not at all, and never with other arguments', async () => {
  // Any object is valid, so that arguments which were put together wrongly would run.
  const inputSchema = z.looseObject({})
  for (let seed = 1; seed <= 600; seed++) {
    const { calls, stream, ending, label } = generator(seed)
    const ran = []
    const tools = ['book', 'cancel'].map((name) =>
      tool({ name, description: name, inputSchema, execute: (input) => ran.push({ name, input }) }),
    )
    const options = { model: replying(stream), tools, maxOutputTokens: LIMIT, maxRetries: 0 }
    const run = new Agent({ name: 'clerk', ...options }).stream('Go.')
    const error = await run.then(
      () => undefined,
      (thrown) => thrown,
    )
    assert.equal(error?.code, ending === 'broken off' ? 'bad_response' : undefined, label)
    const begun = calls.filter(({ input }) => ran.some((call) => call.input.n === input.n))
    const expected = { whole: calls, 'broken off': [] }[ending] ?? begun
    assert.deepEqual(ran, expected, label)
  }
})
