import { serveChat } from 'trueshape/ai-sdk'

/**
 * Handlers from a `Request` and the visitor's id to a `Response`, by method and path. The two paths
 * are those that `useChat({ id: 'support' })` calls.
 * @param {import('trueshape').Agent} agent
 */
export function chatRoutes(agent) {
  const chat = serveChat(agent, { include: { toolInputs: true }, onDisconnect: 'continue' })
  return {
    'GET /api/chat': async (_request, customer) => Response.json(await chat.messages(customer)),
    'POST /api/chat': async (request, customer) => {
      const body = await request.json().catch(() => undefined)
      return chat.respond(customer, body, { context: { customer }, timeoutMs: 120_000, onEvent })
    },
    'GET /api/chat/support/stream': (_request, customer) => chat.resume(customer),
    'DELETE /api/chat/support/stream': async (_request, customer) => {
      await chat.stop(customer)
      return new Response(null, { status: 204 })
    },
  }
}

const EXPECTED_CODES = ['approval_required', 'guardrail_blocked', 'aborted']

/** The browser gets only an error's code, since its message can quote the provider. */
function onEvent({ type, error }) {
  if (type === 'run.error' && !EXPECTED_CODES.includes(error.code)) {
    console.error('The reply failed:', error.message)
  }
}
