// After `npm run build` in the project's root, run `npx vite` in this folder.
// The page calls a local Chat Completions server, such as Ollama or llama.cpp, by itself. A hosted
// model needs a key, which belongs on a server: see examples/streaming for that.
import { Agent } from 'trueshape'
import { openaiCompatible } from 'trueshape/providers'
import { z } from 'zod'

const Ticket = z.object({ summary: z.string(), severity: z.number().int().min(1).max(5) })

const [form, status, view] = ['form', '[role=status]', 'pre'].map((selector) =>
  document.querySelector(selector),
)
const [start, stop] = form.querySelectorAll('button')

async function triage({ baseUrl, model, email }, signal) {
  const agent = new Agent({
    name: 'triage',
    model: openaiCompatible(model, { baseUrl }),
    instructions: "Turn the customer's email into a support ticket.",
    outputSchema: Ticket,
  })
  const stream = agent.stream(email, { partials: true, signal })
  for await (const draft of stream.partials()) view.textContent = JSON.stringify(draft, null, 2)
  const { output, steps } = await stream
  view.textContent = JSON.stringify(output, null, 2)
  return `Valid after ${steps.length} model ${steps.length === 1 ? 'call' : 'calls'}.`
}

/**
 * A browser reports a missing CORS header as it does a server that is down. A `no-cors` request
 * tells them apart: it needs no header, and fails only if nothing answers.
 */
async function lacksCors(baseUrl, signal) {
  const url = `${baseUrl.replace(/\/$/, '')}/models`
  const answers = (init) =>
    fetch(url, { ...init, signal }).then(
      () => true,
      () => false,
    )
  // The header asks for the same permission as a model call.
  if (await answers({ headers: { 'content-type': 'application/json' } })) return false
  return answers({ mode: 'no-cors' })
}

/** An error's own message names options of the library, so the page has words for its own fields. */
const EXPLANATIONS = {
  invalid_config:
    'Check the fields. Server must be an http or https address with no password in it, and none may be blank.',
  network_error:
    'The server cannot be reached, or it broke off. Start it, or check the Server field.',
  model_not_found: 'The server has no such model. Check the Model field.',
  bad_request: 'The server refused the request. Check the Server field: it usually ends in /v1.',
  bad_response:
    'That is no Chat Completions answer. Check the Server field: it usually ends in /v1.',
  authentication_failed: 'The server wants a key, and this page sends none. Use a local server.',
  context_overflow: 'The email is too long for the model. Shorten it.',
  invalid_output: 'The model gave no valid ticket, even when it was asked again. Try a larger one.',
  refusal: 'The model declined to write this ticket.',
}

async function explain(error, { baseUrl }, signal) {
  if (error.code === 'network_error' && (await lacksCors(baseUrl, signal))) {
    return `The server is running, but its CORS headers do not let this page call it. Allow the origin ${location.origin} there: for Ollama, in OLLAMA_ORIGINS.`
  }
  if (signal.aborted) return 'Stopped.'
  console.error(error)
  const explanation = EXPLANATIONS[error.code] ?? `The call failed (${error.code}). Try again.`
  return error.providerMessage ? `${explanation} It said: ${error.providerMessage}` : explanation
}

function setBusy(isBusy) {
  start.disabled = isBusy
  stop.disabled = !isBusy
}

form.addEventListener('submit', async (event) => {
  event.preventDefault()
  const fields = Object.fromEntries(new FormData(form))
  const run = new AbortController()
  stop.onclick = () => run.abort()
  setBusy(true)
  view.textContent = ''
  status.textContent = 'Asking the model…'
  try {
    status.textContent = await triage(fields, run.signal)
  } catch (error) {
    view.textContent = ''
    status.textContent = await explain(error, fields, run.signal)
  }
  setBusy(false)
})
