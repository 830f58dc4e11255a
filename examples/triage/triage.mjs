import { Agent } from 'trueshape'
import { z } from 'zod'

export const Ticket = z.object({
  summary: z.string().min(1).max(160),
  category: z.enum(['billing', 'bug', 'account']),
  severity: z.number().int().min(1).max(5).describe('1 is a nuisance, 5 is an outage'),
  customer: z.string().min(1).max(40),
})

export const EMAIL =
  'Hi, my name is Dana Whitfield. I was charged twice for my March invoice. Please refund the second payment.'

/** @param {import('trueshape').Provider} model */
export function triageAgent(model) {
  return new Agent({
    name: 'triage',
    model,
    instructions: "Turn the customer's email into a support ticket.",
    outputSchema: Ticket,
    maxOutputRetries: 2,
    maxOutputTokens: 400,
    temperature: 0,
  })
}

/**
 * Triages the email, and prints the steps and the ticket.
 * @param {import('trueshape').Provider} model
 */
export async function triage(model) {
  console.log(`\nEmail\n  ${EMAIL}\n`)
  const result = await triageAgent(model).run(EMAIL)

  console.log('Steps')
  for (const [index, { kind, usage, text }] of result.steps.entries()) {
    console.log(
      `  ${index + 1}. ${kind}, ${usage.totalTokens} tokens: ${text.replace(/\s+/g, ' ')}`,
    )
  }
  const fixes = result.fixes.map(({ kind }) => kind).join(', ')
  console.log(`\nLocal fixes\n  ${fixes || 'none'}\n`)
  // `output` has passed the schema and has its type: `result.output.severity` is a number.
  console.log('Validated ticket', result.output)
  return result
}
