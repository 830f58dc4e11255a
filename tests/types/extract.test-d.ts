import type { Provider } from 'trueshape'
import { type Checkpoint, extract, isExtractError } from 'trueshape/extract'
import { z } from 'zod'

declare const model: Provider
const outputSchema = z.object({ rows: z.array(z.string().transform((text) => text.length)) })

const { output } = await extract({
  model,
  source: ['one', 'two'],
  outputSchema,
  grounded: [['rows', '*']],
  context: { least: 1 },
  validateOutput: ({ rows }, { context }) => (rows.length < context.least ? 'Too few.' : undefined),
})
export const lengths: number[] = output.rows
// @ts-expect-error: the output has the schema's type.
export const texts: string[] = output.rows

// @ts-expect-error: there is nothing to extract without a schema.
await extract({ model, source: 'one' })
// @ts-expect-error: parts keep no conversation.
await extract({ model, source: 'one', outputSchema, sessionId: 'a' })

export const saved = (error: unknown): Checkpoint | undefined =>
  isExtractError(error) ? error.checkpoint : undefined
