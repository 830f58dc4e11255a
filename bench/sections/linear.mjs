import { REPLIES } from '../lib/awkward-replies.mjs'
import { peakMemory } from '../lib/peak-memory.mjs'
import { probe } from '../lib/probe.mjs'
import { duration, printTable, size, verdict } from '../lib/report.mjs'

/** Ten times the text. Caches and garbage collection add to linear work; quadratic work is 100. */
const LIMIT = 20

/** A smaller rise is lost in memory that the process already had. */
const MEMORY_FLOOR = 4e6

export function run() {
  const rows = Object.keys(REPLIES).map((kind) => {
    const times = probe('two-sizes', kind)
    if (!times) return [kind, 'timed out', '', '', verdict(false)]
    const [small, large] = [1e6, 1e7].map((bytes) => peakMemory('ours', kind, bytes))
    const timeRatio = times.large / times.small
    const memoryRatio = large.growth / Math.max(small.growth, MEMORY_FLOOR)
    return [
      kind,
      large.outcome,
      `${duration(times.small)} → ${duration(times.large)} (${timeRatio.toFixed(1)}×)`,
      `${size(small.growth)} → ${size(large.growth)}`,
      verdict(timeRatio <= LIMIT && memoryRatio <= LIMIT),
    ]
  })
  printTable(
    `From 1 MB to 10 MB (target: at most ${LIMIT}× the time and the memory)`,
    ['Reply', 'Outcome', 'Time', 'Rise in peak memory', 'Result'],
    rows,
  )
}
