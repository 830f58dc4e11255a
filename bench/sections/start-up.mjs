import { median } from '../lib/measure.mjs'
import { probe } from '../lib/probe.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS } from '../lib/report.mjs'

const SIDES = ['parse', 'agent', 'theirs']

export function run() {
  const rounds = Array.from({ length: 9 }, () => SIDES.map((side) => probe('start-up', side)))
  const [parse, agent, theirs] = SIDES.map((_, index) =>
    median(rounds.map((round) => round[index])),
  )
  const row = (name, ours) => [
    name,
    duration(ours),
    duration(theirs),
    ...atMost(ours / theirs, 1 / 4),
  ]
  printTable(
    'Start-up in a fresh process, with Zod already loaded',
    [
      'First result',
      'Importing trueshape and its providers, and getting it',
      'Importing `ai` and `@ai-sdk/openai`',
      ...RATIO_COLUMNS,
    ],
    [row('`parseStructuredOutput`', parse), row('`agent.run`', agent)],
  )
}
