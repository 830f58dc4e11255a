// `peak-memory.mjs ours|theirs KIND FILE`: how far reading one reply raises the peak resident memory.
import { readFileSync } from 'node:fs'
import { parseStructuredOutput } from 'trueshape'
import { REPLIES } from '../lib/awkward-replies.mjs'
import { peakBytes } from '../lib/peak-bytes.mjs'

const [side, kind, file] = process.argv.slice(2)
const [schema, write] = REPLIES[kind]
const read = (text) =>
  side === 'ours' ? parseStructuredOutput(text, schema) : schema.safeParse(JSON.parse(text))

read(write(1000))
const bytes = readFileSync(file)
const text = bytes.toString()
const before = peakBytes()
const { success, reason } = read(text)
// Using the bytes here keeps them alive, so that the parser cannot reuse their memory unseen.
const outcome = success ? 'value' : reason
console.log(JSON.stringify({ growth: peakBytes() - before, size: bytes.length, outcome }))
