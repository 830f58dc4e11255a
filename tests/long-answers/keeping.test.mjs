// A repair keeps what was right: the rows, their order, the entries of a map and the other fields.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { z } from 'zod'
import { limitedModel, SURFACES } from './models.mjs'

const Row = z.object({ n: z.string(), q: z.number() })
const List = z.array(Row)
const [A, B, C, D] = ['Ann', 'Bob', 'Cy', 'Di'].map((n, at) => ({ n, q: at + 1 }))
const [badB, bigA] = [
  { ...B, q: 'two' },
  { ...A, q: 99 },
]
const of = (rows) => z.object({ rows, cur: z.enum(['EUR', 'USD']) })
const good = (rows) => ({ rows, cur: 'EUR' })
const euros = (rows) => ({ rows, cur: 'euros' })
const Counts = z.record(z.string(), z.number())
const Unique = List.refine((rows) => new Set(rows.map(({ n }) => n)).size === rows.length)
const Noted = z.array(
  Row.extend({ note: z.string().optional(), by: z.enum(['card', 'cash']).default('cash') }),
)
const Small = z.array(Row.extend({ q: z.number().max(50) }))
const Wide = z.array(Row.extend({ id: z.number() }))
const Stock = z.object({ n: z.string(), qty: z.number().default(1) })
const Contact = z.object({ n: z.string(), mail: z.email() })
const MISNAMED = { n: 'a', quantity: 3 }
const ANN = { n: 'Ann', mail: 'ann@example.com' }
const PAID = 'It is paid in full.'
const byName = (rows) => rows.toSorted((a, b) => a.n.localeCompare(b.n))
const run = (surface, schema, values, options) =>
  SURFACES[surface](
    limitedModel((_, call) => JSON.stringify(values[call]), Infinity),
    schema,
    options,
  )
const checked = (schema, values, validateOutput) =>
  run('the agent', schema, values, { validateOutput })
const removals = ({ fixes }) =>
  fixes.filter(({ kind }) => kind === 'item-removed').map(({ path }) => path)

for (const surface of ['the agent', 'the middleware']) {
  for (const [name, schema, ...values] of [
    ['moves a right number', z.array(z.number()), good([10, 'twenty', 30]), good([10, 30, 20])],
    [
      'moves a right label',
      z.array(z.enum(['red', 'blue'])),
      good(['crimson', 'blue']),
      good(['blue', 'red']),
    ],
    ['moves a right row', List, good([badB, { ...B, q: 7 }]), good([{ ...B, q: 7 }, B])],
    ['loses entries of a map', Counts, good({ a: 1, b: 'two', c: 3 }), good({ b: 2 })],
    ['loses entries beside the issue', Counts, euros({ a: 1, b: 2 }), good({ b: 2 })],
    ['doubles the list', List, euros([A, B]), good([A, B, A, B])],
    ['doubles a row', List, euros([A, B]), good([A, B, B])],
    ['invents a row', List, euros([A, B]), good([A, D, B])],
    ['loses rows that were a map', List, good({ Ann: 1, Bob: 2, Cy: 3 }), good([A])],
    ['loses one of two stray lists', List, { a: [A, B, C], b: [D], cur: 'EUR' }, good([D])],
    ['rewrites a list that was too long', List.max(2), good([A, B, C]), good([bigA, bigA])],
    ['empties a list that was too long', List.max(2), good([A, B, C]), good([])],
    ['replaces a list that was too short', List.min(4), good([A, B, C]), good([D, D, D, D])],
    ['drops more than the duplicate', Unique, good([A, B, B, C]), good([A])],
    ['loses an optional field', Noted, good([A, { ...badB, note: 'refund' }]), good([B])],
    ['lets a field fall to its default', Noted, good([A, { ...badB, by: 'card' }]), good([B])],
    [
      'changes a right label',
      Noted,
      good([A, { ...badB, by: 'card' }]),
      good([{ ...B, by: 'cash' }]),
    ],
    ['changes a number outside any list', z.number(), euros(5), good(0)],
    ['changes an id', z.string(), euros('DE89370400440532013000'), good('DE89370400440532013999')],
    ['lengthens a name in a whole record', Row, good(badB), good({ ...B, n: 'Bobby' })],
    ['empties a name', z.string(), euros('Nut'), good('')],
    [
      'changes a name beside a wrong field',
      Wide,
      good([{ ...badB, id: 7 }]),
      good([{ ...A, id: 7 }]),
    ],
    [
      'lets a default stand for a key of a strict object',
      Stock.strict(),
      good(MISNAMED),
      good({ n: 'a' }),
    ],
    ['lets a default stand for a key beside the issue', Stock, euros(MISNAMED), good({ n: 'a' })],
    [
      'lets a default stand for a nested key',
      Stock,
      good({ n: 'a', more: { qty: 3 } }),
      good({ n: 'a' }),
    ],
  ]) {
    test(`${surface} refuses a repair that ${name}`, async () => {
      await assert.rejects(run(surface, of(schema), values), { code: 'invalid_output' })
    })
  }

  const Filtered = List.transform((rows) => rows.filter(({ q }) => q)).pipe(Small)
  const zero = { n: 'Zed', q: 0 }
  for (const [name, schema, first, repair, rows = repair.rows] of [
    ['rewords a sentence, and keeps the first', z.string(), euros(PAID), good('Paid.'), PAID],
    ['completes a record that broke off', Row, good({ n: 'Bo' }), good(B)],
    ['swaps two fields back', Contact, good({ n: ANN.mail, mail: ANN.n }), good(ANN)],
    ['corrects a map', Counts, good({ a: 1, b: 'two' }), good({ a: 1, b: 2 })],
    ['turns a map into its rows', List, good({ Ann: 1, Bob: 2 }), good([A, B])],
    ['lengthens a short list', List.min(3), good([A, B]), good([A, B, C])],
    ['drops just the duplicate', Unique, good([A, B, B, C]), good([A, B, C])],
    ['is the corrected item alone', List, good([A, badB, C]), B, [A, B, C]],
    [
      'corrects a row behind a filter',
      Filtered,
      good([zero, bigA]),
      good([zero, A]),
      surface === 'the agent' ? [A] : [zero, A],
    ],
  ]) {
    test(`${surface} takes a repair that ${name}`, async () => {
      assert.deepEqual((await run(surface, of(schema), [first, repair])).output, good(rows))
    })
  }
}

test('a sentence that the schema needs reworded is taken from the repair', async () => {
  const schema = of(z.string()).refine(({ rows, cur }) => rows.includes(cur))
  const { output } = await checked(schema, [euros('It is in euros.'), good('It is in EUR.')])
  assert.deepEqual(output, good('It is in EUR.'))
})

test('a sentence that is kept has the fixes of the first reply', async () => {
  const replies = ['{"rows":"It is\npaid.","cur":"euros"}', '{"rows":"Paid\tup.","cur":"EUR"}']
  const model = limitedModel((_, call) => replies[call], Infinity)
  const { fixes } = await SURFACES['the agent'](model, of(z.string()))
  assert.deepEqual(
    fixes.map(({ path, step }) => [path, step]),
    [[['rows'], 0]],
  )
})

test('a default stands for a misnamed key only if the repair writes it out', async () => {
  for (const [schema, wrap] of [
    [Stock, (one) => one],
    [z.array(Stock), (one) => [one]],
  ]) {
    const repaired = (repair) => checked(schema, [wrap(MISNAMED), wrap(repair)])
    await assert.rejects(repaired({ n: 'a' }), ({ issues }) =>
      /"quantity" may have been meant/.test(issues[0].message),
    )
    for (const qty of [1, 3]) {
      assert.deepEqual((await repaired({ n: 'a', qty })).output, wrap({ n: 'a', qty }))
    }
  }
})

test('a refused key that the repair leaves out is recorded', async () => {
  const result = await checked(Stock.extend({ qty: z.number().optional() }), [MISNAMED, { n: 'a' }])
  assert.deepEqual([result.output, removals(result)], [{ n: 'a' }, [['quantity']]])
})

test('an issue in a sorted list is not taken for one with the row that was written there', async () => {
  const tooBig = (rows) =>
    rows.flatMap(({ q }, at) => (q > 50 ? { path: [at, 'q'], message: 'Too big' } : []))
  const Sorted = List.transform(byName)
  assert.deepEqual(
    (
      await checked(
        Sorted,
        [
          [C, bigA, B],
          [C, A, B],
        ],
        tooBig,
      )
    ).output,
    [A, B, C],
  )
})

test('a removal that is written unclearly does not become data', async () => {
  const check = (rows) => (rows.length === 4 ? 'Bob is listed twice' : undefined)
  await assert.rejects(
    checked(
      List,
      [
        [A, B, B, C],
        [A, B, B, B, C],
      ],
      check,
    ),
    { code: 'invalid_output' },
  )
})

test('a duplicate that has an issue may be left out, which is recorded', async () => {
  const check = (rows) => (rows.length > 3 ? [{ path: [2], message: 'Duplicate row' }] : [])
  const result = await checked(
    List,
    [
      [A, B, B, C],
      [A, B, C],
    ],
    check,
  )
  assert.deepEqual([result.output, removals(result)], [[A, B, C], [[2]]])
})

test('what a list that was too long has lost is recorded', async () => {
  assert.deepEqual(
    removals(
      await checked(List.max(2), [
        [A, B, C],
        [A, C],
      ]),
    ),
    [[1]],
  )
})

test('rows that were out of order may be sorted', async () => {
  const check = (rows) =>
    rows[1].q > rows[2].q ? [{ path: [2, 'q'], message: 'Out of order' }] : []
  assert.deepEqual(
    (
      await checked(
        List,
        [
          [A, C, B],
          [A, B, C],
        ],
        check,
      )
    ).output,
    [A, B, C],
  )
})

test('an issue of validateOutput with a whole list, or in a sorted one, lets no row go', async () => {
  for (const [schema, path] of [
    [List, []],
    [List.transform(byName), [0, 'q']],
  ]) {
    const check = (rows) => (rows.length > 1 ? [{ path, message: 'Wrong' }] : [])
    await assert.rejects(checked(schema, [[C, bigA, B], [A]], check), { code: 'invalid_output' })
  }
})
