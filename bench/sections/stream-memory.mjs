import { probe } from '../lib/probe.mjs'
import { printTable, size, verdict } from '../lib/report.mjs'

/** A leak of 100 bytes a stream would exceed this. */
const ALLOWED_GROWTH = 1e6

export function run() {
  const kinds = ['parsers', 'agent streams'].flatMap((of) => [
    `${of}, finished`,
    `${of}, abandoned`,
  ])
  const rows = kinds.map((kind) => {
    const [early, late] = probe('stream-memory', kind)
    const growth = late.heap + late.wasm - early.heap - early.wasm
    return [
      kind,
      ...['heap', 'wasm'].map((part) => `${size(early[part])} → ${size(late[part])}`),
      `grows at most ${size(ALLOWED_GROWTH)}`,
      verdict(growth <= ALLOWED_GROWTH),
    ]
  })
  const columns = ['Streams of 2 KB', 'JavaScript heap', 'Wasm memory', 'Target', 'Result']
  printTable('Live memory before and after 10,000 streams', columns, rows)
}
