import { parsePartialJson } from 'ai'
import { checkSame, compare, median } from '../lib/measure.mjs'
import { probe } from '../lib/probe.mjs'
import { Orders, orders } from '../lib/records.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS } from '../lib/report.mjs'
import { chunksOf, stream } from '../lib/streaming.mjs'

/** The lead over jsonriver is within what one process differs from the next. */
const PROCESSES = 7

export async function run() {
  const { value, text } = orders(1e5)
  const peers = [
    ["The AI SDK's `parsePartialJson`", 1 / 100, await besideSdk(value, chunksOf(text))],
    ['jsonriver', 1 / 1.2, besideJsonriver('ascii')],
    ['jsonriver, on text that is not ASCII', 1 / 1.2, besideJsonriver('other')],
  ]
  const rows = peers.map(([name, limit, { ours, theirs, ratio = ours / theirs }]) => [
    name,
    duration(ours),
    duration(theirs),
    ...atMost(ratio, limit),
  ])
  printTable(
    `Streaming ${value.orders.length} records (100 KB) in 16-character chunks, with a snapshot after each`,
    ['Beside', 'trueshape', 'Peer', ...RATIO_COLUMNS],
    rows,
  )
}

function besideSdk(value, chunks) {
  const ours = () => stream(Orders, chunks, 1)
  checkSame('trueshape', ours(), { draft: value, data: value })
  async function theirs() {
    let [buffer, draft] = ['', undefined]
    for (const chunk of chunks) {
      buffer += chunk
      draft = (await parsePartialJson(buffer)).value
    }
    checkSame('the AI SDK', Orders.parse(draft).orders.length, value.orders.length)
  }
  return compare({ ours, theirs }, { minRounds: 3 })
}

function besideJsonriver(words) {
  const runs = Array.from({ length: PROCESSES }, () => probe('beside-jsonriver', words))
  return {
    ours: median(runs.map(({ ours }) => ours)),
    theirs: median(runs.map(({ theirs }) => theirs)),
    ratio: median(runs.map(({ ours, theirs }) => ours / theirs)),
  }
}
