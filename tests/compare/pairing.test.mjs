import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { compare } from 'trueshape/evaluate'
import { plantedTable, seeded, shuffled, TABLES } from './tables.mjs'

const summaryOf = (...args) =>
  compare(...args).differences.map(({ kind, path }) => `${kind} ${path.join('.')}`)
const valueAt = (root, path) => path.reduce((value, key) => value[key], root)
const rowsOf = (rowAt, length, below) => Array.from({ length }, (_, at) => rowAt(at, below))
const tables = fc.constantFrom(...Object.values(TABLES))

/** The same data, with all its lists and keys in another order. */
function reordered(value, below) {
  if (typeof value !== 'object' || value === null) return value
  const entries = Object.entries(value).map(([key, each]) => [key, reordered(each, below)])
  const mixed = shuffled(entries, below)
  return Array.isArray(value) ? mixed.map(([, each]) => each) : Object.fromEntries(mixed)
}

// Few values, some of them the same or ambiguous, so that rows compete for partners.
const plain = fc.constantFrom(
  9,
  '$9',
  '€9',
  'a',
  'A',
  1,
  null,
  '1/2/2018',
  '2018-02-01',
  '25/1/2018',
)
const inner = fc.array(fc.oneof(plain, fc.record({ x: plain, y: plain })), { maxLength: 3 })
const row = fc.record({ a: plain, b: plain, c: plain, d: fc.oneof(plain, inner) })
const answer = fc.record({ rows: fc.array(row, { maxLength: 120, size: 'max' }), tags: inner })

test('a comparison gives each difference, the counts of each field, and the rows', () => {
  const bolt = { item: 'Bolt', count: 2, price: 9, tags: ['steel'] }
  const [nut, belt] = [
    { item: 'Nut', count: 7, price: 1 },
    { item: 'Belt', count: 1, price: 30 },
  ]
  const actual = { rows: [belt, { ...bolt, price: '$9.50', tags: ['M8', 'Steel'] }] }
  assert.deepEqual(compare({ rows: [bolt, nut], total: 25 }, actual), {
    precision: 3 / 8,
    recall: 3 / 8,
    differences: [
      {
        kind: 'changed',
        path: ['rows', 0, 'price'],
        actualPath: ['rows', 1, 'price'],
        expected: 9,
        actual: '$9.50',
      },
      { kind: 'extra', path: ['rows', 1, 'tags', 0], expected: undefined, actual: 'M8' },
      { kind: 'missing', path: ['rows', 1], expected: nut, actual: undefined },
      { kind: 'extra', path: ['rows', 0], expected: undefined, actual: belt },
      { kind: 'missing', path: ['total'], expected: 25, actual: undefined },
    ],
    fields: {
      'rows.*.count': { expected: 2, actual: 2, right: 1 },
      'rows.*.item': { expected: 2, actual: 2, right: 1 },
      'rows.*.price': { expected: 2, actual: 2, right: 0 },
      'rows.*.tags.*': { expected: 1, actual: 2, right: 1 },
      total: { expected: 1, actual: 0, right: 0 },
    },
    rows: { expected: 2, actual: 2, missing: 1, extra: 1 },
  })
})

test('the order of rows and keys never changes a score, or which values differ', () => {
  const outcomeOf = (expected, actual) => {
    const { differences, ...scores } = compare(expected, actual)
    const flat = (value) => (typeof value === 'object' ? 'row' : value)
    const found = differences.map((one) => `${one.kind} ${flat(one.expected)} ${flat(one.actual)}`)
    return JSON.stringify([scores, found.sort()])
  }
  const holds = (expected, actual, seed) => {
    const [a, b] = [expected, actual].map((side, at) => reordered(side, seeded(seed + at)))
    assert.equal(outcomeOf(a, b), outcomeOf(expected, actual))
    assert.deepEqual(summaryOf(expected, a), [])
  }
  fc.assert(fc.property(answer, answer, fc.nat(), holds))
})

test('each path leads to its value, and both sides have as many rows with a partner', () => {
  const holds = (expected, actual, ordered) => {
    const { differences, rows, fields } = compare(expected, actual, { ordered })
    for (const one of differences) {
      if (one.kind !== 'extra') assert.equal(valueAt(expected, one.path), one.expected)
      if (one.kind !== 'missing')
        assert.equal(valueAt(actual, one.actualPath ?? one.path), one.actual)
    }
    assert.equal(rows.expected - rows.missing, rows.actual - rows.extra)
    for (const counts of Object.values(fields)) {
      assert.ok(counts.right >= 0 && counts.right <= Math.min(counts.expected, counts.actual))
    }
  }
  fc.assert(fc.property(answer, answer, fc.boolean(), holds))
})

test('one row lost of 100 gives one difference and a recall of 0.99, wherever it stood', () => {
  const holds = (rowAt, lost, seed, ordered) => {
    const expected = rowsOf(rowAt, 100, seeded(seed))
    const rest = expected.toSpliced(lost, 1)
    const result = compare(expected, ordered ? rest : shuffled(rest, seeded(seed)), { ordered })
    assert.deepEqual([result.precision, result.recall], [1, 0.99])
    assert.deepEqual(
      result.differences.map(({ kind, expected }) => [kind, expected]),
      [['missing', expected[lost]]],
    )
  }
  fc.assert(fc.property(tables, fc.nat(99), fc.nat(), fc.boolean(), holds))
})

test('planted changes are found exactly, also among equal rows', () => {
  const holds = (rowAt, size, changesPerRow, seed) => {
    const { expected, actual, changes } = plantedTable(rowAt, size, { changesPerRow, seed })
    const { differences } = compare(expected, actual)
    assert.equal(differences.length, changes)
    for (const { kind, actual } of differences) {
      assert.ok(kind === 'changed' && (actual < 0 || actual.startsWith('Other')))
    }
  }
  const sizes = fc.integer({ min: 1, max: 2000 })
  // In the example, more rows have lost their code than one round can pair.
  const examples = [[TABLES['Only the code differs'], 1841, 1, 15]]
  fc.assert(fc.property(tables, sizes, fc.constantFrom(1, 2), fc.nat(), holds), { examples })
})

test('changes to values that other rows have never give more differences than were planted', () => {
  const holds = (rowAt, size, seed) => {
    const { expected, actual, changes } = plantedTable(rowAt, size, { reusesValues: true, seed })
    assert.ok(compare(expected, actual).differences.length <= changes)
  }
  fc.assert(fc.property(tables, fc.integer({ min: 1, max: 2000 }), fc.nat(), holds))
})

test('a changed row with two partners leaves one to the row that has no other', () => {
  const expected = rowsOf((at) => ({ from: at, to: at }), 100)
  const actual = rowsOf((at) => ({ from: at, to: at + 1 }), 100)
  assert.deepEqual(
    summaryOf(expected, actual),
    expected.map((_, at) => `changed ${at}.to`),
  )
})

test('equal rows count as often as they stand', () => {
  const fee = { text: 'Fee', amount: 5 }
  assert.deepEqual(summaryOf([fee, fee, fee], [fee, { text: 'FEE', amount: '5.00' }]), [
    'missing 2',
  ])
  assert.deepEqual(summaryOf(['a', 'b'], ['b', 'a', 'a']), ['extra 2'])
})

test('values that all rows share do not make two unrelated rows a pair', () => {
  const common = { currency: 'USD', status: 'paid', country: 'US', kind: 'sale' }
  const rowAt = (at) => ({ id: at, name: `Buyer ${at}`, total: 100 + at, ...common })
  const expected = rowsOf(rowAt, 20)
  assert.deepEqual(summaryOf(expected, expected.with(3, rowAt(50))), ['missing 3', 'extra 3'])
})

test('a change deep in nested lists is one difference, with its path on both sides', () => {
  const below = seeded(7)
  const accountAt = (at) => ({
    name: `No. ${at}`,
    lines: rowsOf(TABLES['Every row differs'], 5, below),
  })
  const expected = rowsOf(accountAt, 200)
  const actual = structuredClone(expected)
  for (const account of actual) account.lines[2].count = -1
  assert.deepEqual(
    summaryOf(expected, reordered(actual, below)),
    expected.map((_, at) => `changed ${at}.lines.2.count`),
  )
})

test('rows in another style throughout have no difference', () => {
  const expected = rowsOf(TABLES['Every row differs'], 500, seeded(3))
  const actual = expected.map(({ item, date, total, ...rest }) => ({
    ...rest,
    item: item.toUpperCase(),
    date: date.split('-').reverse().join('/'),
    total: total.toLocaleString('en', { style: 'currency', currency: 'USD' }),
  }))
  assert.deepEqual(summaryOf(expected, reordered(actual, seeded(4))), [])
})

test('a list that is absent has each of its rows missing, and one that became a text has changed', () => {
  assert.deepEqual(summaryOf({ rows: [1, 2] }, undefined), ['missing rows.0', 'missing rows.1'])
  assert.deepEqual(summaryOf({ rows: [1, 2] }, { rows: '1, 2' }), ['changed rows'])
})

test('with ordered, a row that moved is missing and extra, and a replaced value has changed', () => {
  const ordered = { ordered: true }
  assert.deepEqual(summaryOf([...'abcd'], [...'bcda'], ordered), ['missing 0', 'extra 3'])
  assert.deepEqual(summaryOf([...'abcd'], [...'Axcd'], ordered), ['changed 1'])
  assert.deepEqual(summaryOf(['a', 'A'], ['A', 'a'], ordered), [])
  assert.notDeepEqual(summaryOf([{ at: [1, 2] }], [{ at: [2, 1] }], ordered), [])
})

test('with ordered, changes and lost rows are found exactly, also among equal rows', () => {
  const holds = (rowAt, seed) => {
    const expected = rowsOf(rowAt, 60, seeded(seed))
    const actual = expected
      .map((row, at) => (at % 7 === 0 ? { ...row, [Object.keys(row)[1]]: `Other ${at}` } : row))
      .filter((_, at) => at !== 3 && at !== 40)
    const kinds = compare(expected, actual, { ordered: true }).differences.map(({ kind }) => kind)
    assert.deepEqual(kinds.sort(), [...new Array(9).fill('changed'), 'missing', 'missing'])
  }
  fc.assert(fc.property(tables, fc.nat(), holds))
})
