import { parseStructuredOutput } from 'trueshape'
import { checkSame, compare } from '../lib/measure.mjs'
import { Orders, orders, received } from '../lib/records.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS } from '../lib/report.mjs'

const PAST_LIMITS = {
  '20 MB of records': () => orders(2e7).text,
  '200 MB of prose': () => 'and so on '.repeat(2e7),
  '10 MB of `[`': () => '['.repeat(1e7),
  '10 MB of `{"orders":`': () => '{"orders":'.repeat(1e6),
}

export async function run() {
  const ordinary = orders(1e7).text
  const rows = []
  for (const [name, write] of Object.entries(PAST_LIMITS)) {
    const text = received(write())
    const refuse = () => parseStructuredOutput(text, Orders)
    checkSame(name, refuse().reason, 'too-large')
    const read = () => parseStructuredOutput(ordinary, Orders)
    const times = await compare({ refuse, read }, { minRounds: 5 })
    rows.push([
      name,
      duration(times.refuse),
      duration(times.read),
      ...atMost(times.refuse / times.read, 1 / 5),
    ])
  }
  const columns = ['Reply', 'Refusal', 'Reading 10 MB of records', ...RATIO_COLUMNS]
  printTable('Past `maxBytes` or `maxDepth`', columns, rows)
}
