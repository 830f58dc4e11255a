// Scores `findDoubts` on public lists, by planting faults in their labels. The method is in
// docs/benchmarks.md.
import { findDoubts } from 'trueshape/extract'
import { chance } from './documents.mjs'
import { recordRanges } from './field-score.mjs'

/** One row in this many gets a fault, in each of a few rounds. */
const SPACING = 20
const ROUNDS = 3

const overlaps = ([start, end], [from, to]) => start < to && end > from

/** How many rows there are, and how many doubts fall on them. A skipped line counts as a row. */
export function scoreRight({ gold, source }) {
  const doubts = findDoubts(gold, source)
  const rows = new Set(doubts.filter(({ kind }) => kind !== 'skipped').map(({ path }) => path[0]))
  const lines = doubts.filter(({ kind }) => kind === 'skipped').flatMap(({ spans }) => spans)
  return { rows: gold.length, doubted: rows.size + lines.length }
}

function planted({ gold }, find) {
  const score = { planted: 0, missed: [] }
  for (let round = 0; round < ROUNDS; round++) {
    const random = chance(round)
    const rows = [...gold.keys()].filter(() => random.below(SPACING) === 0)
    score.planted += rows.length
    score.missed.push(...find(rows, random))
  }
  return score
}

/** Drops rows. One is found if a `skipped` doubt lies on its lines. */
export function scoreDropped(list) {
  const ranges = recordRanges(list)
  return planted(list, (rows) => {
    const doubts = findDoubts(
      list.gold.filter((_, row) => !rows.includes(row)),
      list.source,
    )
    const spans = doubts.filter(({ kind }) => kind === 'skipped').flatMap(({ spans }) => spans)
    return rows.filter((row) => !spans.some((span) => overlaps(span, ranges[row])))
  })
}

/** Gives rows a value of another row, near or far. It is found if the row has a doubt. */
export function scoreMoved(list) {
  const { gold, source } = list
  return planted(list, (rows, { below, pick }) => {
    const spoilt = structuredClone(gold)
    const moves = rows.map((row) => {
      for (;;) {
        const other = gold[pick([row - 1, row + 1, below(gold.length)])]
        const key = pick(Object.keys(gold[row]))
        if (!other || other[key] === '' || other[key] === gold[row][key]) continue
        spoilt[row][key] = other[key]
        return { row, key, value: other[key] }
      }
    })
    const doubted = new Set(findDoubts(spoilt, source).map(({ path }) => path[0]))
    return moves.filter(({ row }) => !doubted.has(row))
  })
}

/** "$1,250.00" and 1250 are the same label, and so are "(5.00)" and -5. */
export function plain(value) {
  const text = String(value ?? '')
    .trim()
    .toLowerCase()
    .replace(/\s+/g, ' ')
  const [, sign, digits] = /^([-(]?)\$?(-?[\d,]+(?:\.\d+)?)\)?$/.exec(text) ?? []
  return digits ? (sign ? -1 : 1) * Number(Number(digits.replaceAll(',', '')).toFixed(6)) + 0 : text
}

/** A real answer's rows, by whether they equal a label and whether they have a doubt. */
export function scoreRun({ gold, source }, answer) {
  const keys = Object.keys(gold[0])
  const textOf = (row) => JSON.stringify(keys.map((key) => plain(row[key])))
  const labels = new Set(gold.map(textOf))
  const doubts = findDoubts(answer, source)
  const doubted = new Set(doubts.map(({ path }) => path[0]))
  const count = (isRight, hasDoubt) =>
    answer.filter((row, at) => labels.has(textOf(row)) === isRight && doubted.has(at) === hasDoubt)
      .length
  return {
    rows: answer.length,
    right: count(true, false) + count(true, true),
    rightDoubted: count(true, true),
    wrongDoubted: count(false, true),
    wrongUndoubted: count(false, false),
    skipped: doubts.filter(({ kind }) => kind === 'skipped').flatMap(({ spans }) => spans).length,
  }
}
