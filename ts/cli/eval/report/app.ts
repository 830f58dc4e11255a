// The report's script. The build bundles it into a string.
import { byId } from '../../../extract/page/app/dom.js'
import { currentChoice } from './choice.js'
import type { ReportData } from './data.js'
import { drawDifferences, drawDocuments, drawFilters } from './details.js'
import { entriesOf } from './entries.js'
import { drawFields, drawSummary } from './summary.js'

const data: ReportData = JSON.parse(byId('data').textContent ?? '')
const entries = entriesOf(data)
const search = byId<HTMLInputElement>('search')

function bringIntoView(): void {
  const section = document.getElementById(currentChoice().at ?? '')
  section?.scrollIntoView()
  // The link that was followed has been drawn anew, and the keyboard would start from the top.
  const target = section?.id === 'details' ? byId('documents') : section
  target?.focus({ preventScroll: true })
}

function draw(): void {
  const choice = currentChoice()
  drawFields(data, choice.variant)
  drawFilters(choice)
  drawDocuments(data, entries, choice)
  drawDifferences(entries, choice, search.value)
  bringIntoView()
}

drawSummary(data)
draw()
addEventListener('hashchange', () => {
  search.value = ''
  draw()
})
addEventListener('click', ({ target }) => {
  // A link to the present address raises no `hashchange`.
  if (target instanceof Element && target.closest('a')?.hash === location.hash) bringIntoView()
})
search.oninput = () => drawDifferences(entries, currentChoice(), search.value)
