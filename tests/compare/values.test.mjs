import assert from 'node:assert/strict'
import { test } from 'node:test'
import { inspect } from 'node:util'
import { compare } from 'trueshape/evaluate'

const kindsOf = (...args) => compare(...args).differences.map(({ kind }) => kind)

const SAME = [
  ['$7,190.26', 7190.26],
  ['1.250,00', 1250],
  ['199,773', 199773],
  ['3.459', 3.459],
  ['1 250,00 €', '€1,250'],
  ['US$9', '$9.00'],
  ['(5.00)', -5],
  ['5.00-', '-$5'],
  ['+5.00', 5],
  ['$0.00', 0],
  ['1.25 million', 1_250_000],
  ['8万5000', 85000],
  [0.1 + 0.2, 0.3],
  ['12345678901234567890123', 12345678901234567890123n],
  ['Straße', 'STRASSE'],
  ['500 gb', '500 GB'],
  ['64 kB', '64 KB'],
  ['8 Pm', '8 PM'],
  ['5 Km', '5 km'],
  [' Acme\r\nLtd. ', 'acme ltd'],
  ['12 Main St\nLeeds', '12 Main St, Leeds'],
  ['Woon Yann', 'Woonyann'],
  ['555 1234', '5551234'],
  ['R&amp;D', 'R&D'],
  ['25/12/2018', '2018-12-25'],
  ['December 25th, 2018', new Date('2018-12-25')],
  ['25 Dec 18', '2018-12-25'],
  ['01/15/85', '1985-01-15'],
  ['01/02/2018', '1-2-2018'],
  ['02/02/2018', '2018-02-02'],
  ['Dec 2018', '2018-12'],
  ['8:13 PM', '20:13'],
  ['25/12/2018 at 8:13 PM', '2018-12-25T20:13:00Z'],
  ['2018-12-25T12:00:00+02:00', new Date('2018-12-25T10:00:00Z')],
]

const DIFFERENT = [
  [5, -5],
  ['12E3', '12000'],
  ['-5', '5'],
  ['(5.00)', 5],
  ['5.00 CR', '5.00 DR'],
  ['▲5', '▼5'],
  ['$7,190.26', 7190.27],
  ['007', 7],
  ['007', '7'],
  ['+4930123456', 4930123456],
  ['$9', '€9'],
  ['1.250', 1250],
  ['1,250', 1.25],
  ['1,250', '1,25'],
  ['6%', 6],
  ['6%', 0.06],
  ['5 kg', 5],
  [',5 kg', '5 kg'],
  ['5 mW', '5 MW'],
  ['5 Mb', '5 MB'],
  ['Plan 100 Mbps', 'plan 100 MBps'],
  ['2 Gib', '2 GiB'],
  ['40 Nm', '40 nm'],
  ['3 mS', '3 ms'],
  [`6' pipe`, '6" pipe'],
  ['9007199254740993', 9007199254740992],
  [9007199254740993n, 9007199254740992],
  ['Acme', 'Acme Ltd'],
  ['café', 'cafe'],
  ['AB', 'A B'],
  ['Lot 24', 'Lot 2 4'],
  ['\ud800', '\ud801'],
  [true, 'true'],
  [false, 0],
  ['01/02/2018', '02/01/2018'],
  ['25/12/2018', '12/25/2018'],
  ['2018-01-02', '2018-02-01'],
  ['01/02/2018', '2018-02-01'],
  ['01/02/2018', '2018-01-02'],
  ['25/12/18', '1918-12-25'],
  ['2018-12-01', 'December 2018'],
  ['2018-12-25', '2018-12-25T10:00'],
  ['2018-12-25T10:00:00+02:00', '2018-12-25T10:00:00Z'],
  ['2018-12-25T12:00:00+02:00', '2018-12-25T10:00:00'],
  ['10:00:00+02:00', '10:00:00+03:00'],
  ['2018-12-25T10:00:00.1234Z', '2018-12-25T10:00:00.1235Z'],
  ['25/12/2018 before 10:00', '25/12/2018 after 10:00'],
]

for (const [a, b] of SAME) {
  test(`${inspect(a)} is the same as ${inspect(b)}, unless exact is set`, () => {
    assert.deepEqual([kindsOf(a, b), kindsOf(b, a), kindsOf([1, a], [b, 1])], [[], [], []])
    assert.deepEqual(kindsOf(a, b, { exact: true }), ['changed'])
  })
}

for (const [a, b] of DIFFERENT) {
  test(`${inspect(a)} differs from ${inspect(b)}`, () => {
    assert.deepEqual([kindsOf(a, b), kindsOf(b, a)], [['changed'], ['changed']])
    assert.deepEqual(kindsOf([a], [b]), ['missing', 'extra'])
  })
}

test('the other dates of a field settle which of two numbers is the day', () => {
  const written = ['25/12/2018', '01/02/2018']
  assert.equal(compare(written, ['25/12/2018', '2018-02-01']).recall, 1)
  assert.equal(compare(written, ['25/12/2018', '2018-01-02']).recall, 0.5)
  assert.equal(compare(['12/25/2018', '01/02/2018'], ['2018-12-25', '2018-01-02']).recall, 1)
})

test('a field with dates in both orders settles nothing', () => {
  const both = ['25/12/2018', '12/26/2018']
  for (const day of ['2018-02-01', '2018-01-02']) {
    assert.deepEqual(kindsOf([...both, '01/02/2018'], [...both, day]), ['missing', 'extra'])
  }
})

test('the other numbers of a field settle whether a point groups thousands', () => {
  assert.equal(compare(['9,50', '1.250', '2,125'], [9.5, 1250, 2.125]).recall, 1)
  assert.equal(compare(['9,50', '1.250'], [9.5, 1.25]).recall, 0.5)
  assert.equal(compare(['9,50', '9.75', '1.250'], [9.5, 9.75, 1.25]).differences.length, 2)
})

test('one slip in a field changes how no other value is read', () => {
  const numbers = Array.from({ length: 20 }, (_, at) => 1250 + at)
  const written = numbers.map((number) => number.toLocaleString('en')).with(0, '1,25')
  assert.equal(compare(numbers, written).recall, 19 / 20)
})

test('a sum without a currency leaves each sum with one to its own partner', () => {
  assert.deepEqual(kindsOf(['9.0', '$9', '£9'], ['€ 9', '£ 9', '$ 9']), [])
  assert.deepEqual(kindsOf(['$9', '$9'], ['€9', 9]), ['missing', 'extra'])
})

test('null, an absent key, a blank string and an empty list or object all hold no value', () => {
  for (const nothing of [null, undefined, '', ' \n', [], {}, { inner: null }, new Set()]) {
    const { differences, fields, recall, precision } = compare({ note: nothing }, {})
    assert.deepEqual([differences, fields, recall, precision], [[], {}, 1, 1])
    assert.deepEqual(kindsOf({ note: 'Paid' }, { note: nothing }), ['missing'])
    assert.deepEqual(kindsOf({ note: nothing }, { note: 0 }), ['extra'])
  }
  assert.deepEqual(kindsOf({ note: '' }, { note: null }, { exact: true }), ['missing'])
})

test('an empty item of a list is still a row', () => {
  assert.deepEqual(kindsOf([{ a: 1 }], [{ a: 1 }, { a: null }]), ['extra'])
  assert.deepEqual(kindsOf([null, 1], [1, {}]), [])
})

test('a Date, a bigint, a Map, a Set and an instance with toJSON are compared as data', () => {
  const [day, link] = [new Date(0), new URL('https://example.com/')]
  const rich = { day, link, count: 5n, sizes: new Map([[1, 'S']]), tags: new Set(['b', 'a']) }
  const json = { day: day.toJSON(), link: link.href, count: 5, sizes: { 1: 'S' }, tags: ['a', 'b'] }
  assert.deepEqual(kindsOf(rich, json, { exact: true, ordered: true }), [])
  const other = { ...json, day: new Date(1), sizes: { 1: 'M' } }
  assert.deepEqual(
    compare(rich, other).differences.map(({ path, expected }) => [path, expected]),
    [
      [['day'], day],
      [['sizes', '1'], 'S'],
    ],
  )
})

test('a key named __proto__ or constructor is a field like any other', () => {
  const { fields, differences } = compare(JSON.parse('{"__proto__":1,"constructor":2}'), {})
  assert.deepEqual(Object.keys(fields), ['__proto__', 'constructor'])
  assert.deepEqual(
    differences.map(({ expected }) => expected),
    [1, 2],
  )
})

const cycle = { rows: [] }
cycle.rows.push(cycle, cycle)

for (const [what, value, message] of [
  ['a cycle', cycle, /actual value cannot be compared: it holds itself, or is nested over 256/],
  ['too long a list', new Array(5_000_001), /more than 5000000 items/],
  ['too long a string', 'a'.repeat(20_000_001), /more than 20000000 characters/],
  ['a promise', Promise.resolve(1), /it is an instance of Promise/],
  ['a function', { rows: [{ total() {} }] }, /has a function at `rows\.\*\.total`/],
  ['bytes', { file: Buffer.from('a') }, /has an instance of Buffer at `file`/],
  ['a Map of objects', new Map([[{}, 1]]), /a Map whose keys are not names/],
]) {
  test(`compare refuses ${what}, and names the cause`, () => {
    assert.throws(() => compare({}, value), { name: 'ConfigError', message })
  })
}

test('compare refuses an unknown option', () => {
  assert.throws(() => compare(1, 1, { strict: true }), /has no option `strict`/)
})

test('a whole field of dates with day and month swapped is wrong in every row', () => {
  const rows = (...dates) => dates.map((date, id) => ({ id, date }))
  assert.deepEqual(kindsOf(rows('01/02/2018', '25/12/2018'), rows('02/01/2018', '12/25/2018')), [
    'changed',
    'changed',
  ])
})

test('with `ordered`, a value in the wrong position of a tuple is wrong', () => {
  assert.equal(compare([0, 5], [5, 9], { ordered: true }).recall, 0)
  assert.equal(compare([1, null], [null, 1], { ordered: true }).recall, 0)
})
