import { Agent, tool } from 'trueshape'
import { z } from 'zod'
import { KEY } from './calls.mjs'
import { json, send, serve } from './loopback.mjs'

/** Bounds, an optional key and a nullable one: each is refused by some API as Zod describes it. */
export const Ticket = z.object({
  category: z.enum(['bug', 'billing', 'other']),
  severity: z.number().int().min(1).max(5),
  summary: z.string().min(1),
  owner: z.string().nullable(),
  tags: z.array(z.string()).max(3).optional(),
})

export const TICKET = { category: 'billing', severity: 4, summary: 'Charged twice 💳', owner: null }

/**
 * The ticket agent, on a server that refuses what the real API would. Each entry of `script` is a
 * turn, `{ answer }` (given by tool if the request has the answer tool), or a function that
 * returns the response. `refused` collects the rules that requests broke.
 */
export async function ticketAgent(t, { factory, modelId, api }, script, options) {
  const refused = []
  const { url, requests } = await serve(t, (request, response, index) => {
    try {
      api.check(request)
    } catch (error) {
      refused.push(error.message)
      return send(response, json(api.error(error.message), 400))
    }
    const { body } = request
    const streamed = body.stream === true || request.url.includes('alt=sse')
    const reply = (turn) => api.reply(spoken(turn, api.view(body), index), streamed, body)
    const next = script[index] ?? (() => json(api.error('The script has ended.'), 400))
    return send(response, typeof next === 'function' ? next(reply) : reply(next), index + 1)
  })
  const lookups = []
  const lookup = tool({
    name: 'lookup',
    description: 'Finds an account.',
    inputSchema: z.object({ id: z.number().int().min(1), note: z.string().optional() }),
    execute(input) {
      lookups.push(input)
      return { plan: `plan-${input.id}` }
    },
  })
  const model = factory(modelId, { baseUrl: url, apiKey: KEY })
  const settings = { name: 'triage', instructions: 'Triage tickets.', outputSchema: Ticket }
  const agent = new Agent({ ...settings, model, tools: [lookup], ...options })
  const views = () => requests.map(({ body }) => api.view(body))
  return { agent, model, lookups, refused, requests, views }
}

/** A turn that looks up each account. Under a strict schema a model writes null for "absent". */
export function lookingUp(...ids) {
  const calls = ids.map((id) => ({
    id: `call_${id}`,
    name: 'lookup',
    arguments: `{"id":${id},"note":null}`,
  }))
  return { thought: 'pondering', calls }
}

function spoken(turn, { tools, schema }, index) {
  if (!turn.answer) return turn
  const absent = schema?.required.includes('tags') ? { tags: null } : {}
  const text = JSON.stringify({ ...turn.answer, ...absent })
  const name = tools.find((offered) => offered !== 'lookup')
  const thought = `thought${index}`
  return name
    ? { thought, calls: [{ id: `answer_${index}`, name, arguments: text }] }
    : { thought, text }
}
