import assert from 'node:assert/strict'
import { test } from 'node:test'
import { sharedData } from '../support/shared.mjs'
import { scoreDropped, scoreMoved, scoreRight } from './doubt-score.mjs'
import { readRows, scoreChanged, scoreGold, scoreLines } from './field-score.mjs'

const lists = sharedData('field/lists.jsonl')
const documents = sharedData('field/documents.jsonl')

test("long lists: each value is placed on its own record's lines", { skip: lists.skip }, () => {
  for (const list of readRows(lists.path)) {
    const { standing, missed } = scoreLines(list)
    assert.ok(standing >= 1000 && missed.length <= standing / 200, `${list.id}: ${missed.length}`)
    assert.deepEqual(scoreChanged(list).placed, [])
  }
})

test('scanned documents: what plainly stands there is placed', { skip: documents.skip }, () => {
  const scores = readRows(documents.path).map(scoreGold)
  const standing = scores.reduce((sum, score) => sum + score.standing, 0)
  const missed = scores.flatMap((score) => score.missed)
  assert.ok(standing >= 1000 && missed.length <= standing / 100, `${missed.length} of ${standing}`)
})

test('long lists: 95% of planted faults are found, and at most 2% of right rows doubted', {
  skip: lists.skip,
}, () => {
  const all = readRows(lists.path)
  for (const scores of [all.map(scoreDropped), all.map(scoreMoved)]) {
    const planted = scores.reduce((sum, score) => sum + score.planted, 0)
    const missed = scores.flatMap((score) => score.missed)
    assert.ok(planted >= 200 && missed.length <= planted / 20, `${missed.length} of ${planted}`)
  }
  for (const list of all) assert.ok(scoreRight(list).doubted <= list.gold.length / 50, list.id)
})
