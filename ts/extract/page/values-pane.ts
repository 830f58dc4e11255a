import type { Path } from '../../data/issue.js'
import type { Evidence } from '../find-evidence.js'
import { textOf, walk } from '../walk.js'
import { escapeHtml, pathLabel } from './html.js'
import type { SourcePane } from './source-pane.js'

/** One line of the list of values. */
export interface ValueLine {
  path: Path
  text: string
  /** `unsought` is for what no source could show: `true`, `null`, an empty string or list. */
  match: Evidence['match'] | 'unsought'
  isEmptyList?: boolean
  spans: Evidence['spans']
}

const BADGES = { exact: '', equivalent: 'equivalent', none: 'no place', unsought: '' }

/** A line for each value of the output, then for any evidence whose value a transform took away. */
export function valueLines(output: unknown, evidence: readonly Evidence[]): ValueLine[] {
  const unused = new Map(evidence.map((entry) => [JSON.stringify(entry.path), entry]))
  const lines: ValueLine[] = []
  const addIfEmptyList = (path: Path, value: unknown) => {
    if (!Array.isArray(value) || value.length > 0) return
    lines.push({ path, text: 'empty list', match: 'unsought', spans: [], isEmptyList: true })
  }
  addIfEmptyList([], output)
  walk<Path>(output, [], {
    enter(outer, key, member) {
      const path = [...outer, key]
      addIfEmptyList(path, member)
      return path
    },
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

/**
 * The lines as HTML, with a card for each run of them that one object or list holds. `doubted` has
 * the indexes of those that a doubt is about.
 */
export function valuesHtml(lines: ValueLine[], doubted: Set<number>, source: SourcePane): string {
  const cards: { title: string; rows: string[] }[] = []
  for (const [index, line] of lines.entries()) {
    const title = pathLabel(line.path.slice(0, -1))
    if (cards.at(-1)?.title !== title) cards.push({ title, rows: [] })
    cards.at(-1)?.rows.push(row(line, doubted.has(index), source))
  }
  const card = ({ title, rows }: (typeof cards)[number]) =>
    `<div class="card" style="--rows:${rows.length}">${title && `<h3>${escapeHtml(title)}</h3>`}${rows.join('')}</div>`
  return cards.map(card).join('\n')
}

function row(
  { path, text, match, spans }: ValueLine,
  isDoubted: boolean,
  source: SourcePane,
): string {
  const name = `<span class="key">${escapeHtml(path.length > 0 ? pathLabel(path.slice(-1)) : 'value')}</span>`
  const cells = `${name} <bdi>${escapeHtml(text)}</bdi>`
  if (match === 'unsought') return `<div class="value unsought">${cells}</div>`
  const hasDoubt = isDoubted && match !== 'none'
  const places = spans.length > 1 ? `${spans.length} places` : BADGES[match]
  const badge = hasDoubt ? 'doubt' : places
  const marks = JSON.stringify(spans.map((span) => source.marksOf(span)))
  return `<button class="value ${escapeHtml(match)}${hasDoubt ? ' doubted' : ''}" data-marks="${marks}">${cells}${badge ? ` <small>${badge}</small>` : ''}</button>`
}
