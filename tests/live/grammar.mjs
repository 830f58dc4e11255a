// What both servers are asked, since Ollama's formats are llama.cpp's grammars.
import assert from 'node:assert/strict'
import { Agent } from 'trueshape'
import { z } from 'zod'

/** As Zod writes it, each of these keys loses the grammar or ends the server. */
export const Booking = z.object({
  day: z.iso.date(),
  at: z.iso.datetime(),
  email: z.email().max(30),
  room: z.string().regex(/^(?:[a\-.]\d){2}\.\w$/),
  tags: z.array(z.string().regex(/tag/)).max(0),
  rest: z.array(z.string().max(5000)).max(0),
})

/** Only a grammar makes the tiny model write these keys, in order, and match the patterns. */
export async function assertConstrained(model, options) {
  const requests = []
  const watched = {
    ...model,
    generate: (request) => {
      requests.push(request)
      // With no schema in the prompt, the reply owes nothing to the model's good will.
      return model.generate({ ...request, system: 'Answer in JSON.' })
    },
  }
  const agent = new Agent({
    name: 'bookings',
    model: watched,
    outputSchema: Booking,
    temperature: 0,
    maxOutputTokens: 200,
    maxOutputRetries: 0,
    maxRetries: 0,
    ...options,
  })
  const { text } = await agent
    .run('Book 2030-01-31 at 09:30 for ann@example.com.')
    .catch((error) => {
      // No grammar holds the model to an email address.
      if (error.issues?.map(({ path }) => path).join() !== 'email') throw error
      return error.steps[0]
    })
  assert.deepEqual(
    requests.map(({ responseFormat }) => responseFormat?.type),
    ['json_schema'],
  )
  assert.deepEqual(Object.keys(JSON.parse(text)), Object.keys(Booking.shape))
  Booking.omit({ email: true }).parse(JSON.parse(text))
}
