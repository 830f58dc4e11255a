import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { findDoubts, findEvidence } from 'trueshape/extract'
import { extractStatement, recordedModel, STATEMENTS, scoreStatement } from './statements.mjs'

const [COLUMNS, MARKDOWN, TWO_PAGES] = Object.keys(STATEMENTS)

const replay = (name) => extractStatement(name, recordedModel(name))

test('the right rows of each statement are all placed, and raise no doubt', () => {
  for (const { source, rows } of Object.values(STATEMENTS)) {
    const unplaced = findEvidence({ rows }, source).filter(({ match }) => match === 'none')
    assert.deepEqual([unplaced, findDoubts({ rows }, source)], [[], []])
  }
})

describe('a column of dates that has slid against its rows', () => {
  const { source, rows } = STATEMENTS[COLUMNS]
  const printed = [...new Set(rows.map(({ date }) => date))]
  for (const [what, dateAt] of Object.entries({
    'past the blank cells': (at) => printed[at] ?? printed.at(-1),
    'up by a row': (at) => (rows[at + 1] ?? rows[at]).date,
    'down by a row': (at) => rows[at === 0 || at === rows.length - 1 ? at : at - 1].date,
  })) {
    test(`${what}: the wrong dates have doubts, and the right ones none`, () => {
      const slid = rows.map((row, at) => ({ ...row, date: dateAt(at) }))
      const wrong = [...rows.keys()].filter((at) => slid[at].date !== rows[at].date)
      const doubted = findDoubts(slid, source).map(({ path }) => path)
      assert.deepEqual(
        doubted.sort(([a], [b]) => a - b),
        wrong.map((at) => [at, 'date']),
      )
    })
  }

  test("a field that repeats a later row's value of another field has not slid", () => {
    const stops = printed.map((day, at) => ({ day, port: `Port ${'ABCDEFG'[at]}`, fee: 4.25 + at }))
    const table = stops.map(({ day, port, fee }) => `${day}  ${port}  ${fee}`).join('\n')
    const answer = stops.map((stop) => ({ ...stop, lastDay: printed.at(-1) }))
    assert.deepEqual(findDoubts(answer, table), [])
  })
})

test('a second look brings back the row that a real model skipped, and its wrong rows have doubts', async () => {
  const result = await replay(MARKDOWN)
  assert.ok(result.output.rows.some(({ description }) => description === 'Tax refund'))
  const { right, rightWithDoubt, wrongWithoutDoubt } = scoreStatement(MARKDOWN, result)
  assert.deepEqual([right, rightWithDoubt, wrongWithoutDoubt], [11, 0, 0])
})

test('a second look brings back the page that a real model left out, in order', async () => {
  const descriptions = (rows) => rows.map(({ description }) => description)
  const { output } = await replay(TWO_PAGES)
  assert.deepEqual(descriptions(output.rows), descriptions(STATEMENTS[TWO_PAGES].rows))
})

test("a real model's opening and closing balances have doubts, though it skipped the row between", async () => {
  const { output, doubts } = await replay(COLUMNS)
  const balances = doubts.filter(({ message }) => message.startsWith('This is the running balance'))
  assert.deepEqual(
    balances.map(({ path }) => output.rows[path[1]].description),
    ['Opening balance', 'CLOSING BALANCE'],
  )
})

test('a statement whose debits a real model gave both signs is refused', async () => {
  await assert.rejects(extractStatement(TWO_PAGES, recordedModel(TWO_PAGES), {}), {
    reason: 'doubtful',
    message: /doubtful in 6 of 10 records/,
  })
})

test('a statement that a real model garbled twice is refused', async () => {
  await assert.rejects(extractStatement(COLUMNS, recordedModel(COLUMNS), {}), {
    reason: 'doubtful',
  })
})
