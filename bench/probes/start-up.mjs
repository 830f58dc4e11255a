// `start-up.mjs ours|theirs`: the milliseconds from the first import, with Zod already loaded.
import { z } from 'zod'

const schema = z.object({ name: z.string(), age: z.number() })
const start = performance.now()
if (process.argv[2] === 'ours') {
  const [{ parseStructuredOutput }] = await Promise.all([
    import('trueshape'),
    import('trueshape/providers'),
  ])
  const { data } = parseStructuredOutput('{"name":"Ada","age":36}', schema)
  if (data?.age !== 36) throw new Error('The first result is wrong.')
} else {
  await Promise.all([import('ai'), import('@ai-sdk/openai')])
}
console.log(performance.now() - start)
