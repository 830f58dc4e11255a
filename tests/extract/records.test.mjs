import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'
import { ConfigError } from 'trueshape'
import { findEvidence } from 'trueshape/extract'

/** For each value, the lines of its places: "0 1,2 -" is one place, two places, and none. */
function linesOf(value, source) {
  const line = ([start]) => source.slice(0, start).split('\n').length - 1
  return findEvidence(value, source)
    .map(({ spans }) => spans.map(line).join() || '-')
    .join(' ')
}

const startsOf = (value, source) =>
  findEvidence(value, source).map(({ spans }) => spans.map(([start]) => start))

const rows = (...pairs) => pairs.map(([name, sum]) => ({ name, sum }))

test('there is an entry for each string, number and date, in the order of the keys', () => {
  const value = { a: [{ b: 'x', c: null }], d: true, e: new Date(0), f: [1, undefined] }
  const paths = findEvidence(value, '').map(({ path }) => path)
  assert.deepEqual(paths, [['a', 0, 'b'], ['e'], ['f', 0]])
})

test("a record's values are placed together", () => {
  const source = 'Al 5\nBo 5\nAl 7\nBo 7'
  assert.equal(linesOf({ name: 'Bo', sum: 5 }, source), '1 1')
  assert.equal(linesOf(rows(['Bo', 7], ['Al', 5], ['Al', 7]), source), '3 3 0 0 2 2')
  assert.equal(
    linesOf(
      [
        ['Bo', 5],
        ['Al', 7],
      ],
      source,
    ),
    '1 1 2 2',
  )
  assert.equal(
    linesOf(
      [
        { who: { name: 'Al' }, sums: [7] },
        { who: { name: 'Bo' }, sums: [7] },
      ],
      source,
    ),
    '2 2 3 3',
  )
})

test('equal records take successive places, and one too many repeats a place', () => {
  const source = 'Al 5\nAl 6\nAl 5\nBo 5'
  assert.equal(linesOf(rows(['Al', 5], ['Al', 5]), source), '0 0 2 2')
  assert.equal(linesOf(rows(['Al', 5], ['Al', 5], ['Al', 5]), source), '0 0 2 2 2 2')
  assert.equal(linesOf(['Al', 'Al', 'Al'], source), '0 1 2')
})

test('rows that repeat one number take a line each, and a row given twice keeps to its line', () => {
  const zeros = { tax: 0, fee: 0, tip: 0 }
  assert.equal(linesOf([zeros, zeros], '0 0 0\n0 0 0\n0 0 0'), '0 0 0 1 1 1')
  assert.deepEqual(startsOf([zeros, zeros], '0 0 0; 0 0 0'), [[0], [2], [4], [7], [9], [11]])
  const row = { unit: 'kg', net: 7, gross: 7 }
  assert.equal(linesOf([row, row], 'kg 6 6\nkg 7 7\nkg 8 8'), '1 1 1 1 1 1')
})

test('every place is given where neither the record nor the order decides, up to 16', () => {
  assert.equal(linesOf(rows(['Al', 5], ['Bo', 6]), 'Al 5\nAl 5\nBo 6\nAl 5'), '0,1 0,1 2 2')
  assert.equal(
    linesOf({ shop: 'Acme', total: 9 }, 'Acme\nMain St\nTill 2\nThanks\nTea 9.00\n\nTotal 9.00'),
    '0 4,6',
  )
  assert.equal(findEvidence('Al', 'Al\n'.repeat(40))[0].spans.length, 16)
})

test('records of several lines keep to their own, on either side of the line that names them', () => {
  const block = (id) => `State: open\nId: ${id}\nNote: late\n`
  const record = (id) => ({ note: 'late', id, state: 'open' })
  const ids = [101, 102, 103]
  assert.equal(linesOf(ids.map(record), ids.map(block).join('')), '2 1 0 5 4 3 8 7 6')
})

test('a lone record keeps to the paragraph that holds all of it', () => {
  assert.equal(linesOf({ name: 'Bo', sum: 5 }, 'Al\n5\n\nBo\n5\n\nCy\n5'), '3 4')
})

test('a heading is shared by the rows under it', () => {
  const value = [
    ['North', 'Al'],
    ['North', 'Bo'],
    ['South', 'Bo'],
    ['South', 'Cy'],
  ]
  assert.equal(linesOf(value, 'North\nAl\nBo\nSouth\nBo\nCy'), '0 1 0 2 3 4 3 5')
})

test('an inner list is placed under its parent', () => {
  const value = [
    { order: 'B2', lines: rows(['Tea', 5]) },
    { order: 'A1', lines: rows(['Tea', 5]) },
  ]
  assert.equal(linesOf(value, 'A1\nTea 5\nB2\nTea 5'), '2 3 3 0 1 1')
})

test("a value from another row is shown there, and does not move its record's others", () => {
  const record = (name, unit, sum) => ({ name, unit, sum })
  const value = [record('Al', 'kg', 30), record('Bo', 'kg', 20), record('Cy', 'kg', 99)]
  assert.equal(linesOf(value, 'Al kg 10\nBo kg 20\nCy kg 30'), '0 0 2 1 1 1 2 2 -')
})

test("a record with another row's name stays where the order and its other values put it", () => {
  const record = (name, size, unit) => ({ name, size, unit })
  const value = [
    record('Al', 1, 'kg'),
    record('Cy', 2, 'lb'),
    record('Di', 3, 'oz'),
    record('Cy', 4, 'g'),
    record('Ed', 2, 'lb'),
  ]
  const source = 'Al 1 kg\nBo 2 lb\nDi 3 oz\nCy 4 g\nEd 2 lb'
  assert.equal(linesOf(value, source), '0 0 0 3 1 1 2 2 2 3 3 3 4 4 4')
})

test('equal values of a row take its columns in order, and none lies inside another value', () => {
  assert.deepEqual(startsOf([{ tax: 0, fee: 0 }], '0.00 0.00'), [[0], [5]])
  assert.deepEqual(startsOf([{ flag: 'X', name: 'Al X. Bo' }], 'X Al X. Bo'), [[0], [2]])
})

test('records on one line keep apart', () => {
  const value = rows(['Al', 5], ['Bo', 5], ['Al', 7])
  assert.deepEqual(startsOf(value, 'Al 5; Bo 5; Al 7'), [[0], [3], [6], [9], [12], [15]])
  assert.deepEqual(startsOf(value, '5 Al; 5 Bo; 7 Al'), [[2], [0], [8], [6], [14], [12]])
})

test("with pages, a span has the page's index, and a place that crosses pages has one on each", () => {
  const found = findEvidence(['Bo', 'the end', 1234], ['😀 Al', '', '😀 Bo the', 'end 12', '34'])
  assert.deepEqual(
    found.map(({ match, spans }) => [match, spans]),
    [
      ['exact', [[3, 5, 2]]],
      [
        'equivalent',
        [
          [6, 9, 2],
          [0, 3, 3],
        ],
      ],
      ['none', []],
    ],
  )
})

test('an empty source places nothing', () => {
  for (const source of ['', [], ['']]) {
    assert.deepEqual(findEvidence(['x'], source), [{ path: [0], match: 'none', spans: [] }])
  }
})

test('bad input and input past a limit are refused by name', () => {
  const cycle = {}
  cycle.self = cycle
  const refusals = [
    ['x', new Uint8Array(3), /must be a string/],
    ['x', ['page', 2], /must be a string/],
    ['x', 'x'.repeat(20_000_001), /limit is 20000000/],
    ['x'.repeat(20_000_001), 'x', /limit is 20000000/],
    [new Array(1_000_001), 'x', /more than 1000000/],
    [cycle, 'x', /holds itself/],
    ['a '.repeat(50_000), 'a '.repeat(100_000), /overlapping/],
  ]
  for (const [value, source, message] of refusals) {
    assert.throws(
      () => findEvidence(value, source),
      (error) => error instanceof ConfigError && message.test(error.message),
    )
  }
  assert.equal(findEvidence('x', 'x')[0].match, 'exact')
})

test('two million records are refused before they fill a small heap', () => {
  const script = `import { findEvidence } from 'trueshape/extract'
    try { findEvidence(Array.from({ length: 2e6 }, (_, id) => ({ id })), 'x') }
    catch (error) { console.log(error.name) }`
  const args = ['--max-old-space-size=256', '--input-type=module', '--eval', script]
  const cwd = new URL('.', import.meta.url)
  assert.equal(execFileSync(process.execPath, args, { cwd, encoding: 'utf8' }), 'ConfigError\n')
})

test('records of several lines keep their order, though every value is common', () => {
  let seed = 1
  const pick = (...options) => {
    seed = (seed * 48271) % 2147483647
    return options[seed % options.length]
  }
  const list = Array.from({ length: 120 }, () => ({
    date: pick('13/03/2018', '14/03/2018', '15/03/2018'),
    payee: pick('Tesco', 'Shell', 'Grab', 'Rent'),
    count: pick(1, 2, 3),
    sum: pick(5, 12.5, 100, 999),
  }))
  const layouts = [
    ({ date, payee, count, sum }) => `${payee}\n  ${count} x ${sum} on ${date}\n`,
    ({ date, payee, count, sum }) => `To: ${payee}\nOn: ${date}\nCount: ${count}\nSum: ${sum}\n\n`,
  ]
  for (const layout of layouts) {
    const source = list.map(layout).join('')
    const height = layout(list[0]).split('\n').length - 1
    const recordAt = ([start]) =>
      Math.floor((source.slice(0, start).split('\n').length - 1) / height)
    for (const { path, spans } of findEvidence(list, source)) {
      assert.deepEqual(spans.map(recordAt), [path[0]], `${path}`)
    }
  }
})

test('a sorted list is not stretched over other records to stand in order', () => {
  const source = 'Al\n5\nBo\n7\nAl\n8\nCy\n5'
  assert.equal(linesOf(rows(['Bo', 7], ['Al', 5]), source), '2 3 0 1')
})
