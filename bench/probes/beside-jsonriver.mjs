// The time to stream 100 KB, ours and jsonriver's. It has a process to itself, since after
// the other sections jsonriver runs at a third of its speed.
import { parse } from 'jsonriver'
import { checkSame, compare } from '../lib/measure.mjs'
import { Orders, orders } from '../lib/records.mjs'
import { chunksOf, stream } from '../lib/streaming.mjs'

const { value, text } = orders(1e5, { ascii: process.argv[2] !== 'other' })
const chunks = chunksOf(text)

async function* source() {
  yield* chunks
}

async function theirs() {
  let draft
  for await (draft of parse(source()));
  return Orders.parse(draft)
}

checkSame('jsonriver', await theirs(), value)
const ours = () => stream(Orders, chunks, 1)
checkSame('trueshape', ours(), { draft: value, data: value })
console.log(JSON.stringify(await compare({ ours, theirs }, { warmUpMs: 500, budgetMs: 1500 })))
