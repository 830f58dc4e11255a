import { counted } from '../../data/wording.js'
import { SCRIPT, STYLE } from './assets.js'
import { escapeHtml, pageHead, scriptJson } from './html.js'
import type { PageData } from './page-data.js'

/** The page's fixed parts. Its script fills them from `data`. `facts` stand under the title. */
export function markup(title: string, facts: (string | undefined)[], data: PageData): string {
  const factsHtml = facts.map((fact) => (fact ? `<bdi>${escapeHtml(fact)}</bdi> · ` : '')).join('')
  return `${pageHead(title, STYLE)}
<body>
<header>
<h1><bdi>${escapeHtml(title)}</bdi></h1>
<p id="facts">${factsHtml}<span id="caution">A place shows where a value stands, not that it is the right one.</span></p>
<p id="summary"><span id="count"></span> <button id="next-doubt" class="pill" title="Go to the next one (D)" hidden></button> <button id="next-missing" class="pill" title="Go to the next one (N)" hidden></button></p>
<p id="history"><button id="undo" title="Undo (Ctrl+Z)" aria-label="Undo">↶</button> <button id="redo" title="Redo (Ctrl+Shift+Z)" aria-label="Redo">↷</button></p>
<p id="saving"><button id="save-csv"><span class="wide">Save </span>CSV</button> <button id="save-json"><span class="wide">Save </span>JSON</button></p>
<button id="sign-off" class="primary">Sign off</button>
</header>
<noscript><p class="warning">This page needs JavaScript: open the file in a browser. The answer has ${counted(data.doubts.length, 'doubt')}.</p></noscript>
<p id="warning" class="warning" role="alert" hidden></p>
<main>
<section id="document" aria-labelledby="source-heading">
<div class="bar">
<h2 id="source-heading">Source</h2>
<p id="status" role="status"></p>
<button id="next-place" hidden>Next place</button>
<label id="wrapping"><input type="checkbox" id="wrap" autocomplete="off"> Wrap</label>
<p id="zooming"><button id="zoom-out" aria-label="Zoom out">−</button> <button id="zoom-in" aria-label="Zoom in">+</button></p>
</div>
<div id="source" tabindex="0" role="document" aria-labelledby="source-heading" aria-describedby="source-keys"></div>
<div class="foot">
<p id="legend"><mark class="placed">Value</mark> <mark class="current">Chosen</mark> <mark class="other">Other place</mark> <mark class="sibling">Same record</mark> <mark class="doubted">Doubt</mark></p>
<p id="source-keys" class="keys"><kbd>←</kbd><kbd>→</kbd> marked text</p>
</div>
</section>
<section id="answer" aria-labelledby="values-heading">
<div id="report"></div>
<div class="bar" id="filters">
<h2 id="values-heading">Values</h2>
<input type="search" id="search" placeholder="Value or path" aria-label="Filter the values" autocomplete="off">
<select id="show" aria-label="Show" autocomplete="off">
<option value="all">All</option>
<option value="doubted">Doubts</option>
<option value="missing">No place</option>
<option value="unticked">Not ticked</option>
<option value="changed">Changed</option>
</select>
</div>
<div id="values" tabindex="0" role="listbox" aria-labelledby="values-heading"></div>
<p id="nothing" hidden>No values to show.</p>
<div id="doubt" role="group" aria-label="Doubt" aria-live="polite" hidden></div>
<div id="actions" role="group" aria-label="For the chosen value">
<button id="tick" aria-keyshortcuts="T"></button>
<button id="correct" aria-keyshortcuts="E"></button>
<button id="add" aria-keyshortcuts="A"></button>
<button id="delete" aria-keyshortcuts="Delete"></button>
</div>
<form id="editor" aria-labelledby="editor-heading" hidden></form>
<div class="foot">
<p id="progress" role="status"></p>
<p class="keys"><kbd>↑</kbd><kbd>↓</kbd> value <kbd>←</kbd><kbd>→</kbd> place <kbd>D</kbd> doubt <kbd>N</kbd> no place</p>
</div>
</section>
</main>
<dialog id="signing" aria-labelledby="signing-heading">
<h2 id="signing-heading">Sign off this answer?</h2>
<div id="signing-text"></div>
<p class="buttons"><button id="cancel-signing">Cancel</button> <button id="confirm-signing" class="primary">Sign off and save</button></p>
</dialog>
<script type="application/json" id="data">${scriptJson(data)}</script>
<script>${SCRIPT}</script>
</body>
</html>
`
}
