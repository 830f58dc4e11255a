import { parseStructuredOutput } from '../dist/esm/index.js'
import { jsonSchema } from '../dist/esm/json-schema.js'
import { byId, chosen, element, quiet } from './dom.js'
import { EXAMPLES } from './examples.js'
import { providerView } from './provider-view.js'
import { Replay } from './replay.js'
import { resultView, verdictOf } from './result-view.js'
import { setUpTabs } from './tabs.js'

const TYPING_PAUSE_MS = 120

const replay = new Replay()
let view
let compiled = {}
let typingTimer

/** The editor's schema as `{ schema }` or `{ fault }`, compiled once for each text. */
function readSchema() {
  const text = byId('schema').value
  if (text === compiled.text) return compiled
  try {
    compiled = { text, schema: jsonSchema(JSON.parse(text.trim() || '{}')) }
  } catch (error) {
    const lead = error instanceof SyntaxError ? 'This is not JSON. ' : ''
    compiled = { text, fault: lead + error.message }
  }
  return compiled
}

function showVerdict({ tone, text }) {
  byId('verdict').dataset.tone = tone
  byId('verdict').textContent = text
}

function update() {
  const { schema, fault } = readSchema()
  byId('schema').setAttribute('aria-invalid', !schema)
  byId('schema-fault').hidden = !fault
  byId('schema-fault').textContent = fault ?? ''
  if (!schema) {
    showVerdict({ tone: 'refused', text: 'Bad schema' })
    replay.load()
    for (const id of ['result', 'plan', 'replay']) {
      byId(id).replaceChildren(quiet('Correct the schema to see this view.'))
    }
    return
  }

  const reply = byId('reply').value
  const options = { mend: chosen('mend'), finishReason: byId('cut').checked ? 'length' : 'stop' }
  const result = parseStructuredOutput(reply, schema, options)
  showVerdict(verdictOf(result))
  replay.load(view === 'stream' ? { reply, schema, ...options } : undefined)
  if (view === 'result') byId('result').replaceChildren(...resultView(reply, result))
  if (view === 'providers') {
    byId('plan').replaceChildren(...providerView(schema, chosen('provider'), chosen('mode')))
  }
}

function press(pressed) {
  for (const button of byId('examples').children) {
    button.setAttribute('aria-pressed', button === pressed)
  }
}

for (const { name, reply, schema, cut = false } of EXAMPLES) {
  const button = element('button', { type: 'button' }, name)
  button.onclick = () => {
    byId('reply').value = reply
    byId('schema').value = schema
    byId('cut').checked = cut
    press(button)
    update()
  }
  byId('examples').append(button)
}

for (const id of ['reply', 'schema']) {
  byId(id).oninput = () => {
    press()
    clearTimeout(typingTimer)
    typingTimer = setTimeout(update, TYPING_PAUSE_MS)
  }
}
for (const id of ['cut', 'mend', 'provider', 'mode']) byId(id).onchange = update

byId('examples').firstChild.click()
setUpTabs(byId('tabs'), (id) => {
  view = id
  update()
})
