import { median } from '../lib/measure.mjs'
import { probe } from '../lib/probe.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS } from '../lib/report.mjs'

export function run() {
  const rounds = Array.from({ length: 9 }, () => ({
    ours: probe('start-up', 'ours'),
    theirs: probe('start-up', 'theirs'),
  }))
  const [ours, theirs] = ['ours', 'theirs'].map((side) =>
    median(rounds.map((round) => round[side])),
  )
  printTable(
    'Start-up in a fresh process, with Zod already loaded',
    [
      'trueshape and its providers, to the first result',
      'Importing `ai` and `@ai-sdk/openai`',
      ...RATIO_COLUMNS,
    ],
    [[duration(ours), duration(theirs), ...atMost(ours / theirs, 1 / 5)]],
  )
}
