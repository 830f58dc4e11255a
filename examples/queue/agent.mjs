import { Agent, tool } from 'trueshape'
import { openaiCompatible } from 'trueshape/providers'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'

const { TRUESHAPE_BASE_URL: baseUrl, TRUESHAPE_MODEL: modelId = 'default' } = process.env

const model = baseUrl
  ? openaiCompatible(modelId, { baseUrl, apiKey: process.env.TRUESHAPE_API_KEY })
  : mockProvider([{ text: "{team: 'Billing', urgency: '2'}" }])

const page = tool({
  name: 'page_on_call',
  description: 'Wake the engineer on call. For outages only.',
  inputSchema: z.object({ reason: z.string() }),
  // A job that runs again gets new tool call ids, so the job's own id is what makes this happen once.
  async execute({ reason }, { context: { redis, jobId } }) {
    await redis.hsetnx('pages', jobId, reason)
    return 'Paged.'
  },
})

export const agent = new Agent({
  name: 'triage',
  model,
  instructions: 'Give the support ticket to a team.',
  tools: [page],
  outputSchema: z.object({
    team: z.enum(['billing', 'shipping', 'platform']),
    urgency: z.number().int().min(1).max(5),
  }),
})
