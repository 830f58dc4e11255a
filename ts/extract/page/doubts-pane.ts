import type { Path } from '../../data/issue.js'
import { toDisplayJson } from '../../data/json.js'
import type { Doubt } from '../doubts.js'
import type { SourceSpan } from '../source.js'
import { escapeHtml, pathLabel } from './html.js'
import type { SourcePane } from './source-pane.js'
import type { ValueLine } from './values-pane.js'

/** A doubt, with what the page shows of it. */
export interface ShownDoubt extends Doubt {
  /** The indexes of the lines of the record or the value that it is about. */
  lines: number[]
}

const HEADINGS: Record<Doubt['kind'], string> = {
  skipped: 'May be missing',
  apart: 'Not on its lines',
  doubled: 'May be doubled',
  unplaced: 'Not in the source',
  cut: 'May be cut short',
  disputed: 'Read in two ways',
  'empty-page': 'Empty page',
  'failed-check': 'Failed a check',
}

/** Finds the values of each doubt. One that names no place of its own leads to theirs. */
export function withLines(doubts: readonly Doubt[], lines: readonly ValueLine[]): ShownDoubt[] {
  const keyOf = (path: Path) => JSON.stringify(path)
  const found = new Map(doubts.map(({ path = [] }) => [keyOf(path), [] as number[]]))
  for (const [index, { path }] of doubts.length > 0 ? lines.entries() : []) {
    // A doubt about a whole list is not one about each of its values.
    const lastItem = path.findLastIndex((key) => typeof key === 'number')
    for (let length = Math.max(lastItem + 1, 1); length <= path.length; length++) {
      found.get(keyOf(path.slice(0, length)))?.push(index)
    }
  }
  return doubts.map((doubt) => {
    const own = doubt.kind === 'skipped' ? [] : (found.get(keyOf(doubt.path ?? [])) ?? [])
    const theirs = () => own.flatMap((index): SourceSpan[] => lines[index]?.spans ?? [])
    return { ...doubt, lines: own, spans: doubt.spans.length > 0 ? doubt.spans : theirs() }
  })
}

/** The list of doubts as HTML, or nothing if there are none. */
export function doubtsHtml(doubts: readonly ShownDoubt[], source: SourcePane): string {
  if (doubts.length === 0) return ''
  const items = doubts.map((doubt) => `<li>${button(doubt, source)}</li>`)
  return `<ul id="doubts" aria-label="Doubts">${items.join('\n')}</ul>`
}

function button(doubt: ShownDoubt, source: SourcePane): string {
  const { kind, path = [], message, spans, value, lines } = doubt
  const places = kind === 'empty-page' ? [] : spans.filter(([start, end]) => start < end)
  const marks = JSON.stringify(places.map((span) => source.marksOf(span)))
  const page = spans[0]?.[2] === undefined ? '' : ` data-page="${spans[0][2]}"`
  const line = lines.length > 0 ? ` data-line="${lines[0]}"` : ''
  const heading = `<b>${HEADINGS[kind]}</b> <span class="path">${escapeHtml(pathLabel(path))}</span>`
  const count = places.length > 1 ? ` <small>${places.length} places</small>` : ''
  const other = value === undefined ? '' : ` The other reading: ${toDisplayJson(value)}`
  const reason = `<span class="reason">${escapeHtml(message + other)}</span>`
  return `<button class="doubt" data-marks="${marks}"${page}${line}>${heading}${count} ${reason}</button>`
}

/** Whether a value has the form of a doubt. */
export function isDoubt(doubt: Doubt | undefined): boolean {
  return (
    Object.hasOwn(HEADINGS, String(doubt?.kind)) &&
    typeof doubt?.message === 'string' &&
    Array.isArray(doubt.path ?? [])
  )
}
