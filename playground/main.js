import { parseStructuredOutput } from '../dist/esm/index.js'
import { byId, choose, chosen, notice, quiet } from './dom.js'
import { Editor } from './editor.js'
import { EXAMPLES } from './examples.js'
import { excerpt } from './excerpt.js'
import { providerView } from './provider-view.js'
import { readSchema } from './read-schema.js'
import { Replay } from './replay.js'
import { resultView, verdictOf } from './result-view.js'
import { loadState, saveState } from './saved-state.js'
import { Shelf } from './shelf.js'
import { skippedText } from './skipped-text.js'
import { setUpTabs } from './tabs.js'

const TYPING_PAUSE_MS = 120
const CHOICES = ['mend', 'provider', 'mode']

const replay = new Replay()
const editorOf = (id) => new Editor(id, updateSoon, () => shelf.setAside())
const editors = { reply: editorOf('reply'), schema: editorOf('schema') }
const start = loadState() ?? EXAMPLES[0]
const shelf = new Shelf(byId('examples'), { read: currentState, load }, start.shelf)
let view
let compiled = {}
let typingTimer

/** All that the visitor has set. The page is drawn from this alone. */
function currentState() {
  const choices = Object.fromEntries(CHOICES.map((id) => [id, chosen(id)]))
  const { reply, schema } = editors
  const text = { reply: reply.value, schema: schema.value, cut: byId('cut').checked }
  return { ...text, view, shelf: shelf.state, ...choices }
}

/** Fills the controls from an example or a saved state. */
function fill({ reply = '', schema = '', cut = false, ...choices }) {
  editors.reply.value = reply
  editors.schema.value = schema
  byId('cut').checked = cut
  for (const id of CHOICES) choose(id, choices[id])
}

function load(text) {
  fill(text)
  update()
}

function showVerdict({ tone, text }) {
  byId('verdict').dataset.tone = tone
  byId('verdict').textContent = text
}

function showAdvice({ schema, advice, inner }) {
  byId('schema').setAttribute('aria-invalid', !schema)
  const box = byId('schema-advice')
  box.hidden = !advice
  box.dataset.tone = schema ? 'unchecked' : 'refused'
  box.querySelector('span').textContent = excerpt(advice ?? '')
  box.querySelector('button').hidden = !inner
}

/** Leaves nothing of an earlier result on the page. */
function showNoResult(verdict, makeNote) {
  showVerdict({ tone: 'refused', text: verdict })
  for (const id of ['result', 'plan', 'replay']) byId(id).replaceChildren(makeNote())
  replay.load()
}

function update() {
  clearTimeout(typingTimer)
  const state = currentState()
  saveState(state)
  if (state.schema !== compiled.text) compiled = { text: state.schema, ...readSchema(state.schema) }
  showAdvice(compiled)
  const example = shelf.mark(state)
  const { schema, checks } = compiled
  if (!schema) {
    showNoResult('Bad schema', () => quiet('Correct the schema to see this view.'))
    return
  }

  const { reply, mend, cut } = state
  const options = { mend, finishReason: cut ? 'length' : 'stop' }
  const read = (text) => parseStructuredOutput(text, schema, options)
  const result = read(reply)
  showVerdict(verdictOf(result, checks))
  replay.load(view === 'stream' ? { reply, schema, checks, ...options } : undefined)
  if (view === 'result') {
    const note = result.success ? skippedText(reply, result, read) : example?.whyRefused
    byId('result').replaceChildren(...resultView(reply, result, { checks, note }))
  }
  if (view === 'providers') {
    byId('plan').replaceChildren(...providerView(schema, state.provider, state.mode))
  }
}

function updateSoon() {
  clearTimeout(typingTimer)
  typingTimer = setTimeout(update, TYPING_PAUSE_MS)
}

// Typing, clicks and a replay's timer all end here if they throw.
addEventListener('error', (event) => {
  event.preventDefault()
  const why = event.error?.message ?? event.message
  showNoResult('Failed', () => notice('refused', 'The page could not work this out', why))
})
for (const id of ['cut', ...CHOICES]) byId(id).onchange = update
byId('unwrap').onclick = () => {
  editors.schema.value = JSON.stringify(compiled.inner, null, 2)
  update()
}
byId('to-outputs').onclick = () => byId('outputs').scrollIntoView()
// The last keystrokes may still be waiting for their update.
addEventListener('pagehide', () => saveState(currentState()))

fill(start)
setUpTabs(byId('tabs'), start.view, (id) => {
  view = id
  update()
})
