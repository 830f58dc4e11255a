import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeLedger } from '../../tests/pdf/written.mjs'
import { temporaryFolder } from '../../tests/support/tarball.mjs'
import { probe } from '../lib/probe.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS, size } from '../lib/report.mjs'

const CASES = [
  [20, 'text', 3],
  [200, 'text', 1],
  [25, 'pictures', 3],
  [200, 'pictures', 1],
]

export function run() {
  const file = join(temporaryFolder(), 'ledger.pdf')
  const results = CASES.map(([pages, what, repeats]) => {
    writeFileSync(file, writeLedger(pages))
    const pairs = Array.from({ length: repeats }, () =>
      ['ours', 'theirs'].map((side) => probe('pdf', side, file, what)),
    )
    const [ours, theirs] = [0, 1].map(
      (side) => pairs.map((pair) => pair[side]).sort((a, b) => a.ms - b.ms)[0],
    )
    return { name: `${pages} pages, ${what}`, ours, theirs }
  })
  printTable(
    'Reading a PDF',
    ['Ledger', 'Memory', "The library's", 'Pictures', 'Time', "The library's", ...RATIO_COLUMNS],
    results.map(({ name, ours, theirs }) => [
      name,
      ...[ours.growth, theirs.growth, ours.pictures].map(size),
      ...[ours.ms, theirs.ms].map(duration),
      ...atMost(ours.ms / theirs.ms, 2),
    ]),
  )
  const [small, large] = results.map(({ ours }) => ours)
  printTable(
    'Ten times the pages',
    ['Measure', ...RATIO_COLUMNS],
    [['Memory', ...atMost(large.growth / small.growth, 10)]],
  )
}
