import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { createOutputParser, parseStructuredOutput } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { agentOf, limitedModel, quoted, SURFACES, streamed } from './models.mjs'

const Row = z.object({ id: z.number(), amount: z.number() })
const Statement = z.object({ bank: z.string(), rows: z.array(Row) })
const rowsOf = (count) => Array.from({ length: count }, (_, id) => ({ id, amount: id * 2 }))
const spoilt = (rows, ...places) =>
  rows.map((row, at) => (places.includes(at) ? { ...row, amount: 'n/a' } : row))
const statement = (rows) => ({ bank: 'Oban', rows })
const modelOf = (...values) =>
  limitedModel((_, call) => JSON.stringify(values[call] ?? values.at(-1)), Infinity)
const ending = (schema, values, options) =>
  agentOf(modelOf(...values), schema, options)
    .run('Go.')
    .catch((error) => error)

const rows = rowsOf(6)
const bad = statement(spoilt(rows, 1, 4))
const whole = { repairScope: 'answer' }

describe('a repair of items', () => {
  for (const outputMode of ['auto', 'strict', 'tool', 'prompt']) {
    test(`asks for the wrong items alone and puts them back, in ${outputMode} mode`, async () => {
      const model = modelOf(bad, { bank: '', rows: [rows[1], rows[4]] })
      const agent = agentOf(model, Statement, { outputMode })
      const { result, elements } = await streamed(agent, ['rows'], Row)
      assert.deepEqual(result.output, statement(rows))
      assert.deepEqual(JSON.parse(quoted(model.calls[1])), statement([bad.rows[1], bad.rows[4]]))
      for (const { index, value } of elements) assert.deepEqual(value, rows[index])
      assert.equal(elements.at(-1).index, 5)
    })
  }

  test('takes only those items from a whole answer, in either scope', async () => {
    const changed = { bank: 'Wick', rows: rows.with(0, { id: 0, amount: 99 }) }
    for (const options of [{}, whole]) {
      assert.deepEqual((await ending(Statement, [bad, changed], options)).output, statement(rows))
    }
  })

  for (const [name, reply, message] of [
    ['too few', [rows[1]], /2 in all/],
    ['too many', rows.slice(1), /2 in all/],
    ['another order', [rows[4], rows[1]], /another item/],
    ['other items', rows.slice(2, 4), /another item/],
  ]) {
    test(`refuses ${name}, and may ask once more`, async () => {
      const error = await ending(Statement, [bad, statement(reply)])
      assert.match(error.issues[0].message, message)
      assert.deepEqual(error.draft, bad)
      const values = [bad, statement(reply), statement([rows[1], rows[4]])]
      const { output } = await ending(Statement, values, { maxOutputRetries: 2 })
      assert.deepEqual(output, statement(rows))
    })
  }

  test('does not take the item that was right for the correction', async () => {
    assert.equal((await ending(z.array(z.number()), [[1, 'x'], [1]])).code, 'invalid_output')
  })

  test('asks for a short list of plain values whole, and takes no part of it', async () => {
    const first = [true, 'maybe', 'perhaps']
    const Flags = z.array(z.boolean())
    assert.match((await ending(Flags, [first, [true, false]])).issues[0].message, /3 in all/)
    assert.deepEqual((await ending(Flags, [first, [true, true, false]])).output, [
      true,
      true,
      false,
    ])
  })

  test('refuses a copy of another row, but not a row that was its twin', async () => {
    const Names = z.array(z.object({ p: z.string() }))
    const names = [{ p: 'A' }, { p: 'B' }, { p: [] }]
    assert.match((await ending(Names, [names, [names[0]]])).issues[0].message, /another item/)
    const twins = [rows[0], rows[1], { ...rows[1], amount: 'n/a' }]
    assert.deepEqual((await ending(z.array(Row), [twins, [rows[1]]])).output[2], rows[1])
  })

  test('takes a row whose fields were in the wrong columns', async () => {
    const Dated = z.array(z.object({ on: z.iso.date(), payee: z.string() }))
    const good = ['Ann', 'Bo', 'Cy'].map((payee, at) => ({ on: `2026-01-0${at + 1}`, payee }))
    const first = good.with(1, { on: 'Bo', payee: good[1].on })
    assert.deepEqual((await ending(Dated, [first, [good[1]]])).output, good)
  })

  test('asks for the whole answer when the validator has stopped counting', async () => {
    const many = rowsOf(200)
    const schema = jsonSchema(z.toJSONSchema(z.array(Row)))
    assert.deepEqual(
      (await ending(schema, [spoilt(many, ...many.keys()).with(0, many[0]), many])).output,
      many,
    )
  })

  test('asks again for what is still wrong, and keeps track of fixes', async () => {
    const first = statement(
      bad.rows.map((row) => ({ ...row, id: row.id % 3 ? `${row.id}` : row.id })),
    )
    const values = [first, statement([rows[1], bad.rows[4]]), statement([{ id: 4, amount: '8' }])]
    const { output, fixes, steps } = await ending(Statement, values, {
      maxOutputRetries: 2,
    })
    assert.deepEqual(output, statement(rows))
    assert.deepEqual(
      fixes.map(({ path, step, span }) => `${path} ${step} ${steps[step].text.slice(...span)}`),
      ['rows,2,id 0 "2"', 'rows,5,id 0 "5"', 'rows,4,amount 2 "8"'],
    )
  })

  test('reaches into a long list in a list', async () => {
    const long = rowsOf(200)
    const model = modelOf([statement(rows), statement(spoilt(long, 77))], [statement([long[77]])])
    const { output } = await agentOf(model, z.array(Statement)).run('Go.')
    assert.deepEqual(output, [statement(rows), statement(long)])
    assert.deepEqual(JSON.parse(quoted(model.calls[1])), [statement(spoilt([long[77]], 0))])
  })

  test('serves the issues of validateOutput, and asks for all if one lies elsewhere', async () => {
    const validateOutput = ({ rows }) =>
      rows[2].amount === 4 ? [{ path: ['rows', 2, 'amount'], message: 'Too low' }] : []
    const values = [statement(rows), statement([{ id: 2, amount: 5 }])]
    const { output } = await ending(Statement, values, { validateOutput })
    assert.deepEqual(output.rows, rows.with(2, { id: 2, amount: 5 }))
    const model = modelOf({ ...bad, bank: null }, statement(rows))
    await agentOf(model, Statement).run('Go.')
    assert.match(quoted(model.calls[1]), /whole corrected/)
  })

  test('is asked for what a validator would coerce, also in a cut answer', async () => {
    const Coerced = z.array(z.object({ id: z.number(), amount: z.coerce.number() }))
    const model = mockProvider([
      { text: '[{"id":0,"amount":""},{"id":1,"amount":2},{"id":2,', finishReason: 'length' },
      { text: JSON.stringify(rows.slice(1)) },
      { text: '[{"id":0,"amount":7}]' },
    ])
    const { output } = await agentOf(model, Coerced).run('Go.')
    assert.deepEqual(output, rows.with(0, { id: 0, amount: 7 }))
  })

  test('follows continuations, and may itself be continued', async () => {
    const model = mockProvider([
      { text: '[1,"a","b",4,', finishReason: 'length' },
      { text: '[4,"c",6]' },
      { text: '[1,2,3,', finishReason: 'length' },
      { text: '[3,4,5,6]' },
    ])
    const { result, partial } = await streamed(agentOf(model, z.array(z.number())))
    assert.deepEqual(
      [result.output, partial],
      [
        [1, 2, 3, 4, 5, 6],
        [1, 2, 3, 4, 5, 6],
      ],
    )
  })
})

describe('a list never gets shorter unnoticed', () => {
  const worse = { ...bad, bank: null }
  for (const outputMode of ['auto', 'strict', 'tool', 'prompt']) {
    test(`in ${outputMode} mode`, async () => {
      const error = await ending(Statement, [worse, statement([rows[1], rows[4]])], { outputMode })
      assert.match(error.message, /did not agree with the earlier/)
      assert.deepEqual(error.issues[0].path, ['rows'])
      assert.match(error.issues[0].message, /had 6 items/)
      assert.deepEqual(error.draft, worse)
    })
  }

  const Two = z.object({ n: z.number(), ins: z.array(Row).optional(), outs: z.array(Row) })
  const two = { n: 'x', ins: rows, outs: rows }
  const Banks = z.object({ n: z.number(), all: z.array(Statement) })
  const banks = (n, ...all) => ({ n, all: all.map(statement) })
  for (const [name, schema, ...values] of [
    ['its wrong items', Statement, worse, statement([0, 2, 3, 5].map((at) => rows[at]))],
    ['all of it, for an issue beside it', Two, two, { n: 1, ins: [], outs: rows }],
    ['its key', Two, two, { n: 1, outs: rows }],
    [
      'a list in a map',
      z.record(z.string(), z.array(Row)),
      { rows, outs: 1 },
      { outs: [{ id: 9, amount: 9 }] },
    ],
    ['an inner list', Banks, banks('x', rows, rows), banks(1, [], rows)],
    ['items beside an unknown key', Statement.strict(), { ...bad, x: 1 }, statement([rows[1]])],
    [
      'items that stood under a wrong key',
      Statement,
      { a: rows, b: 1, bank: '' },
      statement([rows[1]]),
    ],
    ['items over two repairs', Statement, worse, statement([bad.rows[1]]), statement([rows[1]])],
  ]) {
    test(`a repair may not lose ${name}`, async () => {
      const error = await ending(schema, values, { maxOutputRetries: 2 })
      assert.match(error.issues[0].message, /has lost some/)
    })
  }

  const Summed = z
    .object({ rows: z.array(z.number()), total: z.number() })
    .refine(({ rows, total }) => rows[0] + rows[1] === total, { path: ['total'] })
  const Sorted = Statement.refine(({ rows }) => rows[0].id > 0)
  for (const [name, schema, ...values] of [
    ['shorten a list that is too long', z.array(Row).max(2), rows, rows.slice(0, 2)],
    ['sort a list that had to be sorted', Sorted, statement(rows), statement(rows.toReversed())],
    ['change a row to fit a total', Summed, { rows: [1, 2], total: 4 }, { rows: [1, 3], total: 4 }],
    ['add a row to fit a total', Summed, { rows: [1], total: 4 }, { rows: [1, 3], total: 4 }],
    ['drop what the schema does not know', Statement, { ...worse, notes: ['x'] }, statement(rows)],
  ]) {
    test(`a repair may ${name}`, async () => {
      assert.deepEqual((await ending(schema, values)).output, values[1])
    })
  }

  test('a repair may not change a row that the issue beside it did not concern', async () => {
    const changed = statement(rows.with(2, { id: 2, amount: 99 }))
    const { issues } = await ending(Statement, [{ bank: null, rows }, changed])
    assert.deepEqual(issues[0].path, ['rows', 2])
    assert.match(issues[0].message, /was right and has changed/)
  })

  const thrice = (row) => [row, row, row]
  const withoutSecond = statement(rows.toSpliced(1, 1))
  for (const [surface, run] of Object.entries(SURFACES)) {
    test(`in ${surface}, the model removes an item as the message offers`, async () => {
      const fixed = { id: 4, amount: '8' }
      for (const [first, repair] of [
        [bad, [...thrice(bad.rows[1]), fixed]],
        [worse, rows.with(4, fixed).toSpliced(1, 1, ...thrice(bad.rows[1]))],
      ]) {
        const model = modelOf(first, statement(repair))
        const { output, fixes } = await run(model, Statement)
        assert.match(JSON.stringify(model.calls[1].messages.at(-1)), /three times in a row/)
        assert.deepEqual(output, withoutSecond)
        if (surface === 'extract') continue
        assert.deepEqual(
          fixes.map(({ kind, path }) => `${kind} ${path}`),
          ['number-in-string rows,3,amount', 'item-removed rows,1'],
        )
      }
    })

    test(`in ${surface}, 400 rows that lack their last bracket do not become one`, async () => {
      const many = rowsOf(400)
      const texts = [JSON.stringify(many).slice(0, -1), JSON.stringify(many.slice(-1))]
      const model = limitedModel((_, call) => texts[call], Infinity, { capabilities: {} })
      const error = await run(model, z.array(Row)).catch((error) => error)
      assert.match(error.issues[0].message, /had 400 items/)
      assert.deepEqual(error.draft, many)
    })
  }

  const textsOf = (...texts) => mockProvider(texts.map((text) => ({ text })))

  test('a wrong value in a reply that could not be read may be corrected unasked', async () => {
    const model = textsOf(JSON.stringify(bad).slice(0, -1), JSON.stringify(statement(rows)))
    assert.deepEqual((await agentOf(model, Statement).run('Go.')).output, statement(rows))
  })

  const lines = rows
    .map((row) => JSON.stringify(row))
    .join('\n')
    .replace('"amount":4', '"amount":@')
  const Tags = z.object({ l: z.array(z.string()) })
  for (const [name, schema, first, all, fewer] of [
    ['rows with no brackets', z.array(Row), lines, rows, rows.slice(2)],
    ['one such row', z.array(Row), lines.split('\n')[2], [rows[2]], []],
    [
      'a list that goes on under its key',
      Tags,
      '{"l":["a","b"],"l":["c"]}',
      { l: [...'abc'] },
      { l: [...'ab'] },
    ],
    [
      'a list that starts over under its key',
      Tags,
      '{"l":["a"],"l":["a","b"]}',
      { l: [...'ab'] },
      { l: ['a'] },
    ],
    [
      'quotes inside a string',
      Tags,
      '{"l":["say "a", "b", "c" now","d"',
      { l: ['say "a", "b", "c" now', 'd'] },
      { l: ['d'] },
    ],
  ]) {
    test(`a repair is held to ${name}`, async () => {
      const run = (value) => agentOf(textsOf(first, JSON.stringify(value)), schema).run('Go.')
      assert.deepEqual((await run(all)).output, all)
      await assert.rejects(run(fewer), ({ issues }) => /has lost some/.test(issues[0].message))
    })
  }

  test('of two answers, the longer list holds', async () => {
    const model = textsOf('{"l":[1,2,3]}\n{"l":[4]}', '{"l":[4]}')
    const run = agentOf(model, z.object({ l: z.array(z.number()) })).run('Go.')
    await assert.rejects(run, ({ issues }) => /had 3 items/.test(issues[0].message))
  })

  test('a repair that could be read only in part does not lower the count', async () => {
    const [first, shorter] = [bad, statement(rows.slice(0, 2))].map((one) => JSON.stringify(one))
    const broken = shorter.replace('"amount":2', '"amount":1.2.3')
    const model = mockProvider([first, broken, shorter].map((text) => ({ text })))
    const run = agentOf(model, Statement, { maxOutputRetries: 2 }).run('Go.')
    await assert.rejects(run, { code: 'invalid_output', attempts: 2, draft: bad })
  })
})

describe('draft', () => {
  const Dated = z.object({ rows: z.array(z.object({ on: z.date(), n: z.number() })) })
  const row = '{"on":"2026-01-02T00:00:00Z","n":"1"}'
  const value = { on: new Date('2026-01-02'), n: 1 }
  for (const [name, text, draft] of [
    ['is aligned', `{"data":{"Rows":[${row},{"n":[]}]}}`, { rows: [value, { n: [] }] }],
    ['has the finished items of a cut list', `{"rows":[${row},{"n":2,"on":"20`, { rows: [value] }],
    ['goes as far as the text can be read', `{"rows":[${row},{"n":1.2.3}]}`, { rows: [value] }],
    ['is absent without JSON', 'No.', undefined],
    ['is absent with two answers', `{"rows":[${row}]} {"rows":[]}`, undefined],
  ]) {
    test(name, async () => {
      assert.deepEqual(parseStructuredOutput(text, Dated).draft, draft)
      const parser = createOutputParser(Dated)
      parser.push(text)
      assert.deepEqual(parser.end().draft, draft)
      const error = await agentOf(mockProvider([{ text }]), Dated)
        .run('Go.')
        .catch((error) => error)
      assert.deepEqual(error.draft, draft)
    })
  }

  test('is made once, and is in no copy or log', async () => {
    const failure = parseStructuredOutput(JSON.stringify(bad), Statement)
    assert.equal(failure.draft, failure.draft)
    assert.deepEqual(Object.keys(failure), ['success', 'error', 'reason', 'issues'])
    const error = await ending(Statement, [bad])
    assert.ok(error.draft && !('draft' in error.toJSON()) && !('draft' in { ...error }))
  })
})
