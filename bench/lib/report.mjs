import { readFileSync } from 'node:fs'
import { cpus, totalmem } from 'node:os'

/** Prints a titled Markdown table. */
export function printTable(title, columns, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`
  const rule = columns.map(() => '---')
  console.log([`### ${title}\n`, ...[columns, rule, ...rows].map(line), ''].join('\n'))
}

/** The installed versions of packages of the benchmark's manifest, and our own. */
export function versions(names) {
  const versionIn = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url))).version
  const peers = names.map((name) => `${name} ${versionIn(`../node_modules/${name}/package.json`)}`)
  return [`trueshape ${versionIn('../../package.json')}`, ...peers].join(', ')
}

export function hardware() {
  const memory = Math.round(totalmem() / 2 ** 30)
  return `${cpus()[0].model}, ${cpus().length} cores, ${memory} GiB, ${process.platform} ${process.arch}, Node ${process.versions.node}`
}

const round = (number) => String(Number(number.toPrecision(3)))

export function duration(ms) {
  if (ms < 1) return `${round(ms * 1000)} µs`
  return ms < 1000 ? `${round(ms)} ms` : `${round(ms / 1000)} s`
}

export function size(bytes) {
  if (Math.abs(bytes) < 1000) return `${bytes} B`
  return Math.abs(bytes) < 1e6 ? `${round(bytes / 1000)} KB` : `${round(bytes / 1e6)} MB`
}

export const tally = { met: 0, missed: 0 }

export function verdict(isMet) {
  tally[isMet ? 'met' : 'missed']++
  return isMet ? 'met' : '**missed**'
}

export const RATIO_COLUMNS = ['Ratio', 'Target', 'Result']

/** The cells of `RATIO_COLUMNS`, for a ratio that must not pass `limit`. */
export function atMost(ratio, limit) {
  const show = (value) => (value < 0.9 ? `1/${round(1 / value)}` : `${round(value)}×`)
  return [show(ratio), `at most ${show(limit)}`, verdict(ratio <= limit)]
}

/** Adds up one field of some scores: a count, or a list's length. */
export const total = (scores, key) =>
  scores.reduce((sum, score) => sum + (score[key].length ?? score[key]), 0)

/** A count as a part of another. */
export const share = (part, whole) => `${part} of ${whole} (${((100 * part) / whole).toFixed(2)}%)`
