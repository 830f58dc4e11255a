import assert from 'node:assert/strict'
import { test } from 'node:test'
import { toCsv } from 'trueshape/extract'

const linesOf = (...answers) => toCsv(answers).slice(1).split('\r\n').slice(0, -1)
const lines = (output) => linesOf({ output })

test('a CSV has a byte order mark, CRLF, and quotes around all text', () => {
  const output = [
    { a: '東京, "x"\ny', b: '007', c: '', d: null, e: true, f: new Date(0), g: 10n ** 20n },
  ]
  assert.equal(
    toCsv([{ output }]),
    '\ufeff"a","b","c","d","e","f","g"\r\n"東京, ""x""\ny","007","",,true,"1970-01-01T00:00:00.000Z","100000000000000000000"\r\n',
  )
})

test('each record is a row, with the fields outside the list repeated', () => {
  const rows = [
    { sum: 1, tags: ['a', 'b'] },
    { sum: 2, tags: [], note: 'x' },
  ]
  assert.deepEqual(lines({ to: { name: 'Al' }, rows, total: 3 }), [
    '"to.name","total","rows.sum","rows.tags","rows.note"',
    '"Al",3,1,"[""a"",""b""]",',
    '"Al",3,2,,"x"',
  ])
})

test('with several and nested lists, each amount of a record stands once', () => {
  const rows = [{ item: 'Tea', net: 10, fee: '0.50', taxes: [{ sum: 1 }, { sum: 2 }] }]
  assert.deepEqual(lines({ rows, payments: [{ sum: 13 }] }), [
    '"record","rows.item","rows.net","rows.fee","rows.taxes.sum","payments.sum"',
    '"rows[0]","Tea",10,"0.50",,',
    '"rows[0].taxes[0]","Tea",,,1,',
    '"rows[0].taxes[1]","Tea",,,2,',
    '"payments[0]",,,,,13',
  ])
})

test('an amount with its currency is not repeated in the rows of a nested list', () => {
  const fees = ['$1,250.00', 'EUR 12,50', '12.50 CR', 'RM5', '500円', '(5.00)', '-3']
  for (const fee of fees) {
    assert.equal(
      lines([{ day: '2025-03-01', fee, parts: [{ n: 1 }] }])[2],
      '"[0].parts[0]","2025-03-01",,1',
      fee,
    )
  }
})

test('lists of plain values, and lists of lists, have a row for each item', () => {
  assert.deepEqual(lines([1, 2]), ['"value"', '1', '2'])
  assert.deepEqual(lines({ names: ['Al', 'Bo'] }), ['"names"', '"Al"', '"Bo"'])
  assert.deepEqual(lines({ grid: [[1, 2], [3]] }), ['"grid.0","grid.1"', '1,2', '3,'])
})

test('answers with other keys share one table, and one with no records keeps a row', () => {
  const answers = [
    { file: 'a.pdf', output: { file: 'F1', rows: [{ n: 1 }] } },
    { file: 'b.pdf', output: { 'rows.n': 5, rows: [] } },
  ]
  assert.deepEqual(linesOf(...answers), [
    '"file","file (2)","rows.n","rows.n (2)"',
    '"a.pdf","F1",1,',
    '"b.pdf",,,5',
  ])
})

test('text that a spreadsheet would run stays text, and negative numbers stay numbers', () => {
  for (const text of ['=1+1', '+1', '-1+1', '-', '@a', '\ta', '\ra', ' =1', '＝1']) {
    const cell = `"'${text}"`
    assert.deepEqual(linesOf({ file: text, output: { [text]: text } }), [
      `"file",${cell}`,
      `${cell},${cell}`,
    ])
  }
  assert.deepEqual(lines([-1.5, '-12.50']), ['"value"', '-1.5', '"-12.50"'])
})
