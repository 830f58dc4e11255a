import assert from 'node:assert/strict'
import { test } from 'node:test'
import { SETS, skip } from './field-score.mjs'

// An invoice's XML also holds values that its page does not print.
const LEAST_PLACED = { lists: 0.99, invoices: 0.9, tables: 0.99 }

for (const [name, score] of Object.entries(SETS)) {
  test(`in the public ${name}, values are placed, rows stay whole and boxes hold their text`, { skip }, async () => {
    const scores = await score()
    const shareOf = (failed, all) => 1 - scores.flatMap((file) => file[failed]).length / scores.reduce((sum, file) => sum + file[all], 0)
    assert.ok(shareOf('unplaced', 'values') >= LEAST_PLACED[name])
    assert.ok(shareOf('torn', 'rows') >= 0.9)
    assert.ok(shareOf('misplaced', 'boxes') >= 0.98)
  })
}
