// After `npm run build` in the project's root, run `npx wrangler dev` in this folder. Then:
//   curl localhost:8787 -d 'I was charged twice for my March invoice.'
import { Agent, AgentError } from 'trueshape'
import { openaiCompatible } from 'trueshape/providers'
import { z } from 'zod'

const Ticket = z.object({ summary: z.string(), severity: z.number().int().min(1).max(5) })

export default {
  /**
   * @param {Request} request
   * @param {{ BASE_URL: string, MODEL: string, API_KEY?: string }} env
   */
  async fetch(request, env) {
    const email = await request.text()
    if (!email) return new Response("POST a customer's email.", { status: 400 })
    const agent = new Agent({
      name: 'triage',
      model: openaiCompatible(env.MODEL, { baseUrl: env.BASE_URL, apiKey: env.API_KEY }),
      instructions: "Turn the customer's email into a support ticket.",
      outputSchema: Ticket,
    })
    try {
      const { output } = await agent.run(email, { signal: request.signal })
      return Response.json(output)
    } catch (error) {
      if (!(error instanceof AgentError)) throw error
      console.error(error.toJSON())
      return Response.json({ error: error.code }, { status: 502 })
    }
  },
}
