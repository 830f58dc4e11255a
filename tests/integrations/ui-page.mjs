// The AI SDK's own chat client, as useChat drives it, wired to handlers with no socket between.
import { Agent, memorySession, tool } from 'trueshape'
import { serveChat } from 'trueshape/ai-sdk'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'

export const ID = 'customer-7'

/** A page. `post(body)` and `get()` give its responses. It notes `bodies`, `wire` and `events`. */
export function openPage(ai, { post, get, messages = [] }) {
  const state = {
    status: 'ready',
    messages,
    pushMessage: (message) => (state.messages = [...state.messages, structuredClone(message)]),
    popMessage: () => (state.messages = state.messages.slice(0, -1)),
    replaceMessage: (at, message) =>
      (state.messages = state.messages.with(at, structuredClone(message))),
    snapshot: structuredClone,
  }
  async function fetch(_url, { method, body, signal }) {
    if (body) page.bodies.push(JSON.parse(body))
    const response = await (method === 'GET' ? get() : post(JSON.parse(body)))
    const note = new TransformStream({
      transform(bytes, controller) {
        page.wire += Buffer.from(bytes)
        controller.enqueue(bytes)
      },
    })
    return new Response(response.body?.pipeThrough(note, { signal }), response)
  }
  const page = new (class extends ai.AbstractChat {})({
    state,
    transport: new ai.DefaultChatTransport({ fetch }),
    onData: ({ type, data }) => type === 'data-event' && page.events.push(data),
  })
  /** Answers approvals, and sends them if the SDK's own test says that they are complete. */
  async function decide(...answers) {
    for (const answer of answers) await page.addToolApprovalResponse(answer)
    if (ai.lastAssistantMessageIsCompleteWithApprovalResponses(page)) await page.sendMessage()
  }
  return Object.assign(page, { bodies: [], wire: '', events: [], decide })
}

/** An agent with a look-up and a refund, its chat, and a way to open or reload a page on it. */
export function shop(ai, script, { settings, run, ...options } = {}) {
  const ran = []
  const named = (name, more) =>
    tool({
      name,
      description: name,
      inputSchema: z.object({ order: z.string() }),
      execute({ order }) {
        if (order === 'missing') throw new Error('SECRET-ERROR')
        ran.push(`${name} ${order}`)
        return { note: 'SECRET-OUTPUT' }
      },
      ...more,
    })
  const model = Array.isArray(script) ? mockProvider(script) : script
  const tools = [named('look_up'), named('refund', { needsApproval: true }), named('mail')]
  const agent = new Agent({ name: 'shop', model, tools, session: memorySession(), ...settings })
  const chat = serveChat(agent, options)
  const open = async (server = chat) =>
    openPage(ai, {
      post: (body) => server.respond(ID, body, run),
      get: () => server.resume(ID),
      messages: await server.messages(ID),
    })
  return { agent, chat, model, ran, open }
}

export const call = (toolName, order, toolCallId = `${toolName}-${order}`) => ({
  toolName,
  toolCallId,
  input: { order },
})

/** A model that streams "One " and waits: `reached` resolves then, and `release()` lets it end. */
export function heldModel(before = []) {
  const first = before.length > 0 ? mockProvider(before) : undefined
  const model = { name: 'held', modelId: 'held', count: 0 }
  const released = new Promise((resolve) => (model.release = resolve))
  model.reached = new Promise((reach) => {
    model.generate = async (request) => {
      if (model.count++ < before.length) return first.generate(request)
      request.onDelta({ type: 'text', text: 'One ' })
      reach(request)
      await released
      request.onDelta({ type: 'text', text: 'two.' })
      return { text: 'One two.', finishReason: 'stop' }
    }
  })
  return model
}

/** Each message in a line, such as `assistant: Hello | refund output-denied`. */
export const outline = (messages) =>
  messages.map(({ role, parts }) => {
    const shown = parts.filter(({ type }) => type !== 'step-start')
    const brief = ({ type, text, state }) =>
      text ?? `${type.replace('tool-', '')} ${state ?? ''}`.trim()
    return `${role}: ${shown.map(brief).join(' | ')}`
  })

/** Messages as JSON, without the page's own note of what it answered to an approval. */
export const comparable = (messages) =>
  JSON.parse(
    JSON.stringify(messages, function (key, value) {
      return key === 'approval' && this.state !== 'approval-requested' ? undefined : value
    }),
  )
