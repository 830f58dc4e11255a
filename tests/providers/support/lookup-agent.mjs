import { Agent, tool } from 'trueshape'
import { z } from 'zod'

export const Count = z.object({ count: z.number().max(5) })

/** An agent with one tool. `ran` has the id of each call that ran, and `events` all that it emitted. */
export function lookupAgent(model, options) {
  const ran = []
  const events = []
  const lookup = tool({
    name: 'lookup',
    description: 'Finds an account.',
    inputSchema: z.object({ id: z.number() }),
    execute: ({ id }) => {
      ran.push(id)
      return `plan-${id}`
    },
  })
  const agent = new Agent({ name: 'desk', model, tools: [lookup], maxRetries: 0, ...options })
  const run = (more, way = 'run') =>
    agent[way]('Hi', { onEvent: (event) => events.push(event), ...more })
  return { run, ran, events }
}
