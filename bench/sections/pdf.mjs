import { readPdf } from 'trueshape/pdf'
import { DOCUMENTS } from '../../tests/pdf/documents.mjs'
import { SETS, skip } from '../../tests/pdf/field-score.mjs'
import { labelsOf, printedPdf, scorePrinted } from '../../tests/pdf/score.mjs'
import { printTable, share, total, verdict } from '../lib/report.mjs'

const TARGET = 0.98

const PRINTED = { Japanese: /japanese/, Hebrew: /hebrew/, Arabic: /arabic/, columns: /columns/ }
const groupOf = (name) =>
  Object.keys(PRINTED).find((group) => PRINTED[group].test(name)) ?? 'others'

function rowOf(what, scores) {
  const measures = [
    ['unplaced', 'values'],
    ['torn', 'rows'],
    ['misplaced', 'boxes'],
  ]
  const counts = measures.map(([failed, all]) => [
    total(scores, all) - total(scores, failed),
    total(scores, all),
  ])
  return [
    what,
    ...counts.map((count) => share(...count)),
    verdict(counts.every(([part, whole]) => part >= TARGET * whole)),
  ]
}

export async function run() {
  const rows = []
  for (const [name, score] of Object.entries(SETS)) {
    rows.push(
      skip
        ? [`Public ${name}`, `skipped: ${skip}`, '', '', '']
        : rowOf(`Public ${name}`, await score()),
    )
  }
  const printed = {}
  for (const name of Object.keys(DOCUMENTS)) {
    const score = scorePrinted(await readPdf(printedPdf(name), { images: false }), labelsOf(name))
    printed[groupOf(name)] = [...(printed[groupOf(name)] ?? []), score]
  }
  for (const [group, scores] of Object.entries(printed))
    rows.push(rowOf(`Printed: ${group}`, scores))
  printTable(
    'PDFs',
    [
      'Files',
      'Values placed',
      'Rows on one line',
      'Boxes on their text',
      `${TARGET * 100}% of each`,
    ],
    rows,
  )
}
