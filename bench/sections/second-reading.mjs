import { extract } from 'trueshape/extract'
import { z } from 'zod'
import { chance, modelOf } from '../../tests/extract/documents.mjs'
import { plain } from '../../tests/extract/doubt-score.mjs'
import { readRows, recordRanges } from '../../tests/extract/field-score.mjs'
import { sharedData } from '../../tests/support/shared.mjs'
import { printTable, share, total, verdict } from '../lib/report.mjs'

/** The recorded runs miss no row, so one row in this many is taken out of the first. */
const SPACING = 20

/** Gives each part the rows of a recorded answer that begin in it, but for the dropped ones. */
function replayOf(list, { run, answer }, dropped = new Set()) {
  if (answer.length !== list.gold.length) throw new Error(`${run} has not one row for each label.`)
  const records = list.ranges
    .map(([start], at) => ({
      value: answer[at],
      start: start + list.source.slice(start).search(/\S/),
    }))
    .filter((_, at) => !dropped.has(at))
  return modelOf({ text: list.source, records, answerOf: (rows) => rows })
}

function readTwice({ gold, source }, model, secondModel) {
  const fields = Object.keys(gold[0]).map((key) => [key, z.union([z.string(), z.number()])])
  const outputSchema = z.array(z.object(Object.fromEntries(fields)))
  return extract({ model, secondModel, source, outputSchema, onDoubt: 'return' })
}

/** The first run's values by whether they equal their label, and whether they are disputed. */
async function scoreValues(list, first, second) {
  const { output, doubts } = await readTwice(list, replayOf(list, first), replayOf(list, second))
  if (output.length !== list.gold.length) throw new Error(`The rows of ${first.run} have changed.`)
  const disputes = doubts.filter(({ kind }) => kind === 'disputed')
  const paths = new Set(disputes.map(({ path }) => path.join('.')))
  const score = { wrong: 0, found: 0, shared: 0, right: 0, alarms: 0 }
  for (const [at, labels] of list.gold.entries()) {
    for (const [key, label] of Object.entries(labels)) {
      const isDisputed = paths.has(`${at}`) || paths.has(`${at}.${key}`)
      const value = plain(output[at][key])
      const [all, disputed] = value === plain(label) ? ['right', 'alarms'] : ['wrong', 'found']
      score[all]++
      score[disputed] += Number(isDisputed)
      score.shared += Number(all === 'wrong' && value === plain(second.answer[at][key]))
    }
  }
  return { ...score, strayRows: disputes.filter(({ path }) => path.length === 0).length }
}

/** A dropped row is found if a dispute on its lines has the second run's row as its value. */
async function scoreDropped(list, first, second, seed) {
  const { below } = chance(seed)
  const dropped = new Set([...list.gold.keys()].filter(() => below(SPACING) === 0))
  const { doubts } = await readTwice(list, replayOf(list, first, dropped), replayOf(list, second))
  const isOffered = (at) =>
    doubts.some(
      ({ kind, spans, value }) =>
        kind === 'disputed' &&
        spans.some(([start, end]) => start < list.ranges[at][1] && end > list.ranges[at][0]) &&
        Object.entries(second.answer[at]).every(([key, cell]) => value?.[key] === cell),
    )
  return { dropped: dropped.size, offered: [...dropped].filter(isOffered).length }
}

export async function run() {
  const files = ['lists', 'runs'].map((name) => sharedData(`field/${name}.jsonl`))
  const absent = files.find(({ skip }) => skip)
  if (absent) return console.log(`A second model: skipped: ${absent.skip}\n`)
  const [lists, runs] = files.map(({ path }) => readRows(path))
  for (const list of lists) list.ranges = recordRanges(list)
  const scores = []
  for (const first of runs) {
    const list = lists.find(({ id }) => id === first.id)
    for (const second of runs.filter((other) => other.id === list.id && other !== first)) {
      scores.push({
        pair: [list.id, first.run, second.run],
        ...(await scoreValues(list, first, second)),
        ...(await scoreDropped(list, first, second, scores.length)),
      })
    }
  }
  const counts = ['wrong', 'found', 'right', 'alarms', 'dropped', 'offered']
  printTable(
    'A second model, for each pair of recorded runs',
    ['List', 'First', 'Second', 'Wrong', 'Disputed', 'Right', 'Disputed', 'Dropped rows', 'Found'],
    scores.map((score) => [...score.pair, ...counts.map((key) => String(score[key]))]),
  )
  const [wrong, found, right, alarms, dropped, offered] = counts.map((key) => total(scores, key))
  printTable(
    'A second model, over all pairs',
    ['What', 'Share', 'Target', 'Result'],
    [
      ['Wrong values disputed', share(found, wrong), '55% or more', verdict(found >= wrong * 0.55)],
      ['Wrong values that both runs gave', share(total(scores, 'shared'), wrong), '', ''],
      ['Right values disputed', share(alarms, right), '1% or less', verdict(alarms <= right / 100)],
      ['Rows wrongly said to be missing', String(total(scores, 'strayRows')), '', ''],
      ['Dropped rows found, with their values', share(offered, dropped), '', ''],
    ],
  )
}
