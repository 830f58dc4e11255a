// The documents and the differences, as far as the reader's choice takes them in.

import type { Difference } from 'trueshape/evaluate'
import { addTo } from '../../../data/lists.js'
import { counted, pathText } from '../../../data/wording.js'
import { points } from '../../../evaluate/wording.js'
import { byId, element, filled } from '../../../extract/page/app/dom.js'
import { fieldName } from '../figures.js'
import { linkTo, type ReportChoice } from './choice.js'
import type { ReportData } from './data.js'
import { hasText, isChosen, type ReportEntry, valueText } from './entries.js'
import { inSteps, meter, tableRow, variantTable, words, wrappingName } from './parts.js'

/** A longer value is folded, and a row that is shown for its context is cut. */
const LONG_VALUE = 400
const LONG_CONTEXT = 160

export function drawFilters(choice: ReportChoice): void {
  const chips = (['variant', 'field', 'document'] as const).flatMap((key) => {
    const value = choice[key]
    if (value === undefined) return []
    const name = key === 'field' ? fieldName(value) : value
    const chip = linkTo({ ...choice, [key]: undefined, at: 'details' }, words(name), ' ×')
    return [Object.assign(chip, { className: 'chip', title: `Show every ${key}` })]
  })
  filled(byId('filters'), chips.length > 0 ? ['Showing only', ...chips] : [])
}

export function drawDocuments(
  data: ReportData,
  entries: ReportEntry[],
  choice: ReportChoice,
): void {
  const byDocument = new Map<string, ReportEntry[]>()
  const ofField = { field: choice.field }
  for (const entry of entries)
    if (isChosen(entry, ofField)) addTo(byDocument, entry.document.name, entry)
  const isShown = (name: string) => (choice.variant ?? name) === name
  const lowest = (at: number) =>
    Math.min(
      ...data.variants.map(({ name, cases }) => (isShown(name) ? (cases[at]?.score ?? 1) : 1)),
    )
  const listed = data.cases
    .map(({ name }, at) => ({ name, at, score: lowest(at), own: byDocument.get(name) ?? [] }))
    .filter(({ own }) => choice.field === undefined || own.some(({ variant }) => isShown(variant)))
    .sort((a, b) => a.score - b.score)

  const [table, rows] = variantTable(
    'Document',
    data.variants.map(({ name }) => name),
  )
  const more = inSteps(rows, listed, 10, ({ name: document, at, own }) => {
    const cells = data.variants.map(({ name: variant, cases }) => {
      const score = cases[at]?.score ?? 0
      const found = own.filter((entry) => entry.variant === variant)
      const hasFailed = found.some(({ failure }) => failure !== undefined)
      const note = hasFailed
        ? 'failed'
        : found.length
          ? counted(found.length, 'difference')
          : 'right'
      const below = element('small', { className: hasFailed ? 'failed' : '' }, note)
      const target = { ...choice, variant, document, at: 'differences' }
      return linkTo(target, points(score), meter(score), below)
    })
    const head = linkTo({ ...choice, document, at: 'differences' }, wrappingName(document))
    return tableRow(head, cells, choice.document === document ? 'chosen' : '')
  })
  filled(
    byId('document-table'),
    listed.length > 0 ? [table, more] : [nothing('No document differs here.')],
  )
}

export function drawDifferences(
  entries: ReportEntry[],
  choice: ReportChoice,
  search: string,
): void {
  const sought = search.trim().toLowerCase()
  const shown = entries.filter(
    (entry) => isChosen(entry, choice) && (!sought || hasText(entry, sought)),
  )
  const failures = shown.filter(({ failure }) => failure !== undefined).length
  const andFailures = failures > 0 ? ` and ${counted(failures, 'failure')}` : ''
  byId('difference-count').textContent =
    counted(shown.length - failures, 'difference') + andFailures
  const list = element('div')
  const more = inSteps(list, shown, 50, (entry, at) => {
    const before = shown[at - 1]
    const opens = before?.document !== entry.document || before.variant !== entry.variant
    const both = new DocumentFragment()
    both.append(...(opens ? [groupHeading(entry)] : []), entryRow(entry))
    return both
  })
  filled(
    byId('difference-list'),
    shown.length > 0 ? [list, more] : [nothing('Nothing differs here.')],
  )
}

function nothing(text: string): HTMLElement {
  return element('p', { className: 'nothing' }, text)
}

function groupHeading({ document, variant }: ReportEntry): HTMLElement {
  const label = element(
    'span',
    { className: 'hint' },
    words(variant),
    ' against ',
    words(document.label),
  )
  return element('h3', {}, words(document.name), ' ', label)
}

function entryRow({ difference, failure = '', document, times, runs }: ReportEntry): HTMLElement {
  const kind = difference?.kind ?? 'failed'
  const where = element(
    'div',
    { className: 'where' },
    element('span', { className: `tag ${kind}` }, kind),
    difference && words(pathText(difference.path), 'path'),
    runs > 1 && element('small', {}, `${times} of ${runs} runs`),
  )
  if (!difference) return element('div', { className: 'entry' }, where, words(failure, 'failure'))
  const [expected, actual] = [valueText(difference.expected), valueText(difference.actual)]
  const context = contextOf(difference, document.expected)
  return element(
    'div',
    { className: 'entry' },
    where,
    side('Label', 'expected', expected, actual),
    side('Answer', 'actual', actual, expected),
    context && element('p', { className: 'context' }, 'In ', words(context)),
  )
}

function side(heading: string, className: string, text: string, other: string): HTMLElement {
  const value = element('code', { dir: 'auto' }, ...marked(text, other))
  const start = element('summary', {}, words(`${text.slice(0, LONG_CONTEXT)}…`))
  const shown = text.length > LONG_VALUE ? element('details', {}, start, value) : value
  const absent = element('span', { className: 'hint' }, 'nothing')
  return element('div', { className }, element('small', {}, heading), text ? shown : absent)
}

/** A text with what lies between the start and the end that it shares with `other` marked. */
function marked(text: string, other: string): (string | HTMLElement)[] {
  if (!other) return [text]
  const [own, others] = [[...text], [...other]]
  const most = Math.min(own.length, others.length)
  let [start, end] = [0, 0]
  while (start < most && own[start] === others[start]) start++
  while (start + end < most && own.at(-end - 1) === others.at(-end - 1)) end++
  const piece = (from: number, to?: number) => own.slice(from, to).join('')
  const middle = piece(start, own.length - end)
  return [piece(0, start), middle && element('mark', {}, middle), piece(own.length - end)]
}

/** The label's row that holds a value, by which a person finds it in the document. */
function contextOf({ kind, path }: Difference, expected: unknown): string | undefined {
  const row = path.findLastIndex((step) => typeof step === 'number')
  if (kind === 'extra' || row < 0 || row === path.length - 1) return undefined
  const text = valueText(path.slice(0, row + 1).reduce((at, key) => Object(at)[key], expected))
  return text.length > LONG_CONTEXT ? `${text.slice(0, LONG_CONTEXT)}…` : text
}
