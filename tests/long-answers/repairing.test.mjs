import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { createOutputParser, parseStructuredOutput } from 'trueshape'
import { trueshapeMiddleware } from 'trueshape/ai-sdk'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { agentOf, limitedModel, quoted, streamed } from './models.mjs'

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
const items = { repairScope: 'items' }

describe("repairScope: 'items'", () => {
  for (const outputMode of ['auto', 'strict', 'tool', 'prompt']) {
    test(`asks for the wrong items alone and puts them back, in ${outputMode} mode`, async () => {
      const model = modelOf(bad, { bank: '', rows: [rows[1], rows[4]] })
      const agent = agentOf(model, Statement, { ...items, outputMode })
      const { result, elements } = await streamed(agent, ['rows'], Row)
      assert.deepEqual(result.output, statement(rows))
      assert.deepEqual(JSON.parse(quoted(model.calls[1])), statement([bad.rows[1], bad.rows[4]]))
      for (const { index, value } of elements) assert.deepEqual(value, rows[index])
      assert.equal(elements.at(-1).index, 5)
    })
  }

  test('takes a whole answer too', async () => {
    const whole = { bank: 'Wick', rows }
    assert.deepEqual((await ending(Statement, [bad, whole], items)).output, whole)
  })

  for (const [name, reply, message] of [
    ['too few', [rows[1]], /2 in all/],
    ['too many', rows.slice(1), /2 in all/],
    ['another order', [rows[4], rows[1]], /another item/],
    ['other items', rows.slice(2, 4), /another item/],
  ]) {
    test(`refuses ${name}, and may ask once more`, async () => {
      const error = await ending(Statement, [bad, statement(reply)], items)
      assert.match(error.issues[0].message, message)
      assert.deepEqual(error.draft, bad)
      const values = [bad, statement(reply), statement([rows[1], rows[4]])]
      const { output } = await ending(Statement, values, { ...items, maxOutputRetries: 2 })
      assert.deepEqual(output, statement(rows))
    })
  }

  test('does not take the item that was right for the correction', async () => {
    assert.equal((await ending(z.array(z.number()), [[1, 'x'], [1]], items)).code, 'invalid_output')
  })

  test('does not take corrections that equal good items for a whole answer', async () => {
    const values = [
      [true, 'maybe', 'perhaps'],
      [true, false],
    ]
    const { output } = await ending(z.array(z.boolean()), values, items)
    assert.deepEqual(output, [true, true, false])
  })

  test('asks again for what is still wrong, and keeps track of fixes', async () => {
    const first = statement(
      bad.rows.map((row) => ({ ...row, id: row.id % 3 ? `${row.id}` : row.id })),
    )
    const values = [first, statement([rows[1], bad.rows[4]]), statement([{ id: 4, amount: '8' }])]
    const { output, fixes, steps } = await ending(Statement, values, {
      ...items,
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
    const { output } = await agentOf(model, z.array(Statement), items).run('Go.')
    assert.deepEqual(output, [statement(rows), statement(long)])
    assert.deepEqual(JSON.parse(quoted(model.calls[1])), [statement(spoilt([long[77]], 0))])
  })

  test('serves the issues of validateOutput, and asks for all if one lies elsewhere', async () => {
    const validateOutput = ({ rows }) =>
      rows[2].amount === 4 ? [{ path: ['rows', 2, 'amount'], message: 'Too low' }] : []
    const values = [statement(rows), statement([{ id: 2, amount: 5 }])]
    const { output } = await ending(Statement, values, { ...items, validateOutput })
    assert.deepEqual(output.rows, rows.with(2, { id: 2, amount: 5 }))
    const model = modelOf({ ...bad, bank: null }, statement(rows))
    await agentOf(model, Statement, items).run('Go.')
    assert.match(quoted(model.calls[1]), /whole corrected/)
  })

  test('is asked for what a validator would coerce, also in a cut answer', async () => {
    const Coerced = z.array(z.object({ id: z.number(), amount: z.coerce.number() }))
    const model = mockProvider([
      { text: '[{"id":0,"amount":""},{"id":1,"amount":2},{"id":2,', finishReason: 'length' },
      { text: JSON.stringify(rows.slice(1)) },
      { text: '[{"id":0,"amount":7}]' },
    ])
    const { output } = await agentOf(model, Coerced, items).run('Go.')
    assert.deepEqual(output, rows.with(0, { id: 0, amount: 7 }))
  })

  test('follows continuations, and may itself be continued', async () => {
    const model = mockProvider([
      { text: '[1,"a","b",4,', finishReason: 'length' },
      { text: '[4,"c",6]' },
      { text: '[2,3,', finishReason: 'length' },
      { text: '[3,5]' },
    ])
    const { result, partial } = await streamed(agentOf(model, z.array(z.number()), items))
    assert.deepEqual(
      [result.output, partial],
      [
        [1, 2, 3, 4, 5, 6],
        [1, 2, 3, 4, 5, 6],
      ],
    )
  })
})

describe('a repair may not lose items that had no issue', () => {
  for (const outputMode of ['auto', 'strict', 'tool', 'prompt']) {
    test(`in ${outputMode} mode`, async () => {
      const error = await ending(Statement, [bad, statement([rows[1], rows[4]])], { outputMode })
      assert.match(error.message, /did not agree with the earlier/)
      assert.deepEqual(error.issues[0].path, ['rows'])
      assert.match(error.issues[0].message, /had 6 items/)
      assert.deepEqual(error.draft, bad)
    })
  }

  const Two = z.object({ ins: z.array(Row).optional(), outs: z.array(Row) })
  const outs = bad.rows
  for (const [name, schema, ...values] of [
    ['one of them', Statement, bad, statement(rows.slice(1))],
    ['another list', Two, { ins: rows, outs }, { ins: [], outs: rows }],
    ['another list and its key', Two, { ins: rows, outs }, { outs: rows }],
    ['a list in a map', z.record(z.string(), z.array(Row)), { rows, outs }, { outs: rows }],
    ['an inner list', z.array(Statement), [statement(rows), bad], [statement([]), statement(rows)]],
    ['the item around them', z.array(Statement), [statement(rows), bad], [statement(rows)]],
    ['beside an unknown key', Statement.strict(), { ...bad, x: 1 }, statement([rows[1]])],
    ['over two repairs', Statement, bad, statement([outs[1]]), statement([rows[1]])],
  ]) {
    test(name, async () => {
      const error = await ending(schema, values, { maxOutputRetries: 2 })
      assert.match(error.issues[0].message, /has lost some/)
    })
  }

  for (const [name, schema, ...values] of [
    ['the wrong ones', Statement, bad, statement([0, 2, 3, 5].map((at) => rows[at]))],
    ['them, and sort the rest', Statement, bad, statement([5, 3, 2, 0].map((at) => rows[at]))],
    ['any, from a list that is too long', z.array(Row).max(2), outs, rows.slice(0, 2)],
    ['none, in another order', Statement, bad, statement(rows.toReversed())],
    ['what the schema does not know', Statement, { ...bad, notes: ['x'] }, statement(rows)],
  ]) {
    test(`but it may lose ${name}`, async () => {
      assert.deepEqual((await ending(schema, values)).output, values[1])
    })
  }

  test('nor after a repair that could be read only in part', async () => {
    const [first, shorter] = [bad, statement(rows.slice(0, 2))].map((one) => JSON.stringify(one))
    const broken = shorter.replace('"amount":2', '"amount":1.2.3')
    const model = mockProvider([first, broken, shorter].map((text) => ({ text })))
    const run = agentOf(model, Statement, { maxOutputRetries: 2 }).run('Go.')
    await assert.rejects(run, { code: 'invalid_output', attempts: 2, draft: bad })
  })

  test('in the AI SDK middleware', async () => {
    const replies = [bad, statement([rows[1], rows[4]])]
    const doGenerate = async () => ({
      content: [{ type: 'text', text: JSON.stringify(replies.shift()) }],
      finishReason: { unified: 'stop' },
      usage: { inputTokens: {}, outputTokens: {} },
    })
    const model = { specificationVersion: 'v3', provider: 'mock', modelId: 'mock', doGenerate }
    const params = { prompt: [], responseFormat: { type: 'json' } }
    const call = trueshapeMiddleware({ schema: Statement }).wrapGenerate({
      doGenerate,
      params,
      model,
    })
    const error = await call.catch((error) => error)
    assert.match(error.issues[0].message, /had 6 items/)
    assert.deepEqual(error.draft, bad)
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
