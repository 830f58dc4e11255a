// `npm run bench:recovery [-- --details]`. The method is in docs/benchmarks.md.
import { readFileSync } from 'node:fs'
import { main } from '../scripts/lib/commands.mjs'
import { inProject } from '../scripts/lib/paths.mjs'
import { prepare } from './lib/prepare.mjs'
import { printTable, versions } from './lib/report.mjs'

const SETS = { 'Hard replies': 'cases.jsonl', 'Real replies': 'real-replies.jsonl' }
const OUTCOMES = ['recovered', 'missed', 'wrong', 'rightly refused']

await main(async () => {
  await prepare()
  const { score } = await import('./recovery/score.mjs')
  console.log(`${versions(['ai', 'jsonrepair', '@typia/utils', '@boundaryml/baml'])}.\n`)

  const { printFieldScores } = await import('./recovery/field.mjs')
  await printFieldScores()

  for (const [title, file] of Object.entries(SETS)) {
    const lines = readFileSync(inProject('tests/fixtures/corpus', file), 'utf8').trim().split('\n')
    const cases = lines.map((line) => JSON.parse(line))
    const answers = cases.filter(({ expect }) => 'value' in expect).length
    const scores = await score(cases)
    const idsOf = (outcomes, kind) =>
      cases.filter((_, at) => outcomes[at] === kind).map(({ id }) => id)

    printTable(
      `${title}: ${answers} with an answer, ${cases.length - answers} to refuse`,
      ['Library', 'Recovered', 'Missed', 'Wrong', 'Rightly refused', 'Help given'],
      scores.map(({ name, help, outcomes }) => [
        name,
        ...OUTCOMES.map((kind) => idsOf(outcomes, kind).length),
        help,
      ]),
    )
    if (!process.argv.includes('--details')) continue
    for (const { name, outcomes } of scores) {
      for (const kind of ['missed', 'wrong']) {
        console.log(`- ${name}, ${kind}: ${idsOf(outcomes, kind).join(' ') || 'none'}`)
      }
    }
    console.log()
  }
})
