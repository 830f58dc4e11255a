import { ConfigError } from '../../errors.js'
import { type Doubt, findDoubts } from '../doubts.js'
import type { Evidence } from '../find-evidence.js'
import type { Review } from '../review.js'
import { pagesOf, type Source } from '../source.js'
import { doubtsHtml, isDoubt, withLines } from './doubts-pane.js'
import { counted, escapeHtml } from './html.js'
import { SCRIPT } from './script.js'
import { hasColumns, SourcePane } from './source-pane.js'
import { STYLE } from './style.js'
import { type ValueLine, valueLines, valuesHtml } from './values-pane.js'

/** What an evidence page shows. */
export interface EvidencePageOptions {
  /** The source that the evidence was found in. */
  source: Source
  /** The extracted value. */
  output: unknown
  /** Where its values stand, as `findEvidence` gives it. */
  evidence: readonly Evidence[]
  /** What a person should look at, as `extract` gives it. The default is what `findDoubts` finds. */
  doubts?: readonly Doubt[] | undefined
  /** The page's heading, such as the document's name. */
  title?: string
  /** The page saves `NAME.corrected.json` and `NAME.csv`. The default is `title` without its extension. */
  name?: string | undefined
  /** The name of the model that gave the answer. */
  model?: string | undefined
  /** When the answer was made. The page shows its day, in UTC. */
  date?: Date | undefined
  /** An earlier review of this `output`, to go on from. */
  review?: Review | undefined
  /** Copied into the saved review, to tell what the answer rested on, such as a schema's version. */
  basis?: string | undefined
}

/** The page can load nothing and send nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"

/**
 * One self-contained HTML page that shows a source beside the values taken from it, for a person to
 * check. It holds the whole source, so share it as you would the document.
 *
 * @throws {ConfigError} If the source is not text, or the evidence or a doubt points outside it.
 */
export function evidencePage(options: EvidencePageOptions): string {
  if (!Array.isArray(options?.evidence) || !options.evidence.every(isEvidence)) {
    throw new ConfigError(
      '`evidencePage` takes `{ source, output, evidence }`, where `evidence` is the list that `findEvidence` gives.',
    )
  }
  const { source, output, evidence, title = 'Evidence' } = options
  const { doubts = findDoubts(output, source) } = options
  if (!Array.isArray(doubts) || !doubts.every((doubt) => isDoubt(doubt) && hasSpans(doubt))) {
    throw new ConfigError('`doubts` must be the list that `extract` or `findDoubts` gives.')
  }
  const pages = pagesOf(source)
  const sourcePane = new SourcePane(source, evidence, doubts)
  const lines = valueLines(output, evidence)
  const shownDoubts = withLines(doubts, lines)
  const doubted = new Set(shownDoubts.flatMap((doubt) => doubt.lines))
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escapeHtml(String(title))}</title>
<style>${STYLE}</style>
</head>
<body>
<header>
<h1>${escapeHtml(String(title))}</h1>
<p class="caution">A place shows where a value stands, not that it is the right one.</p>
<p class="summary">${summaryHtml(lines, doubts.length)}</p>
</header>
<main>
<section aria-labelledby="source-heading">
<div class="bar">
<h2 id="source-heading">Source</h2>
<p id="status" role="status">Choose a value to see its place.</p>
<button id="next-place" hidden>Next place</button>
<label><input type="checkbox" id="wrap"${hasColumns(pages) ? '' : ' checked'}> Wrap</label>
</div>
<div id="source" tabindex="0" role="document" aria-labelledby="source-heading">${sourcePane.html}</div>
</section>
<section id="answer" aria-labelledby="values-heading">
${doubtsHtml(shownDoubts, sourcePane)}
<div class="bar">
<h2 id="values-heading">Values</h2>
<input type="search" id="search" placeholder="Filter" aria-label="Filter the values">
<label><input type="checkbox" id="only-missing"> No place only</label>
</div>
<div id="values">${valuesHtml(lines, doubted, sourcePane)}<p id="nothing"${lines.length > 0 ? ' hidden' : ''}>No values to show.</p></div>
<p class="keys"><kbd>↑</kbd><kbd>↓</kbd> value <kbd>←</kbd><kbd>→</kbd> place <kbd>N</kbd> no place${doubts.length > 0 ? ' <kbd>D</kbd> doubt' : ''}</p>
</section>
</main>
<script>${SCRIPT}</script>
</body>
</html>
`
}

/** "All placed" would reassure, so it is said only when nothing else is to be said. */
function summaryHtml(lines: readonly ValueLine[], doubts: number): string {
  const count = (test: (line: ValueLine) => unknown) => lines.filter(test).length
  const sought = count(({ match }) => match !== 'unsought')
  const missing = count(({ match }) => match === 'none')
  // A record may well have no tags, but an answer seldom has no records.
  const empty = count(
    ({ isEmptyList, path }) => isEmptyList && path.every((key) => typeof key === 'string'),
  )
  const notes = [
    empty > 0 && `<span class="empty-lists">${counted(empty, 'empty list')}</span>`,
    doubts > 0 &&
      `<button id="next-doubt" title="Go to the next one (D)">${counted(doubts, 'doubt')} ↓</button>`,
    missing > 0 &&
      `<button id="next-missing" title="Go to the next one (N)">${missing.toLocaleString('en')} with no place ↓</button>`,
  ].filter(Boolean)
  const allPlaced = sought > 0 ? ', all placed' : ''
  return `<span class="count">${counted(sought, 'value')}${notes.length > 0 ? '' : allPlaced}</span> ${notes.join(' ')}`
}

function isEvidence(entry: Evidence | undefined): boolean {
  return (
    Array.isArray(entry?.path) &&
    ['exact', 'equivalent', 'none'].includes(entry.match) &&
    hasSpans(entry)
  )
}

function hasSpans({ spans }: Evidence | Doubt): boolean {
  return (
    Array.isArray(spans) &&
    spans.every((span) => Array.isArray(span) && span.every(Number.isInteger))
  )
}
