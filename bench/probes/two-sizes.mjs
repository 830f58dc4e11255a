// `two-sizes.mjs KIND`: the time for one kind of reply at 1 MB and at 10 MB.
import { parseStructuredOutput } from 'trueshape'
import { REPLIES } from '../lib/awkward-replies.mjs'
import { compare } from '../lib/measure.mjs'
import { received } from '../lib/records.mjs'

const [schema, write] = REPLIES[process.argv[2]]
const reading = (bytes) => {
  const text = received(write(bytes))
  return () => parseStructuredOutput(text, schema)
}
const contenders = { small: reading(1e6), large: reading(1e7) }
console.log(JSON.stringify(await compare(contenders, { minRounds: 3 })))
