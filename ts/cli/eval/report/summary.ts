// The parts of the report that no choice changes.
import type { Contrast } from 'trueshape/evaluate'
import { counted } from '../../../data/wording.js'
import { points } from '../../../evaluate/wording.js'
import { byId, element, filled } from '../../../extract/page/app/dom.js'
import { FIGURES, fieldName, fieldOf, fieldShares, fieldsByNeed } from '../figures.js'
import { linkTo } from './choice.js'
import type { ReportData } from './data.js'
import { inSteps, meter, tableRow, variantTable, words, wrappingName } from './parts.js'

const VERDICTS = { better: 'Better', worse: 'Worse', noise: 'No clear difference' }

export function drawSummary(data: ReportData): void {
  const { variants, contrasts, remarks, shortfalls } = data
  const unscored = remarks.filter(({ kind }) => kind !== 'suspect').length
  const remarked = unscored
    ? `${counted(unscored, 'file is', 'files are')} not scored.`
    : `${counted(remarks.length, 'label is', 'labels are')} worth a look.`
  filled(byId('warnings'), [
    ...shortfalls.map((text) => element('p', { className: 'warning failed' }, words(text))),
    remarks.length > 0 &&
      element('p', { className: 'warning' }, `${remarked} `, linkTo({ at: 'remarks' }, 'See why')),
  ])
  const ends = contrasts.flatMap(({ interval }) => interval.map(Math.abs))
  const reach = Math.max(0.01, ...ends) * 1.1
  filled(
    byId('verdicts'),
    contrasts.map((contrast) => verdictCard(contrast, reach)),
  )

  const names = variants.map(({ name }) => name)
  const [scores, scoreRows] = variantTable('Variant', names)
  for (const [at, [figure, text]] of FIGURES.entries()) {
    const cells = variants.map((variant) =>
      at === 0
        ? linkTo({ variant: variant.name, at: 'fields' }, text(variant), meter(variant.score))
        : text(variant),
    )
    scoreRows.append(tableRow(figure, cells, at === 0 ? 'headline' : ''))
  }
  filled(byId('score-table'), [scores])

  const list = element('ul')
  const more = inSteps(list, remarks, 20, ({ file, kind, message }) => {
    const tag = element(
      'span',
      { className: `tag ${kind}` },
      kind === 'suspect' ? 'Scored' : 'Not scored',
    )
    return element(
      'li',
      {},
      tag,
      ' ',
      words(file, 'name'),
      element('p', { className: 'hint' }, words(message)),
    )
  })
  filled(byId('remark-list'), [list, more])
  byId('remarks').hidden = remarks.length === 0
}

export function drawFields({ variants }: ReportData, variant: string | undefined): void {
  const [table, rows] = variantTable(
    'Field',
    variants.map(({ name }) => name),
  )
  const more = inSteps(rows, fieldsByNeed(variants), 30, (field) => {
    const cells = variants.map((each) => {
      const score = fieldOf(each, field)
      const text = fieldShares(score).join(' / ')
      const bar = score && meter(Math.min(score.precision, score.recall))
      return linkTo({ variant: each.name, field, at: 'details' }, text, bar)
    })
    return tableRow(
      linkTo({ variant, field, at: 'details' }, wrappingName(fieldName(field), 'path')),
      cells,
    )
  })
  filled(byId('field-table'), [table, more])
}

/** The interval is drawn on a line from `-reach` to `reach`, the same for all cards. */
function verdictCard(contrast: Contrast, reach: number): HTMLElement {
  const { verdict, difference, interval, wins, losses, ties, message } = contrast
  const plot = element('div', { className: 'plot', ariaHidden: 'true' })
  const marks = { low: interval[0], high: interval[1], mean: difference }
  for (const [name, value] of Object.entries(marks)) {
    plot.style.setProperty(`--${name}`, `${50 + (50 * value) / reach}%`)
  }
  const labels = ['worse', '0', 'better'].map((text) => element('span', {}, text))
  plot.append(element('i', { className: 'range' }), element('i', { className: 'mean' }), ...labels)
  const change = `${difference > 0 ? '+' : ''}${points(difference)}`
  const tally = `Higher on ${counted(wins, 'document')}, lower on ${losses}, the same on ${ties}.`
  const text = element(
    'div',
    {},
    element('h2', {}, VERDICTS[verdict], ' ', element('span', { className: 'change' }, change)),
    element('p', {}, message),
    element('p', { className: 'hint' }, tally),
  )
  return element('section', { className: `card verdict ${verdict}` }, text, plot)
}
