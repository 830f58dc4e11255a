// `stream-memory.mjs KIND`: live memory after 1,000 streams, and after 10,000 more.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { Agent, createOutputParser } from 'trueshape'
import { Orders, orders } from '../lib/records.mjs'

// The package keeps its instance to itself, so its memory is seen as the instance is made.
let wasmMemory
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args)
    wasmMemory = this.exports.memory
  }
}

const { text } = orders(2000)
const chunks = text.match(/[\s\S]{1,256}/g)

const model = {
  name: 'bench',
  modelId: 'bench',
  async generate({ onDelta, signal }) {
    for (const chunk of chunks) {
      onDelta({ type: 'text', text: chunk })
      await nextTurn()
      signal?.throwIfAborted()
    }
    return { text, finishReason: 'stop' }
  },
}
const agent = new Agent({ name: 'bench', model, outputSchema: Orders })

function parserAfter(pushed) {
  const parser = createOutputParser(Orders)
  for (const chunk of pushed) parser.push(chunk)
  parser.snapshot()
  return parser
}

const KINDS = {
  'parsers, finished': () => parserAfter(chunks).end(),
  'parsers, abandoned': () => parserAfter(chunks.slice(0, -1)),
  async 'agent streams, finished'() {
    for await (const _ of agent.stream('Go', { partials: true }).partials());
  },
  async 'agent streams, abandoned'() {
    const stream = agent.stream('Go', { partials: true })
    await stream.partials()[Symbol.asyncIterator]().next()
  },
}

async function liveBytesAfter(count) {
  for (let done = 0; done < count; done += 250) {
    await Promise.all(Array.from({ length: 250 }, KINDS[process.argv[2]]))
    // Abandoned runs end, and then their finalizers run, in later turns of the event loop.
    for (let turn = 0; turn < 2 * chunks.length; turn++) await nextTurn()
    gc()
    await nextTurn()
  }
  gc()
  return { heap: process.memoryUsage().heapUsed, wasm: wasmMemory.buffer.byteLength }
}

console.log(JSON.stringify([await liveBytesAfter(1000), await liveBytesAfter(10_000)]))
