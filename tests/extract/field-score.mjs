// Scores `findEvidence` on public documents. What stands in a source is judged here by plain
// patterns that share no code with the matcher. The method is in docs/extraction.md.
import { readFileSync } from 'node:fs'
import { findEvidence } from 'trueshape/extract'

export const readRows = (path) => readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse)

const valueAt = (root, path) => path.reduce((value, key) => value[key], root)
const plain = (text) => text.toLowerCase().replace(/\s+/g, ' ').trim()

/** A test of whether a value stands in a text, as whole words or as a plainly written number. */
function reader(text) {
  const words = plain(text)
  const numbers = new Set()
  const NUMBER = /(?<![\w.,])([-(]?)\$?(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(?![.,]?\d)/g
  for (const [, sign, whole, decimals = ''] of text.matchAll(NUMBER)) {
    const size = Number(whole.replaceAll(',', '') + decimals)
    numbers.add(size).add(sign ? -size : size)
  }
  for (const [number] of text.matchAll(/(?<![\w.,])\d+,\d\d?(?!\d)/g)) {
    numbers.add(Number(number.replace(',', '.')))
  }
  return (value) => {
    if (typeof value === 'number') return numbers.has(value)
    const wanted = plain(value)
    for (let at = words.indexOf(wanted); at >= 0; at = words.indexOf(wanted, at + 1)) {
      const seams = [at, at + wanted.length].map((cut) =>
        words.slice(Math.max(0, cut - 1), cut + 1),
      )
      if (!seams.some((seam) => /\p{L}{2}|\d{2}/u.test(seam))) return true
    }
    return false
  }
}

/** The values that have something to look for, each with its evidence. */
function placed(gold, source) {
  const entries = findEvidence(gold, source).map((entry) => ({
    ...entry,
    value: valueAt(gold, entry.path),
  }))
  return entries.filter(({ value }) => String(value).trim() !== '')
}

/** How many values there are, how many plainly stand in the source, and how many of each are placed. */
export function scoreGold({ gold, source }) {
  const stands = reader(source)
  const entries = placed(gold, source)
  const standing = entries.filter(({ value }) => stands(value))
  return {
    values: entries.length,
    placed: entries.filter(({ match }) => match !== 'none').length,
    standing: standing.length,
    missed: standing.filter(({ match }) => match === 'none'),
  }
}

/**
 * A record's lines run to the next record's first. That is the next line with three of its values,
 * among them one that as few records as possible share.
 */
export function recordRanges({ gold, source }) {
  const lines = [...source.matchAll(/.+/g)].map((line) => ({
    start: line.index,
    stands: reader(line[0]),
  }))
  const uses = new Map()
  for (const value of gold.flatMap(Object.values)) uses.set(value, (uses.get(value) ?? 0) + 1)
  let next = 0
  const starts = gold.map((record) => {
    const values = Object.values(record).filter((value) => value !== '')
    const fewest = Math.min(...values.map((value) => uses.get(value)))
    const isFirst = (found) =>
      found.length >= 3 && found.some((value) => uses.get(value) === fewest)
    while (!isFirst(values.filter(lines[next].stands))) next++
    return lines[next++].start
  })
  return starts.map((start, index) => [start, starts[index + 1] ?? source.length])
}

/** How many values stand on their own record's lines, and those of them with no place or one elsewhere. */
export function scoreLines(list) {
  const ranges = recordRanges(list)
  const readers = ranges.map((range) => reader(list.source.slice(...range)))
  const standing = placed(list.gold, list.source).filter(({ path, value }) =>
    readers[path[0]](value),
  )
  const isAtHome = ({ path, spans }) => {
    const [from, to] = ranges[path[0]]
    return spans.length > 0 && spans.every(([start, end]) => start >= from && end <= to)
  }
  return { standing: standing.length, missed: standing.filter((entry) => !isAtHome(entry)) }
}

/** The value with one digit changed in each string or number that has one. */
function withChangedDigits(value, counter = { turn: 0 }) {
  if (Array.isArray(value)) return value.map((item) => withChangedDigits(item, counter))
  if (typeof value === 'object' && value !== null) {
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [key, withChangedDigits(member, counter)]),
    )
  }
  const digits = [...String(value).matchAll(/\d/g)]
  if (digits.length === 0) return value
  const turn = counter.turn++
  const { index, input, 0: digit } = digits[turn % digits.length]
  const changed =
    input.slice(0, index) + ((Number(digit) + 1 + (turn % 9)) % 10) + input.slice(index + 1)
  return typeof value === 'number' ? Number(changed) : changed
}

/** How many changed values are plainly absent from the source, and those of them that are placed. */
export function scoreChanged({ gold, source }) {
  const stands = reader(source)
  const absent = placed(withChangedDigits(gold), source).filter(
    ({ path, value }) => value !== valueAt(gold, path) && !stands(value),
  )
  return { absent: absent.length, placed: absent.filter(({ match }) => match !== 'none') }
}
