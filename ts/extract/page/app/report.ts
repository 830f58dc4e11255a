// The state of the work in words: in the header, before signing off, and on paper.

import { counted, pathText } from '../../../data/wording.js'
import type { ReviewChange } from '../../review.js'
import { DOUBT_HEADINGS } from '../doubt-headings.js'
import { byId, type DomChild, element, filled } from './dom.js'
import type { Question } from './findings.js'
import type { Standing } from './standing.js'

export function showSummary({ work, findings, open, missing, counts }: Standing): void {
  const { values, placed, emptyLists, ticked, records } = counts
  // "All placed" would reassure, so it is said only when nothing else is to be said.
  const isPlain = findings.questions.length === 0 && emptyLists === 0 && values > 0
  const note = emptyLists > 0 && element('b', {}, counted(emptyLists, 'empty list'))
  const count = counted(values, 'value') + (isPlain && placed === values ? ', all placed' : '')
  filled(byId('count'), [element('span', {}, count), note && ' ', note])
  const pill = (id: string, count: number, text: string) =>
    Object.assign(byId(id), { hidden: count === 0, textContent: `${text} ↓` })
  pill('next-doubt', open.size, counted(open.size, 'doubt'))
  pill('next-missing', missing.length, counted(missing.length, 'with no place', 'with no place'))

  const changes = counted(work.changes().length, 'change')
  byId('progress').textContent = `${tickedText(ticked, records)} · ${changes}`
  byId('undo').disabled = work.steps.length === 0
  byId('redo').disabled = work.undone.length === 0
  byId('sign-off').textContent = work.isSignedOff ? '✓ Signed off' : 'Sign off'
  byId('sign-off').classList.toggle('done', work.isSignedOff)
}

/** What a person is about to vouch for. */
export function signingText({ work, open, missing, counts }: Standing, file: string): DomChild[] {
  const warn = (text: string) => element('li', { className: 'open' }, text)
  const facts = element(
    'ul',
    {},
    open.size > 0 && warn(`${counted(open.size, 'doubt is', 'doubts are')} still open.`),
    missing.length > 0 && warn(`${counted(missing.length, 'value has', 'values have')} no place.`),
    element('li', {}, `${tickedText(counts.ticked, counts.records)}.`),
  )
  const where = element('p', {}, 'It is saved as ', element('bdi', {}, file), '.')
  return [facts, ...changeList(work.changes()), where]
}

/** What the screen shows only on request. */
export function printedReport({ work, findings, open, counts }: Standing): DomChild[] {
  const state = work.isSignedOff ? 'Signed off' : 'Not signed off'
  const doubts = findings.questions.map((question) => {
    const quote = question.spans.map((span) => findings.textAt(span)).join(' … ')
    return element(
      'li',
      {},
      ...questionText(question),
      quote && element('blockquote', { dir: 'auto' }, quote),
      element('small', {}, open.has(question) ? 'Open' : 'Settled'),
    )
  })
  return [
    element('p', {}, `${state}. ${tickedText(counts.ticked, counts.records)}.`),
    doubts.length > 0 && element('h3', {}, counted(doubts.length, 'doubt')),
    filled(element('ol'), doubts),
    ...changeList(work.changes()),
  ]
}

/** A question's heading and reason. */
export function questionText({ kind, path = [], message, value }: Question): HTMLElement[] {
  const where = path.length > 0 && element('bdi', { className: 'path' }, pathText(path))
  const other = value === undefined ? '' : ` The other reading: ${spaced(value)}`
  return [
    element('p', { className: 'about' }, element('b', {}, DOUBT_HEADINGS[kind]), ' ', where),
    element('p', { className: 'reason' }, message + other),
  ]
}

/** JSON with room between its parts, where a line can break. */
function spaced(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/\n */g, ' ')
}

function tickedText(ticked: number, records: number): string {
  return `${ticked.toLocaleString('en')} of ${records.toLocaleString('en')} ticked`
}

function changeList(changes: ReviewChange[]): HTMLElement[] {
  const items = changes.map(({ kind, path, from, to }) =>
    element(
      'li',
      {},
      element('small', { className: kind }, kind),
      element('bdi', { className: 'path' }, pathText(path)),
      from !== undefined && element('del', {}, spaced(from)),
      to !== undefined && element('ins', {}, spaced(to)),
    ),
  )
  const list = filled(element('ol', { className: 'changes' }), items)
  return [element('h3', {}, counted(changes.length, 'change')), list]
}
