import { findDoubts, findEvidence } from 'trueshape/extract'
import { checkSame, compare } from '../lib/measure.mjs'
import { orders } from '../lib/records.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS } from '../lib/report.mjs'

/** Ten times the input. Caches and garbage collection add to linear work; quadratic work is 100. */
const GROWTH_LIMIT = 20

const ITEMS = [
  'Hex bolt',
  'Flat washer',
  'Lock nut',
  'Drive belt',
  'Oil filter',
  'Brake pad',
  'Fuse',
]
const NOTE =
  'Delivered to the north gate and signed for by the clerk on duty, with no damage noted. '

const sameRow = () => ({
  code: 'A-100',
  item: 'Hex bolt',
  date: '2024-03-14',
  count: 12,
  total: 1250.5,
})

/** Each makes the record at an index. */
const TABLES = {
  'Every row differs': (index) => ({
    code: `A-${100 + index}`,
    item: ITEMS[index % ITEMS.length],
    date: `2024-03-${10 + (index % 19)}`,
    count: 1 + (index % 97),
    total: (100_000 + index * 137) / 100,
  }),
  'Every row repeats the same numbers': (index) => ({ ...sameRow(), code: `A-${100 + index}` }),
  'Every row is the same': sameRow,
}

/** A table with 10,000 values and some prose in each megabyte. */
function table(recordAt, megabytes) {
  const records = Array.from({ length: 2000 * megabytes }, (_, index) => recordAt(index))
  const line = ({ code, item, date, count, total }) => {
    const day = date.split('-').reverse().join('/')
    const sum = total.toLocaleString('en', { style: 'currency', currency: 'USD' })
    return `${`${code} | ${item} | ${day} | ${count} | ${sum}\n`.padEnd(499, NOTE)}\n`
  }
  const source = records.map(line).join('')
  const strays = findEvidence(records, source).filter(
    ({ path, spans }) => spans.length !== 1 || Math.floor(spans[0][0] / 500) !== path[0],
  )
  checkSame('findEvidence', strays, [])
  checkSame('findDoubts', findDoubts(records, source), [])
  return {
    evidence: () => findEvidence(records, source),
    doubts: () => findDoubts(records, source),
  }
}

export async function run() {
  const { text } = orders(1e6)
  const [speed, growth, doubting] = [[], [], []]
  for (const [name, recordAt] of Object.entries(TABLES)) {
    const {
      evidence: ours,
      doubts,
      parse,
    } = await compare({ ...table(recordAt, 1), parse: () => JSON.parse(text) })
    const { evidence: large, doubts: largeDoubts } = await compare(table(recordAt, 10), {
      minRounds: 3,
    })
    doubting.push([name, duration(doubts), duration(ours), ...atMost(doubts / ours, 2)])
    growth.push([
      `${name}, \`findDoubts\``,
      duration(doubts),
      duration(largeDoubts),
      ...atMost(largeDoubts / doubts, GROWTH_LIMIT),
    ])
    speed.push([name, duration(ours), duration(parse), ...atMost(ours / parse, 50)])
    growth.push([name, duration(ours), duration(large), ...atMost(large / ours, GROWTH_LIMIT)])
  }
  const columns = ['Table', '`findEvidence`', '`JSON.parse` of 1 MB', ...RATIO_COLUMNS]
  printTable('Placing 10,000 values in 1 MB', columns, speed)
  printTable(
    'Doubting them',
    ['Table', '`findDoubts`', '`findEvidence`', ...RATIO_COLUMNS],
    doubting,
  )
  printTable(
    'Ten times the values, in ten times the text',
    ['Table', '1 MB', '10 MB', ...RATIO_COLUMNS],
    growth,
  )
}
