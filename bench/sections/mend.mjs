import { LlmJson } from '@typia/utils'
import { jsonrepair } from 'jsonrepair'
import { parseStructuredOutput } from 'trueshape'
import { checkSame, compare } from '../lib/measure.mjs'
import { Orders, orders, received, STYLES } from '../lib/records.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS, size } from '../lib/report.mjs'

/** Slips that all three mend. Many trailing commas are left out: each makes jsonrepair copy its output. */
const DAMAGE = {
  'one trailing comma': (text) => text.replace(/\s*}$/, ',$&'),
  'bare keys throughout': (text) => text.replace(/"(\w+)":/g, '$1:'),
}

export async function run() {
  const cases = [
    ...[1e4, 1e5, 1e6].map((bytes) => [bytes, STYLES[0]]),
    ...STYLES.slice(1).map((style) => [1e4, style]),
  ]
  const rows = []
  for (const [slips, damage] of Object.entries(DAMAGE)) {
    for (const [bytes, style] of cases) {
      const { value, text } = orders(bytes, style)
      const reply = received(damage(text))
      const contenders = {
        trueshape: () => parseStructuredOutput(reply, Orders),
        jsonrepair: () => Orders.safeParse(JSON.parse(jsonrepair(reply))),
        typia: () => Orders.safeParse(LlmJson.parse(reply).data),
      }
      for (const [name, work] of Object.entries(contenders)) checkSame(name, work().data, value)
      const times = await compare(contenders, { minRounds: bytes < 1e6 ? 9 : 3 })
      rows.push([
        `${size(bytes)}, ${style.name}, ${slips}`,
        ...Object.values(times).map(duration),
        ...atMost(times.trueshape / Math.min(times.jsonrepair, times.typia), 1 / 3),
      ])
    }
  }
  const columns = ['Reply', 'trueshape', 'jsonrepair', 'typia', ...RATIO_COLUMNS]
  printTable('Replies that need mending, beside the faster peer', columns, rows)
}
