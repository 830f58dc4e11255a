import { compare as compareAnswers } from 'trueshape/evaluate'
import { plantedTable, TABLES } from '../../tests/compare/tables.mjs'
import { checkSame, compare } from '../lib/measure.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS } from '../lib/report.mjs'

/** Both sides come from JSON, as answers and labels do. */
function job(rowAt, size) {
  const { changes, ...sides } = plantedTable(rowAt, size)
  const texts = [sides.expected, sides.actual].map((rows) => JSON.stringify(rows))
  const parse = () => texts.map((text) => JSON.parse(text))
  const [expected, actual] = parse()
  const ours = () => compareAnswers(expected, actual)
  const kinds = ours().differences.map(({ kind }) => kind)
  checkSame('compare', kinds, new Array(changes).fill('changed'))
  return { ours, parse }
}

export async function run() {
  const [speed, growth] = [[], []]
  for (const [name, rowAt] of Object.entries(TABLES)) {
    const small = job(rowAt, 10_000)
    const { ours, parse } = await compare(small, { warmUpMs: 500 })
    const oneSide = parse / 2
    speed.push([name, duration(ours), duration(oneSide), ...atMost(ours / oneSide, 50)])
    // Ten small jobs take turns with one large one, so that a busy machine slows both alike.
    const { ten, large } = await compare(
      { ten: () => Array.from({ length: 10 }, small.ours), large: job(rowAt, 100_000).ours },
      { minRounds: 3 },
    )
    growth.push([name, duration(ten / 10), duration(large), ...atMost((10 * large) / ten, 15)])
  }
  printTable(
    'Comparing 10,000 shuffled rows, of which a tenth differ',
    ['Table', '`compare`', '`JSON.parse` of one side', ...RATIO_COLUMNS],
    speed,
  )
  printTable('Ten times the rows', ['Table', '10,000', '100,000', ...RATIO_COLUMNS], growth)
}
