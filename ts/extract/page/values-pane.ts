import type { Path } from '../../data/issue.js'
import type { Evidence } from '../find-evidence.js'
import { textOf, walk } from '../walk.js'
import { escapeHtml } from './html.js'
import type { SourcePane } from './source-pane.js'

/** One line of the list of values. */
export interface ValueLine {
  path: Path
  text: string
  /** `unsought` is for what no source could show: `true`, `null`, an empty string. */
  match: Evidence['match'] | 'unsought'
  spans: Evidence['spans']
}

const BADGES = { exact: '', equivalent: 'equivalent', none: 'no place', unsought: '' }

/** A line for each value of the output, then for any evidence whose value a transform took away. */
export function valueLines(output: unknown, evidence: readonly Evidence[]): ValueLine[] {
  const unused = new Map(evidence.map((entry) => [JSON.stringify(entry.path), entry]))
  const lines: ValueLine[] = []
  walk(output, undefined, {
    enter() {},
    leaf(_, path, value) {
      const key = JSON.stringify(path)
      const entry = unused.get(key)
      unused.delete(key)
      const isBlank = typeof value === 'string' && value.trim() === ''
      const text = isBlank ? 'empty' : textOf(value) || String(value)
      if (entry && !isBlank) lines.push({ path, text, match: entry.match, spans: entry.spans })
      else if (isBlank || textOf(value) === undefined)
        lines.push({ path, text, match: 'unsought', spans: [] })
      else lines.push({ path, text, match: 'none', spans: [] })
    },
  })
  for (const entry of unused.values()) lines.push({ ...entry, text: '(not in the output)' })
  return lines
}

/** The lines as HTML, with a card for each run of them that one object or list holds. */
export function valuesHtml(lines: ValueLine[], source: SourcePane): string {
  const cards: { title: string; rows: string[] }[] = []
  for (const line of lines) {
    const title = line.path.slice(0, -1).map(label).join(' › ')
    if (cards.at(-1)?.title !== title) cards.push({ title, rows: [] })
    cards.at(-1)?.rows.push(row(line, source))
  }
  const card = ({ title, rows }: (typeof cards)[number]) =>
    `<div class="card" style="--rows:${rows.length}">${title && `<h3>${escapeHtml(title)}</h3>`}${rows.join('')}</div>`
  return cards.map(card).join('\n')
}

/** People count items from one. */
function label(key: string | number): string {
  return typeof key === 'number' ? `#${key + 1}` : key
}

function row({ path, text, match, spans }: ValueLine, source: SourcePane): string {
  const name = `<span class="key">${escapeHtml(label(path.at(-1) ?? 'value'))}</span>`
  const cells = `${name} <bdi>${escapeHtml(text)}</bdi>`
  if (match === 'unsought') return `<div class="value unsought">${cells}</div>`
  const badge = spans.length > 1 ? `${spans.length} places` : BADGES[match]
  const marks = JSON.stringify(spans.map((span) => source.marksOf(span)))
  return `<button class="value ${escapeHtml(match)}" data-marks="${marks}">${cells}${badge ? ` <small>${badge}</small>` : ''}</button>`
}
