import assert from 'node:assert/strict'
import { test } from 'node:test'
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

test('a statement that a real model garbled twice does not pass without a doubt', async () => {
  const { doubts } = await replay(COLUMNS)
  assert.ok(doubts.some(({ kind }) => kind === 'skipped'))
})
