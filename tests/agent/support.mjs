import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { Agent, ProviderError, tool } from 'trueshape'
import { mockProvider } from 'trueshape/testing'
import * as z from 'zod'

export const Ticket = z.object({
  category: z.enum(['bug', 'feature', 'question']),
  severity: z.number().int().min(1).max(5),
  summary: z.string(),
})
export const TICKET = { category: 'bug', severity: 4, summary: 'Export crashes' }
export const GOOD = { text: JSON.stringify(TICKET) }
export const BAD = { text: JSON.stringify({ ...TICKET, severity: 'high' }) }
export const LOOKUP = { toolCalls: [{ toolName: 'lookup', input: { id: 7 } }] }

/** An agent on a scripted model. `mock` is what the model says of itself. */
export function scripted(script, { mock, ...config } = {}) {
  const model = mockProvider(script, mock)
  return { model, agent: new Agent({ name: 'test', model, ...config }) }
}

/** A scripted agent that must answer with a ticket. */
export function triage(script, config) {
  return scripted(script, { outputSchema: Ticket, ...config })
}

/** A tool that keeps the inputs it was run with in `.inputs`. */
export function lookupTool(execute = () => ({ plan: 'pro' }), name = 'lookup') {
  const inputs = []
  const made = tool({
    name,
    description: 'Find a customer.',
    inputSchema: z.object({ id: z.number() }),
    execute(input, options) {
      inputs.push(input)
      return execute(input, options)
    },
  })
  return { ...made, inputs }
}

/** A provider's failure. By default it can be retried at once. */
export function fault(code = 'server_error', details = {}) {
  const message = `The call failed. (${details.providerMessage ?? code})`
  const defaults = { provider: 'mock', retryable: true, retryAfterMs: 0 }
  return new ProviderError(code, message, { ...defaults, ...details })
}

/** A model that streams `chunks` and then never answers, whatever its signal says. */
export function stalledModel(chunks = []) {
  let called
  const request = new Promise((resolve) => {
    called = resolve
  })
  const generate = (given) => {
    for (const text of chunks) given.onDelta?.({ type: 'text', text })
    called(given)
    return new Promise(() => {})
  }
  return { name: 'stalled', modelId: 'stalled-model', request, generate }
}

/** The error that `work` fails with. */
export function failure(work) {
  return Promise.resolve(work).then(
    () => assert.fail('it did not fail'),
    (error) => error,
  )
}

export async function collect(iterable) {
  const items = []
  for await (const item of iterable) items.push(item)
  return items
}

/** What an iterable gives before it fails, and the failure. */
export async function collectFailing(iterable) {
  const items = []
  async function drain() {
    for await (const item of iterable) items.push(item)
  }
  return { items, error: await failure(drain()) }
}

export function chunked(text, size = 4) {
  return text.match(new RegExp(`[^]{1,${size}}`, 'g'))
}

export const kinds = ({ steps }) => steps.map(({ kind }) => kind)
export const types = (events) => events.map(({ type }) => type)
export const nextTask = () => new Promise((resolve) => setImmediate(resolve))

/** Serves `handler` on loopback until the test ends, and gives its URL. */
export async function serve(t, handler) {
  const server = createServer(handler).listen(0, '127.0.0.1')
  await once(server, 'listening')
  t.after(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}
