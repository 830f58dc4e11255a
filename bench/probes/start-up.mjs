// `start-up.mjs parse|agent|theirs`: the milliseconds from the first import, with Zod already loaded.
import { z } from 'zod'

const REPLY = '{"name":"Ada","age":36}'
const schema = z.object({ name: z.string(), age: z.number() })
const model = {
  name: 'script',
  modelId: 'script',
  generate: async () => ({ text: REPLY, finishReason: 'stop' }),
}

const FIRST_RESULTS = {
  parse: ({ parseStructuredOutput }) => parseStructuredOutput(REPLY, schema).data,
  agent: async ({ Agent }) =>
    (await new Agent({ name: 'reader', model, outputSchema: schema }).run('Ada is 36.')).output,
}

const side = process.argv[2]
const start = performance.now()
if (side === 'theirs') {
  await Promise.all([import('ai'), import('@ai-sdk/openai')])
} else {
  const [trueshape] = await Promise.all([import('trueshape'), import('trueshape/providers')])
  const result = await FIRST_RESULTS[side](trueshape)
  if (result?.age !== 36) throw new Error('The first result is wrong.')
}
console.log(performance.now() - start)
