import assert from 'node:assert/strict'
import { test } from 'node:test'
import { SETS, skip } from './field-score.mjs'

for (const [name, score] of Object.entries(SETS)) {
  test(`in the public ${name}, values are placed, rows stay whole and boxes hold their text`, {
    skip,
  }, async () => {
    const scores = await score()
    const shareOf = (failed, all) =>
      1 -
      scores.flatMap((file) => file[failed]).length /
        scores.reduce((sum, file) => sum + file[all], 0)
    assert.ok(shareOf('unplaced', 'values') >= 0.99)
    assert.ok(shareOf('torn', 'rows') >= 0.98)
    assert.ok(shareOf('misplaced', 'boxes') >= 0.97)
  })
}
