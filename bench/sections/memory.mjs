import { checkSame, median } from '../lib/measure.mjs'
import { peakMemory } from '../lib/peak-memory.mjs'
import { atMost, printTable, RATIO_COLUMNS, size } from '../lib/report.mjs'

function growth(side, kind) {
  const runs = [1, 2, 3].map(() => peakMemory(side, kind, 1e7))
  checkSame(side, runs[0].outcome, 'value')
  return median(runs.map((each) => each.growth))
}

export function run() {
  const theirs = growth('theirs', 'clean records')
  const rows = ['clean records', 'records with bare keys'].map((kind) => {
    const ours = growth('ours', kind)
    return [kind, size(ours), size(theirs), ...atMost(ours / theirs, 3)]
  })
  const columns = ['Reply', 'trueshape', '`JSON.parse` of clean records', ...RATIO_COLUMNS]
  printTable('Rise in peak memory for a reply of 10 MB', columns, rows)
}
