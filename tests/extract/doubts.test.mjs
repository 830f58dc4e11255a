import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { inspect } from 'node:util'
import { InvalidOutputError, ProviderError } from 'trueshape'
import { extract, findDoubts, isExtractError } from 'trueshape/extract'
import { z } from 'zod'
import { invoice, ROWS, rowsIn } from './invoice.mjs'
import { kindsOf, partOf, reader } from './scripted-reader.mjs'

const Rows = z.object({ rows: z.array(z.object({ item: z.string(), amount: z.number() })) })
const errorOf = (promise) => promise.then(assert.fail, (error) => error)

describe('findDoubts', () => {
  const source = `Date        Payee   Amount
2025-03-01  Tesco   12.50
            TFL     2.80
2025-03-02  Boots   7.15
2025-03-04  Shell   40.00
2025-03-05  Pret    6.20

Total       68.65`
  const rows = [
    ['01', 'Tesco', 12.5],
    ['01', 'TFL', 2.8],
    ['02', 'Boots', 7.15],
    ['04', 'Shell', 40],
    ['05', 'Pret', 6.2],
  ].map(([day, payee, amount]) => ({ date: `2025-03-${day}`, payee, amount }))
  const found = (value, options) =>
    findDoubts(value, source, options).map(({ kind, path, spans }) => [
      kind,
      `${path}`,
      ...spans.map((span) => source.slice(...span)),
    ])
  const BOOTS = '2025-03-02  Boots   7.15'
  const changed = (change) => rows.with(2, { ...rows[2], ...change })

  for (const [what, value, expected] of [
    ['a right answer with a carried date', rows, []],
    ['a sorted answer', rows.toReversed(), []],
    ['a dropped row', { rows: rows.toSpliced(2, 1) }, [['skipped', 'rows', BOOTS]]],
    ['an amount from another row', changed({ amount: 6.2 }), [['apart', '2,amount', BOOTS]]],
    ['a misread amount', changed({ amount: 7.75 }), [['apart', '2,amount', BOOTS]]],
    ['the year for an amount', changed({ amount: 2025 }), [['apart', '2,amount', BOOTS]]],
    ['a null for a printed amount', changed({ amount: null }), [['apart', '2', BOOTS]]],
    ['an empty string for a printed payee', changed({ payee: '' }), [['apart', '2', BOOTS]]],
    [
      'a date carried over a printed one',
      changed({ date: '2025-03-01' }),
      [['apart', '2,date', BOOTS]],
    ],
    ['a row given twice', rows.toSpliced(2, 0, rows[2]), [['doubled', '3', BOOTS]]],
    [
      'an invented row',
      [...rows, { date: '2025-04-09', payee: 'Lidl', amount: 1 }],
      [['unplaced', '5']],
    ],
    ['a category that no row prints', rows.map((row) => ({ ...row, kind: 'card' })), []],
    [
      'an empty list',
      { rows: [] },
      [['skipped', 'rows', ...source.slice(source.indexOf(BOOTS), -19).split('\n')]],
    ],
  ]) {
    test(`${what} has ${expected[0] ? `the doubt \`${expected[0][0]}\`` : 'no doubt'}`, () =>
      assert.deepEqual(found(value), expected))
  }

  test('with exhaustive: false, no row counts as skipped', () => {
    assert.deepEqual(found(rows.slice(3), { exhaustive: false }), [])
  })

  test('a page with no text has a doubt', () => {
    assert.deepEqual(
      findDoubts(rows, [source, ' \n']).map(({ kind, spans }) => [kind, spans]),
      [['empty-page', [[0, 2, 1]]]],
    )
  })

  test('a record that is missing from a shared line is found', () => {
    const names = 'Hal; Ida; Joe; Kim; Lou; Max'
    assert.deepEqual(findDoubts(['Hal', 'Ida', 'Kim', 'Lou', 'Max'], names)[0].spans, [[8, 15]])
  })

  test('a cell that shortens its value, a table of columns and page numbers raise nothing', () => {
    const firms = ['Northline Distribution', 'Ash Freight', 'Bay Foods', 'Cole Works'].map(
      (name, at) => ({ name, sum: at + 11 }),
    )
    assert.deepEqual(
      findDoubts(
        firms,
        'Northline Dist.  11\nAsh Freight  12\n\nPage 1\n\nBay Foods  13\nCole Works  14\n\nPage 2',
      ),
      [],
    )
    const columns = [
      [20, 5, 31],
      [29, 8, 42],
      [98, 3, 17],
    ]
    assert.deepEqual(
      findDoubts(columns, 'Si | 20 | 29 | 98\nAl | 5 | 8 | 3\nFe | 31 | 42 | 17'),
      [],
    )
  })

  test('bad input is refused by name', () => {
    assert.throws(() => findDoubts([], 5), /must be a string/)
    assert.throws(() => findDoubts(new Array(1_000_001), 'x'), /more than 1000000/)
    assert.throws(() => findDoubts([], 'x', { exhaustiv: false }), /no option/)
  })
})

/** A model whose rows go through `spoil`, the first `times` times that it is asked for row 50. */
function spoiling(spoil, times = 1) {
  return reader((request) => {
    const rows = rowsIn(partOf(request))
    const at = rows.findIndex(({ item }) => item === 'Part 50')
    return { rows: at >= 0 && times-- > 0 ? spoil(rows, at) : rows }
  })
}
const run = (model, options) =>
  extract({ model, source: invoice, outputSchema: Rows, partSize: 900, ...options })
const skips = (rows, at) => rows.toSpliced(at, 1)

describe('the second look', () => {
  for (const [what, spoil] of Object.entries({
    'an empty answer': () => [],
    'an early stop': (rows, at) => rows.slice(0, at),
    'a skipped row': skips,
    'a repeated row': (rows, at) => rows.toSpliced(at, 0, rows[at]),
    "the next row's amount": (rows, at) =>
      rows.with(at, { ...rows[at], amount: rows[at + 1].amount }),
  })) {
    for (const partSize of [900, 9000]) {
      test(`mends ${what} with one request, at partSize ${partSize}`, async () => {
        const model = spoiling(spoil)
        const { output, doubts, parts } = await run(model, { partSize })
        assert.deepEqual([output.rows, doubts, model.calls.length], [ROWS, [], parts.length + 1])
      })
    }
  }

  test('asks for the doubtful lines alone, and only once', async () => {
    const model = spoiling(skips, Infinity)
    const result = await run(model)
    assert.deepEqual(rowsIn(partOf(model.calls.at(-1))), [ROWS[50]])
    assert.deepEqual(
      [kindsOf(result), model.calls.length],
      [[['skipped', 'rows']], result.parts.length + 1],
    )
  })

  test('that fails leaves the answer with its doubt', async () => {
    const down = new ProviderError('server_error', 'Down.', { provider: 'p', retryable: false })
    let times = 0
    const model = spoiling((rows, at) => (times++ ? assert.ifError(down) : skips(rows, at)), 2)
    assert.deepEqual(kindsOf(await run(model)), [['skipped', 'rows']])
  })

  test('is kept in the checkpoint, and not paid for twice', async () => {
    let resumeFrom
    const onProgress = ({ checkpoint }) => {
      resumeFrom = JSON.parse(JSON.stringify(checkpoint))
    }
    const first = await run(spoiling(skips), { onProgress })
    assert.deepEqual(await run(reader(assert.fail), { resumeFrom }), first)
  })
})

describe('refusal', () => {
  const everyFifth = () =>
    reader((request) => ({ rows: rowsIn(partOf(request)).filter(({ amount }) => amount % 5) }))

  test('doubts on over a tenth of the records refuse the answer, and the error has it', async () => {
    const error = await errorOf(run(everyFifth()))
    assert.ok(error instanceof InvalidOutputError && isExtractError(error))
    assert.deepEqual([error.reason, error.result.output.rows.length], ['doubtful', 96])
    assert.match(error.message, /24 of 120 records.*exhaustive: false/)
    assert.doesNotMatch(
      inspect({ ...error, rawText: '' }, { depth: 9 }) + JSON.stringify(error),
      /Part 1\b/,
    )
  })

  test("onDoubt: 'return' gives that answer, and 'throw' refuses for one doubt", async () => {
    assert.equal((await run(everyFifth(), { onDoubt: 'return' })).doubts.length, 24)
    await assert.rejects(run(spoiling(skips, Infinity), { onDoubt: 'throw' }), {
      reason: 'doubtful',
    })
    await assert.rejects(run(everyFifth(), { onDoubt: 'warn' }), { code: 'invalid_config' })
  })

  test('exhaustive: false takes some rows, with no second look', async () => {
    const model = everyFifth()
    const { doubts, parts } = await run(model, { exhaustive: false })
    assert.deepEqual([doubts, model.calls.length], [[], parts.length])
  })
})

describe('validateOutput', () => {
  const outputSchema = z.object({
    rows: z.array(Rows.shape.rows.element.extend({ isTaxed: z.boolean() })),
  })
  const validateOutput = ({ rows }) =>
    rows.flatMap(({ isTaxed }, at) =>
      isTaxed ? [] : { path: ['rows', at, 'isTaxed'], message: 'All is taxed.' },
    )
  /** It is wrong about row 50, and when it is told so, about the row after it. */
  const modelOf = (learns) =>
    reader((request) => {
      const wrong =
        learns && /isTaxed: All is taxed.*Part 50/.test(request.messages[0].content)
          ? 'Part 51'
          : 'Part 50'
      return {
        rows: rowsIn(partOf(request)).map((row) => ({ ...row, isTaxed: row.item !== wrong })),
      }
    })

  test('an issue goes to the part that holds its record, which alone is changed', async () => {
    const model = modelOf(true)
    const { output, parts } = await run(model, { outputSchema, validateOutput })
    assert.deepEqual(
      [output.rows, model.calls.length],
      [ROWS.map((row) => ({ ...row, isTaxed: true })), parts.length + 1],
    )
  })

  for (const partSize of [900, 9000]) {
    test(`an issue that stays refuses the answer, with its result, at partSize ${partSize}`, async () => {
      const { reason, result } = await errorOf(
        run(modelOf(false), { outputSchema, validateOutput, partSize }),
      )
      assert.deepEqual(
        [reason, kindsOf(result)],
        ['doubtful', [['failed-check', 'rows', 50, 'isTaxed']]],
      )
      assert.deepEqual(
        [result.output.rows.length, invoice.slice(...result.doubts[0].spans[0])],
        [120, 'Part 50 | 1350'],
      )
    })
  }

  test('an issue about the whole goes to the parts that have doubts', async () => {
    const model = spoiling(skips, 2)
    const { output, parts } = await run(model, {
      validateOutput: ({ rows }) => (rows.length < 120 ? 'One is missing.' : []),
    })
    assert.deepEqual([output.rows, model.calls.length], [ROWS, parts.length + 2])
    assert.match(model.calls.at(-1).messages[0].content, /One is missing/)
  })

  test('a value that grounded cannot place is a doubt, and costs no part', async () => {
    const model = reader((request) => ({
      rows: rowsIn(partOf(request)).map((row) =>
        row.item === 'Part 50' ? { ...row, amount: 0.125 } : row,
      ),
    }))
    const result = await run(model, { grounded: [['rows', '*', 'amount']], onDoubt: 'return' })
    assert.deepEqual(kindsOf(result), [
      ['apart', 'rows', 50, 'amount'],
      ['failed-check', 'rows', 50, 'amount'],
    ])
  })
})

test("a record's list of tags that stand nowhere in the source raises no doubt", () => {
  const rows = ['Ann Lee', 'Bob Roy', 'Cyd Fox'].map((name, at) => ({ name, sum: 410 + at * 37 }))
  const source = rows.map(({ name, sum }) => `${name}   ${sum}\n`).join('')
  const tagged = rows.map((row) => ({ ...row, tags: ['late', 'small'] }))
  assert.deepEqual(findDoubts(tagged, source), [])
})
