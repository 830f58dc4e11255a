import { counted, pathText } from '../../data/wording.js'
import { THEME } from '../../extract/page/assets.js'
import { escapeHtml, pageHead } from '../../extract/page/html.js'
import { reviewFileName } from '../../extract/review.js'
import { doubtsText } from '../doubts.js'
import { byStatus, type DocumentOutcome, isAccepted } from './outcome.js'
import type { KnownDocument } from './store.js'

/** What the index shows. */
interface IndexContent {
  outcomes: DocumentOutcome[]
  /** The files of a folder that were not taken. */
  leftOut: string[]
  /** The corrections that belong to no document. */
  strays: string[]
  /** The documents that have a page here, and were not part of this run. */
  earlier: KnownDocument[]
  csv: string | undefined
}

const MAX_DOUBTS_SHOWN = 3

/** What to do about the documents of each status. */
const ADVICE: Record<string, string> = {
  review:
    'Open each page and sign it off. Put the file that it saves in this folder, then run the command again.',
  failed: 'The next run tries these again.',
  duplicate:
    'Only the first copy of a document is booked. Remove the others. If one is to be booked too, put the file that its link saves in this folder, then run the command again.',
  waiting: 'The run stopped before these were done. Run the same command again.',
}

const STYLE = `${THEME}* { box-sizing: border-box; margin: 0; }
body { max-width: 960px; margin: auto; padding: 40px 20px 64px; font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--desk); }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
h1 { font-size: 26px; line-height: 1.25; }
header p, .advice, .why, footer { color: var(--faint); }
header p { margin-top: 4px; overflow-wrap: anywhere; }
.review, .duplicate, .stray { --tone: var(--doubt); }
.failed { --tone: var(--missing); }
.clean, .signed-off { --tone: var(--done); }
nav { display: grid; grid-template-columns: repeat(auto-fit, minmax(104px, 1fr)); gap: 10px; margin-top: 24px; }
nav a, .files { border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); }
nav a { padding: 10px 14px; color: var(--faint); text-decoration: none; }
nav a:hover { border-color: var(--accent); }
nav b { display: block; font-size: 26px; line-height: 1.2; color: var(--tone, var(--ink)); }
section { margin-top: 32px; }
h2 { font-size: 17px; }
h2::before { content: ''; display: inline-block; width: 10px; height: 10px; margin-right: 8px; border-radius: 50%; background: var(--tone, var(--faint)); }
.files { margin-top: 10px; padding: 0; list-style: none; }
.files > li { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: 2px 20px; padding: 10px 16px; overflow-wrap: anywhere; break-inside: avoid; }
.files > li + li { border-top: 1px solid var(--rule); }
.file { font-weight: 600; }
.file:only-child { grid-column: 1 / -1; }
.why { font-size: 14px; }
.why b { color: var(--tone); }
code { font: 13px ui-monospace, Menlo, Consolas, monospace; color: var(--ink); }
footer { margin-top: 32px; font-size: 13px; }
@media (max-width: 640px) {
  body { padding-top: 24px; }
  .files > li { grid-template-columns: minmax(0, 1fr); }
}
`

/** One offline page that says where each document stands, and leads to its page. */
export function indexPage({ outcomes, leftOut, strays, earlier, csv }: IndexContent): string {
  const groups = byStatus(outcomes)
  const open = outcomes.filter((outcome) => !isAccepted(outcome)).length
  const title =
    open > 0
      ? `${counted(open, 'document needs', 'documents need')} attention`
      : 'No document needs attention'
  const accepted = `${(outcomes.length - open).toLocaleString('en')} of ${counted(outcomes.length, 'document')}`
  const tiles = groups.map(
    ({ status, label, outcomes }) =>
      `<a class="${status}" href="#${status}"><b>${outcomes.length.toLocaleString('en')}</b> ${label}</a>`,
  )
  const sections = [
    section(
      'stray',
      'Corrections that are not used',
      'No document has their name. Rename each after its page.',
      strays.map((file) => row(file)),
    ),
    ...groups.map(({ status, label, outcomes }) =>
      section(status, label, ADVICE[status], outcomes.map(outcomeRow)),
    ),
    section(
      'left-out',
      'Left out',
      'These files are not named like PDFs or text.',
      leftOut.map((file) => row(file)),
    ),
    section(
      'earlier',
      'From earlier runs',
      'These were not part of this run.',
      earlier.map(({ file, name }) => row(file.replace(/^(\.\.\/)+/, ''), name)),
    ),
  ]
  const now = new Date().toISOString()
  return `${pageHead(title, STYLE, { hasScript: false })}
<body>
<header>
<h1>${title}</h1>
<p>${csv === undefined ? `Free of doubts or signed off: ${accepted}.` : `${text(csv)} holds ${accepted}: those that are free of doubts or signed off.`}</p>
<nav aria-label="Documents by status">${tiles.join('')}</nav>
</header>
<main>
${sections.filter(Boolean).join('\n')}
</main>
<footer>Written by trueshape on ${now.slice(0, 10)} at ${now.slice(11, 16)} UTC. An answer with no doubts passed the checks against its document, which cannot find every mistake.</footer>
</body>
</html>
`
}

/** A name or a message, which may run right to left. */
function text(words: string): string {
  return `<bdi>${escapeHtml(words)}</bdi>`
}

function section(id: string, heading: string, advice: string | undefined, rows: string[]): string {
  if (rows.length === 0) return ''
  return `<section id="${id}" class="${id}"><h2>${heading}</h2>${advice ? `<p class="advice">${advice}</p>` : ''}
<ul class="files">
${rows.join('\n')}
</ul></section>`
}

function row(file: string, page?: string, lines: string[] = []): string {
  const link =
    page === undefined
      ? text(file)
      : `<a href="./${encodeURIComponent(page)}.html">${text(file)}</a>`
  const why = lines.length > 0 ? `<div class="why"><p>${lines.join('</p><p>')}</p></div>` : ''
  return `<li><span class="file">${link}</span>${why}</li>`
}

function outcomeRow(outcome: DocumentOutcome): string {
  const { file, name, status, hasPage, notes, doubts = [], release } = outcome
  const reasons = doubts.slice(0, MAX_DOUBTS_SHOWN).map(({ path, message }) => {
    return `${path?.length ? `<code>${text(pathText(path))}</code> ` : ''}${text(message)}`
  })
  const doubted =
    doubts.length > 0 ? [`<b>${escapeHtml(doubtsText(doubts))}</b>`, ...new Set(reasons)] : []
  const byHand =
    status === 'failed' && name
      ? [`To give its answer yourself, save it here as <code>${text(reviewFileName(name))}</code>.`]
      : []
  const booking = release
    ? [`<a download="${escapeHtml(release)}" href="data:text/plain,">Book this one</a>`]
    : []
  return row(file, hasPage ? name : undefined, [
    ...notes.map(text),
    ...doubted,
    ...byHand,
    ...booking,
  ])
}
