import * as openai4 from '@ai-sdk/openai'
import * as ai7 from 'ai'
import * as ai6 from 'ai6'
import * as anthropic3 from 'anthropic3'
import * as anthropic4 from 'anthropic4'
import * as openai3 from 'openai3'
import { z } from 'zod'
import { serve } from './model-server.mjs'

globalThis.AI_SDK_LOG_WARNINGS = false

function major(name, ai, { createOpenAI }, { createAnthropic }) {
  const servedBy = (makeModel) => async (t, turns) => {
    const server = await serve(t, turns)
    return { ...server, model: makeModel(server.settings) }
  }
  return {
    name,
    ai,
    createOpenAI,
    createAnthropic,
    openai: servedBy((settings) => createOpenAI(settings).chat('gpt-4o')),
    anthropic: servedBy((settings) => createAnthropic(settings)('claude-sonnet-4-5')),
  }
}

/** Each major of `ai`, with real providers of its time, served from loopback. */
export const majors = [
  major('ai 6', ai6, openai3, anthropic3),
  major('ai 7', ai7, openai4, anthropic4),
]

export const Ticket = z.object({
  queue: z.enum(['billing', 'shipping']),
  urgency: z.number().int().min(1).max(5),
  note: z.string().optional(),
})

export const ticket = { queue: 'billing', urgency: 2 }
export const VALID = '{"queue":"billing","urgency":2}'
export const SLOPPY = "Sure!\n```json\n{queue: 'Billing', 'urgency': \"2\",}\n```"
export const INVALID = '{"queue":"billing","urgency":9}'
