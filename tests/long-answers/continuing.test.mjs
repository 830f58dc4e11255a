import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import { ConfigError, InvalidOutputError, ProviderError, tool } from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { sharedData } from '../support/shared.mjs'
import { agentOf, limitedModel, listWriter, quoted, streamed } from './models.mjs'

const Row = z.object({ id: z.number(), note: z.string() })
const Rows = z.object({ rows: z.array(Row) })
const Numbers = z.array(z.number())
const rowsOf = (count) => Array.from({ length: count }, (_, id) => ({ id, note: `row ${id}` }))
const cut = (text) => ({ text, finishReason: 'length' })
const script = (...turns) =>
  mockProvider(turns.map((one) => (one.length >= 0 ? { text: one } : one)))
const run = (schema, turns, options) => agentOf(script(...turns), schema, options).run('Go.')
const failure = (...args) =>
  run(...args).then(
    ({ text }) => assert.fail(`accepted ${text}`),
    (error) => (error instanceof InvalidOutputError ? error : Promise.reject(error)),
  )

describe('a cut list is carried on', () => {
  for (const outputMode of ['auto', 'strict', 'tool', 'prompt']) {
    test(`in ${outputMode} mode, whole and streamed with no reset`, async () => {
      const rows = rowsOf(60)
      const agent = () => agentOf(limitedModel(listWriter(rows, 'rows'), 301), Rows, { outputMode })
      const { output, steps, turns, messages } = await agent().run('Go.')
      assert.deepEqual(output, { rows })
      assert.deepEqual([...new Set(steps.map(({ kind }) => kind))], ['turn', 'continuation'])
      assert.equal(turns, 1)
      assert.deepEqual(messages.slice(1), [{ role: 'assistant', content: JSON.stringify(output) }])

      const { resets, elements, partial, events } = await streamed(agent(), ['rows'], Row)
      assert.equal(resets, 0)
      assert.deepEqual(
        elements,
        rows.map((value, index) => ({ index, value, attempt: 0 })),
      )
      assert.deepEqual(partial, { rows })
      assert.ok(events.length > 3 * rows.length, 'continuations are shown as they are written')
    })
  }

  const opened = (rows) => cut(`${JSON.stringify({ rows }).slice(0, -2)},`)

  test('by a reply that is far longer than those before it, and starts over', async () => {
    const rows = rowsOf(500)
    const short = Array.from({ length: 40 }, (_, n) => opened(rows.slice(n * 10, n * 10 + 11)))
    const whole = JSON.stringify({ rows })
    const changed = whole.replace('"id":0', '"id":99')
    for (const last of [[whole], [changed, whole]]) {
      const { output, steps } = await run(Rows, [...short, ...last])
      assert.deepEqual([output, steps.length], [{ rows }, short.length + last.length])
    }
  })

  test('after a try that went astray, even if the limit cut that too', async () => {
    const rows = rowsOf(9)
    const rest = JSON.stringify({ rows: rows.slice(2) })
    const { output } = await run(Rows, [opened(rows.slice(0, 3)), opened(rows.slice(6)), rest])
    assert.deepEqual(output, { rows })
  })

  test('a request has the end of the list, the format and no earlier reply', async () => {
    const model = limitedModel(listWriter(rowsOf(300), 'rows'), 500)
    await agentOf(model, Rows).run('Go.')
    const [first, last] = [model.calls[0], model.calls.at(-1)]
    assert.deepEqual([last.system, last.responseFormat], [first.system, first.responseFormat])
    assert.deepEqual(
      last.messages.map(({ role }) => role),
      ['user', 'assistant', 'user'],
    )
    assert.ok(JSON.stringify(last.messages).length < 700)
  })

  test('after tools, which stay off', async () => {
    const lookUp = tool({
      name: 'lookUp',
      description: 'x',
      inputSchema: z.object({}),
      execute: () => 1,
    })
    const model = script({ toolCalls: [{ toolName: 'lookUp' }] }, cut('[1,2,3'), '[2,34,5]')
    const { output } = await agentOf(model, Numbers, { tools: [lookUp] }).run('Go.')
    assert.deepEqual(output, [1, 2, 34, 5])
    assert.equal(model.calls[2].toolChoice, 'none')
  })

  const Any = z.any()
  const cases = {
    'a reply that starts further back': [Numbers, '[1,2,3,', '[2,3,4]', [1, 2, 3, 4]],
    'one that starts over': [Numbers, '[1,2,3,', '[1,2,3,4]', [1, 2, 3, 4]],
    'equal items after the seam': [Numbers, '[1,2,', '[2,2,3]', [1, 2, 2, 3]],
    'equal items before it': [Numbers, '[1,2,2,', '[1,2,2,3]', [1, 2, 2, 3]],
    'equal items, where the one that was cut tells the place': [
      Numbers,
      '[0,0,1',
      '[0,0,12]',
      [0, 0, 12],
    ],
    'a number that was cut in another spelling': [Numbers, '[1,"2.50', '[1,2.5]', [1, 2.5]],
    'keys that JavaScript puts first': [
      Any,
      '{"b":[7],"2026":[1,2],"2025":[3,4,',
      '{"2025":[4,5],"1":[6]}',
      { b: [7], 2026: [1, 2], 2025: [3, 4, 5], 1: [6] },
    ],
    'a key named __proto__': [
      Any,
      '{"__proto__":[1,2,',
      '{"__proto__":[2,3]}',
      JSON.parse('{"__proto__":[1,2,3]}'),
    ],
    'equal items on both sides': [Numbers, '[1,2,2,', '[1,2,2,2,3]', [1, 2, 2, 2, 3]],
    'a list that lacked only its bracket': [Any, '[{"a":1}', '[{"a":1}]', [{ a: 1 }]],
    'a fence and other spellings': [Numbers, 'So:\n```json\n[1, "2.50",', '[2.5,3]', [1, 2.5, 3]],
    'fields around the list': [
      Any,
      '{"a":1,"l":[1,2,',
      '{"z":9,"l":[2,3]}',
      { a: 1, l: [1, 2, 3], z: 9 },
    ],
    'a finished list before it': [
      Any,
      '{"a":[7,8],"l":[',
      '{"a":[],"l":[1]}',
      { a: [7, 8], l: [1] },
    ],
    'a list in a list': [Any, '[[1,2],[3,4,', '[[1,2],[3,4,5],[6]]', [[1, 2], [3, 4, 5], [6]]],
    'only the inner list': [
      Any,
      '[{"n":"a","l":[1]},{"n":"b","l":[2,3,',
      '[{"n":"b","l":[3,4]}]',
      [
        { n: 'a', l: [1] },
        { n: 'b', l: [2, 3, 4] },
      ],
    ],
    'a wrapper in one reply': [
      Rows,
      '{"data":{"rows":[{"id":0,"note":"row 0"},{"i',
      JSON.stringify({ rows: rowsOf(2) }),
      { rows: rowsOf(2) },
    ],
  }
  for (const [name, [schema, first, rest, whole]] of Object.entries(cases)) {
    test(name, async () => {
      assert.deepEqual((await run(schema, [cut(first), rest])).output, whole)
      const { partial, resets } = await streamed(agentOf(script(cut(first), rest), schema))
      assert.deepEqual([partial, resets], [whole, 0])
    })
  }

  test('among equal items, the model is asked to start before them', async () => {
    const model = script(cut('[5,1,2,2,'), '[1,2,2,3]')
    await agentOf(model, Numbers).run('Go.')
    assert.equal(quoted(model.calls[1]), '[1,2,2')
  })

  test('the model is shown the cut item to its last character, whatever its keys', async () => {
    const model = script(
      cut('{"b":1,"7":[{"p":"A"},{"p":"B\\"x'),
      '{"7":[{"p":"A"},{"p":"B\\"x"}]}',
    )
    await agentOf(model, z.any()).run('Go.')
    assert.equal(quoted(model.calls[1]), '{"b":1,"7":[{"p":"A"},{"p":"B\\"x')
  })

  test('a long run of equal rows is not shown, and stands if it is written again', async () => {
    const rows = rowsOf(60).flatMap((row) => Array(row.id === 50 ? 30 : 1).fill(row))
    const first = cut(`${JSON.stringify({ rows: rows.slice(0, 70) }).slice(0, -2)},{"id":50,"no`)
    const model = script(first, JSON.stringify({ rows: rows.slice(49) }))
    const { result, resets, elements } = await streamed(agentOf(model, Rows), ['rows'], Row)
    assert.equal(quoted(model.calls[1]), `{"rows":[${JSON.stringify(rows[49])}`)
    assert.deepEqual([result.output, resets], [{ rows }, 0])
    assert.deepEqual(
      elements.map(({ value }) => value),
      rows,
    )
    // The run was a loop.
    await failure(Rows, [first, JSON.stringify({ rows: rowsOf(60).slice(49) })])
  })

  test('a cut before the field that tells the branch of a union', async () => {
    const branch = (kind, size) => z.object({ size, kind: z.literal(kind) })
    const Sizes = z.array(z.union([branch('n', z.number()), branch('s', z.string())]))
    const start = '[{"size":"S","kind":"s"},{"size":"16",'
    const { output } = await run(Sizes, [cut(start), `${start}"kind":"n"}]`])
    assert.deepEqual(output[1], { size: 16, kind: 'n' })
  })

  test('a long list that is finished is not asked for again', async () => {
    const [done, open] = [rowsOf(200), rowsOf(3)]
    const Groups = z.array(Rows)
    const first = JSON.stringify([{ rows: done }, { rows: open }]).slice(0, -26)
    const rest = JSON.stringify([{ rows: done.slice(-1) }, { rows: open }])
    const model = script(cut(first), rest)
    assert.deepEqual((await agentOf(model, Groups).run('Go.')).output, [
      { rows: done },
      { rows: open },
    ])
    assert.ok(rest.startsWith(quoted(model.calls[1])))
  })

  test('rewrites are undone and dates revived, at any cut', async () => {
    const Entry = z.object({
      on: z.date(),
      memo: z.string().optional(),
      tax: z.record(z.string(), z.number()),
    })
    const days = [1, 2, 3].map((day) => `2026-01-0${day}T00:00:00Z`)
    const wire = (from) =>
      JSON.stringify({
        value: days.slice(from).map((on) => ({ on, memo: null, tax: [{ key: 'vat', value: 1 }] })),
      })
    const whole = days.map((on) => ({ on: new Date(on), tax: { vat: 1 } }))
    const capabilities = { format: 'openai-strict' }
    for (let at = wire(0).indexOf(days[1]) - 7; at < wire(0).length - 1; at++) {
      const write = (request, call) =>
        wire(call && days.findIndex((on) => quoted(request).includes(on)))
      const model = limitedModel(write, (call) => (call ? 999 : at), { capabilities })
      const { result, error, partial, resets } = await streamed(agentOf(model, z.array(Entry)))
      assert.deepEqual([error, result?.output, result?.fixes], [undefined, whole, []], `at ${at}`)
      assert.deepEqual([partial, resets], [whole, 0], `at ${at}`)
    }
  })

  test("a fix names its step, and its path is the whole answer's", async () => {
    const { fixes, steps } = await run(Numbers, [cut('[1,"2",'), cut('["2",3,"4",'), '[4,"5"]'])
    const found = fixes.map(({ path, span, step }) => [path, step, steps[step].text.slice(...span)])
    assert.deepEqual(found, [
      [[1], 0, '"2"'],
      [[3], 1, '"4"'],
      [[4], 2, '"5"'],
    ])
  })

  test('only the whole answer is validated', async () => {
    const seen = []
    await run(Numbers.min(4), [cut('[1,2,3,'), '[3,4]'], {
      validateOutput: (list) => void seen.push(list),
    })
    assert.deepEqual(seen, [[1, 2, 3, 4]])
  })

  test('the end of a call that a server closed is not trusted', async () => {
    const call = (input, finishReason) => ({
      toolCalls: [{ toolName: 'final_answer', input }],
      finishReason,
    })
    const turns = [call({ value: [1, 2, 3] }, 'length'), call({ value: [2, 34] })]
    assert.deepEqual((await run(Numbers, turns, { outputMode: 'tool' })).output, [1, 2, 34])
  })

  test('a stream outlives a failed call and a refused try', async () => {
    const error = new ProviderError('server_error', 'x', {
      provider: 'mock',
      retryable: true,
      retryAfterMs: 0,
    })
    const rows = rowsOf(4)
    const rest = JSON.stringify({ rows })
    const model = script(
      cut('{"rows":[{"id":0,"note":"row 0"},{"id":1,"note":"ro'),
      JSON.stringify({ rows: rows.slice(2) }),
      { text: rest.slice(0, -30), error },
      rest,
    )
    const { result, resets, elements } = await streamed(agentOf(model, Rows), ['rows'], Row)
    assert.deepEqual(
      result.steps.map(({ kind }) => kind),
      ['turn', 'continuation', 'repair'],
    )
    assert.deepEqual([elements.map(({ value }) => value), resets], [rows, 0])
    assert.match(
      model.calls[2].messages.at(-1).content,
      /rows: does not start with the last finished/,
    )
  })

  const lists = sharedData('field/lists.jsonl')
  test('real lists come back whole at 4,096 tokens a reply', { skip: lists.skip }, async () => {
    for (const line of readFileSync(lists.path, 'utf8').trim().split('\n')) {
      const { gold } = JSON.parse(line)
      const model = limitedModel(listWriter(gold, 'records'), 4096 * 4)
      const schema = z.object({ records: z.array(z.record(z.string(), z.unknown())) })
      const { output, steps } = await agentOf(model, schema).run('Go.')
      assert.deepEqual(output.records, gold)
      assert.ok(steps.length > 2)
    }
  })
})

describe('a retry is held to the new rows of a refused continuation', () => {
  const Any = z.any()
  const inItem = (list) => `[{"n":"b","l":${list}`
  // Each has the first reply, the refused one, a retry that loses rows, and one that obeys.
  const cases = {
    'with an unclear overlap': ['[1,4,4,6', '[4,6,7,8]', '[1,4,4,6,7]', '[1,4,4,6,7,8]'],
    'whose new rows are equal': ['[1,4,4,6', '[4,6,6]', '[1,4,4,6]', '[1,4,4,6,6]'],
    'that starts at the cut item': ['[1,4,6', '[6,7,8]', '[1,4,6,7]', '[1,4,6,7,8]'],
    'that changes a row': ['[1,4,6', '[5,6,7]', '[1,4,6]', '[1,4,6,7]'],
    'that was cut too': ['[1,4,4,6', cut('[4,6,7,8'), '[1,4,4,6]', '[1,4,4,6,7]'],
    'that broke': ['[1,4,6', '[4,6,7,...]', '[1,4,6]', '[1,4,6,7]'],
    'in a list inside an item': ['[4,4,6', '[4,6,7]}]', '[4,4,6]}]', '[4,4,6,7]}]'].map(inItem),
  }
  for (const [name, [first, refused, short, whole]] of Object.entries(cases)) {
    test(name, async () => {
      const error = await failure(Any, [cut(first), refused, short], { maxOutputRetries: 1 })
      assert.match(error.issues[0].message, /has lost some/)
      const { output } = await run(Any, [cut(first), refused, short, whole], {
        maxOutputRetries: 2,
      })
      assert.deepEqual(output, JSON.parse(whole))
    })
  }

  test('even if the list ends a continuation later', async () => {
    const turns = [cut('[1,4,4,6'), '[4,6,7,8,9]', cut('[1,4,4,6,7,')]
    assert.deepEqual((await run(Any, [...turns, '[7,8,9]'])).output, [1, 4, 4, 6, 7, 8, 9])
    const error = await failure(Any, [...turns, '[7,8]'], { maxOutputRetries: 1 })
    assert.match(error.issues[0].message, /had 7 items/)
  })

  test('but not to rows that it repeats or changes', async () => {
    for (const refused of ['[4,6,1,2]', '[9,8,6]', cut(`[4${',6'.repeat(40)}`)]) {
      const { output } = await run(Any, [cut('[1,2,4,4,6'), refused, '[2,4,4,6]'])
      assert.deepEqual(output, [1, 2, 4, 4, 6])
    }
  })
})

describe('a continuation is refused, and the draft kept', () => {
  const cases = {
    skips: ['[1,2,3,', '[5,6]', /does not start with/],
    'does not repeat the last item': ['[1,2,3,', '[4,5]', /does not start with/],
    'is empty': ['[1,2,3,', '[]', /no item after/],
    'ends a list that had more': ['[1,2,3,', '[3]', /no item after/],
    'loops from the seam': ['[1,2,3,', '[3,1,2,3]', /goes back/],
    'loops later': ['[1,2,3,', '[3,4,5,6,4,5,6,7]', /goes back/],
    'could join in two places': ['[1,2,2,', '[2,2,3]', /among equal items/],
    'starts at one of two equal items': ['[1,2,2,', '[2,3]', /among equal items/],
    'starts in a list of nothing but equal items': ['[0,0,', '[0,1]', /among equal items/],
    'could repeat one zero or two': ['[0,0,', '[0,0,1]', /among equal items/],
    'may have started over': ['[1,2,3,1,', '[1,2]', /among equal items/],
    'changes a finished field': ['{"a":1,"l":[1,', '{"a":2,"l":[1,2]}', /differs/],
    'adds to a finished list': ['{"a":[1],"l":[1,', '{"a":[1,2],"l":[1,2]}', /differs/],
    'skips the item that was cut': ['[{"a":1},{"a":2,', '[{"a":1},{"a":3}]', /differs/],
  }
  for (const [name, [first, rest, message]] of Object.entries(cases)) {
    test(`that ${name}`, async () => {
      const error = await failure(z.any(), [cut(first), rest])
      assert.match(error.issues[0].message, message)
      const kept = first.replace(/,(\{"a":2,)?$/, '')
      assert.deepEqual(error.draft, JSON.parse(kept + (first[0] === '{' ? ']}' : ']')))
      assert.equal(error.usage.outputTokens, 5 * error.steps.length)
    })
  }

  for (const [name, first, rest, draft] of [
    ['a string', '[{"p":"A"},{"p":"B', '[{"p":"A"},{"p":"C"}]', [{ p: 'A' }]],
    ['a number', '[1,2,34', '[2,5]', [1, 2]],
    ['a key', '[{"p":1},{"q":2', '[{"p":1},{"p":3}]', [{ p: 1 }]],
    ['a row of zeros', '[[1],[0,0,', '[[1],[0,1]]', [[1]]],
  ]) {
    test(`that does not go on with ${name} that was cut`, async () => {
      const error = await failure(z.any(), [cut(first), rest])
      assert.match(error.issues[0].message, /differs/)
      assert.deepEqual(error.draft, draft)
    })
  }

  test('one that adds nothing ends the run', async () => {
    const error = await failure(Numbers, [cut('[1,2,3,')], { maxOutputRetries: 5 })
    assert.equal(error.steps.length, 2)
    assert.match(error.message, /added nothing/)
  })

  test('a loop back to items that are long past', async () => {
    const rows = rowsOf(900)
    const model = limitedModel(listWriter(rows, 'rows'), 1500)
    const generate = async (request) => {
      const reply = await model.generate(request)
      const looped = `${reply.text.slice(0, -2)},${JSON.stringify(rows.slice(0, 3)).slice(1)}}`
      return reply.finishReason === 'stop' ? { ...reply, text: looped } : reply
    }
    const error = await agentOf({ ...model, generate }, Rows)
      .run('Go.')
      .catch((error) => error)
    assert.match(error.issues[0].message, /goes back/)
    assert.deepEqual(error.draft.rows, rows.slice(0, error.draft.rows.length))
    assert.ok(error.draft.rows.length > 800)
  })

  test('half of a character is never replaced', async () => {
    for (const half of ['\ud83d', '\\ud83d']) {
      await failure(z.array(z.string()), [cut(`["${half}","b",`), '["b","c"]'])
    }
    const { output } = await run(z.array(z.string()), [
      cut('["\\ud83d\\ude00","b","\ud83d'),
      '["b","c"]',
    ])
    assert.deepEqual(output, ['😀', 'b', 'c'])
  })
})

describe('no continuation is asked for', () => {
  const cases = {
    'by default': ['[1,2,', { maxContinuations: undefined }, /set `maxContinuations`/],
    'outside a list': ['{"l":[1],"a":"x', {}, /carries on only a list/],
    'before any item is finished': ['[{"a":', {}, /carries on only a list/],
    'after a loop': [`[${'1,2,'.repeat(20)}`, {}, /not in a loop/],
    'past maxSteps': ['[1,2,', { maxSteps: 1 }, /`maxSteps` \(1\)/],
  }
  for (const [name, [text, options, message]] of Object.entries(cases)) {
    test(name, async () => {
      const error = await failure(z.any(), [cut(text), '[2,3]'], options)
      assert.deepEqual([error.reason, error.steps.length], ['truncated', 1])
      assert.match(error.message, message)
    })
  }

  test('past maxContinuations or limits', async () => {
    const turns = [cut('[1,2,'), cut('[2,3,4')]
    const error = await failure(Numbers, turns, { maxContinuations: 1 })
    assert.match(error.message, /`maxContinuations` \(1\) is spent/)
    assert.deepEqual([error.reason, error.draft], ['truncated', [1, 2, 3]])
    assert.match(
      (await failure(Numbers, turns, { limits: { maxBytes: 8 } })).message,
      /limits\.maxBytes/,
    )
  })

  test('with a wrong option', () => {
    assert.throws(() => agentOf(script(''), Numbers, { maxContinuations: -1 }), ConfigError)
    assert.throws(() => agentOf(script(''), Numbers, { repairScope: 'item' }), ConfigError)
  })
})
