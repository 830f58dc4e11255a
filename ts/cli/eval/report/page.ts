import { counted } from '../../../data/wording.js'
import { escapeHtml, pageHead, scriptJson } from '../../../extract/page/html.js'
import { REPORT_SCRIPT, REPORT_STYLE } from './assets.js'
import type { ReportData } from './data.js'

/** One offline page that leads from each score to the values behind it. Its script fills it. */
export function reportPage(content: ReportData): string {
  const cases = content.cases.map(({ name, label, expected }) => ({ name, label, expected }))
  const { variants } = content
  const repeats = variants[0]?.cases[0]?.runs.length ?? 1
  const title = `${counted(variants.length, 'variant')} on ${counted(cases.length, 'document')}`
  const now = new Date().toISOString()
  const times = repeats > 1 ? `Each document was read ${repeats} times by each variant. ` : ''
  return `${pageHead(title, REPORT_STYLE, { generator: 'trueshape eval' })}
<body>
<header>
<h1>${title}</h1>
<p class="hint">${times}Written by trueshape on ${now.slice(0, 10)} at ${now.slice(11, 16)} UTC.</p>
</header>
<noscript><p class="warning">This page needs JavaScript: open the file in a browser. ${escapeHtml(content.contrasts.map(({ message }) => message).join(' '))}</p></noscript>
<main>
<div id="warnings"></div>
<div id="verdicts"></div>
<section id="scores" tabindex="-1">
<h2>Scores</h2>
<p class="hint">Precision is the share of given values that are right, and recall the share of labelled values that were given. The score joins both, and is a mean over the documents. A failed run scores 0.</p>
<div class="card" id="score-table"></div>
</section>
<section id="fields" tabindex="-1">
<h2>Fields</h2>
<p class="hint">Precision / recall, the weakest field first. Choose one to see where it goes wrong.</p>
<div class="card" id="field-table"></div>
</section>
<div id="details">
<p id="filters" role="status"></p>
<section id="documents" tabindex="-1">
<h2>Documents</h2>
<p class="hint">The lowest score first. Choose one to see its values.</p>
<div class="card" id="document-table"></div>
</section>
<section id="differences" tabindex="-1">
<div class="bar"><h2 id="difference-count"></h2><input type="search" id="search" placeholder="Value, path or document" aria-label="Filter the differences" autocomplete="off"></div>
<div class="card" id="difference-list"></div>
</section>
</div>
<section id="remarks" tabindex="-1" hidden>
<h2>Files to look at</h2>
<div class="card" id="remark-list"></div>
</section>
</main>
<script type="application/json" id="data">${scriptJson({ ...content, cases })}</script>
<script>${REPORT_SCRIPT}</script>
</body>
</html>
`
}
