import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { extract, findDoubts, findEvidence } from 'trueshape/extract'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'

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

/** A statement with one column of amounts, which `mark` prints from their digits. */
const marked = (mark) =>
  printed(
    ROWS.map(({ date, payee, amount }) => [
      date,
      payee,
      mark(Math.abs(amount).toFixed(2), amount < 0),
    ]),
    aligned,
  )
const section = (heading, isIn) => [
  heading,
  ...cellsOf(500).flatMap((cells) =>
    Boolean(cells[3]) === isIn ? squeezed(cells.slice(0, -1)) : [],
  ),
]
const WITH_MINUS = marked((digits, isOut) => (isOut ? `-${digits}` : digits))

const SOURCES = {
  'minus signs': WITH_MINUS,
  'minus signs and a balance': printed(
    cellsOf(500).map(([date, payee, out, paid, balance]) => [
      date,
      payee,
      paid || `-${out}`,
      balance,
    ]),
    aligned,
  ),
  'minus signs on its credits': marked((digits, isOut) => (isOut ? digits : `-$${digits}`)),
  brackets: marked((digits, isOut) => (isOut ? `(${digits})` : digits)),
  'minus signs at the end': marked((digits, isOut) => (isOut ? `${digits}-` : digits)),
  'plus signs only': marked((digits, isOut) => (isOut ? digits : `+${digits}`)),
  'DR and CR': marked((digits, isOut) => `${digits} ${isOut ? 'DR' : 'CR'}`),
  'CR only': marked((digits, isOut) => (isOut ? digits : `${digits} CR`)),
  'S and H': marked((digits, isOut) => `${digits} ${isOut ? 'S' : 'H'}`),
  'a column of Debit and Credit': marked(
    (digits, isOut) => `${isOut ? 'Debit' : 'Credit'}  ${digits}`,
  ),
  'a section for each direction': [
    ...section('Deposits', true),
    '',
    ...section('Withdrawals', false),
  ].join('\n'),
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
  // The few amounts that have lost a printed minus have no place either.
  const apart = name.endsWith('on its credits')
    ? ['apart rows.2.amount', 'apart rows.4.amount']
    : []

  describe(`in a statement with ${name}`, () => {
    test('either side may be the negative one', () => {
      const negated = changed((amount) => ({ amount: -amount }))
      assert.deepEqual([doubtsOf(ROWS, source), doubtsOf(negated, source)], [[], []])
    })

    test('an amount with the sign of the other side has a doubt', () => {
      for (const wrong of ROWS.keys()) {
        const rows = changed((amount, at) => ({ amount: at === wrong ? -amount : amount }))
        // An amount that has no place with its wrong sign is `apart`, so that it is asked for again.
        const { match } = findEvidence(rows, source)[wrong * 3 + 2]
        const kind = match === 'none' ? '(sign|apart)' : 'sign'
        assert.match(doubtsOf(rows, source).join(), new RegExp(`^${kind} rows.${wrong}.amount$`))
      }
    })

    test('a list whose debits and credits all have one sign has one doubt', () => {
      const rows = changed((amount) => ({ amount: Math.abs(amount) }))
      assert.deepEqual(doubtsOf(rows, source), [...apart, 'sign rows'])
    })

    test('a field that does not part the rows by their direction does not stand in for signs', () => {
      for (const field of [
        (at) => ({ category: 'abcdef'[at].repeat(5) }),
        (at) => ({ recurring: at > 2 }),
      ]) {
        const rows = changed((amount, at) => ({ amount: Math.abs(amount), ...field(at) }))
        assert.deepEqual(doubtsOf(rows, source), [...apart, 'sign rows'])
      }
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

const UNSIGNED = changed((amount) => ({ amount: Math.abs(amount) }))

test('columns and marks that name no directions need no signs', () => {
  const headed = (...names) =>
    printed([['Date', 'Payee', ...names], ...NO_BALANCE.slice(1)], aligned)
  for (const source of [
    headed('Travel', 'Meals'),
    headed('Card', 'Cash'),
    marked((digits, isOut) => `${digits} ${isOut ? 'A' : 'B'}`),
    marked((digits, isOut) => `${digits} ${isOut ? 's' : 'h'}`),
    marked((digits, isOut) => `${isOut ? 'S' : 'M'}  ${digits}`),
    marked((digits, isOut) => (isOut ? `- ${digits}` : digits)),
  ]) {
    assert.deepEqual(doubtsOf(UNSIGNED, source), [], source)
  }
})

const withBalances = (opening, change = (balance) => balance) =>
  ROWS.map((row, at) => ({ ...row, balance: change(Number(cellsOf(opening)[at][4])) }))

test('an overdrawn balance that loses its mark has a doubt', () => {
  for (const mark of ['$1 OD', '$1 DR']) {
    const rows = cellsOf(20).map((cells) => cells.map((cell) => cell.replace(/^-(.*)/, mark)))
    const source = printed([HEADER, ...rows], aligned)
    assert.deepEqual(doubtsOf(withBalances(20), source), [])
    assert.deepEqual(doubtsOf(withBalances(20, Math.abs), source), ['sign rows'])
  }
})

test("signs that all go against the answer's own balance have one doubt", () => {
  const reversed = withBalances(500).map((row) => ({ ...row, amount: -row.amount }))
  assert.deepEqual(doubtsOf(withBalances(500), printed(WHOLE, aligned)), [])
  assert.deepEqual(doubtsOf(reversed, printed(WHOLE, aligned)), ['sign rows'])
})

test('a string that is marked as a debit has no place at a credit', () => {
  const matches = ['5.00 DR', '5.00 CR', '-5.00'].map((it) => findEvidence('5.00 DR', it)[0].match)
  assert.deepEqual(matches, ['exact', 'none', 'equivalent'])
})

const extracted = (rows, source, amount, options) =>
  extract({
    model: mockProvider(Array.from({ length: 6 }, () => ({ text: JSON.stringify({ rows }) }))),
    source,
    outputSchema: z.object({
      rows: z.array(z.object({ date: z.string(), payee: z.string(), amount })),
    }),
    exhaustive: false,
    ...options,
  })

test('a schema that forbids negative amounts gets no doubt for their lost signs', async () => {
  const kindsFor = async (amount) =>
    (await extracted(UNSIGNED, printed(WHOLE, aligned), amount)).doubts.map(({ kind }) => kind)
  assert.deepEqual(await kindsFor(z.number()), ['sign'])
  assert.deepEqual(await kindsFor(z.number().positive()), [])
  assert.deepEqual(await kindsFor(z.number().min(0).nullable()), [])
})

test('`grounded` takes printed signs that are all reversed, and not one that is', async () => {
  const grounded = (rows) =>
    extracted(rows, WITH_MINUS, z.number(), { grounded: [['rows', '*', 'amount']] })
  assert.deepEqual((await grounded(changed((amount) => ({ amount: -amount })))).doubts, [])
  const oneReversed = changed((amount, at) => ({ amount: at === 3 ? -amount : amount }))
  await assert.rejects(grounded(oneReversed), { reason: 'doubtful' })
})
