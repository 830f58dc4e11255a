import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { findDoubts } from 'trueshape/extract'

const ROWS = [
  ['2025-03-03', 'City Transit', -2.8],
  ['2025-03-04', 'Corner Grocer', -41.15],
  ['2025-03-07', 'Salary', 850],
  ['2025-03-10', 'Rent', -925],
  ['2025-03-18', 'Shoe Barn', 54.99],
  ['2025-03-21', 'Phone Plan', -18],
].map(([date, payee, amount]) => ({ date, payee, amount }))

/** The cells of each row: date, payee, paid out, paid in and balance. */
function cellsOf(opening) {
  let balance = opening
  return ROWS.map(({ date, payee, amount }) => {
    balance += amount
    const printed = Math.abs(amount).toFixed(2)
    return [date, payee, ...(amount < 0 ? [printed, ''] : ['', printed]), balance.toFixed(2)]
  })
}
const HEADER = ['Date', 'Payee', 'Out', 'In', 'Balance']
const OPENING = ['', 'Opening balance', '', '', '500.00']
const CLOSING = ['', 'Closing balance', '', '', '418.04']
const aligned = ([date, payee, ...amounts]) =>
  date.padEnd(12) + payee.padEnd(16) + amounts.map((cell) => cell.padStart(10)).join('')
const squeezed = (cells) => cells.filter(Boolean).join(' ')
const printed = (rows, line) => rows.map(line).join('\n')
const WHOLE = [HEADER, OPENING, ...cellsOf(500), CLOSING]
const NO_BALANCE = [HEADER, ...cellsOf(500)].map((cells) => cells.slice(0, -1))

const SOURCES = {
  'two columns and a balance': printed(WHOLE, aligned),
  'a balance, and its columns lost': printed(WHOLE, squeezed),
  'its newest row first': printed([HEADER, ...WHOLE.slice(1).reverse()], squeezed),
  'two aligned columns': printed(NO_BALANCE, aligned),
  'two columns of Markdown': printed(NO_BALANCE, (cells) => `| ${cells.join(' | ')} |`),
  'two columns of CSV': printed(NO_BALANCE, (cells) => cells.join(',')),
}
const doubtsOf = (rows, source) =>
  findDoubts({ rows }, source, { exhaustive: false }).map(
    ({ kind, path }) => `${kind} ${path.join('.')}`,
  )
const changed = (change) => ROWS.map((row, at) => ({ ...row, ...change(row.amount, at) }))

for (const [name, source] of Object.entries(SOURCES)) {
  describe(`in a statement with ${name}`, () => {
    test('either side may be the negative one', () => {
      const negated = changed((amount) => ({ amount: -amount }))
      assert.deepEqual([doubtsOf(ROWS, source), doubtsOf(negated, source)], [[], []])
    })

    test('an amount with the sign of the other side has a doubt', () => {
      for (const wrong of ROWS.keys()) {
        const rows = changed((amount, at) => ({ amount: at === wrong ? -amount : amount }))
        assert.deepEqual(doubtsOf(rows, source), [`sign rows.${wrong}.amount`])
      }
    })

    test('a list whose debits and credits all have one sign has one doubt', () => {
      const rows = changed((amount) => ({ amount: Math.abs(amount) }))
      assert.deepEqual(doubtsOf(rows, source), ['sign rows'])
    })

    test('amounts need no sign if another field gives their direction', () => {
      for (const fields of [
        (amount) => ({ amount: Math.abs(amount), type: amount < 0 ? 'debit' : 'credit' }),
        (amount) => ({ amount: Math.abs(amount), isCredit: amount > 0 }),
        (amount) => ({ amount: null, [amount < 0 ? 'paidOut' : 'paidIn']: Math.abs(amount) }),
      ]) {
        assert.deepEqual(doubtsOf(changed(fields), source), [])
      }
    })
  })
}

test('right signs raise no doubt where the balance is overdrawn, however that is printed', () => {
  for (const mark of ['-$1', '$1 OD', '($1)']) {
    const rows = cellsOf(20).map((cells) => cells.map((cell) => cell.replace(/^-(.*)/, mark)))
    assert.deepEqual(doubtsOf(ROWS, printed([HEADER, ...rows], squeezed)), [], mark)
  }
})

test('an opening and a closing balance that are given as amounts have doubts', () => {
  const rows = [
    { date: null, payee: 'Opening balance', amount: 500 },
    ...ROWS,
    { date: null, payee: 'Closing balance', amount: 418.04 },
  ]
  for (const line of [aligned, squeezed]) {
    assert.deepEqual(doubtsOf(rows, printed(WHOLE, line)), [
      'apart rows.0.amount',
      'apart rows.7.amount',
    ])
  }
})

test('amounts that lie in other spots only because their lines are ragged need no signs', () => {
  const rows = ['Al', 'Bartholomew Featherstone', 'Cy', 'Maximiliane Montgomery Jr'].map(
    (name, at) => ({ name, fee: 11 + at }),
  )
  const source = `Name Fee\n${rows.map(({ name, fee }) => `${name} ${fee}`).join('\n')}`
  assert.deepEqual(doubtsOf(rows, source), [])
})
