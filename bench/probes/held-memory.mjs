// `held-memory.mjs KIND SIZE`: the bytes that are still held after some work, beyond those before it.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { createOutputParser, parseStructuredOutput } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { z } from 'zod'

const Rows = z.array(z.object({ n: z.number() }))

function held() {
  gc()
  gc()
  // Wasm memory counts as external.
  const { heapUsed, external } = process.memoryUsage()
  return heapUsed + external
}

const KINDS = {
  schemas(calls) {
    for (let call = 0; call < calls; call++) {
      jsonSchema({ properties: { n: { const: call } } })['~standard'].validate({ n: call })
    }
  },
  async reply(bytes) {
    const parser = createOutputParser(Rows)
    parser.push('[{"n": 1}]')
    parser.end()
    const row = "{n:'1'},"
    const limits = { maxBytes: 2 * bytes }
    if (!parseStructuredOutput(`[${row.repeat(bytes / row.length)}]`, Rows, { limits }).success) {
      throw new Error('The reply was refused.')
    }
    await nextTurn()
  },
}

const work = KINDS[process.argv[2]]
await work(1000)
const before = held()
// Only work that yields is awaited, so that no finalizer runs before the loop is measured.
const pending = work(Number(process.argv[3]))
if (pending) await pending
console.log(Math.max(0, held() - before))
