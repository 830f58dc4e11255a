// After `npm run build` in the project's root, run `npx vite` in this folder.
// The page calls a local Chat Completions server, such as Ollama or llama.cpp, by itself. A hosted
// model needs a key, which belongs on a server: see examples/streaming for that.
import { Agent } from 'trueshape'
import { openaiCompatible } from 'trueshape/providers'
import { z } from 'zod'

const Ticket = z.object({ summary: z.string(), severity: z.number().int().min(1).max(5) })

const [form, button, status, view] = ['form', 'button', '[role=status]', 'pre'].map((selector) =>
  document.querySelector(selector),
)

async function triage({ baseUrl, model, email }) {
  const agent = new Agent({
    name: 'triage',
    model: openaiCompatible(model, { baseUrl }),
    instructions: "Turn the customer's email into a support ticket.",
    outputSchema: Ticket,
  })
  const stream = agent.stream(email, { partials: true })
  for await (const draft of stream.partials()) view.textContent = JSON.stringify(draft, null, 2)
  const { output, steps } = await stream
  view.textContent = JSON.stringify(output, null, 2)
  return `Valid after ${steps.length} model ${steps.length === 1 ? 'call' : 'calls'}.`
}

form.addEventListener('submit', async (event) => {
  event.preventDefault()
  button.disabled = true
  status.textContent = 'Asking the model…'
  try {
    status.textContent = await triage(Object.fromEntries(new FormData(form)))
  } catch (error) {
    view.textContent = ''
    status.textContent = error.message
  }
  button.disabled = false
})
