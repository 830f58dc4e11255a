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
      return new Response('The order is empty. Say who is billed, and for what.', { status: 400 })
    }
    const stream = agent.stream(body.order, { partials: true, timeoutMs: 120_000 })
    // The browser gets only an error's code, since its message can quote the provider.
    stream.then(undefined, (error) => {
      if (error.code !== 'aborted') console.error('The invoice failed:', error.toJSON())
    })
    return stream.toEventResponse()
  }
}
