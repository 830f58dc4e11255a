import { Agent } from 'trueshape'
import { Invoice } from './invoice.mjs'

/**
 * A handler from `Request` to `Response`, as Next.js, Hono, Bun, Deno and Workers all take.
 * @param {import('trueshape').Provider} model
 */
export function invoiceRoute(model) {
  const agent = new Agent({
    name: 'invoice',
    model,
    instructions: 'Turn the order into an invoice.',
    outputSchema: Invoice,
  })

  /** @param {Request} request */
  return async function POST(request) {
    const body = await request.json().catch(() => undefined)
    if (typeof body?.order !== 'string' || body.order.trim() === '') {
      return new Response('Send { "order": "..." }.', { status: 400 })
    }
    return agent.stream(body.order, { partials: true, timeoutMs: 120_000 }).toEventResponse()
  }
}
