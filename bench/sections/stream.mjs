import { parsePartialJson } from 'ai'
import { z } from 'zod'
import { checkSame, compare } from '../lib/measure.mjs'
import { probe } from '../lib/probe.mjs'
import { Orders, orders } from '../lib/records.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS } from '../lib/report.mjs'
import { chunksOf, stream } from '../lib/streaming.mjs'

export async function run() {
  await besidePeers()
  await growth()
}

async function besidePeers() {
  const { value, text } = orders(1e5)
  const chunks = chunksOf(text)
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
  const peers = [
    ["The AI SDK's `parsePartialJson`", 1 / 100, await compare({ ours, theirs }, { minRounds: 3 })],
    ['jsonriver', 1, probe('beside-jsonriver')],
  ]
  const rows = peers.map(([name, limit, times]) => [
    name,
    duration(times.ours),
    duration(times.theirs),
    ...atMost(times.ours / times.theirs, limit),
  ])
  printTable(
    `Streaming ${value.orders.length} records (100 KB) in 16-character chunks, with a snapshot after each`,
    ['Beside', 'trueshape', 'Peer', ...RATIO_COLUMNS],
    rows,
  )
}

const numbers = (count) => Array.from({ length: count }, (_, index) => 1_000_000 + index)

const SHAPES = {
  Records: [Orders, (bytes) => orders(bytes).value],
  'A flat list of numbers': [z.array(z.number()), (bytes) => numbers(bytes / 8)],
  'A wide map': [
    z.record(z.string(), z.number()),
    (bytes) => Object.fromEntries(numbers(bytes / 20).map((number) => [`id${number}`, number])),
  ],
}

async function growth() {
  const rows = []
  for (const [name, [schema, make]] of Object.entries(SHAPES)) {
    const streaming = (bytes) => {
      const value = make(bytes)
      const chunks = chunksOf(JSON.stringify(value))
      const work = () => stream(schema, chunks, Math.round(chunks.length / 100))
      checkSame(name, work(), { draft: value, data: value })
      return work
    }
    const { small, large } = await compare(
      { small: streaming(1e5), large: streaming(1e6) },
      { minRounds: 5 },
    )
    rows.push([name, duration(small), duration(large), ...atMost(large / small, 12)])
  }
  const columns = ['Value', '100 KB', '1 MB', ...RATIO_COLUMNS]
  printTable('Streaming with a snapshot per 1% of the text', columns, rows)
}
