import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { evidencePage, readReview } from 'trueshape/extract'

const review = JSON.parse(readFileSync(new URL('../fixtures/review-v1.json', import.meta.url)))
const source = 'Ledger 007\nAl   10.50\nBo   20.00\nCy   30.00\nDi   40.00'
const rows = [
  ['Al', 10.5],
  ['Bo', 2],
  ['Di', 40],
  ['Di', 40],
].map(([name, sum]) => ({ name, sum }))
const page = (options) => () =>
  evidencePage({ source, output: { id: '007', rows }, evidence: [], review, ...options })

test('a review of version 1 is read, and opens a page', () => {
  assert.deepEqual(readReview(review, source), review)
  assert.doesNotThrow(page())
})

test('a plain answer is told from a review, even if it has the same keys', () => {
  for (const answer of [null, [], 'a', { ...review, format: 'A4' }]) {
    assert.equal(readReview(answer), undefined)
  }
})

test('a review of a later version, or a damaged one, is refused by name', () => {
  assert.throws(() => readReview({ ...review, version: 2 }), /version 2, and this release reads 1/)
  const damage = {
    signedOff: 'yes',
    output: undefined,
    changes: [{ kind: 'added', path: [] }],
    ticked: [1],
  }
  for (const [key, value] of Object.entries(damage)) {
    assert.throws(() => readReview({ ...review, [key]: value }), new RegExp(`its \`${key}\` is`))
  }
})

test('a review is never applied to another source or another answer', () => {
  assert.throws(() => readReview(review, `${source}.`), /of another source/)
  assert.throws(page({ source: `${source}.` }), /of another source/)
  assert.throws(page({ output: { id: '008', rows } }), /of another answer/)
  assert.throws(page({ output: { id: '007', rows: [] } }), /of another answer/)
  assert.throws(page({ review: review.output }), /must be the JSON that an evidence page saved/)
})
